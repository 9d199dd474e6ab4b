package syntax

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// A Vue or Svelte file is a class that is named after the file and is its default export.
// Its members are its props and events, and in Vue's Options API its data and methods.

var vue, svelte = componentLanguage(), componentLanguage()

func componentLanguage() *Language {
	l := *javascript
	l.rules = maps.Clone(l.rules)
	call, member, export := l.rules["call_expression"], l.rules["member_expression"], l.rules["export_statement"]
	l.rules["member_expression"] = func(w *walk, n *node) *Expr {
		e := member(w, n)
		if e.Head() == "value" && w.template.refs[w.spelling(n.first("object"))] {
			return e.X // a ref is taken for its value, as a template takes it
		}
		return e
	}
	l.rules["call_expression"] = func(w *walk, n *node) *Expr { return w.componentCall(n, call(w, n)) }
	l.rules["export_statement"] = func(w *walk, n *node) *Expr {
		options := n.first("@object value/arguments/@object")
		if options == nil {
			return export(w, n)
		}
		w.vueOptions(options)
		return nil
	}
	return &l
}

// ComponentName returns the name of the component that a Vue or Svelte file is.
func ComponentName(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if stem == "index" && path.Dir(file) != "." {
		stem = path.Base(path.Dir(file))
	}
	return pascal(stem)
}

func pascal(name string) string { return Capitalize(camel(camel(name, "-"), "_")) }

func (w *walk) this() *Expr { return &Expr{Op: Self, Scope: w.component.Members} }

var scriptSetup = lazy.Regexp(`<script[^>]*\ssetup\b`)

// readComponent reads the scripts of a file, and then its template.
func (w *walk) readComponent(root *node, t *template) {
	c := w.newDecl(Class, nil, root)
	c.Name, c.Pos, c.Members = ComponentName(w.file.Path), 0, &Scope{File: w.file, Parent: w.scope, Owner: c}
	c.Members.Names = map[string][]*Decl{}
	w.component, w.file.text, w.file.comments = c, slices.Clone(t.prose), slices.Clone(t.prose)
	w.jsExportAs(DefaultExport, nil, root, &Expr{Op: Literal, Decl: c})
	w.nuxtNames(c)

	pieces := t.pieces(root)
	w.read(root)
	names, implied := len(w.file.names), len(w.file.Implied)
	w.within(nil, func() { w.readTags(t, pieces) })
	if t.isSvelte {
		w.svelteNames(c)
		return
	}
	for _, d := range w.file.Decls {
		if d.Is(Destructured) && d.Scope == w.scope && len(d.Values) == 1 && isLive(d.Values[0].Value) {
			d.Kind = Import
		}
	}
	// What a Vue template does not find in its own scopes, or in a <script setup>, is a member.
	seesScript := scriptSetup().MatchString(w.text)
	for _, n := range slices.Concat(w.file.names[names:], w.file.Implied[implied:]) {
		e := n.Ref
		if e != nil && e.Op == Ident && !declares(e.Scope, e.Name, seesScript) && !javascript.Builtins.Has(e.Name) {
			e.Op, e.X = Member, w.this()
		}
	}
}

// isLive reports whether a variable that is destructured from a member goes on standing for it, as a prop does.
func isLive(member *Expr) bool {
	if member == nil || member.Op != Member || member.X == nil {
		return false
	}
	return member.X.Op == Self || member.X.Op == Call && strings.HasSuffix(strings.ToLower(member.X.X.Head()), "torefs")
}

// vueRegister reads app.component("a-b", C), which lets every template use C under that name.
func (w *walk) vueRegister(n *node, call *Expr) {
	if name := n.first("arguments/*/@string_fragment"); name != nil && len(call.Args) == 2 && call.Args[1] != nil {
		d := w.newDecl(Class, nil, name)
		d.Name, d.For = w.keep(pascal(w.spelling(name))), call.Args[1]
	}
}

// svelteNames makes members of a component's props, and reads each "$a" as the store a.
func (w *walk) svelteNames(c *Decl) {
	for _, d := range w.file.Decls {
		isRune := d.Is(Destructured) && strings.HasSuffix(strings.TrimRight(w.text[:d.Span.End], ";"), "$props()")
		if d.Scope == w.scope && (isRune || d.Is(Public)) {
			if c.Members.Names[d.Name] = []*Decl{d}; isRune {
				d.Flags, d.Values = 0, nil // it is the prop itself, not a copy
			}
		}
	}
	for i, n := range w.file.names {
		if e := n.Ref; e != nil && e.Op == Ident && len(e.Name) > 1 && e.Name[0] == '$' {
			w.file.names[i].Start++
			w.file.names[i].Ref = &Expr{Op: Ident, Name: e.Name[1:], Pos: e.Pos, Scope: e.Scope}
		}
	}
}

// declares reports whether a scope or one around it has a name. That of the file counts only if top is set.
func declares(s *Scope, name string, top bool) bool {
	for ; s != nil; s = s.Parent {
		if s.Names[name] != nil && !s.HoldsMembers() && (top || s.Parent != nil) {
			return true
		}
	}
	return false
}

// nuxtNames generates the names by which Nuxt imports a component for every template:
// components/ui/Button.vue is UiButton, and so is components/ui/UiButton.vue.
func (w *walk) nuxtNames(c *Decl) {
	_, below, ok := strings.Cut("/"+path.Dir(w.file.Path)+"/", "/components/")
	if !ok || path.Ext(w.file.Path) != ".vue" {
		return
	}
	prefix := ""
	for !strings.HasPrefix(c.Name, pascal(strings.ReplaceAll(below, "/", "-"))) {
		folder, rest, _ := strings.Cut(below, "/")
		prefix, below = prefix+pascal(folder), rest
	}
	if w.generate(c, Class, "Lazy"+prefix+c.Name, 0); prefix != "" {
		w.generate(c, Class, prefix+c.Name, 0)
	}
}

// pieces takes the statements of the template's code out of a tree, and returns them by where the code starts.
func (t *template) pieces(root *node) map[int32][]*node {
	var code []Span
	for _, g := range t.tags {
		for _, a := range g.attributes {
			if a.code.End > a.code.Start {
				code = append(code, a.code)
			}
		}
	}
	pieces := map[int32][]*node{}
	root.children = slices.DeleteFunc(root.children, func(n *node) bool {
		for len(code) > 0 && code[0].End <= n.Start {
			code = code[1:]
		}
		if len(code) == 0 || n.Start < code[0].Start-1 || n.is("ERROR") {
			return false
		}
		pieces[code[0].Start] = append(pieces[code[0].Start], n)
		return true
	})
	return pieces
}

// htmlElements lists those that a component is likely to be named after.
var htmlElements = wordset.Of(`a article aside audio button canvas code details dialog div footer form header
	image input label link main map menu nav option progress search section select slot span summary table template
	textarea time title video`)

func (w *walk) readTags(t *template, pieces map[int32][]*node) {
	// An element that declares names has a scope. depth counts the open elements of its name.
	type element struct {
		name  string
		depth int
		outer *Scope
	}
	open := []element{{depth: len(t.tags) + 1}}
	for _, g := range t.tags {
		name := w.text[g.name.Start:g.name.End]
		if g.opens && slices.ContainsFunc(g.attributes, func(a attribute) bool { return a.pattern != Span{} }) {
			open = append(open, element{name: name, outer: w.scope})
			w.scope = &Scope{File: w.file, Parent: w.scope}
		}
		component := w.readTagName(g.name, t.isSvelte)
		if t.isSvelte && component != aBuiltin { // an attribute may set a member of the type of its props too
			component = guess(component)
		}
		for _, a := range g.attributes {
			var value *Expr
			for _, statement := range pieces[a.code.Start] {
				if w.read(statement); statement.is("expression_statement") {
					value = w.read(statement.first("*"))
				}
			}
			w.readPattern(a.pattern, wrap(Each, value))
			w.readAttribute(a, component)
		}
		if last := &open[len(open)-1]; last.name == name {
			if g.opens {
				last.depth++
			}
			if g.closes {
				if last.depth--; last.depth == 0 {
					w.scope, open = last.outer, open[:len(open)-1]
				}
			}
		}
	}
}

// readTagName returns the component that a tag names, or a builtin for an element of HTML.
func (w *walk) readTagName(at Span, isSvelte bool) *Expr {
	switch name := w.text[at.Start:at.End]; {
	case strings.Contains(name, "."):
		return w.referDotted(at)
	case name == "component", strings.HasPrefix(name, "svelte:"):
		return nil
	case name == "", htmlElements.Has(name), isSvelte && name != Capitalize(name):
		return comment(w, &node{Span: at})
	case w.file.Scope.Names[pascal(name)] == nil && w.file.Scope.Names[camel(name, "-")] != nil:
		return w.imply(Ident, nil, camel(name, "-"), at)
	default:
		return w.imply(Ident, nil, Capitalize(camel(name, "-")), at)
	}
}

// attributeParts splits the name of an attribute into its directive and its argument, and leaves off its modifiers.
var attributeParts = lazy.Regexp(
	`^([:@#]|v-[\w-]+:|(?:on|bind|let|class|style|use|transition|in|out|animate):)?([\w:-]*)`)

func (w *walk) readAttribute(a attribute, component *Expr) {
	m := attributeParts().FindStringSubmatch(w.text[a.name.Start:a.name.End])
	directive, name := m[1], camel(m[2], "-")
	at := Span{a.name.Start + int32(len(m[1])), a.name.Start + int32(len(m[0]))}
	hasValue := strings.HasPrefix(w.text[a.name.End:], "=")
	switch directive {
	case "use:", "transition:", "in:", "out:", "animate:":
		w.imply(Ident, nil, name, at)
	case "let:":
		w.readPattern(at, nil)
	case ":", "v-bind:", "bind:", "class:", "style:":
		if !hasValue { // it is given the variable of its name
			w.imply(Ident, nil, name, at)
		}
		fallthrough
	default:
		switch isDirective := strings.HasPrefix(m[2], "v-"); {
		case name == "vModel":
			w.imply(Label, component, "modelValue", at)
		case isDirective && w.file.Scope.Names[name] != nil: // a directive of the script's own
			w.imply(Ident, nil, name, at)
		case name != "" && directive != "#" && !isDirective:
			w.imply(Label, component, name, at)
		}
	}
}

var patternName = lazy.Regexp(`[.=]?\s*([\pL_$][\pL\pN_$]*)\s*:?`)

// readPattern declares the names of a loop or a slot. Only the first, if it is not destructured, has a known value.
func (w *walk) readPattern(at Span, first *Expr) {
	pattern := w.text[at.Start:at.End]
	for _, m := range patternName().FindAllStringSubmatchIndex(pattern, -1) {
		name := &node{Span: span(int(at.Start)+m[2], int(at.Start)+m[3])}
		if strings.ContainsAny(pattern[m[0]:m[1]], ".=:") || w.scope.Names[w.spelling(name)] != nil {
			continue
		}
		if strings.ContainsAny(pattern[:m[2]], "{[") {
			first = nil
			w.refer(Member, nil, name)
		}
		d := w.declare(Parameter, name, name)
		d.Values, first = []Assignment{{Value: first}}, nil
	}
}

// componentCall reads what a call of Vue's macros declares, and the name of an event that is emitted.
func (w *walk) componentCall(n *node, result *Expr) *Expr {
	argument := n.first("arguments/*")
	switch name := w.spelling(n.first("function/property function")); name {
	case "defineProps":
		w.vueDeclare(cmp.Or(n.first("type_arguments/*"), argument))
		return w.this()
	case "defineEmits":
		w.vueDeclare(cmp.Or(n.first("type_arguments/*"), argument))
	case "defineModel":
		w.vueDeclare(argument)
	case "defineExpose":
		w.adopt(w.read(argument))
	case "ref", "shallowRef", "reactive", "shallowReactive", "computed":
		if typ := n.first("type_arguments/*"); typ != nil {
			return guess(wrap(Instance, w.read(typ)))
		} else if name == "computed" {
			return guess(wrap(Call, w.read(argument)))
		}
		return guess(w.read(argument))
	case "withDefaults":
		if defaults := w.read(n.last("arguments/@object")); defaults != nil {
			defaults.Decl.Context = w.this()
		}
		return w.read(argument)
	case "emit", "emits", "$emit":
		if event := argument.first("@string_fragment"); event != nil {
			w.imply(Member, guess(w.this()), camel(w.spelling(event), "-"), event.Span)
		}
	}
	return result
}

// vueDeclare declares the props or events in a list of strings, an object or a type.
func (w *walk) vueDeclare(n *node) {
	for _, name := range n.all("@string_fragment @string/* @call_signature/parameters/*/type/@literal_type/@string/*") {
		d := w.newDecl(Variable, name, name)
		if w.component.Members.add(d); strings.Contains(d.Name, "-") {
			w.generate(d, Variable, camel(d.Name, "-"), 0)
		}
	}
	switch e := w.read(n); {
	case n.is("object"), n.is("object_type"):
		for _, d := range w.adopt(e) {
			d.Values = nil // they describe the value
		}
	case n != nil && !n.is("array") && !n.is("string"):
		w.component.Bases = append(w.component.Bases, e)
	}
}

// adopt makes the members of a literal those of the component, and returns them.
func (w *walk) adopt(literal *Expr) (members []*Decl) {
	if literal == nil || literal.Op != Literal || literal.Decl.Members == nil {
		return nil
	}
	for _, found := range literal.Decl.Members.Names {
		members = append(members, found...)
	}
	for _, d := range members {
		w.component.Members.add(d)
	}
	return members
}

// vueOptions reads the object that a component of the Options API is made from.
func (w *walk) vueOptions(options *node) {
	outer := w.scope
	skip(options)
	for _, option := range options.all("*") {
		key, value := w.spelling(option.first("key name")), option.first("value")
		w.scope = w.component.Members
		if value.is("object") && (key == "methods" || key == "computed" || key == "components") {
			skip(value)
			w.readChildren(value)
		}
		w.scope = &Scope{File: w.file, Parent: w.scope}
		switch e := cmp.Or(w.read(option), w.read(value)); {
		case key == "props", key == "emits", key == "inject":
			w.vueDeclare(value)
		case key == "mixins", key == "extends":
			w.component.Bases = append(w.component.Bases, nil)
		case key == "watch":
			for _, name := range value.all("*/@property_identifier") {
				w.refer(Member, w.this(), name)
			}
		case (key == "data" || key == "setup") && e != nil && e.Op == Literal:
			for _, result := range e.Decl.Values {
				w.adopt(result.Value)
			}
		}
	}
	w.scope = outer
}

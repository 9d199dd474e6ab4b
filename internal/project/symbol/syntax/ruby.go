package syntax

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var ruby = &Language{
	Family: Ruby, Dynamic: true, Constructor: "initialize",
	rules: byType(map[string]rule{
		"identifier": func(w *walk, n *node) *Expr { return w.rbName(n.Span) },
		"constant":   func(w *walk, n *node) *Expr { return wanting(AValue, ident(w, n)) },
		"scope_resolution": func(w *walk, n *node) *Expr {
			if n.first("scope") == nil {
				return w.refer(Member, w.module(""), n.first("name"))
			}
			return field("scope", "name")(w, n)
		},
		"instance_variable class_variable": rbField,
		"self":                             self,
		"super":                            rbSuper,
		"nil":                              nothing,
		"string_content heredoc_content":   rbString,
		"simple_symbol bare_symbol":        rbSymbol,
		"hash_key_symbol":                  rbKey,
		"call":                             rbCall,
		"parenthesized_statements body_statement block_body": func(w *walk, n *node) *Expr {
			w.readChildren(n)
			return w.read(n.last("*"))
		},
		"conditional":                    several(Either, "consequence alternative"),
		"class module":                   rbClass,
		"method singleton_method":        rbMethod,
		"block do_block lambda":          function{params: "parameters/*"}.read,
		"assignment operator_assignment": rbAssign,
		"alias": func(w *walk, n *node) *Expr {
			w.rbAlias(n.first("name"), n.first("alias"))
			return nil
		},
		"exception_variable": func(w *walk, n *node) *Expr {
			w.bind(n.first("*"), binding{whole: n})
			return nil
		},
		"for": func(w *walk, n *node) *Expr {
			w.bind(n.first("pattern"), binding{whole: w.opens(n.first("value ."), n)})
			return repeats(w, n)
		},
		"while until while_modifier until_modifier": repeats,
	}),
	patterns: byType(map[string]pattern{
		"identifier": func(w *walk, n *node, b binding) {
			b.assigns = b.kind != Parameter && w.rbIsLocal(w.spelling(n))
			variable(w, n, b)
		},
		"constant": func(w *walk, n *node, b binding) {
			w.rbDefine(Variable, n.Span, b.whole).Values = []Assignment{{Value: b.value}}
		},
		"instance_variable class_variable": rbAssignField,
		"optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter": opaque("name"),
		"left_assignment_list destructured_left_assignment destructured_parameter rest_assignment":  opaque("*"),
	}),
}

// rbIsLocal reports whether a variable has been assigned in this method, which is how Ruby tells it from a call.
func (w *walk) rbIsLocal(name string) bool {
	for s := w.scope; s != nil && !s.HoldsMembers(); s = s.Parent {
		if found := s.Names[name]; found != nil && found[0].Kind != Function {
			return true
		}
		if s.Owner != nil && s.Owner.Name != "" {
			break
		}
	}
	return false
}

// rbName reads a bare name.
func (w *walk) rbName(at Span) *Expr {
	if w.rbIsLocal(w.text[at.Start:at.End]) {
		return wanting(AValue, w.referAt(Ident, nil, at))
	}
	if w.text[at.Start:at.End] == "new" {
		w.imply(Member, self(w, nil), w.file.Language.Constructor, at)
		return &Expr{Op: Either, Args: []*Expr{self(w, nil), {Op: Call, X: w.rbOwn(at)}}}
	}
	return &Expr{Op: Call, X: w.rbOwn(at)}
}

// rbOwn refers to a method of the receiver that the code runs on.
func (w *walk) rbOwn(at Span) *Expr {
	if w.scope.Class() == nil {
		return wanting(AFunction, w.referAt(Ident, nil, at))
	}
	return wanting(AFunction, w.referAt(Member, self(w, nil), at))
}

// rbWord returns the name in a symbol, a plain string, a setter or an instance variable.
func (w *walk) rbWord(n *node) Span {
	spelling := w.spelling(n)
	word := strings.TrimLeft(spelling, `:@"'`)
	start := n.Start + int32(len(spelling)-len(word))
	if word = strings.TrimRight(word, `"'`); rbSetter().MatchString(word) { // it is one symbol with its getter
		word = word[:len(word)-1]
	}
	return Span{start, start + int32(len(word))}
}

var rbSetter = lazy.Regexp(`\w=$`)

// rbDefine declares a member of the class around the walk, or else a name of the current scope.
func (w *walk) rbDefine(kind Kind, name Span, whole *node) *Decl {
	d := w.newDecl(kind, &node{Span: name}, whole)
	if class := w.scope.Class(); class != nil {
		class.Members.add(d)
	} else {
		w.scope.add(d)
	}
	return d
}

func rbField(w *walk, n *node) *Expr {
	return guess(wanting(AValue, w.referAt(Member, self(w, n), w.rbWord(n))))
}

func rbAssignField(w *walk, n *node, b binding) {
	class, at := w.scope.Class(), w.rbWord(n)
	if rbField(w, n); class == nil {
		return
	}
	all := class.Members.Names[w.text[at.Start:at.End]]
	if i := slices.IndexFunc(all, func(d *Decl) bool { return d.Kind == Variable }); i >= 0 {
		all[i].Values = append(all[i].Values, Assignment{Value: b.value})
		return
	}
	d := w.rbDefine(Variable, at, b.whole)
	d.Flags, d.Values = Implicit, []Assignment{{Value: b.value}}
}

func rbAssign(w *walk, n *node) *Expr {
	left, right := n.first("left"), n.first("right")
	made := w.spelling(right.first("receiver"))
	if left.is("constant") && (made == "Struct" || made == "Data" || made == "Class") {
		d := w.rbDefine(Class, left.Span, n)
		d.Flags = Forwards // what it is made from has members too
		w.rbBody(d, right.first("block/body"), func() {
			for _, name := range right.all("arguments/@simple_symbol") {
				w.rbAttribute(name)
			}
		})
		skip(left)
		return nil
	}
	b := binding{value: w.read(right), whole: n}
	if n.is("operator_assignment") {
		b.value = guess(b.value)
	}
	w.bind(left, b)
	return b.value
}

func rbSuper(w *walk, n *node) *Expr {
	for s := w.scope; s != nil; s = s.Parent {
		if s.Owner != nil && s.Owner.Kind == Function && s.Owner.Name != "" {
			return wanting(AFunction, w.imply(Member, super(w, n), s.Owner.Name, n.Span))
		}
	}
	return nil
}

func rbString(w *walk, n *node) *Expr {
	w.railsAction(n)
	text(w, n)
	return nil // a string has the methods that the project adds to String
}

// rbSymbol reads a symbol, which may name a method of anything.
func rbSymbol(w *walk, n *node) *Expr {
	op := Member
	if skipAll(n); n.parent.is("element_reference") || n.field == "key" {
		op = Label
	}
	w.referAt(op, nil, w.rbWord(n))
	return nil
}

// rbKey reads the key of a hash or an argument, which may set an attribute. Without a value it is a name too.
func rbKey(w *walk, n *node) *Expr {
	if w.referAt(Label, nil, n.Span); n.parent.is("pair") && n.parent.first("value") == nil {
		w.rbName(n.Span)
	}
	return nil
}

// rbForwarders matches the bases that pass calls on to an object of another class.
var rbForwarders = lazy.Regexp(`Delegat|Decorator|Presenter|Serializer|Struct`)

func rbClass(w *walk, n *node) *Expr {
	name, outer := n.first("name"), w.scope
	if name == nil {
		return nil
	}
	base := w.read(n.first("superclass/*"))
	w.read(name.first("scope"))
	skip(name)
	// "class A::B" adds to A as "module A" would, but its body does not see the constants of A.
	for _, part := range strings.Split(w.spelling(name.first("scope")), "::") {
		if part == "" && w.text[name.Start] == ':' {
			w.scope = w.file.Scope
		} else if part != "" {
			d := &Decl{Name: w.keep(part), Kind: Class, Flags: Implicit, Span: n.Span}
			cmp.Or(membersOf(w.scope.Class()), w.file.Scope).add(d)
			w.file.Decls, d.Members = append(w.file.Decls, d), &Scope{File: w.file, Parent: w.scope, Owner: d}
			w.scope = d.Members
		}
	}
	d := w.rbDefine(Class, name.first("name .").Span, n)
	if n.is("module") {
		d.Kind = Interface
	} else if n.first("superclass") != nil {
		d.Bases = []*Expr{base}
	}
	w.rbBody(d, n.first("body"), func() {})
	if d.Members.Names["method_missing"] != nil || rbForwarders().MatchString(w.spelling(n.first("superclass"))) {
		d.Flags |= Forwards
	}
	w.scope = outer
	return nil
}

func membersOf(class *Decl) *Scope {
	if class == nil {
		return nil
	}
	return class.Members
}

// rbBody reads the body of a class. Its local variables have a scope of their own, apart from its members.
func (w *walk) rbBody(class *Decl, body *node, first func()) {
	w.within(class, func() {
		class.Members = w.scope
		w.within(nil, func() {
			first()
			w.read(body)
		})
	})
}

func rbMethod(w *walk, n *node) *Expr {
	name := n.first("name")
	if name == nil {
		return nil
	}
	skipAll(name)
	d := w.rbDefine(Function, w.rbWord(name), n)
	if name.is("setter") {
		d.Flags |= Property
	} else if d.Name == "new" && (n.is("singleton_method") || n.parent.parent.is("singleton_class")) {
		w.generate(d, Variable, d.Name, 0)
	}
	function{params: "parameters/*", value: "body"}.fill(w, n, d, nil)
	d.Values = append(d.Values, Assignment{}) // an override, or a "return", may give something else
	return nil
}

func (w *walk) rbAlias(name, original *node) {
	if name != nil && original != nil {
		skipAll(name)
		skipAll(original)
		w.rbDefine(Function, w.rbWord(name), name.parent).For = w.rbOwn(w.rbWord(original))
	}
}

// rbAttribute declares the method that a symbol names, which reads the instance variable of that name.
func (w *walk) rbAttribute(name *node) *Decl {
	skipAll(name)
	d := w.rbDefine(Function, w.rbWord(name), name.parent)
	value := &Expr{Op: Member, Want: AValue, X: self(w, name), Name: d.Name, Scope: w.scope}
	d.Flags, d.Values = Property, []Assignment{{Value: guess(value)}}
	return d
}

var (
	// rbSenders names the methods whose first argument names a method of their receiver.
	rbSenders = wordset.Of("send public_send __send__ try try! method respond_to?")
	// rbFinders names the class methods of Active Record that give one record.
	rbFinders = wordset.Of(`find find_by find_by! create create! first last
		find_or_create_by find_or_create_by! find_or_initialize_by`)
)

func rbCall(w *walk, n *node) *Expr {
	on, method := n.first("receiver"), n.first("method")
	if method == nil || method.is("super") {
		return nil
	}
	receiver, name := w.read(on), w.spelling(method)
	skip(method)
	callee := (*Expr)(nil)
	if on == nil {
		receiver, callee = self(w, n), w.rbOwn(method.Span)
		w.rbMacro(n, name)
	} else {
		callee = wanting(AFunction, w.referAt(Member, receiver, method.Span))
	}
	if sent := n.first("arguments/*"); sent.is("simple_symbol") && rbSenders.Has(name) {
		skip(sent)
		wanting(AFunction, w.referAt(Member, receiver, w.rbWord(sent)))
	}
	isClass := on == nil || on.is("constant") || on.is("scope_resolution") || on.is("self") ||
		strings.HasSuffix(w.spelling(on), ".class")
	switch {
	case name == "new" && isClass:
		if on != nil {
			callee.Want = AValue // it is no action of a controller; see rbMethod
		}
		w.imply(Member, receiver, w.file.Language.Constructor, method.Span)
		return wrap(Instance, receiver)
	case name == "new":
		w.imply(Member, receiver, w.file.Language.Constructor, method.Span)
		return guess(receiver)
	case slices.Contains(railsEnqueuers, name):
		w.imply(Member, receiver, "perform", method.Span)
	case name == "class", name == "dup", name == "freeze", name == "tap":
		return receiver
	case on != nil && isClass && rbFinders.Has(name):
		return guess(wrap(Instance, receiver))
	}
	return &Expr{Op: Call, X: callee}
}

// erbCode matches a tag of an ERB template, and its code unless it is a comment.
var erbCode = lazy.Regexp(`(?s)<%%|<%#.*?%>|<%[-=]*(.*?)-?%>`)

// erbScript blanks all of a template but its code, and returns the spans that it has blanked. It moves no byte.
func erbScript(text string) (script string, markup []Span) {
	code, end := []byte(strings.Repeat(" ", len(text))), 0
	for _, m := range erbCode().FindAllStringSubmatchIndex(text, -1) {
		if m[2] >= 0 {
			copy(code[m[2]:], text[m[2]:m[3]]+"\n")
			markup, end = append(markup, Span{int32(end), int32(m[2])}), m[3]
		}
	}
	return string(code), append(markup, Span{int32(end), int32(len(text))})
}

package syntax

import (
	"cmp"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var rust = &Language{
	Family: Rust, ordered: true,
	Sequences:   wordset.Of("Vec VecDeque HashSet BTreeSet Option Result"),
	Mappings:    wordset.Of("HashMap BTreeMap"),
	Wrappers:    wordset.Of("Box Rc Arc Cow Pin Ref RefMut MutexGuard"),
	Builtins:    wordset.Of("String"),
	GiveElement: wordset.Of("unwrap expect unwrap_or unwrap_or_else unwrap_or_default"),
	GiveSame: wordset.Of(`iter iter_mut into_iter as_ref as_mut clone cloned take rev filter ok ok_or ok_or_else map_err context with_context
		first last get get_mut pop next find`),
	GiveValues: wordset.Of("values values_mut"), GiveKeys: wordset.Of("keys"),
	TakeCallback: wordset.Of("map and_then filter filter_map for_each any all find is_some_and"),
	rules: byType(map[string]rule{
		"identifier type_identifier self": rustName,

		"crate super":                              func(w *walk, n *node) *Expr { return w.module(n.kind) },
		"string_literal raw_string_literal":        rustString,
		"primitive_type integer_literal":           builtin,
		"lifetime label":                           func(w *walk, n *node) *Expr { skip(n.first("*")); return local(w, n) },
		"scoped_identifier scoped_type_identifier": func(w *walk, n *node) *Expr { return w.refer(Member, w.rustPath(n.first("path")), n.first("name")) },
		"field_expression":                         rustField,
		"call_expression":                          rustCall,
		"generic_function":                         generic("function", "type_arguments/*"),
		"generic_type generic_type_with_turbofish": rustGeneric,
		"index_expression":                         rustIndex,
		"try_expression":                           unary(Each),
		"await_expression parenthesized_expression unary_expression bracketed_type": same("*"),
		"reference_expression":                     same("value"),
		"reference_type pointer_type":              same("type"),
		"dynamic_type abstract_type":               same("trait"),
		"qualified_type":                           same("alias"),
		"bounded_type":                             several(Either, "*"),
		"type_cast_expression":                     instance("type"),
		"tuple_type tuple_expression":              several(Tuple, "*"),
		"array_type":                               several(Sequence, "element"),
		"struct_expression":                        rustStruct,
		"token_tree":                               rustTokens,
		"macro_definition":                         rustMacro,
		"use_declaration":                          func(w *walk, n *node) *Expr { w.rustUse(n.first("argument"), nil, n); return nil },
		"extern_crate_declaration":                 rustCrate,
		"mod_item":                                 rustModule,
		"struct_item enum_item union_item":         class{kind: Class, name: "name", typeParams: "type_parameters/*", body: "body"}.read,
		"trait_item":                               class{kind: Interface, name: "name", typeParams: "type_parameters/*", bases: "bounds/*", body: "body"}.read,
		"impl_item":                                rustImpl,
		"enum_variant":                             rustVariant,
		"type_item associated_type":                typeAlias{"name", "type_parameters/*", "type"}.read,
		"function_item function_signature_item":    function{name: "name", typeParams: "type_parameters/*", params: "parameters/@parameter", result: "return_type"}.read,
		"closure_expression":                       function{params: "parameters/*", result: "return_type", value: "body"}.read,
		"where_predicate":                          rustWhere,
		"field_declaration const_item static_item": rustItem,
		"let_declaration let_condition": func(w *walk, n *node) *Expr {
			w.read(n.first("alternative"))
			return variables{"pattern", "type", "value"}.read(w, n)
		},
		"for_expression":   loop{names: "pattern", over: "value"}.read,
		"match_expression": rustMatch,
		"if_expression": func(w *walk, n *node) *Expr {
			w.read(n.first("alternative")) // it does not see what the condition binds
			return block(w, n)
		},
		"block while_expression": block,
	}),
	patterns: byType(map[string]pattern{
		"identifier": func(w *walk, n *node, b binding) {
			if name := w.spelling(n); name != "" && unicode.IsUpper(rune(name[0])) { // a constant or a variant
				ident(w, n)
			} else {
				variable(w, n, b)
			}
		},
		"parameter": typed("pattern"),
		"ref_pattern mut_pattern reference_pattern or_pattern captured_pattern match_pattern": inner("_"),
		"tuple_pattern":        positions,
		"slice_pattern":        opaque("*"),
		"tuple_struct_pattern": rustVariantPattern,
		"struct_pattern":       rustStructPattern,
	}),
}

func rustName(w *walk, n *node) *Expr {
	switch name := w.spelling(n); {
	case name == "self", name == "Self":
		return self(w, n)
	case n.is("type_identifier"):
		return typeName(w, n)
	}
	return ident(w, n)
}

// rustPath reads what stands before "::", which is never a variable.
func (w *walk) rustPath(n *node) *Expr {
	if n.is("self") {
		n.read = true
		return w.module("self")
	}
	return w.readType(n)
}

var (
	formatBraces = lazy.Regexp(`\{[^{}]*\}`)
	// formatArgument matches a name in such braces: a value, or a width as in {:>name$}.
	formatArgument = lazy.Regexp(`^\{\s*(\pL\w*|_\w+)|([\pL_]\w*)\$`)
)

// rustString reads a string, which may name variables for a formatting macro. In an attribute
// it may be code, and what it formats may be the fields of the item below.
func rustString(w *walk, n *node) *Expr {
	outer := n.parent
	for outer.is("token_tree") {
		outer = outer.parent
	}
	if outer == n.parent {
		return text(w, n)
	}
	for _, braces := range formatBraces().FindAllStringIndex(w.spelling(n), -1) {
		start := int(n.Start) + braces[0]
		for _, m := range formatArgument().FindAllStringSubmatchIndex(w.text[start:int(n.Start)+braces[1]], -1) {
			at := span(start+max(m[2], m[4]), start+max(m[3], m[5]))
			if w.referAt(Ident, nil, at); outer.is("attribute") {
				wanting(AValue, w.referAt(Member, nil, at))
			}
		}
	}
	key := n.sibling(-1, "identifier")
	switch content := n.first("@string_content"); {
	case !outer.is("attribute"), w.spelling(key) == "doc", key == nil && strings.Contains(w.spelling(n), " "):
		return text(w, n)
	case w.spelling(key) == "with" && content != nil: // serde calls two functions of the module that it names
		module := w.rustPathAt(content.Span)
		w.imply(Member, module, "serialize", content.Span)
		w.imply(Member, module, "deserialize", content.Span)
	}
	return aBuiltin
}

// rustPathAt reads a path that is written in a string.
func (w *walk) rustPathAt(at Span) (e *Expr) {
	for part := range strings.SplitSeq(w.text[at.Start:at.End], "::") {
		switch name := span(int(at.Start), int(at.Start)+len(part)); {
		case e != nil:
			e = w.referAt(Member, e, name)
		case part == "crate", part == "super", part == "self":
			e = w.module(part)
		case part != "":
			e = asType(w.referAt(Ident, nil, name))
		}
		at.Start += int32(len(part) + len("::"))
	}
	return e
}

func rustField(w *walk, n *node) *Expr {
	if name := n.first("field"); name.is("integer_literal") {
		if digit := w.spelling(name); len(digit) == 1 {
			return nth(w.read(n.first("value")), int(digit[0]-'0'))
		}
		return nil
	}
	return field("value", "field")(w, n)
}

func rustCall(w *walk, n *node) *Expr {
	e := call("function", "arguments/*")(w, n)
	if len(e.Args) == 1 {
		switch w.spelling(n.first("function")) {
		case "Box::new", "Rc::new", "Arc::new", "Arc::clone", "Rc::clone":
			return e.Args[0]
		case "Some", "Ok":
			return &Expr{Op: Sequence, Args: e.Args}
		}
	}
	return e
}

func rustGeneric(w *walk, n *node) *Expr {
	e := &Expr{Op: Index, X: w.readType(n.first("type"))}
	for _, arg := range n.all("type_arguments/*") {
		if !arg.is("lifetime") {
			e.Args = append(e.Args, w.readType(arg))
		}
	}
	return e
}

func rustIndex(w *walk, n *node) *Expr {
	if n.last("*").is("range_expression") {
		return w.read(n.first("*"))
	}
	return wrap(Index, w.read(n.first("*")))
}

func rustStruct(w *walk, n *node) *Expr {
	value := instance("name")(w, n)
	for _, name := range n.all("body/*/field") {
		wanting(AValue, w.refer(Member, value, name))
	}
	for _, name := range n.all("body/@shorthand_field_initializer/@identifier") {
		w.read(name)
		wanting(AValue, w.refer(Member, value, name))
	}
	return value
}

func rustItem(w *walk, n *node) *Expr {
	w.declare(Variable, n.first("name"), n).Type = w.readType(n.first("type"))
	return nil
}

// rustVariant declares a variant, with any fields of its own.
func rustVariant(w *walk, n *node) *Expr {
	if n.first("body").is("field_declaration_list") {
		return class{kind: Class, name: "name", body: "body"}.read(w, n)
	}
	d := w.declare(Variable, n.first("name"), n)
	d.Type = self(w, n)
	for _, typ := range n.all("body/type") {
		d.Params = append(d.Params, &Decl{Kind: Parameter, Scope: w.scope, Type: w.readType(typ)})
	}
	return nil
}

func rustImpl(w *walk, n *node) *Expr {
	d := w.newDecl(Impl, nil, n)
	class{typeParams: "type_parameters/*", bases: "trait", body: "body"}.fill(w, n, d)
	d.Owner = w.readType(n.first("type"))
	w.file.Impls = append(w.file.Impls, d)
	for _, members := range d.Members.Names {
		for _, m := range members {
			w.attach(m, d.Owner)
		}
	}
	return nil
}

func rustWhere(w *walk, n *node) *Expr {
	for s := w.scope; s != nil; s = s.Parent {
		if found := s.Names[w.spelling(n.first("left"))]; found != nil && found[0].Kind == TypeParameter {
			found[0].Bases = append(found[0].Bases, w.readTypes(n.all("bounds/*"))...)
			break
		}
	}
	return nil
}

func rustModule(w *walk, n *node) *Expr {
	if n.first("body") != nil {
		return namespace("name")(w, n)
	}
	name := w.spelling(n.first("name"))
	before := func(n *node) *node { return cmp.Or(n.sibling(-1, "attribute_item"), n.sibling(-1, "line_comment")) }
	for a := before(n); a != nil; a = before(a) {
		if m := modulePath().FindStringSubmatch(w.spelling(a)); m != nil {
			if w.alias(name, n.first("name"), n, w.module(PlacedModule+m[2])); m[1] == "" {
				return nil
			}
		}
	}
	w.alias(name, n.first("name"), n, w.module("./"+name))
	return nil
}

// PlacedModule starts the name of a Rust module whose file a #[path] gives.
const PlacedModule = "#"

var modulePath = lazy.Regexp(`^#\[(cfg_attr\([^\]]*)?path\s*=\s*"([^"]*)"`)

// rustCrate reads "extern crate a as b".
func rustCrate(w *walk, n *node) *Expr {
	if alias := n.first("alias"); alias != nil && w.spelling(n.first("name")) == "self" {
		w.alias(w.spelling(alias), alias, n, w.module("crate"))
	} else if alias != nil {
		w.alias(w.spelling(alias), alias, n, w.readType(n.first("name")))
	}
	return nil
}

// rustUse reads a part of a "use" declaration, below the path under.
func (w *walk) rustUse(n *node, under *Expr, whole *node) {
	switch {
	case n == nil:
	case n.is("scoped_use_list"):
		w.rustUse(n.first("list"), w.rustUsePath(n.first("path"), under), whole)
	case n.is("use_list"):
		for _, c := range n.all("*") {
			w.rustUse(c, under, whole)
		}
	case n.is("use_wildcard"):
		w.scope.Wildcards = append(w.scope.Wildcards, w.rustUsePath(n.first("*"), under))
	case n.is("use_as_clause"):
		w.alias(w.spelling(n.first("alias")), n.first("alias"), whole, w.rustUsePath(n.first("path"), under))
	default:
		target := w.rustUsePath(n, under)
		w.alias(target.Head(), nil, whole, target)
	}
}

func (w *walk) rustUsePath(n *node, under *Expr) *Expr {
	switch {
	case n == nil, n.is("self") && under != nil:
		return under
	case n.is("scoped_identifier"):
		n.read = true
		return w.refer(Member, w.rustUsePath(n.first("path"), under), n.first("name"))
	case under != nil:
		return w.refer(Member, under, n)
	}
	return w.rustPath(n)
}

func rustMatch(w *walk, n *node) *Expr {
	value := w.read(n.first("value"))
	for _, arm := range n.all("body/@match_arm") {
		w.within(nil, func() {
			if p := arm.first("pattern"); p.first("*") != nil {
				w.bind(p, binding{value: value, whole: p.first("*")})
			}
			w.read(arm)
		})
	}
	return nil
}

func rustVariantPattern(w *walk, n *node, b binding) {
	variant := w.read(n.first("type"))
	for i, c := range n.all("_") {
		w.bind(c, b.part(func(x *Expr) *Expr {
			switch name := w.spelling(n.first("type")); {
			case name == "Some", name == "Ok":
				return wrap(Each, x)
			case variant == nil, strings.Count(w.between(n.Start, c.Start), ",") != i, strings.Contains(w.between(n.Start, c.Start), ".."):
				return nil
			}
			return &Expr{Op: Payload, X: variant, N: int16(i)}
		}))
	}
}

func rustStructPattern(w *walk, n *node, b binding) {
	value := instance("type")(w, n)
	for _, f := range n.all("@field_pattern") {
		name := f.first("name")
		part := b.part(func(*Expr) *Expr { return wanting(AValue, w.refer(Member, value, name)) })
		if p := f.first("pattern"); p != nil {
			w.bind(p, part)
		} else if name != nil {
			variable(w, name, part)
		}
	}
}

// rustMacro declares a macro, whose body means nothing until it is expanded.
func rustMacro(w *walk, n *node) *Expr {
	w.declare(Function, n.first("name"), n)
	w.file.doubtful = append(w.file.doubtful, n.Span)
	return nil
}

// rustTokens reads the arguments of a macro, which the grammar leaves as tokens,
// as far as they are names, paths, members and calls.
func rustTokens(w *walk, n *node) *Expr {
	w.within(nil, func() {
		var chain *Expr
		end := n.Start
		for _, c := range n.children {
			before, after := w.between(end, c.Start), strings.TrimSpace(w.text[c.End:min(c.End+3, n.End)])
			end = c.End
			if rest, ok := strings.CutPrefix(before, "?"); ok {
				chain, before = wrap(Each, chain), rest
			}
			isPath := strings.HasSuffix(before, "::")
			switch {
			case c.is("token_tree") && before == "" && w.text[c.Start] == '(' && chain != nil:
				if chain.Want == AValue {
					chain.Want = AFunction
				}
				chain = &Expr{Op: Call, X: chain}
			case !c.is("identifier"):
				if chain = w.read(c); c.is("token_tree") {
					chain = nil
				}
			case isPath, strings.HasSuffix(before, ".") && !strings.HasSuffix(before, ".."):
				if before != "." && before != "::" {
					chain = nil
				}
				if chain = w.refer(Member, chain, c); !isPath && !strings.HasPrefix(after, "::") {
					chain.Want = AValue
				}
			case strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "::"), strings.HasSuffix(before, "fn"):
				chain, c.read = nil, true // a field or a declaration, as the macro pleases
			case strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "||"), strings.HasSuffix(before, "let"), strings.HasSuffix(before, "for"):
				w.scope.add(&Decl{Name: w.keep(w.spelling(c)), From: c.Start})
				chain, c.read = nil, true
			default:
				chain = w.read(c)
			}
		}
		w.readChildren(n)
	})
	return nil
}

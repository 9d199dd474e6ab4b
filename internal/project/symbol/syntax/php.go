package syntax

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/wordset"
)

var php = &Language{
	Family: PHP, Dynamic: true, Constructor: "__construct",
	// The query builders and test doubles among these pass calls on to the tree's classes.
	Opaque: wordset.Of("Builder MockObject MockInterface Stub Closure stdClass"),
	rules: byType(map[string]rule{
		"variable_name":                phpVariable,
		"name":                         func(w *walk, n *node) *Expr { return wanting(AValue, ident(w, n)) },
		"qualified_name":               phpType,
		"relative_scope":               phpType,
		"named_type":                   func(w *walk, n *node) *Expr { return phpType(w, n.first("*")) },
		"primitive_type":               phpPrimitive,
		"null":                         nothing,
		"comment":                      phpComment,
		"string_content nowdoc_string": text,
		"text":                         phpMarkup,
		"string encapsed_string integer float boolean":            builtin,
		"optional_type parenthesized_expression clone_expression": same("*"),
		"union_type intersection_type type_list":                  several(Either, "*"),
		"conditional_expression":                                  several(Either, "body alternative"),
		"binary_expression":                                       phpBinary,
		"subscript_expression":                                    unary(Index),
		"array_creation_expression":                               phpArray,
		"namespace_definition":                                    phpNamespace,
		"namespace_use_declaration":                               phpUse,
		"member_access_expression nullsafe_member_access_expression scoped_property_access_expression " +
			"class_constant_access_expression": phpMember,
		"member_call_expression nullsafe_member_call_expression scoped_call_expression " +
			"function_call_expression": phpCall,
		"object_creation_expression attribute": phpNew,
		"argument": func(w *walk, n *node) *Expr {
			wanting(AValue, w.refer(Label, nil, n.first("name")))
			return w.read(n.last("*"))
		},
		"class_declaration enum_declaration":      phpClass(Class),
		"interface_declaration trait_declaration": phpClass(Interface),
		"use_declaration":                         phpTraits,
		"enum_case":                               enumMember("name"),
		"const_element": func(w *walk, n *node) *Expr {
			w.declare(Variable, n.first("*"), n)
			return nil
		},
		"property_declaration": phpProperty,
		"function_definition method_declaration anonymous_function_creation_expression arrow_function": phpFunction,
		"assignment_expression reference_assignment_expression":                                        phpAssign,
		"return_statement":                           returns,
		"foreach_statement":                          phpForeach,
		"for_statement while_statement do_statement": repeats,
		"catch_clause": func(w *walk, n *node) *Expr {
			caught := wrap(Instance, w.read(n.first("type")))
			w.bind(n.first("name"), binding{value: caught, whole: w.opens(n.first("type ."), n)})
			return nil
		},
	}),
	patterns: byType(map[string]pattern{
		"variable_name": pyVariable,
		"simple_parameter property_promotion_parameter": typed("name"),
		"variadic_parameter":                            variadic("name", "type"),
		"list_literal":                                  opaque("*"),
		"by_ref":                                        inner("*"),
	}),
}

func phpVariable(w *walk, n *node) *Expr {
	if skip(n.first("*")); w.spelling(n) == "$this" {
		return self(w, n)
	}
	return ident(w, n)
}

func phpPrimitive(w *walk, n *node) *Expr {
	switch w.spelling(n) {
	case "null", "void", "false":
		return aNothing
	case "string", "int", "float", "bool":
		return aBuiltin
	}
	return nil
}

func phpNamespace(w *walk, n *node) *Expr {
	outer, d := w.scope, w.newDecl(Namespace, nil, n)
	d.Name = w.keep(strings.ReplaceAll(w.spelling(n.first("name")), `\`, "."))
	d.Members = &Scope{File: w.file, Parent: w.file.Scope, Owner: d}
	w.scope = d.Members
	for _, part := range n.all("name/*") {
		local(w, part)
	}
	if body := n.first("body"); body != nil {
		w.read(body)
		w.scope = outer
	}
	return nil
}

// phpName reads the name of a class as PHP does: from the root, after an imported name, or in the file's namespace.
func (w *walk) phpName(at Span, under string) *Expr {
	parts, top := strings.Split(w.text[at.Start:at.End], `\`), w.scope
	for !top.IsTop() {
		top = top.Parent
	}
	last := Span{at.End - int32(len(parts[len(parts)-1])), at.End}
	if len(parts) > 1 { // no part of a namespace is a symbol
		local(w, &node{Span: Span{at.Start, last.Start}})
	}
	imported := slices.IndexFunc(top.Names[parts[0]], func(d *Decl) bool { return d.Kind == Import })
	switch {
	case under != "", parts[0] == "":
	case imported >= 0 && len(parts) == 1:
		return asType(w.referAt(Ident, nil, last))
	case imported >= 0:
		target := top.Names[parts[0]][imported].Values[0].Value
		under, parts[0] = target.X.Name, target.Name
	case top.Owner != nil:
		if under = top.Owner.Name; parts[0] == "namespace" {
			parts = parts[1:]
		}
	}
	parts = append(strings.Split(under, `\`), parts...)
	parts = slices.DeleteFunc(parts[:len(parts)-1], func(part string) bool { return part == "" })
	return w.referAt(Member, w.module(strings.Join(parts, ".")), last)
}

// phpType reads what stands where a class may.
func phpType(w *walk, n *node) *Expr {
	if !n.is("name") && !n.is("qualified_name") && !n.is("relative_scope") || n.expr != nil {
		return w.read(n)
	}
	switch skipAll(n); w.spelling(n) {
	case "self", "static":
		n.expr = self(w, n)
	case "parent":
		n.expr = super(w, n)
	default:
		n.expr = w.phpName(n.Span, "")
	}
	return n.expr
}

func skipAll(n *node) {
	skip(n)
	for _, c := range n.children {
		skipAll(c)
	}
}

func phpUse(w *walk, n *node) *Expr {
	under := `\` + w.spelling(n.first("@namespace_name"))
	for _, part := range n.all("@namespace_name/*") {
		local(w, part)
	}
	for _, clause := range n.all("@namespace_use_clause @namespace_use_group/*") {
		if name, alias := clause.first("*"), clause.first("@namespace_aliasing_clause/*"); name != nil {
			skipAll(name)
			target := w.phpName(name.Span, under)
			w.alias(cmp.Or(w.spelling(alias), target.Name), alias, n, target).Flags |= Private
		}
	}
	return nil
}

func phpBinary(w *walk, n *node) *Expr {
	left, right := n.first("left"), n.first("right")
	if left == nil || right == nil {
		return nil
	}
	switch w.between(left.End, right.Start) {
	case "??":
		return several(Either, "left right")(w, n)
	case "instanceof":
		w.narrow(w.read(left), phpType(w, right), n)
	}
	return aBuiltin
}

func phpMember(w *walk, n *node) *Expr {
	parts := n.all("*")
	if len(parts) < 2 {
		return nil
	}
	owner, name := phpType(w, parts[0]), parts[1]
	switch {
	case n.is("scoped_property_access_expression"):
		skip(name)
		name = name.first("@name")
	case n.is("class_constant_access_expression") && w.spelling(name) == "class":
		local(w, name)
		return owner
	case !name.is("name"): // it is computed
		return nil
	}
	return wanting(AValue, w.refer(Member, owner, name))
}

// phpFactories names the functions of containers and test libraries that make an object of the class they are given.
var phpFactories = wordset.Of("app make resolve get createMock createStub mock")

func phpCall(w *walk, n *node) *Expr {
	callee, args := w.read(n.first("function")), n.all("arguments/@argument")
	if n.first("function") == nil {
		callee = phpMember(w, n)
	}
	e := w.call(callee, args)
	w.laravelCall(n, e)
	if len(args) > 0 && phpFactories.Has(callee.Head()) && strings.HasSuffix(w.spelling(args[0]), "::class") {
		return guess(wrap(Instance, e.Args[0]))
	}
	return e
}

// phpArray reads an array, which may be a callable such as [A::class, 'b'].
func phpArray(w *walk, n *node) *Expr {
	if parts := n.all("*/*"); len(parts) == 2 && len(n.all("*")) == 2 && len(parts[1].children) == 1 {
		if name := parts[1].first("@string_content"); name != nil && !strings.Contains(w.spelling(name), " ") {
			if owner := w.read(parts[0]); owner != aBuiltin {
				skip(parts[1])
				wanting(AFunction, w.refer(Member, owner, name))
			}
		}
	}
	return nil
}

func phpNew(w *walk, n *node) *Expr {
	if n.first("@declaration_list") != nil {
		return wrap(Instance, phpClass(Class)(w, n))
	}
	name := n.first("*")
	if name == nil || name.is("variable_name") {
		return nil
	}
	value := wrap(Instance, phpType(w, name))
	w.imply(Member, value, w.file.Language.Constructor, name.Span)
	return value
}

func phpClass(kind Kind) rule {
	return func(w *walk, n *node) *Expr {
		d := w.declare(kind, n.first("name"), n)
		for _, base := range n.all("@base_clause/* @class_interface_clause/*") {
			d.Bases = append(d.Bases, phpType(w, base))
		}
		w.readAll(n.all("@arguments"))
		e := class{body: "@declaration_list @enum_declaration_list"}.fill(w, n, d)
		if laravelForwarders().MatchString(w.spelling(n.first("@base_clause"))) || d.Members.Names["__call"] != nil ||
			d.Members.Names["__callStatic"] != nil || d.Members.Names["__get"] != nil {
			d.Flags |= Forwards
		}
		return e
	}
}

// phpTraits reads a "use" in a class. A trait's members hide those of the bases.
func phpTraits(w *walk, n *node) *Expr {
	class := w.scope.Class()
	if class == nil {
		return nil
	}
	var traits []*Expr
	for _, name := range n.all("@name @qualified_name") {
		traits = append(traits, phpType(w, name))
	}
	class.Bases = append(traits, class.Bases...)
	for _, clause := range n.all("@use_list/*") {
		method, last := clause.first("*"), clause.last("*")
		var e *Expr
		if method.is("name") {
			e = w.refer(Member, &Expr{Op: Either, Args: traits}, method)
		} else {
			e = w.read(method)
		}
		if wanting(AFunction, e); clause.is("use_instead_of_clause") {
			phpType(w, last)
			class.Bases = append([]*Expr{phpType(w, method.first("*"))}, class.Bases...)
		} else if last.is("name") && last != method {
			w.declare(Function, last, clause).For = e
		}
	}
	return nil
}

// phpField declares a property, whose name has no "$" where it is used.
func (w *walk) phpField(class *Decl, name, whole *node, typ, documented *Expr) {
	d := w.newDecl(Variable, name.first("*"), whole)
	d.Type, d.Values = phpDeclared(typ, documented), []Assignment{{}}
	class.Members.add(d)
}

func phpProperty(w *walk, n *node) *Expr {
	for _, name := range n.all("@property_element/@variable_name") {
		if skip(name); w.scope.HoldsMembers() {
			w.phpField(w.scope.Owner, name, n, w.read(n.first("type")), w.phpDocumented(n, "var"))
		}
	}
	return nil
}

func phpFunction(w *walk, n *node) *Expr {
	d, class := w.newDecl(Function, n.first("name"), n), w.scope.Class()
	home := w.scope
	for n.is("function_definition") && !home.IsTop() { // it is global wherever it stands
		home = home.Parent
	}
	home.add(d)
	e := function{params: "parameters/*", result: "return_type"}.fill(w, n, d, nil)
	d.Values = append(d.Values, Assignment{}) // an override may give something else
	d.Type = phpDeclared(d.Type, w.phpDocumented(n, "return"))
	for _, p := range d.Params {
		p.Type = phpDeclared(p.Type, w.phpDocumented(n, p.Name))
	}
	if !n.is("method_declaration") || class == nil {
		return e
	}
	for _, p := range n.all("parameters/@property_promotion_parameter") {
		name := p.first("name/@variable_name name")
		w.phpField(class, name, p, w.read(p.first("type")), w.phpDocumented(n, w.spelling(name)))
	}
	w.property(d, "get", "is", "has")
	w.eloquentNames(d, n)
	return e
}

func phpAssign(w *walk, n *node) *Expr {
	left, b := n.first("left"), binding{value: w.read(n.first("right")), whole: n}
	if typ := cmp.Or(w.phpDocumented(n.parent, w.spelling(left)), w.phpDocumented(n.parent, "var")); typ != nil {
		b.value = &Expr{Op: Either, Args: []*Expr{b.value, wrap(Instance, typ)}}
	}
	w.bind(left, b)
	class, name := w.scope.Class(), left.first("name")
	if class != nil && name.is("name") && w.spelling(left.first("object")) == "$this" {
		w.assignField(class, name, binding{value: guess(b.value), whole: n})
	}
	return b.value
}

func phpForeach(w *walk, n *node) *Expr {
	if parts := n.all("_"); len(parts) >= 2 {
		name, b := parts[1], binding{value: wrap(Each, w.read(parts[0])), whole: w.opens(parts[0], n)}
		if name.is("pair") {
			w.bind(name.first("*"), b.part(unknown))
			name = name.last("*")
		}
		if typ := w.phpDocumented(n, w.spelling(name)); typ != nil {
			b.value = guess(wrap(Instance, typ))
		}
		w.bind(name, b)
	}
	return repeats(w, n)
}

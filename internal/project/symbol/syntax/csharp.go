package syntax

import (
	"strings"

	"resident/internal/base/wordset"
)

var csharp = &Language{
	Family: CSharp, BareMembers: true, ordered: true,
	Sequences: wordset.Of(`List IList IReadOnlyList IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection HashSet ISet Queue Stack
		Span ReadOnlySpan ImmutableArray`),
	Mappings:    wordset.Of("Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary"),
	Futures:     wordset.Of("Task ValueTask"),
	Opaque:      wordset.Of("Object dynamic"),
	Builtins:    wordset.Of("String StringBuilder Console Math DateTime DateTimeOffset TimeSpan Guid Type"),
	GiveElement: wordset.Of("First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Dequeue Pop Peek Find Result"),
	GiveSame:    wordset.Of("Where ToList ToArray OrderBy Skip Take Distinct ConfigureAwait"),
	GiveValues:  wordset.Of("Values"), GiveKeys: wordset.Of("Keys"),
	TakeCallback: wordset.Of("Select SelectMany Where Any All First FirstOrDefault Single ForEach OrderBy Count Find"),
	rules: byType(map[string]rule{
		"identifier":   ident,
		"null_literal": nothing,
		"string_literal verbatim_string_literal raw_string_literal": quoted(nil),
		"string_content": text,
		"predefined_type": func(w *walk, n *node) *Expr {
			if w.spelling(n) == "object" {
				return nil
			}
			return aBuiltin
		},
		"interpolated_string_expression typeof_expression":        builtin,
		"namespace_declaration file_scoped_namespace_declaration": namespace("name"),
		"using_directive":               csUsing,
		"qualified_name":                func(w *walk, n *node) *Expr { return w.csMember(w.read(n.first("qualifier")), n.first("name")) },
		"member_access_expression":      func(w *walk, n *node) *Expr { return w.csMember(w.csReceiver(n, "expression"), n.first("name")) },
		"conditional_access_expression": csConditional,
		"member_binding_expression":     func(w *walk, n *node) *Expr { return w.csMember(nil, n.first("name")) },
		"generic_name":                  generic("*", "@type_argument_list/*"),
		"invocation_expression":         call("function", "arguments/*"),
		"argument":                      csArgument,
		"attribute":                     csAttribute,
		"element_access_expression":     index("expression", "subscript/*"),
		"object_creation_expression":    csNew,
		"initializer_expression with_initializer anonymous_object_creation_expression": func(w *walk, n *node) *Expr { return w.csInitializer(n, nil) },
		"constructor_initializer":             delegation,
		"implicit_object_creation_expression": csTargetTyped,
		"subpattern":                          func(w *walk, n *node) *Expr { return w.refer(Member, nil, n.first("@identifier")) },
		"cast_expression":                     instance("type"),
		"as_expression":                       instance("right"),
		"await_expression":                    unary(Await),
		"conditional_expression":              several(Either, "consequence alternative"),
		"parenthesized_expression postfix_unary_expression nullable_type ref_type primary_constructor_base_type": same("*"),
		"array_type": several(Sequence, "type"),
		"class_declaration struct_declaration record_declaration enum_declaration": csClass(Class),
		"interface_declaration":   csClass(Interface),
		"enum_member_declaration": enumMember("name"),
		"method_declaration local_function_statement delegate_declaration":                                                        csMethod,
		"constructor_declaration destructor_declaration operator_declaration conversion_operator_declaration indexer_declaration": constructor,
		"lambda_expression anonymous_method_expression":                                                                           lambda,
		"property_declaration event_declaration":                                                                                  csProperty,
		"variable_declaration":                                                                                                    declarators("_"),
		"declaration_pattern declaration_expression catch_declaration recursive_pattern from_clause":                              variables{names: "name", typ: "type"}.read,
		"foreach_statement": loop{"left", "type", "right"}.read,
		"block for_statement catch_clause using_statement switch_section switch_expression_arm query_expression": block,
	}),
	patterns: byType(map[string]pattern{
		"identifier implicit_parameter": variable,
		"parameter":                     typed("name"),
		"tuple_pattern":                 positions,
	}),
}

func csClass(kind Kind) rule {
	c := class{kind: kind, name: "name", typeParams: "@type_parameter_list/*", bases: "@base_list/*", body: "body", fields: "@parameter_list/@parameter"}
	return func(w *walk, n *node) *Expr {
		e := c.read(w, n)
		w.csConstraints(n, e.Decl)
		return e
	}
}

// csConstraints gives type parameters the bounds of their "where" clauses.
func (w *walk) csConstraints(n *node, d *Decl) {
	for _, clause := range n.all("@type_parameter_constraints_clause") {
		for _, p := range d.TypeParams {
			if p.Name == w.spelling(clause.first("*")) {
				p.Bases = w.readTypes(clause.all("*/type"))
			}
		}
	}
}

// csMethod reads a method. An extension method is a member of its first parameter's type too.
func csMethod(w *walk, n *node) *Expr {
	e := function{name: "name", typeParams: "type_parameters/*", params: "parameters/@parameter parameters/name", result: "returns type"}.read(w, n)
	w.csConstraints(n, e.Decl)
	if strings.HasPrefix(w.spelling(n.first("parameters/*/@modifier")), "this") {
		e.Decl.Flags |= Extension
		w.file.Attached[e.Decl.Name] = append(w.file.Attached[e.Decl.Name], e.Decl)
	}
	return e
}

func csUsing(w *walk, n *node) *Expr {
	target := w.absolute(n.last("_"))
	if alias := n.first("name"); alias != nil {
		w.alias(w.spelling(alias), alias, n, target).Flags |= Private
	} else {
		w.scope.Wildcards = append(w.scope.Wildcards, target)
	}
	return nil
}

// csReceiver reads what stands before a dot. The grammar has no node for "this" or "base".
func (w *walk) csReceiver(n *node, path string) *Expr {
	switch spelling := w.spelling(n); {
	case n.first(path) != nil:
		return w.read(n.first(path))
	case strings.HasPrefix(spelling, "this"):
		return self(w, n)
	case strings.HasPrefix(spelling, "base"):
		return super(w, n)
	}
	return nil
}

func (w *walk) csMember(x *Expr, name *node) *Expr {
	if !name.is("generic_name") {
		return w.refer(Member, x, name)
	}
	name.read = true
	return &Expr{Op: Index, X: w.refer(Member, x, name.first("*")), Args: w.readTypes(name.all("@type_argument_list/*"))}
}

func csConditional(w *walk, n *node) *Expr {
	x, binding := w.csReceiver(n, "condition"), n.first("@member_binding_expression")
	if binding == nil {
		return nil
	}
	binding.read = true
	return w.csMember(x, binding.first("name"))
}

func csArgument(w *walk, n *node) *Expr {
	w.refer(Label, nil, n.first("name"))
	return w.read(n.last("_"))
}

// csAttribute reads an attribute, whose arguments may set its properties.
func csAttribute(w *walk, n *node) *Expr {
	for _, name := range n.all("@attribute_argument_list/*/@assignment_expression/left") {
		w.refer(Member, nil, name)
	}
	e := w.readType(n.first("name"))
	if e != nil && e.Op == Index {
		e = e.X
	}
	if e != nil {
		asType(w.imply(e.Op, e.X, e.Name+"Attribute", span(int(e.Pos), int(e.Pos)+len(e.Name))))
	}
	return e
}

func csProperty(w *walk, n *node) *Expr {
	d := w.declare(Variable, n.first("name"), n)
	d.Type, d.Flags = w.readType(n.first("type")), Property
	return nil
}

// csTargetTyped reads "new(…)", whose type is that of the variable, the property or the result that it is given to.
func csTargetTyped(w *walk, n *node) *Expr {
	var typ *node
	switch outer := n.parent; {
	case outer.is("variable_declarator"):
		typ = outer.parent.first("type")
	case outer.is("property_declaration"):
		typ = outer.first("type")
	case outer.is("return_statement"), outer.is("arrow_expression_clause"):
		for ; outer != nil && typ == nil && !outer.is("lambda_expression"); outer = outer.parent {
			if strings.HasSuffix(outer.kind, "_declaration") || outer.is("local_function_statement") {
				typ = outer.first("returns type")
			}
		}
	}
	w.implyType(w.read(typ), Span{n.Start, n.Start + int32(len("new"))})
	return nil
}

func csNew(w *walk, n *node) *Expr {
	value := instance("type")(w, n)
	if initializer := n.first("initializer"); initializer != nil {
		initializer.read = true
		w.csInitializer(initializer, value)
		w.readChildren(initializer)
	}
	return value
}

// csInitializer reads the names that are set in braces as members of a value.
func (w *walk) csInitializer(n *node, of *Expr) *Expr {
	for _, name := range n.all("@assignment_expression/left @identifier") {
		if name.is("identifier") && strings.HasPrefix(w.between(name.End, n.End), "=") {
			w.refer(Member, of, name)
		}
	}
	return nil
}

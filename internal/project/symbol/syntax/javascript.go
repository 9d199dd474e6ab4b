package syntax

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/wordset"
)

// DefaultExport is the name under which a JavaScript module holds its default
// export, or the value of module.exports.
const DefaultExport = "default"

// CallSignature is the member that says how a value of a TypeScript type is called.
const CallSignature = "()"

// ConstructSignature is the member that says what "new" makes of a value of a TypeScript type.
const ConstructSignature = "new()"

var javascript = &Language{
	Family: JavaScript, Dynamic: true, Structural: true,
	Sequences: wordset.Of("Array ReadonlyArray Set ReadonlySet Iterable IterableIterator AsyncIterable Generator"),
	Mappings:  wordset.Of("Map ReadonlyMap WeakMap Record"),
	Futures:   wordset.Of("Promise PromiseLike"),
	Wrappers:  wordset.Of("Readonly Partial Required NonNullable Awaited"),
	Opaque:    wordset.Of("Proxy Function window globalThis self global"),
	Builtins:  wordset.Of("Object JSON Math console Date RegExp String Number Symbol Reflect document process Buffer WeakSet"),
	Globals: wordset.Of(`Request Response Headers URL URLSearchParams FormData Blob File Error Event EventTarget AbortController AbortSignal WebSocket
		ReadableStream WritableStream TransformStream TextEncoder TextDecoder ArrayBuffer Uint8Array Element HTMLElement
		Disposable AsyncDisposable TypeError RangeError`),
	GiveElement: wordset.Of("get pop shift at find findLast"),
	GiveSame:    wordset.Of("filter slice sort reverse toSorted splice"),
	GiveValues:  wordset.Of("values"), GiveKeys: wordset.Of("keys"), GivePairs: wordset.Of("entries"),
	TakeCallback: wordset.Of("forEach map flatMap filter find findLast findIndex some every sort then"),
	rules: byType(map[string]rule{
		"identifier":                          dynamicName,
		"type_identifier":                     typeName,
		"statement_identifier":                local,
		"this this_type":                      jsThis,
		"super":                               super,
		"string":                              quoted(jsIsKey),
		"string_fragment":                     text,
		"jsx_text regex":                      comment,
		"number true false template_string":   builtin,
		"null undefined":                      nothing,
		"literal_type":                        same("*"),
		"predefined_type":                     jsPredefined,
		"member_expression nested_identifier": member("object", "property"),
		"nested_type_identifier":              member("module", "name"),
		"call_expression":                     jsCall,
		"new_expression":                      jsNew,
		"subscript_expression":                index("object", "index"),
		"generic_type":                        generic("name", "type_arguments/*"),
		"await_expression":                    unary(Await),
		"type_query":                          unary(TypeOf),
		"parenthesized_expression non_null_expression type_annotation parenthesized_type readonly_type": same("*"),
		"as_expression satisfies_expression":  jsAs,
		"type_assertion":                      instance("@type_arguments/*"),
		"ternary_expression conditional_type": several(Either, "consequence alternative"),
		"binary_expression":                   jsBinary,
		"union_type intersection_type":        several(Either, "*"),
		"array_type":                          several(Sequence, "*"),
		"tuple_type":                          several(Tuple, "*"),
		"array":                               list("*"),
		"object":                              class{kind: Object, body: "."}.read,
		"object_type":                         class{kind: Interface, body: "."}.read,
		"pair":                                jsMember("key", variables{value: "value"}),
		"shorthand_property_identifier": func(w *walk, n *node) *Expr {
			w.declare(Variable, n, n).Values = []Assignment{{Value: dynamicName(w, n)}}
			return nil
		},
		"spread_element": jsSpread,
		"jsx_opening_element jsx_closing_element jsx_self_closing_element": jsxTag,
		"class_declaration abstract_class_declaration":                     jsClass.read,
		"class":                  func(w *walk, n *node) *Expr { return jsNamedExpression(w, n, jsClass.read) },
		"interface_declaration":  class{kind: Interface, name: "name", typeParams: "type_parameters/*", bases: "@extends_type_clause/*", body: "body"}.read,
		"extends_clause":         jsExtends,
		"enum_declaration":       class{kind: Class, name: "name", body: "body", fields: "body/name body/@enum_assignment/name"}.read,
		"type_alias_declaration": jsTypeAlias,
		"internal_module":        namespace("name"),
		"public_field_definition property_signature field_definition":                                         jsMember("name property", variables{typ: "type", value: "value"}),
		"method_definition method_signature abstract_method_signature":                                        jsMethod,
		"function_declaration generator_function_declaration function_signature arrow_function function_type": jsFunction.read,
		"call_signature":                         jsSignature(CallSignature, "return_type"),
		"construct_signature":                    jsSignature(ConstructSignature, "type"),
		"ambient_declaration":                    jsAmbient,
		"function_expression generator_function": func(w *walk, n *node) *Expr { return jsNamedExpression(w, n, jsFunction.read) },
		"return_statement":                       returns,
		"variable_declarator":                    jsVariable,
		"assignment_expression augmented_assignment_expression": jsAssign,
		"statement_block switch_body":                           block,
		"while_statement do_statement":                          repeats,
		"for_statement":                                         func(w *walk, n *node) *Expr { repeats(w, n); return block(w, n) },
		"for_in_statement":                                      jsFor,
		"catch_clause":                                          loop{names: "parameter"}.read,
		"import_statement":                                      jsImport,
		"export_statement":                                      jsExport,
	}),
	patterns: byType(map[string]pattern{
		"identifier property_identifier":               variable,
		"required_parameter optional_parameter":        jsParameter,
		"assignment_pattern object_assignment_pattern": inner("left"),
		"object_pattern":                               inner("*"),
		"array_pattern":                                positions,
		"rest_pattern":                                 opaque("*"),
		"pair_pattern": func(w *walk, n *node, b binding) {
			key := n.first("key")
			if !key.is("property_identifier") {
				opaque("value")(w, n, b)
				return
			}
			b.flags = Destructured
			w.bind(n.first("value"), b.part(func(x *Expr) *Expr { return w.refer(Member, x, key) }))
		},
		"shorthand_property_identifier_pattern": func(w *walk, n *node, b binding) {
			b.flags = Destructured
			variable(w, n, b.part(func(x *Expr) *Expr { return w.refer(Member, x, n) }))
		},
	}),
}

var (
	jsFunction = function{name: "name", typeParams: "type_parameters/*", params: "parameters/* parameter", result: "return_type", value: "body"}
	jsClass    = class{
		kind: Class, name: "name", typeParams: "type_parameters/*", body: "body",
		bases: "@class_heritage/@extends_clause @class_heritage/@implements_clause/* " +
			"@class_heritage/@identifier @class_heritage/@member_expression @class_heritage/@call_expression",
	}
)

// jsIsKey reports whether a string names a member, as in a["b"], Pick<A, "b"> and {"b": c}.
func jsIsKey(_ *walk, n *node) bool {
	outer := n.parent
	for outer.is("literal_type") || outer.is("union_type") {
		outer = outer.parent
	}
	return n.field == "index" || n.field == "key" || n.field == "name" || outer.is("lookup_type") || outer.is("type_arguments") || outer.is("computed_property_name")
}

func jsPredefined(w *walk, n *node) *Expr {
	switch comment(w, n); w.spelling(n) {
	case "any", "unknown", "object":
		return nil
	case "void", "never":
		return aNothing
	}
	return aBuiltin
}

// jsThis is the receiver of the nearest function that has its own.
func jsThis(w *walk, n *node) *Expr {
	for outer := n.parent; outer != nil; outer = outer.parent {
		if !outer.is("function_expression") && !outer.is("function_declaration") && !outer.is("generator_function") {
			continue
		}
		if first := outer.first("parameters/*"); first.first("pattern").is("this") {
			return wrap(Instance, w.read(first.first("type")))
		}
		if outer.parent.is("assignment_expression") {
			return wrap(Instance, w.jsPrototypeOwner(outer.parent.first("left")))
		}
		if !outer.parent.is("pair") {
			return nil
		}
		break
	}
	for outer := n.parent; outer != nil && !outer.is("class_body"); outer = outer.parent {
		if outer.is("object") { // an arrow function or a value in a literal does not take the literal for "this"
			if s := w.scope; s.Function() == nil || !w.jsIsMethodOf(n, outer) {
				return &Expr{Op: Self, Scope: w.jsScopeOutside(outer)}
			}
			break
		}
	}
	return self(w, n)
}

// jsIsMethodOf reports whether n stands in a function of a literal that has its own receiver.
func (w *walk) jsIsMethodOf(n, literal *node) bool {
	for ; n != literal; n = n.parent {
		if n.is("method_definition") || n.is("function_expression") {
			return true
		}
	}
	return false
}

// jsScopeOutside returns the scope whose receiver a literal's values see.
func (w *walk) jsScopeOutside(literal *node) *Scope {
	n := literal
	for outer := literal; outer != nil && !outer.is("method_definition") && !outer.is("function_expression") && !outer.is("class_body"); outer = outer.parent {
		if outer.is("object") {
			n = outer
		}
	}
	s := w.scope
	for s.Parent != nil && (!s.HoldsMembers() || s.Owner.Span != n.Span) {
		s = s.Parent
	}
	return cmp.Or(s.Parent, s)
}

// jsPrototypeOwner returns A if n is A.prototype.name.
func (w *walk) jsPrototypeOwner(n *node) *Expr {
	if w.spelling(n.first("object/property")) != "prototype" {
		return nil
	}
	return w.read(n.first("object/object"))
}

func jsCall(w *walk, n *node) *Expr {
	if name, from := w.spelling(n.first("function")), n.first("arguments/@string"); from != nil && (name == "require" || name == "import") {
		module := w.jsModule(from)
		if name == "require" && (n.field == "function" || n.parent.is("arguments")) { // it is used whole, under no name
			w.imply(Member, module, DefaultExport, from.Span)
		}
		return module
	}
	callee := w.read(n.first("function"))
	if types := n.all("type_arguments/*"); types != nil {
		callee = &Expr{Op: Index, X: callee, Args: w.readTypes(types)}
	}
	e := w.call(callee, n.all("arguments/*"))
	switch {
	case n.first("function").is("super"):
		w.imply(Member, callee, "constructor", n.first("function").Span)
	case callee.Head() == "component":
		w.vueRegister(n, e)
	case len(e.Args) > 0 && guard().MatchString(callee.Head()):
		w.narrow(e.Args[0], nil, n)
	}
	return e
}

// jsxForwarding lists the attributes by which a component is given another, to which it may pass its props on.
var jsxForwarding = wordset.Of("as component Component render element is")

// jsxTag reads a tag, whose attributes are members of what its component takes.
func jsxTag(w *walk, n *node) *Expr {
	name, props := n.first("name"), aBuiltin
	if tag := w.spelling(name); name.is("identifier") && Capitalize(tag) != tag {
		local(w, name) // an element of HTML
	} else {
		props = wrap(Callback, w.read(name))
		passesOn := func(key *node) bool { return jsxForwarding.Has(w.spelling(key)) }
		if props != nil && !slices.ContainsFunc(n.all("@jsx_attribute/@property_identifier"), passesOn) {
			props.Want = AValue
		}
	}
	for _, attribute := range n.all("@jsx_attribute") {
		if label := w.refer(Label, props, attribute.first("@property_identifier")); label != nil {
			expect(w.read(attribute.first("@jsx_expression/*")), &Expr{Op: Member, X: props, Name: label.Name, Scope: w.scope})
		}
	}
	return nil
}

func jsNew(w *walk, n *node) *Expr {
	class := w.read(n.first("constructor"))
	if class != nil && class.Scope != nil {
		class.N = int16(len(n.all("arguments/*")) + 1)
	}
	if types := n.all("type_arguments/*"); types != nil {
		class = &Expr{Op: Index, X: class, Args: w.readTypes(types)}
	}
	value := wrap(Instance, class)
	w.call(&Expr{Op: Member, X: value, Name: "constructor", Scope: w.scope}, n.all("arguments/*"))
	return value
}

func jsExtends(w *walk, n *node) *Expr { return generic("value", "type_arguments/*")(w, n) }

func jsAs(w *walk, n *node) *Expr {
	if len(n.all("*")) == 1 { // as const
		return w.read(n.first("*"))
	}
	value, typ := w.read(n.first("*")), wrap(Instance, w.readType(n.last("*")))
	if expect(value, typ); n.is("satisfies_expression") {
		return value
	}
	return typ
}

func jsBinary(w *walk, n *node) *Expr {
	left, right := n.first("left"), n.first("right")
	if left == nil || right == nil {
		return nil
	}
	switch w.between(left.End, right.Start) {
	case "||", "??":
		return several(Either, "left right")(w, n)
	case "&&":
		return w.read(right)
	case "instanceof":
		w.narrow(w.read(left), w.read(right), n)
	case "in":
		w.narrow(w.read(right), nil, n)
	}
	return aBuiltin
}

// jsSpread makes what a literal spreads one of its bases.
func jsSpread(w *walk, n *node) *Expr {
	if n.parent.is("object") && w.scope.HoldsMembers() {
		w.scope.Owner.Bases = append(w.scope.Owner.Bases, wrap(TypeOf, w.read(n.first("*"))))
	}
	return nil
}

// jsNamedExpression keeps the name of a function or class expression to itself.
func jsNamedExpression(w *walk, n *node, read rule) (e *Expr) {
	isExport := n.parent.is("export_statement") || n.field == "right" && w.spelling(n.parent.first("left")) == "module.exports"
	if isExport {
		return read(w, n)
	}
	w.within(nil, func() { e = read(w, n) })
	return e
}

// jsTypeAlias takes a name for an object type as an interface.
func jsTypeAlias(w *walk, n *node) *Expr {
	if n.first("value").is("object_type") {
		return class{kind: Interface, name: "name", typeParams: "type_parameters/*", body: "value"}.read(w, n)
	}
	return typeAlias{"name", "type_parameters/*", "value"}.read(w, n)
}

// jsMemberName returns the name of a member, unless it is computed or quoted.
func jsMemberName(n *node, path string) *node {
	if name := n.first(path); name != nil && strings.HasSuffix(name.kind, "property_identifier") {
		return name
	}
	return nil
}

func (w *walk) jsOptional(name *node) Flags {
	if name != nil && strings.HasPrefix(w.text[name.End:], "?") {
		return Optional
	}
	return 0
}

func jsMember(path string, v variables) rule {
	return func(w *walk, n *node) *Expr {
		name := jsMemberName(n, path)
		d := w.declare(Variable, name, n)
		d.Flags, d.Type = w.jsOptional(name), w.readType(n.first(v.typ))
		if value := n.first(v.value); value != nil {
			d.Values = []Assignment{{Value: w.read(value)}}
			expect(w.read(value), wrap(Instance, d.Type))
		}
		return nil
	}
}

func jsMethod(w *walk, n *node) *Expr {
	name := jsMemberName(n, "name")
	d := w.declare(Function, name, n)
	d.Flags = w.jsOptional(name)
	if before := w.between(n.Start, d.Pos); strings.HasSuffix(before, "get") || strings.HasSuffix(before, "set") {
		d.Flags |= Getter
	}
	return jsFunction.fill(w, n, d, nil)
}

// jsParameter declares a parameter, which with a modifier is a field too.
func jsParameter(w *walk, n *node, b binding) {
	name := n.first("pattern")
	if name.is("this") {
		skip(name)
	}
	if f := w.scope.Function(); f != nil && name.is("rest_pattern") {
		f.Flags |= Variadic
	}
	typed("pattern")(w, n, b)
	if class := w.scope.Class(); class != nil && name.is("identifier") && (n.first("@accessibility_modifier") != nil || strings.HasSuffix(w.between(n.Start, name.Start), "readonly")) {
		d := w.newDecl(Variable, name, n)
		d.Type = w.read(n.first("type"))
		class.Members.add(d)
	}
}

func jsVariable(w *walk, n *node) *Expr {
	value := n.first("value")
	b := binding{typ: w.readType(n.first("type")), value: w.read(value), whole: n.parent, unset: value == nil}
	expect(b.value, wrap(Instance, b.typ))
	inner := w.scope
	for n.parent.is("variable_declaration") && w.scope.Owner == nil && w.scope.Parent != nil { // var belongs to the function
		w.scope = w.scope.Parent
	}
	w.bind(n.first("name"), b)
	w.scope = inner
	return nil
}

func jsFor(w *walk, n *node) *Expr {
	repeats(w, n)
	left, over := n.first("left"), n.first("right")
	if left == nil || over == nil {
		return nil
	}
	b := binding{value: wrap(Each, w.read(over)), whole: w.opens(over, n), assigns: strings.HasSuffix(w.between(n.Start, left.Start), "(")}
	if w.between(left.End, over.Start) == "in" {
		b.value = aBuiltin
	}
	w.within(nil, func() {
		w.bind(left, b)
		w.readChildren(n)
	})
	return nil
}

func jsAssign(w *walk, n *node) *Expr {
	left := n.first("left")
	b := binding{value: w.read(n.first("right")), whole: n, assigns: true}
	object, name := left.first("object"), left.first("property")
	define := func() *Decl {
		d := w.newDecl(Variable, name, n)
		d.Values = []Assignment{{Value: b.value}}
		return d
	}
	switch spelling := w.spelling(object); {
	case n.is("augmented_assignment_expression") && name != nil:
	case w.spelling(left) == "module.exports":
		w.jsExportAs(DefaultExport, nil, n, b.value)
	case name == nil:
		if n.is("augmented_assignment_expression") {
			b.whole = &node{Span: n.Span} // it may leave the old value
		}
		w.bind(left, b)
	case spelling == "exports", spelling == "module.exports":
		d := define()
		d.Flags |= Exported
		w.file.Scope.add(d)
	case spelling == "this":
		if this := w.read(object); this != nil && this.Op == Self && this.Scope.Class() != nil {
			w.assignField(this.Scope.Class(), name, b)
		} else {
			w.assignMember(w.read(left))
		}
	case w.jsPrototypeOwner(left) != nil:
		w.attach(define(), w.jsPrototypeOwner(left))
	default:
		w.assignMember(w.read(left))
		expect(b.value, w.read(left))
	}
	return b.value
}

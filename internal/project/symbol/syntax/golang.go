package syntax

import (
	"path"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var golang = &Language{
	Family: Go, Structural: true, FixedArity: true, ordered: true,
	Opaque: wordset.Of("any comparable"),
	Builtins: wordset.Of(`bool byte rune string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr
		float32 float64 complex64 complex128 len cap`),
	rules: byType(map[string]rule{
		"identifier":                         ident,
		"type_identifier package_identifier": typeName,
		"label_name":                         local,
		"interpreted_string_literal raw_string_literal": quoted(nil),
		"int_literal float_literal rune_literal":        builtin,
		"package_clause": func(w *walk, n *node) *Expr {
			w.file.Package = w.keep(w.spelling(n.first("*")))
			return local(w, n.first("*"))
		},
		"import_spec":         goImport,
		"selector_expression": member("operand", "field"),
		"qualified_type":      member("package", "name"),
		"call_expression":     goCall,
		"index_expression":    index("operand", "index"),
		"generic_type":        generic("type", "type_arguments/*"),
		"slice_expression":    same("operand"),
		"unary_expression":    goUnary,
		"composite_literal": func(w *walk, n *node) *Expr {
			return goLiteral(w, n.first("body"), wrap(Instance, w.readType(n.first("type"))))
		},
		"type_assertion_expression":                                instance("type"),
		"type_conversion_expression":                               call("type", "operand"),
		"parenthesized_expression parenthesized_type pointer_type": same("*"),
		"type_elem": goUnion,
		"slice_type array_type implicit_length_array_type": several(Sequence, "element"),
		"channel_type":      several(Sequence, "value"),
		"map_type":          several(Mapping, "key value"),
		"struct_type":       goStruct.read,
		"interface_type":    goInterface.read,
		"type_spec":         goType,
		"type_alias":        typeAlias{"name", "type_parameters/*", "type"}.read,
		"field_declaration": goField,
		"function_declaration method_elem func_literal function_type": goFunction.read,
		"method_declaration":                      goMethod,
		"parameter_list":                          goResults,
		"var_spec const_spec":                     goVariables("name", "value/*"),
		"short_var_declaration receive_statement": goVariables("left/*", "right/*"),
		"range_clause":                            goRange,
		"type_switch_statement":                   goTypeSwitch,
		"block if_statement for_statement expression_switch_statement expression_case default_case communication_case": block,
	}),
	patterns: byType(map[string]pattern{
		"identifier field_identifier":    variable,
		"parameter_declaration":          goParameter,
		"variadic_parameter_declaration": variadic("name", "type"),
	}),
}

var (
	goFunction  = function{name: "name", typeParams: "type_parameters/*", params: "parameters/*", result: "result"}
	goStruct    = class{kind: Class, body: "@field_declaration_list"}
	goInterface = class{kind: Interface, bases: "@type_elem", body: "."}

	// What an import path has around the name of its package, by convention.
	goPathTrim = lazy.Regexp(`[/.]v\d+$|[-.]go$`)
)

func goImport(w *walk, n *node) *Expr {
	from := strings.Trim(w.spelling(n.first("path")), "\"`")
	switch name := n.first("name"); {
	case name.is("dot"):
		w.scope.Wildcards = append(w.scope.Wildcards, w.module(from))
	case name != nil:
		w.alias(w.spelling(name), name, n, w.module(from))
	default:
		w.alias(strings.TrimPrefix(path.Base(goPathTrim().ReplaceAllString(from, "")), "go-"), nil, n, w.module(from))
		if last := path.Base(from); w.scope.Names[last] == nil { // as in k8s.io/api/core/v1
			w.alias(last, nil, n, w.module(from))
		}
	}
	return nil
}

func goCall(w *walk, n *node) *Expr {
	callee, args := w.read(n.first("function")), n.all("arguments/*")
	e := w.call(callee, args)
	if len(args) == 0 || callee == nil {
		return e
	}
	if args[len(args)-1].is("variadic_argument") || len(args) == 1 && args[0].is("call_expression") {
		if callee.Op == Ident || callee.Op == Member {
			callee.N = 0 // one argument may stand for several
		}
	}
	switch w.spelling(n.first("function")) {
	case "new", "make":
		return wrap(Instance, e.Args[0])
	case "append":
		return e.Args[0]
	}
	return e
}

func goUnary(w *walk, n *node) *Expr {
	operand := w.read(n.first("operand"))
	if strings.HasPrefix(w.spelling(n), "<-") {
		return wrap(Each, operand)
	}
	return operand
}

// goLiteral reads the braces of a composite literal whose value is of. Those within it may leave out their type.
func goLiteral(w *walk, body *node, of *Expr) *Expr {
	for _, element := range body.all("*") {
		value := element
		if element.is("keyed_element") {
			value = element.last("*")
			if key := element.first("*").first("*"); key.is("identifier") {
				w.refer(Label, of, key)
			} else if key.is("literal_value") {
				goLiteral(w, key, wrap(Key, of))
			}
		}
		if nested := value.first("@literal_value"); nested != nil {
			goLiteral(w, nested, wrap(Index, of))
		}
	}
	return of
}

func goType(w *walk, n *node) *Expr {
	d, underlying := w.declare(Class, n.first("name"), n), n.first("type")
	w.within(nil, func() {
		w.typeParameters(d, n.all("type_parameters/*"))
		switch {
		case underlying.is("struct_type"):
			underlying.read = true
			goStruct.fill(w, underlying, d)
		case underlying.is("interface_type"):
			underlying.read, d.Kind = true, Interface
			goInterface.fill(w, underlying, d)
		default:
			d.Type = w.readType(underlying)
		}
	})
	return nil
}

// goField declares fields. An embedded one is a base, and a field named after its type.
func goField(w *walk, n *node) *Expr {
	if n.first("name") != nil || !w.scope.HoldsMembers() {
		return variables{names: "name", typ: "type"}.read(w, n)
	}
	typ := w.readType(n.first("type"))
	w.scope.Owner.Bases = append(w.scope.Owner.Bases, typ)
	w.scope.add(&Decl{Name: typ.Head(), Kind: Import, Pos: n.Start, Span: n.Span, Type: typ, Values: []Assignment{{Value: typ}}})
	return nil
}

func goMethod(w *walk, n *node) *Expr {
	d := w.newDecl(Function, n.first("name"), n)
	return goFunction.fill(w, n, d, func() {
		receiver := n.first("receiver/*")
		params := receiver.all("type/type_arguments/*/* type/*/type_arguments/*/*")
		w.readAll(params) // they are the receiver's type arguments too
		w.typeParameters(d, params)
		w.bind(receiver, binding{kind: Parameter, whole: n.first("receiver")})
		w.attach(d, w.read(receiver.first("type")))
	})
}

func goParameter(w *walk, n *node, b binding) {
	b.whole = n.parent // no parameter hides a package from the next one's type
	typed("name")(w, n, b)
	if n.first("name") == nil {
		w.newDecl(Parameter, nil, n).Type = w.read(n.first("type"))
	}
}

// goResults reads a list of results.
func goResults(w *walk, n *node) *Expr {
	results := &Expr{Op: Tuple}
	for _, r := range n.all("*") {
		w.bind(r, binding{kind: Parameter, whole: n})
		for range max(1, len(r.all("name"))) {
			results.Args = append(results.Args, w.read(r.first("type")))
		}
	}
	if len(results.Args) == 1 {
		return results.Args[0]
	}
	return results
}

func goVariables(namesPath, valuesPath string) rule {
	return func(w *walk, n *node) *Expr {
		names, nodes := n.all(namesPath), n.all(valuesPath)
		if n.is("receive_statement") {
			nodes = n.all("right")
			if !w.goDeclares(n) {
				return nil
			}
		}
		typ, values := w.readType(n.first("type")), w.readAll(nodes)
		for i, name := range names {
			b := binding{typ: typ, whole: n}
			switch {
			case len(values) == len(names):
				b.value = values[i]
			case len(values) == 1 && values[0] != nil && values[0].Op == Call: // which f[T](x) is, though it parses as a conversion
				b.value = nth(values[0], i)
			case len(values) == 1 && i == 0:
				b.value = values[0]
			}
			w.goBind(name, b)
		}
		return nil
	}
}

// goBind declares a name, unless ":=" only assigns to it.
func (w *walk) goBind(name *node, b binding) {
	spelling, s := w.spelling(name), w.scope
	isBody := s.Parent != nil && s.Parent.Owner != nil && s.Parent.Owner.Kind == Function
	if s.Parent == nil || s.Names[spelling] == nil && (!isBody || s.Parent.Names[spelling] == nil) {
		w.bind(name, b)
	}
}

func (w *walk) goDeclares(n *node) bool {
	left, right := n.first("left"), n.first("right")
	return left != nil && right != nil && strings.HasPrefix(w.between(left.End, right.Start), ":=")
}

func goRange(w *walk, n *node) *Expr {
	over := w.read(n.first("right"))
	if w.goDeclares(n) {
		for i, name := range n.all("left/*") {
			w.bind(name, binding{value: wrap([]Op{Key, Index}[min(i, 1)], over), whole: n})
		}
	}
	return nil
}

// goTypeSwitch declares its variable anew in each case.
func goTypeSwitch(w *walk, n *node) *Expr {
	w.within(nil, func() {
		w.read(n.first("initializer"))
		value, name := w.read(n.first("value")), n.first("alias/*")
		if name != nil {
			local(w, name)
		}
		for _, c := range n.all("@type_case @default_case") {
			w.within(nil, func() {
				d := &Decl{Name: w.keep(w.spelling(name)), Values: []Assignment{{Value: value}}}
				if types := w.readTypes(c.all("type")); len(types) == 1 {
					d.Type = types[0]
				}
				w.scope.add(d)
				w.read(c)
			})
		}
	})
	return nil
}

func goUnion(w *walk, n *node) *Expr {
	if len(n.children) == 1 {
		return w.read(n.children[0])
	}
	return several(Either, "*")(w, n)
}

package syntax

import (
	"strings"

	"resident/internal/base/wordset"
)

var java = &Language{
	Family: Java, BareMembers: true, FixedArity: true, ordered: true,
	Sequences:   wordset.Of("List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet Collection Iterable Iterator Queue Deque ArrayDeque Stream Optional Supplier"),
	Mappings:    wordset.Of("Map HashMap LinkedHashMap TreeMap ConcurrentMap ConcurrentHashMap"),
	Opaque:      wordset.Of("Object"),
	Builtins:    wordset.Of("String StringBuilder Integer Long Double Float Boolean Character Byte Short Math System Class"),
	GiveElement: wordset.Of("get next poll peek pop getFirst getLast orElse orElseThrow getOrDefault computeIfAbsent"),
	GiveSame:    wordset.Of("iterator stream filter sorted subList findFirst"),
	GiveValues:  wordset.Of("values"), GiveKeys: wordset.Of("keySet"),
	TakeCallback: wordset.Of("forEach map flatMap filter anyMatch allMatch ifPresent removeIf"),
	rules: byType(map[string]rule{
		"identifier": func(w *walk, n *node) *Expr { return wanting(AValue, ident(w, n)) },
		"type_identifier": func(w *walk, n *node) *Expr {
			if w.spelling(n) == "var" {
				return nil
			}
			return typeName(w, n)
		},
		"program": func(w *walk, _ *node) *Expr {
			w.usesLombok = strings.Contains(w.text, "lombok.")
			return nil
		},
		"this":           self,
		"super":          super,
		"null_literal":   nothing,
		"string_literal": quoted(nil),
		"integral_type floating_point_type boolean_type class_literal": builtin,
		"package_declaration":    namespace("@scoped_identifier @identifier"),
		"import_declaration":     javaImport,
		"scoped_identifier":      member("scope", "name"),
		"scoped_type_identifier": member("*", "@type_identifier"),
		"field_access":           javaField,
		"method_invocation":      javaCall,
		"method_reference": func(w *walk, n *node) *Expr {
			if receiver := w.read(n.first("*")); len(n.all("*")) > 1 {
				wanting(AFunction, w.refer(Member, receiver, n.last("*")))
			}
			return nil
		},
		"object_creation_expression": javaNew,
		"cast_expression":            instance("type"),
		"parenthesized_expression":   same("*"),
		"wildcard annotated_type":    javaBound,
		"ternary_expression":         several(Either, "consequence alternative"),
		"array_access":               index("array", "index"),
		"array_type":                 several(Sequence, "element"),
		"generic_type":               generic("*", "@type_arguments/*"),
		"catch_type":                 several(Either, "*"),
		"element_value_pair": func(w *walk, n *node) *Expr {
			return w.refer(Member, w.read(n.parent.parent.first("name")), n.first("key"))
		},
		"switch_label": javaCase,
		"class_declaration enum_declaration record_declaration": javaClass(Class),
		"interface_declaration annotation_type_declaration":     javaClass(Interface),
		"enum_constant": func(w *walk, n *node) *Expr {
			return w.enumEntry(n, "name", "arguments", "body")
		},
		"method_declaration annotation_type_element_declaration":  javaMethod,
		"constructor_declaration compact_constructor_declaration": constructor,
		"lambda_expression": lambda,
		"field_declaration": javaFields,
		"constant_declaration local_variable_declaration": declarators("value"),
		"explicit_constructor_invocation":                 delegation,
		"resource":                                        variables{"name", "type", "value"}.read,
		"catch_formal_parameter":                          variables{names: "name", typ: "@catch_type"}.read,
		"instanceof_expression":                           variables{names: "name", typ: "right"}.read,
		"type_pattern record_pattern_component":           variables{names: "@identifier", typ: "*"}.read,
		"enhanced_for_statement":                          loop{"name", "type", "value"}.read,
		"block constructor_body for_statement catch_clause try_with_resources_statement switch_block switch_rule": block,
	}),
	patterns: byType(map[string]pattern{
		"identifier":       variable,
		"formal_parameter": typed("name"),
		"spread_parameter": variadic("@variable_declarator/name", "@type_identifier @generic_type @scoped_type_identifier"),
	}),
}

func javaClass(kind Kind) rule {
	c := class{
		kind: kind, name: "name", typeParams: "type_parameters/*", body: "body", fields: "parameters/*",
		bases: "superclass/* interfaces/*/* @extends_interfaces/*/*",
	}
	return func(w *walk, n *node) *Expr {
		e := c.read(w, n)
		for _, name := range n.all("parameters/*/name parameters/*/*/name") { // a record's components are methods too
			if found := e.Decl.Members.Names[w.spelling(name)]; found != nil && found[0].Kind == Variable {
				w.generate(found[0], Function, found[0].Name, 0)
			}
		}
		return e
	}
}

func javaMethod(w *walk, n *node) *Expr {
	e := function{name: "name", typeParams: "type_parameters/*", params: "parameters/*", result: "type"}.read(w, n)
	if e.Decl.Flags |= w.privacy(n); len(e.Decl.Params) == 1 {
		w.property(e.Decl, "set")
	} else if len(e.Decl.Params) == 0 {
		w.property(e.Decl, "get", "is")
	}
	return e
}

// javaFields reads fields. Where a file uses Lombok, they may have accessors and a builder.
func javaFields(w *walk, n *node) *Expr {
	first := len(w.file.Decls)
	declarators("value")(w, n)
	for _, d := range w.file.Decls[first:] {
		if d.Scope != w.scope || d.Kind != Variable {
			continue
		}
		if d.Flags |= w.privacy(n); w.usesLombok {
			w.accessors(d, 0)
			w.generate(d, Function, "is"+Capitalize(d.Name), 0)
			w.generate(d, Function, d.Name, 0)
			w.generate(d, Function, "with"+Capitalize(d.Name), 0).Type = self(w, n)
			w.generate(d, Variable, d.Name, Outward|Property)
		}
	}
	return nil
}

// constructor reads one, whose name refers to its class.
func constructor(w *walk, n *node) *Expr {
	w.readType(n.first("name"))
	return function{typeParams: "type_parameters/*", params: "parameters/*"}.read(w, n)
}

// lambda reads one whose parameters are a list or a lone name.
func lambda(w *walk, n *node) *Expr {
	f := function{params: "parameters/*", value: "body"}
	if p := n.first("parameters"); p.is("identifier") || p.is("implicit_parameter") {
		f.params = "parameters"
	}
	return f.read(w, n)
}

// declarators reads a type and the variables that follow it.
func declarators(value string) rule {
	return func(w *walk, n *node) *Expr {
		typ := w.readType(n.first("type"))
		for _, d := range n.all("@variable_declarator") {
			name := d.first("name @tuple_pattern")
			b := binding{typ: typ, whole: d}
			if given := d.last(value); given != name {
				b.value = w.read(given)
			}
			w.bind(name, b)
		}
		return nil
	}
}

// absolute reads a dotted name that starts at the root of all namespaces.
func (w *walk) absolute(n *node) *Expr {
	if n == nil {
		return nil
	}
	if parts := n.all("*"); len(parts) == 2 && !n.is("generic_name") {
		n.read = true
		return w.refer(Member, w.absolute(parts[0]), parts[1])
	}
	return w.refer(Member, w.module(""), n)
}

func javaImport(w *walk, n *node) *Expr {
	if target := w.absolute(n.first("*")); n.first("@asterisk") != nil {
		w.scope.Wildcards = append(w.scope.Wildcards, target)
	} else {
		w.alias(target.Head(), nil, n, target).Flags |= Private
	}
	return nil
}

func javaField(w *walk, n *node) *Expr {
	if n.first("field").is("this") {
		return instance("object")(w, n)
	}
	return field("object", "field")(w, n)
}

func javaCall(w *walk, n *node) *Expr {
	if n.first("object") == nil {
		return call("name", "arguments/*")(w, n)
	}
	return w.call(field("object", "name")(w, n), n.all("arguments/*"))
}

func javaNew(w *walk, n *node) *Expr {
	typ := w.readType(n.first("type"))
	w.readAll(n.all("arguments"))
	w.anonymousClass(n.first("@class_body"), typ)
	return wrap(Instance, typ)
}

// enumEntry reads a value of an enum, whose arguments are those of a constructor.
func (w *walk) enumEntry(n *node, name, arguments, body string) *Expr {
	enumMember(name)(w, n)
	if class := w.scope.Class(); class != nil && n.first(arguments) != nil {
		asType(w.imply(Ident, nil, class.Name, Span{n.first(arguments).Start, n.first(arguments).Start}))
	}
	return w.anonymousClass(n.first(body), self(w, n))
}

func (w *walk) anonymousClass(body *node, base *Expr) *Expr {
	if body != nil {
		d := w.newDecl(Class, nil, body)
		d.Bases = []*Expr{base}
		class{body: "."}.fill(w, body, d)
	}
	return nil
}

// javaBound reads "? extends T" as T, and "? super T" as not known.
func javaBound(w *walk, n *node) *Expr {
	if n.first("@super") != nil {
		return nil
	}
	return w.readType(n.last("*"))
}

// javaCase reads a label, in which a bare name is a constant or a member of the subject's enum.
func javaCase(w *walk, n *node) *Expr {
	subject := n
	for subject != nil && !subject.is("switch_expression") {
		subject = subject.parent
	}
	for _, name := range n.all("@identifier") {
		w.read(name)
		w.refer(Member, w.read(subject.first("condition")), name)
	}
	return nil
}

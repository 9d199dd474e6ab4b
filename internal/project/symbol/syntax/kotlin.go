package syntax

import (
	"cmp"
	"path"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/parse/worker"
)

var kotlin = &Language{
	Family: Java, BareMembers: true, Receivers: true, ordered: true,
	Sequences: wordset.Of(`List MutableList ArrayList Set MutableSet Collection Iterable Iterator Sequence Array
		Flow StateFlow MutableStateFlow SharedFlow MutableSharedFlow LiveData MutableLiveData Lazy Deferred Result`),
	Mappings: wordset.Of("Map MutableMap HashMap LinkedHashMap"),
	Tuples:   wordset.Of("Pair Triple"),
	Opaque:   wordset.Of("Any Object"),
	Builtins: wordset.Of("String StringBuilder Int Long Double Float Boolean Char Byte Short Unit"),
	GiveElement: wordset.Of(`get getOrNull getOrThrow getValue first firstOrNull last lastOrNull single singleOrNull
		find findLast next removeAt await value`),
	GiveSame: wordset.Of(`filter filterNot filterNotNull toList toMutableList toSet orEmpty sorted sortedBy reversed
		distinct distinctBy take drop subList asSequence iterator asStateFlow asSharedFlow`),
	GiveValues: wordset.Of("values"), GiveKeys: wordset.Of("keys"),
	TakeCallback: wordset.Of(`forEach onEach map mapNotNull flatMap filter filterNot any all none count find findLast
		first firstOrNull last lastOrNull indexOfFirst indexOfLast sortedBy distinctBy groupBy associateBy sumOf
		removeAll collect collectLatest onSuccess`),
	rules: byType(map[string]rule{
		"simple_identifier interpolated_identifier": ktName,
		"type_identifier": ident,
		"string_content":  text,
		"label":           local,
		"string_literal integer_literal boolean_literal real_literal long_literal": builtin,
		"jump_expression":  nothing,
		"this_expression":  ktThis,
		"super_expression": super,
		"source_file": func(w *walk, n *node) *Expr {
			w.readChildren(n)
			var parts []string
			for _, part := range n.all("@package_header/*/@simple_identifier") {
				parts = append(parts, w.spelling(part))
			}
			w.alias(Facade(w.file.Path, w.text), nil, n, w.module(strings.Join(parts, ".")))
			return nil
		},
		"package_header": namespace("@identifier"),
		"import_header":  ktImport,
		"user_type":      ktType,
		"function_type":  ktFunctionType,
		"nullable_type parenthesized_type type_projection parenthesized_expression postfix_expression": same("_"),
		"interpolated_expression function_body":                                                        same("*"),
		"control_structure_body":                                                                       ktBranch,
		"statements": func(w *walk, n *node) *Expr {
			block(w, n)
			return w.read(n.last("*"))
		},
		"navigation_expression indexing_expression directly_assignable_expression": ktChain,
		"callable_reference": func(w *walk, n *node) *Expr {
			if owner := n.first("@type_identifier"); owner != nil {
				w.refer(Member, w.read(owner), n.first("@simple_identifier"))
			} else {
				ident(w, n.first("*"))
			}
			return nil
		},
		"call_expression": ktCall,
		"constructor_invocation": func(w *walk, n *node) *Expr {
			return asType(w.ktCall(w.read(n.first("*")), n.all("*/@value_argument"), nil).X)
		},
		"constructor_delegation_call": delegation,
		"value_argument":              ktArgument,
		"infix_expression": func(w *walk, n *node) *Expr {
			if parts := n.all("*"); len(parts) == 3 {
				return w.call(w.refer(Member, w.read(parts[0]), parts[1]), parts[2:])
			}
			return nil
		},
		"as_expression": func(w *walk, n *node) *Expr { return wrap(Instance, w.read(n.last("*"))) },
		"check_expression": func(w *walk, n *node) *Expr {
			if typ := n.first("@user_type"); typ != nil {
				w.narrow(w.read(n.first("*")), w.read(typ), n)
			}
			return aBuiltin
		},
		"elvis_expression": several(Either, "*"),
		"if_expression":    several(Either, "@control_structure_body"),
		"when_expression":  ktWhen,
		"class_declaration object_declaration object_literal": ktClass,
		"companion_object": ktCompanion,
		"enum_entry": func(w *walk, n *node) *Expr {
			return w.enumEntry(n, "@simple_identifier", "@value_arguments", "@class_body")
		},
		"type_alias": ktLabelled(typeAlias{"name", "@type_parameters/*", "type"}.read),
		"function_declaration anonymous_function secondary_constructor anonymous_initializer": ktLabelled(ktFunction),
		"getter setter":        function{params: "@parameter_with_optional_type", value: "@function_body"}.read,
		"lambda_literal":       func(w *walk, n *node) *Expr { return w.ktLambda(n, nil, nil) },
		"property_declaration": ktLabelled(ktProperty),
		"property_delegate":    ktDelegate,
		"for_statement":        ktLabelled(loop{names: "name", over: "value"}.read),
		"catch_block":          ktLabelled(loop{names: "name", typ: "type"}.read),
	}),
	patterns: byType(map[string]pattern{
		"simple_identifier":          variable,
		"multi_variable_declaration": positions,
		"variable_declaration parameter parameter_with_optional_type class_parameter": ktVariable,
	}),
}

var (
	lateConstructor = lazy.Regexp(`\bclass +\w+(?:<.*>)?\s+(?:(?:@[\w.]+(?:\(.*\))?|[a-z]+)\s+)*constructor\b`)
	topAnnotation   = lazy.Regexp(`(?m)^@([\w.]+\((?:.*[(),\[])?\r?)$`)
)

// repairKotlin overwrites what makes the grammar lose a class: a line break before its primary constructor,
// and the "@" of an annotation with arguments, which is then read as a call. It moves no byte.
func repairKotlin(text string) string {
	text = topAnnotation().ReplaceAllString(text, " $1")
	return lateConstructor().ReplaceAllStringFunc(text, strings.NewReplacer("\n", " ", "\r", " ").Replace)
}

const errMisread = worker.Failure("the grammar took a declaration for an expression")

func ktName(w *walk, n *node) *Expr {
	name := w.spelling(n)
	if name == "class" || name == "interface" || name == "constructor" && n.parent.is("call_expression") {
		w.later = append(w.later, func() { w.err = errMisread })
	}
	return wanting(AValue, ident(w, n))
}

// ktLabel gives the children of a declaration the fields that the grammar leaves out.
func ktLabel(n *node) {
	named := false
	for _, c := range n.children {
		switch isType := strings.HasSuffix(c.kind, "_type"); {
		case isType && !named:
			c.field = "receiver"
		case isType:
			c.field = "type"
		case c.is("function_value_parameters"):
			c.field, named = "parameters", true
		case !named && (strings.HasSuffix(c.kind, "_identifier") || strings.HasSuffix(c.kind, "variable_declaration")):
			c.field, named = "name", true
		case named && !c.isComment() && !c.is("getter") && !c.is("setter") && !c.is("type_constraints"):
			c.field = "value"
		}
	}
}

func ktVariable(w *walk, n *node, b binding) {
	ktLabel(n)
	if strings.Contains(w.spelling(cmp.Or(n.first("@modifiers"), n.sibling(-1, "parameter_modifiers"))), "vararg") {
		variadic("name", "type")(w, n, b)
	} else {
		typed("name")(w, n, b)
	}
}

func ktLabelled(read rule) rule {
	return func(w *walk, n *node) *Expr {
		ktLabel(n)
		return read(w, n)
	}
}

var jvmName = lazy.Regexp(`@file:\s*JvmName\("(\w+)"`)

// Facade returns the class in which Java finds the functions and properties of a Kotlin file.
func Facade(file, text string) string {
	if m := jvmName().FindStringSubmatch(text); m != nil {
		return strings.Clone(m[1])
	}
	return Capitalize(strings.TrimSuffix(path.Base(file), ".kt")) + "Kt"
}

func ktImport(w *walk, n *node) *Expr {
	target := w.module("")
	for _, part := range n.all("@identifier/*") {
		target = w.refer(Member, target, part)
	}
	if alias := n.first("@import_alias/*"); alias != nil {
		w.alias(w.spelling(alias), alias, n, target).Flags |= Private
	} else if n.first("@wildcard_import") != nil {
		w.scope.Wildcards = append(w.scope.Wildcards, target)
	} else {
		w.alias(target.Name, nil, n, target).Flags |= Private
	}
	return nil
}

func ktType(w *walk, n *node) (e *Expr) {
	op := Ident
	for _, c := range n.all("*") {
		if c.is("type_arguments") {
			e = &Expr{Op: Index, X: e, Args: w.readAll(c.all("*"))}
		} else {
			e, op = asType(w.refer(op, e, c)), Member
		}
	}
	return e
}

func ktFunctionType(w *walk, n *node) *Expr {
	d := w.newDecl(Function, nil, n)
	d.Type, d.Context = w.read(n.last("*")), w.readType(n.first("@type_identifier"))
	for _, p := range n.all("@function_type_parameters/*") {
		if p.is("parameter") {
			local(w, p.first("*"))
			p = p.last("*")
		}
		d.Params = append(d.Params, &Decl{Kind: Parameter, Scope: w.scope, Type: w.read(p)})
	}
	return &Expr{Op: Literal, Decl: d}
}

// ktThis is the nearest receiver, or the one that a label names.
func ktThis(w *walk, n *node) *Expr {
	label, all := w.spelling(n.first("*")), &Expr{Op: Either}
	for s := w.scope; s != nil; s = s.Parent {
		switch named := s.Owner != nil && s.Owner.Name == label; {
		case s.HoldsMembers() && (named || label == ""):
			all.Args = append(all.Args, &Expr{Op: Self, Scope: s})
			return all
		case s.Receiver == nil:
		case s.Receiver.Op == Receiver || label != "" && !named: // the lambda may have none
			all.Args = append(all.Args, s.Receiver)
		default:
			all.Args = append(all.Args, s.Receiver)
			return all
		}
	}
	return all
}

func ktBranch(w *walk, n *node) *Expr {
	if n.first("*") == nil { // null has no node
		return aNothing
	}
	return w.read(n.last("*"))
}

func ktWhen(w *walk, n *node) (e *Expr) {
	w.within(nil, func() {
		header := n.first("@when_subject")
		subject := w.read(header.last("*"))
		if name := header.first("@variable_declaration"); name != nil {
			w.bind(name, binding{value: subject, whole: header})
			subject = &Expr{Op: Ident, Name: w.keep(w.spelling(name.first("name")))}
		}
		for _, test := range n.all("@when_entry/@when_condition/@type_test") {
			w.narrow(subject, w.read(test.first("*")), test.parent.parent)
		}
		e = several(Either, "@when_entry/@control_structure_body")(w, n)
		w.readChildren(n)
	})
	return e
}

// ktChain reads an expression and the members and indexes that follow it.
func ktChain(w *walk, n *node) *Expr {
	e := w.read(n.first("*"))
	for _, suffix := range n.children {
		if suffix.is("indexing_suffix") {
			e = wrap(Index, e)
		} else if suffix.is("navigation_suffix") {
			if e = w.refer(Member, e, suffix.first("@simple_identifier")); w.text[suffix.Start] != ':' {
				wanting(AValue, e)
			}
		}
	}
	return e
}

// ktArgument is the value of an argument, unless a name rather than its place says which it is.
func ktArgument(w *walk, n *node) *Expr {
	if name := n.first("@simple_identifier"); name != nil && !name.read && w.ktIsNamed(n) {
		w.refer(Label, nil, name)
	}
	if w.ktIsNamed(n) {
		return nil
	}
	return w.read(n.last("*"))
}

func (w *walk) ktIsNamed(argument *node) bool {
	name := argument.first("*")
	return name.is("simple_identifier") && name.End < argument.End
}

func ktCall(w *walk, n *node) *Expr {
	lambda := n.first("@call_suffix/@annotated_lambda/@lambda_literal")
	inner := n.first("*")
	if lambda != nil && inner.is("call_expression") && inner.first("*/@annotated_lambda") == nil {
		n, inner.read = inner, true // the parentheses and the lambda are one call
		defer w.readChildren(inner)
	}
	callee, args := w.read(n.first("*")), n.all("@call_suffix/@value_arguments/*")
	types, name := w.readAll(n.all("@call_suffix/@type_arguments/*")), callee.Head()
	e := w.ktCall(callee, args, lambda)
	switch {
	case name == "":
	case name == "apply", name == "also", name == "takeIf", name == "takeUnless", name == "copy":
		return callee.X
	case lambda != nil && (name == "let" || name == "run" || name == "with" || name == "withContext" || name == "lazy"):
		return &Expr{Op: Call, X: w.read(lambda)}
	case lambda != nil && (name == "map" || name == "mapNotNull"):
		return &Expr{Op: Either, Args: []*Expr{e, {Op: Sequence, Args: []*Expr{{Op: Call, X: w.read(lambda)}}}}}
	case len(types) == 1 && (kotlinLists.Has(name) || w.file.Language.Sequences.Has(name)):
		return &Expr{Op: Sequence, Args: []*Expr{wrap(Instance, types[0])}}
	case len(types) > 0: // such as mock<A>() and viewModels<A>()
		e.X = &Expr{Op: Index, X: callee, Args: types}
	}
	return e
}

var kotlinLists = wordset.Of("listOf mutableListOf emptyList arrayListOf setOf mutableSetOf filterIsInstance")

// ktCall reads a call, and the lambda that follows it if there is one.
func (w *walk) ktCall(callee *Expr, args []*node, lambda *node) *Expr {
	name := callee.Head()
	for _, arg := range args {
		if w.ktIsNamed(arg) && name == "copy" {
			wanting(AValue, w.refer(Member, callee.X, arg.first("*")))
		} else if w.ktIsNamed(arg) {
			wanting(AValue, w.refer(Label, callee, arg.first("*")))
		}
	}
	e := w.call(callee, args)
	wanting(Anything, callee) // a class, and a value with an "invoke", can be called too
	if lambda == nil {
		return e
	}
	last := &Expr{Op: Argument, X: e, N: LastArgument}
	receiver, it := wrap(Receiver, last), (*Expr)(nil)
	switch {
	case name == "with" && len(args) == 1:
		receiver = &Expr{Op: Either, Args: e.Args}
	case callee == nil || callee.Op != Member:
	case name == "apply", name == "run":
		receiver = &Expr{Op: Either, Args: []*Expr{callee.X}}
	case name == "let", name == "also", name == "use", name == "takeIf", name == "takeUnless":
		it = &Expr{Op: Either, Args: []*Expr{callee.X}}
	}
	if callee != nil && callee.N > 0 {
		callee.N++
	}
	lambda.read, lambda.expr = true, w.ktLambda(lambda, receiver, it)
	expect(lambda.expr, last)
	return e
}

// ktLambda reads a lambda. first, if it is set, is the value of its parameter.
func (w *walk) ktLambda(n *node, receiver, first *Expr) *Expr {
	d := w.newDecl(Function, nil, n)
	e := function{params: "@lambda_parameters/*", value: "@statements"}.fill(w, n, d, func() {
		if w.scope.Receiver = receiver; n.first("@lambda_parameters") == nil {
			d.Params = []*Decl{{Name: "it", Kind: Parameter, Values: []Assignment{{Value: &Expr{Op: Callback}}}}}
			w.scope.add(d.Params[0])
		}
	})
	if first != nil && len(d.Params) > 0 && len(d.Params[0].Values) > 0 {
		d.Params[0].Values[0].Value = first
	}
	return e
}

// ktExtends reads the receiver of an extension, in the scope of its body.
func (w *walk) ktExtends(d *Decl, n *node) {
	if d.Context = w.read(n.first("receiver")); d.Context != nil {
		d.Flags |= Extension
		w.scope.Receiver = wrap(Instance, d.Context)
	}
}

func ktFunction(w *walk, n *node) *Expr {
	d := w.declare(Function, n.first("name"), n)
	d.Flags = w.privacy(n)
	f := function{
		typeParams: "@type_parameters/*", params: "parameters/@parameter", result: "type", value: "@function_body",
	}
	return f.fill(w, n, d, func() { w.ktExtends(d, n) })
}

func ktProperty(w *walk, n *node) *Expr {
	name := n.first("name")
	if w.scope.Function() != nil && !w.scope.HoldsMembers() || !name.is("variable_declaration") {
		return variables{names: "name", value: "value"}.read(w, n)
	}
	ktLabel(name)
	d := w.declare(Variable, name.first("name"), n)
	w.within(nil, func() {
		w.typeParameters(d, n.all("@type_parameters/*"))
		w.ktExtends(d, n)
		d.Type, d.Values = w.read(name.first("type")), []Assignment{{Value: w.read(n.first("value"))}}
		// The grammar puts an accessor that starts a line beside its property.
		if getter := cmp.Or(n.first("@getter"), n.sibling(1, "getter")); getter != nil {
			d.Values[0].Value = &Expr{Op: Call, X: w.read(getter)}
		}
		w.read(cmp.Or(n.sibling(1, "setter"), n.sibling(1, "getter").sibling(1, "setter")))
		w.readChildren(n)
	})
	w.ktExpose(d, n)
	return nil
}

// ktExpose gives a property the accessors that Java sees.
func (w *walk) ktExpose(d *Decl, n *node) {
	if d.Flags |= Property | w.privacy(n); !d.Is(Private) {
		w.accessors(d, Outward)
	}
}

// ktDelegate is the value of what follows "by".
func ktDelegate(w *walk, n *node) *Expr {
	switch e := w.read(n.first("*")); {
	case w.spelling(n.first("*/@simple_identifier")) == "lazy":
		return e
	case e != nil && e.Op == Call && e.X != nil && e.X.Op == Index && len(e.X.Args) == 1:
		return guess(wrap(Instance, e.X.Args[0]))
	}
	return nil
}

const kotlinBases = "@delegation_specifier/@user_type @delegation_specifier/@constructor_invocation/@user_type " +
	"@delegation_specifier/@explicit_delegation/@user_type"

func ktClass(w *walk, n *node) *Expr {
	d := w.declare(Class, n.first("@type_identifier"), n)
	if strings.HasSuffix(w.between(n.Start, d.Pos), "interface") {
		d.Kind = Interface
	}
	w.within(nil, func() {
		for _, p := range n.all("@primary_constructor/@class_parameter") {
			if p.first("@binding_pattern_kind") != nil {
				p.field = "field"
			} else {
				w.bind(p, binding{kind: Parameter, whole: p})
			}
		}
		const body = "@class_body @enum_class_body"
		class{typeParams: "@type_parameters/*", bases: kotlinBases, fields: "*/field", body: body}.fill(w, n, d)
	})
	for _, p := range n.all("*/field") {
		if found := d.Members.Names[w.spelling(p.first("name"))]; found != nil {
			w.ktExpose(found[0], p)
		}
	}
	if n.is("object_declaration") {
		d.Members.add(&Decl{Name: "INSTANCE", Type: &Expr{Op: Self, Scope: d.Members}})
	}
	return wrap(Instance, &Expr{Op: Literal, Decl: d})
}

// ktCompanion takes a companion's members and bases for those of its class.
func ktCompanion(w *walk, n *node) *Expr {
	if body := n.first("@class_body"); w.scope.HoldsMembers() {
		d := w.newDecl(Variable, n.first("@type_identifier"), n)
		d.Name, d.Type = cmp.Or(d.Name, "Companion"), self(w, n)
		w.scope.add(d)
		w.scope.Owner.Bases = append(w.scope.Owner.Bases, w.readTypes(n.all(kotlinBases))...)
		w.read(body)
	}
	return nil
}

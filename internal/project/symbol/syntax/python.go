package syntax

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var python = &Language{
	Family: Python, Dynamic: true,
	Sequences: wordset.Of(`list List set Set frozenset FrozenSet Sequence MutableSequence Iterable Iterator Collection deque Deque
		Generator AsyncIterator AsyncIterable AsyncGenerator ContextManager AsyncContextManager`),
	Mappings:    wordset.Of("dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict"),
	Tuples:      wordset.Of("tuple Tuple"),
	Futures:     wordset.Of("Awaitable"),
	Wrappers:    wordset.Of("Optional Union ClassVar Final type Type"),
	Opaque:      wordset.Of("Any object Callable Annotated TypeVar NewType Mock MagicMock TypeAlias"),
	Builtins:    wordset.Of("str bytes bytearray int float bool open len repr"),
	GiveElement: wordset.Of("get pop popleft setdefault"),
	GiveSame:    wordset.Of("copy"),
	GiveValues:  wordset.Of("values"), GiveKeys: wordset.Of("keys"), GivePairs: wordset.Of("items"),
	rules: byType(map[string]rule{
		"identifier": dynamicName,
		"string":     pyString,
		"integer float true false concatenated_string": builtin,
		"dictionary":                  func(*walk, *node) *Expr { return &Expr{Op: Mapping, Args: []*Expr{nil, nil}} },
		"none":                        nothing,
		"attribute":                   member("object", "attribute"),
		"member_type":                 member("*", "@identifier"),
		"dotted_name":                 pyDotted,
		"call":                        pyCall,
		"keyword_argument":            func(w *walk, n *node) *Expr { return pyKeyword(w, n, nil) },
		"subscript":                   pySubscript,
		"generic_type":                generic("*", "@type_parameter/*"),
		"type":                        func(w *walk, n *node) *Expr { return w.readType(n.first("*")) },
		"parenthesized_expression":    same("*"),
		"await":                       unary(Await),
		"boolean_operator union_type": several(Either, "*"),
		"binary_operator":             pyBinary,
		"conditional_expression": func(w *walk, n *node) *Expr {
			return &Expr{Op: Either, Args: []*Expr{w.read(n.first("*")), w.read(n.last("*"))}}
		},
		"tuple expression_list": several(Tuple, "*"),
		"list set":              list("*"),
		"list_comprehension set_comprehension generator_expression dictionary_comprehension": pyComprehension,
		"import_statement":      pyImport,
		"import_from_statement": pyImportFrom,
		"class_definition":      pyClass,
		"function_definition":   pyFunction,
		"lambda":                function{params: "parameters/*", value: "body"}.read,
		"return_statement":      returns,
		"yield": func(w *walk, n *node) *Expr {
			if f := w.scope.Function(); f != nil && f.Is(Fixture) {
				returns(w, n)
			} else if f != nil {
				f.Values = append(f.Values, Assignment{})
			}
			return nil
		},
		"assignment":                          pyAssign("left", "right"),
		"augmented_assignment":                pyAugment,
		"named_expression":                    pyAssign("name", "value"),
		"for_statement for_in_clause":         pyFor,
		"while_statement":                     repeats,
		"as_pattern":                          pyAs,
		"match_statement":                     pyMatch,
		"case_pattern":                        pyCase,
		"global_statement nonlocal_statement": pyOuter,
	}),
	patterns: byType(map[string]pattern{
		"identifier": pyVariable,
		"attribute":  pyField,
		"pattern_list tuple_pattern list_pattern tuple": positions,
		"as_pattern_target":                             inner("*"),
		"list_splat_pattern dictionary_splat_pattern":   opaque("*"),
		"typed_parameter":                               typed("_"),
		"default_parameter typed_default_parameter":     typed("name"),
	}),
}

var (
	dottedName   = lazy.Regexp(`[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*`)
	plainForward = lazy.Regexp(`^[\pL\pN_.]+( *\| *None)?$`)
)

// pyString reads a string, which in an annotation is a type.
func pyString(w *walk, n *node) *Expr {
	content, outer := n.first("@string_content"), n.parent
	for outer.is("subscript") && !strings.HasSuffix(w.spelling(outer.first("value")), "Literal") || outer.is("binary_operator") || outer.is("list") || outer.is("tuple") {
		outer = outer.parent
	}
	isCast := outer.is("argument_list") && outer.children[0] == n && strings.HasSuffix(w.text[:outer.Start], "cast")
	isBound := outer.is("keyword_argument") && w.spelling(outer.first("name")) == "bound"
	switch {
	case content == nil:
	case (outer.is("type") || isCast || isBound) && !strings.HasSuffix(w.text[:outer.parent.Start], "Literal"):
		var first *Expr
		for _, at := range dottedName().FindAllStringIndex(w.spelling(content), -1) {
			if e := w.referDotted(Span{content.Start + int32(at[0]), content.Start + int32(at[1])}); first == nil {
				first = asType(e)
			}
		}
		if !plainForward().MatchString(w.spelling(content)) {
			return nil
		}
		return first
	case n.parent.is("expression_statement"): // a docstring
		comment(w, n)
	case outer != nil && strings.HasSuffix(outer.kind, "assignment") && w.spelling(outer.first("left")) == "__all__":
		w.referAt(Ident, nil, content.Span)
	case !w.isReflected(n):
		for _, part := range n.all("@string_content @string_start") {
			text(w, part)
		}
	}
	return aBuiltin
}

func (w *walk) referDotted(at Span) (e *Expr) {
	op := Ident
	for part := range strings.SplitSeq(w.text[at.Start:at.End], ".") {
		e = w.referAt(op, e, Span{at.Start, at.Start + int32(len(part))})
		op, at.Start = Member, at.Start+int32(len(part))+1
	}
	return e
}

func pyDotted(w *walk, n *node) (e *Expr) {
	op := Ident
	for _, part := range n.all("*") {
		e, op = w.refer(op, e, part), Member
	}
	return e
}

func pyBinary(w *walk, n *node) *Expr {
	left, right := n.first("left"), n.first("right")
	if left == nil || right == nil || w.between(left.End, right.Start) != "|" {
		return nil
	}
	return several(Either, "left right")(w, n)
}

func pySubscript(w *walk, n *node) *Expr {
	if n.first("@slice") != nil {
		return w.read(n.first("value"))
	}
	return index("value", "subscript")(w, n)
}

func pyCall(w *walk, n *node) *Expr {
	callee := w.read(n.first("function"))
	for _, arg := range n.all("arguments/@keyword_argument") {
		pyKeyword(w, arg, callee)
	}
	args := n.all("arguments/*")
	if n.first("arguments").is("generator_expression") {
		args = n.all("arguments")
	}
	e := w.call(callee, args)
	switch name := w.spelling(n.first("function")); {
	case name == "super":
		return super(w, n)
	case len(args) == 0:
	case (name == "isinstance" || name == "issubclass" || strings.HasSuffix(name, ".assertIsInstance")) && len(args) > 1:
		w.narrow(e.Args[0], eitherOf(e.Args[1]), n)
	case guard().MatchString(callee.Head()):
		w.narrow(e.Args[0], nil, n)
	case name == "cast" || strings.HasSuffix(name, ".cast"):
		return wrap(Instance, e.Args[0])
	case name == "list" || name == "sorted" || name == "reversed" || name == "set" || name == "tuple":
		return &Expr{Op: Sequence, Args: []*Expr{wrap(Each, e.Args[0])}}
	case name == "enumerate":
		return &Expr{Op: Sequence, Args: []*Expr{{Op: Tuple, Args: []*Expr{aBuiltin, wrap(Each, e.Args[0])}}}}
	}
	return e
}

func pyKeyword(w *walk, n *node, callee *Expr) *Expr {
	if name := n.first("name"); name != nil && !name.read {
		w.refer(Label, callee, name)
	}
	return nil
}

func pyComprehension(w *walk, n *node) (e *Expr) {
	w.within(nil, func() {
		w.readAll(n.all("@for_in_clause"))
		e = &Expr{Op: Sequence, Args: []*Expr{w.read(n.first("body"))}}
		w.readChildren(n)
	})
	if n.is("dictionary_comprehension") {
		return &Expr{Op: Mapping, Args: []*Expr{nil, nil}}
	}
	return e
}

// pyModule reads the name of a module, none of whose parts is a symbol.
func (w *walk) pyModule(n *node) *Expr {
	skip(n)
	for _, part := range n.all("@identifier @dotted_name/*") {
		local(w, part)
	}
	return w.module(w.spelling(n))
}

func pyImport(w *walk, n *node) *Expr {
	for _, name := range n.all("name") {
		if alias := name.first("alias"); alias != nil {
			w.alias(w.spelling(alias), alias, n, w.pyModule(name.first("name")))
		} else {
			top, _, _ := strings.Cut(w.pyModule(name).Name, ".")
			w.alias(top, nil, n, w.module(top))
		}
	}
	return nil
}

func pyImportFrom(w *walk, n *node) *Expr {
	from := w.pyModule(n.first("module_name"))
	if n.first("@wildcard_import") != nil {
		w.scope.Wildcards = append(w.scope.Wildcards, from)
	}
	for _, name := range n.all("name") {
		name.read = true
		if alias := name.first("alias"); alias != nil {
			w.alias(w.spelling(alias), alias, n, w.refer(Member, from, name.first("name")))
		} else {
			w.alias(w.spelling(name), nil, n, w.refer(Member, from, name))
		}
	}
	return nil
}

func pyClass(w *walk, n *node) *Expr {
	d := w.declare(Class, n.first("name"), n)
	for _, base := range n.all("superclasses/*") {
		switch e := w.readType(base); {
		case e.Head() == "Protocol":
			d.Kind = Interface
		case !base.is("keyword_argument") && e.Head() != "Generic" && e.Head() != "object" && e.Head() != "ABC":
			d.Bases = append(d.Bases, e)
		}
	}
	return class{body: "body"}.fill(w, n, d)
}

// pyTransparent lists the decorators that leave a function's result as it is.
var pyTransparent = wordset.Of("classmethod abstractmethod overload override final cache lru_cache wraps deprecated atomic")

func pyFunction(w *walk, n *node) *Expr {
	d, isMethod := w.declare(Function, n.first("name"), n), w.scope.HoldsMembers()
	var decorators []*node
	if n.parent.is("decorated_definition") {
		decorators = n.parent.all("@decorator")
	}
	for _, decorator := range decorators {
		switch name := w.pyDecoratorName(decorator); {
		case strings.HasSuffix(name, "property"), name == "setter", name == "deleter":
			d.Flags |= Getter
		case name == "staticmethod":
			isMethod = false
		case strings.HasSuffix(name, "fixture"):
			d.Flags |= Fixture
		case !pyTransparent.Has(name):
			d.Flags |= Wrapped
		}
	}
	e := function{params: "parameters/*", result: "return_type"}.fill(w, n, d, nil)
	if isMethod && len(d.Params) > 0 && len(d.Params[0].Values) > 0 {
		receiver := d.Params[0]
		if d.Type.Head() == "Self" || receiver.Type.Head() != "" && receiver.Type.Head() == d.Type.Head() {
			d.Type = self(w, n)
		}
		receiver.Type, receiver.Values[0].Value = nil, self(w, n)
		d.Params = d.Params[1:]
	}
	w.pyFixtures(n, d, decorators)
	return e
}

// pyVariable declares a name where a scope first assigns to it.
func pyVariable(w *walk, n *node, b binding) {
	name := w.spelling(n)
	earlier := w.scope.Names[name]
	b.assigns = w.outer[scopedName{w.scope, name}] || earlier != nil && earlier[0].Kind <= Parameter
	if b.assigns && earlier != nil && earlier[0].Type == nil && b.typ != nil {
		b.value = wrap(Instance, b.typ)
	}
	variable(w, n, b)
}

func pyField(w *walk, n *node, b binding) {
	e := member("object", "attribute")(w, n)
	if class := w.scope.Class(); class != nil && w.spelling(n.first("object")) == "self" {
		w.assignField(class, n.first("attribute"), b)
	} else {
		w.assignMember(e)
	}
}

func pyAssign(left, right string) rule {
	return func(w *walk, n *node) *Expr {
		b := binding{typ: w.read(n.first("type")), value: w.read(n.first(right)), whole: n, unset: n.first(right) == nil}
		if b.typ.Head() == "TypeAlias" {
			b.typ = nil
		}
		w.bind(n.first(left), b)
		return b.value
	}
}

// pyAugment reads "x += y", after which x is whatever its operator returned.
func pyAugment(w *walk, n *node) *Expr {
	w.read(n.first("right"))
	if left := n.first("left"); left.is("identifier") {
		w.bind(left, binding{whole: n})
	} else {
		w.read(left)
	}
	return nil
}

func pyFor(w *walk, n *node) *Expr {
	if over := n.first("right"); over != nil {
		w.bind(n.first("left"), binding{value: wrap(Each, w.read(over)), whole: w.opens(over, n)})
	}
	return repeats(w, n)
}

// opens returns a stand-in for a statement that starts the block n, where after ends.
func (w *walk) opens(after, n *node) *node {
	return &node{Span: after.Span, parent: &node{kind: "block", Span: n.Span}}
}

func pyAs(w *walk, n *node) *Expr {
	b := binding{whole: n}
	switch value := w.read(n.first("*")); {
	case n.parent.is("with_item"):
		b.value, b.whole = wrap(Enter, value), w.opens(n, n.parent.parent.parent)
	case n.parent.is("except_clause"):
		b.value, b.whole = wrap(Instance, eitherOf(value)), w.opens(n, n.parent)
	}
	w.bind(n.last("*"), b)
	return nil
}

// eitherOf takes a tuple of classes, as "except" and isinstance do.
func eitherOf(e *Expr) *Expr {
	if e != nil && e.Op == Tuple {
		return &Expr{Op: Either, Args: e.Args}
	}
	return e
}

func pyMatch(w *walk, n *node) *Expr {
	for _, clause := range n.all("body/@case_clause") {
		for _, class := range clause.all("*/@class_pattern/@dotted_name */*/@class_pattern/@dotted_name */*/*/@class_pattern/@dotted_name") {
			w.narrow(w.read(n.first("subject")), w.read(class), clause)
		}
	}
	return nil
}

// pyCase reads a pattern of a match statement, in which a lone name captures.
func pyCase(w *walk, n *node) *Expr {
	for _, keyword := range n.all("@keyword_pattern") {
		w.refer(Member, nil, keyword.first("*"))
	}
	for _, name := range n.all("@dotted_name @keyword_pattern/@dotted_name @splat_pattern") {
		if len(name.children) == 1 {
			name.read = true
			w.bind(name.first("*"), binding{whole: n})
		}
	}
	return nil
}

func pyOuter(w *walk, n *node) *Expr {
	if w.outer == nil {
		w.outer = map[scopedName]bool{}
	}
	for _, name := range n.all("*") {
		w.outer[scopedName{w.scope, w.spelling(name)}] = true
	}
	return nil
}

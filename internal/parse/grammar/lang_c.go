package grammar

import (
	"bytes"
	"slices"

	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"

	"resident/internal/parse/treesitter"
)

var cLanguage = &Language{
	Name: "c", files: ".c .h", grammar: c.GetLanguage, layout: cLayout, prepare: prepareC,
	Sample:      "void sample(void) {}\n",
	rules:       cRules,
	identifiers: "identifier field_identifier type_identifier primitive_type",
	binders:     cBinders,
	hints:       []string{"define ", "struct ", "enum "},
}

var cppLanguage = &Language{
	Name: "cpp", files: ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .inl .cppm .cu .cuh .ino", grammar: cpp.GetLanguage, layout: cLayout, prepare: prepareC,
	Sample: "class sample {};\n",
	rules: merged(cRules, map[string]rule{
		"access_specifier":                        {role: label},
		"template_parameter_list":                 {role: ignored},
		"template_declaration friend_declaration": {role: wrapper},
		"class_specifier":                         {role: class, body: "body"},
		"alias_declaration concept_definition":    {role: class},
		"namespace_definition":                    {role: module},
	}),
	identifiers: "identifier field_identifier type_identifier primitive_type namespace_identifier operator_name destructor_name",
	binders: merged(cBinders, map[string]string{
		"reference_declarator":                            "*",
		"template_type template_function template_method": "name",
	}),
	qualified: "qualified_identifier nested_namespace_specifier",
	hints:     []string{"define ", "struct ", "enum ", "class ", "using "},
}

var cRules = map[string]rule{
	"comment": {role: leading},
	"declaration_list field_declaration_list enumerator_list":                                  {role: body},
	"preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else linkage_specification": {role: region},
	"function_definition":  {role: function, name: "declarator", body: "body", special: cFunction},
	"function_declarator":  {role: prototype, name: "declarator"},
	"preproc_function_def": {role: macro},
	"preproc_def":          {role: variable, special: cMacro},
	"struct_specifier union_specifier enum_specifier": {role: class, body: "body"},
	"type_definition declaration field_declaration":   {role: variable, name: "declarator", special: cDeclaration},
	"enumerator": {role: variable},
}

var cBinders = map[string]string{
	"pointer_declarator array_declarator function_declarator init_declarator": "declarator",
	"parenthesized_declarator attributed_declarator":                          "*",
}

// cMacro defines a macro wherever it stands, since none is local.
func cMacro(w *walk, n *treesitter.Node, it item, in scope) bool {
	w.define(w.names(n.Children(), w.typeOf(n).name), Value, it, in)
	return true
}

// cDeclaration tells types, prototypes and variables apart, which share a syntax.
func cDeclaration(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	declarators := w.find(children, t.name)
	inner := in
	for i, declarator := range declarators {
		names := w.resolve(nil, declarator, 0)
		switch {
		case t.id == "type_definition":
			w.define(names, Type, it, in)
		case in.local:
		case w.declaresFunction(declarator):
			w.define(names, Function, it, in)
		default:
			w.define(names, Value, it, in)
		}
		if i == 0 && t.id == "type_definition" {
			inner = in.under(first(names))
		}
	}
	for i := range children {
		switch child := &children[i]; w.typeOf(child).role {
		case class:
			// A structure without a tag is known by its typedef.
			if w.find(child.Children(), w.typeOf(child).name) == nil {
				w.visit(child, it, inner)
			} else {
				w.visit(child, it, in)
			}
		case opaque:
			w.enter(child, in)
		}
	}
	return true
}

// declaresFunction reports whether n is as in "*f(int)", and not "(*f)(int)".
func (w *walk) declaresFunction(n *treesitter.Node) bool {
	found := false
	for {
		t := w.typeOf(n)
		switch t.id {
		case "function_declarator":
			found = true
		case "pointer_declarator", "reference_declarator", "array_declarator":
			found = false
		}
		inner := w.find(n.Children(), t.binder)
		if len(inner) == 0 {
			return found
		}
		n = inner[0]
	}
}

// cFunction opens a "function" that has no parameters: it is a namespace or a
// class that an unknown macro made the grammar misread.
func cFunction(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	declarators, bodies := w.find(children, t.name), w.find(children, t.body)
	if len(declarators) != 1 || len(bodies) != 1 || !w.typeOf(declarators[0]).identifier {
		return false
	}
	head := w.text[n.Start():bodies[0].Start()]
	if !slices.ContainsFunc(bytes.Fields(head), func(word []byte) bool { return listed("namespace class struct", string(word)) }) {
		return false
	}
	names := w.resolve(nil, declarators[0], 0)
	w.define(names, Type, it, in)
	w.members(bodies[0], bodies[0].Children(), in.under(first(names)))
	w.isolate(it, in)
	return true
}

package grammar

import (
	"bytes"
	"unicode"

	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"resident/internal/parse/treesitter"
)

var javascriptLanguage = ecmascript(&Language{
	Name: "javascript", files: ".js .jsx .mjs .cjs jakefile", interpreters: "node nodejs", grammar: javascript.GetLanguage,
	rules: map[string]rule{"field_definition": {role: variable, name: "property", value: "value"}},
})

var typescriptLanguage = ecmascript(&Language{
	Name: "typescript", files: ".ts .mts .cts", interpreters: "deno bun ts-node tsx", grammar: typescript.GetLanguage,
	rules: typescriptRules, identifiers: "type_identifier", qualified: "nested_identifier",
})

var tsxLanguage = ecmascript(&Language{
	Name: "tsx", files: ".tsx", grammar: tsx.GetLanguage,
	rules: typescriptRules, identifiers: "type_identifier", qualified: "nested_identifier",
})

var typescriptRules = map[string]rule{
	"interface_body object_type":                             {role: body},
	"ambient_declaration":                                    {role: wrapper},
	"as_expression satisfies_expression non_null_expression": {role: parens},
	// An overload's signature is a prototype, like a method of an interface.
	"function_signature method_signature abstract_method_signature": {role: prototype},
	"abstract_class_declaration interface_declaration":              {role: class},
	"type_alias_declaration":                                        {role: class, fields: "value@intersection_type/@object_type/*/name value@union_type/@object_type/*/name"},
	"enum_declaration":                                              {role: class, fields: "body/name body/@enum_assignment/name"},
	"module internal_module":                                        {role: module},
	"public_field_definition property_signature":                    {role: variable, value: "value"},
	"method_definition":                                             {role: function, fields: "parameters/*/pattern", special: parameterProperties},
}

// ecmascript adds to a dialect what JavaScript and TypeScript share.
func ecmascript(l *Language) *Language {
	l.Sample = "function sample() {}\n"
	l.layout = ecmascriptLayout
	l.rules = merged(map[string]rule{
		"comment decorator":          {role: leading},
		"empty_statement":            {role: ignored},
		"class_body statement_block": {role: body},
		"if_statement else_clause try_statement catch_clause finally_clause":      {role: branch},
		"export_statement expression_statement unary_expression await_expression": {role: wrapper},
		"lexical_declaration variable_declaration sequence_expression":            {role: group},
		"parenthesized_expression": {role: parens},
		"function_declaration generator_function_declaration class_static_block": {role: function},
		"method_definition": {role: function},
		"arrow_function function_expression generator_function": {role: lambda},
		"class_declaration class":                               {role: class},
		"variable_declarator":                                   {role: variable, value: "value", special: skipRequire},
		"assignment_expression":                                 {role: variable, name: "left", value: "right"},
		"pair":                                                  {role: variable, name: "key", value: "value"},
		"object":                                                {role: record},
		"call_expression":                                       {role: call, name: "function", value: "function function@member_expression/object arguments/*"},
	}, l.rules)
	l.identifiers = "identifier property_identifier private_property_identifier shorthand_property_identifier_pattern " + l.identifiers
	l.binders = map[string]string{
		"object_pattern array_pattern rest_pattern": "*",
		"pair_pattern": "value",
		"assignment_pattern object_assignment_pattern": "left",
	}
	l.qualified = "member_expression " + l.qualified
	// A method of an object literal has no keyword.
	l.hints = []string{"{", "=>"}
	l.suites = "describe xdescribe fdescribe context suite define"
	return l
}

// skipRequire treats "const x = require(...)" as the import that it is.
func skipRequire(w *walk, n *treesitter.Node, _ item, _ scope) bool {
	values := w.find(n.Children(), w.typeOf(n).value)
	return len(values) == 1 && bytes.HasPrefix(w.text[values[0].Start():], []byte("require("))
}

// parameterProperties defines the fields that a constructor declares by marking
// its parameters.
func parameterProperties(w *walk, n *treesitter.Node, _ item, in scope) bool {
	children := n.Children()
	if string(w.spelling(w.firstName(children, w.typeOf(n).name))) != "constructor" {
		return false
	}
	for _, parameter := range w.find(children, w.typeOf(n).fields) {
		names := w.resolve(nil, parameter, 0)
		before := bytes.TrimRight(w.text[:parameter.Start()], " ")
		if listed("public protected private readonly", string(before[len(bytes.TrimRightFunc(before, unicode.IsLetter)):])) {
			w.define(names, Value, item{}, in)
		}
	}
	return false
}

package filetype

import (
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"resident/internal/parse/grammar"
)

var javascriptFamily = []*Type{{
	Name: "javascript", Kind: Code, Builtins: ecmascriptBuiltins, files: ".js .jsx .mjs .cjs .flow jakefile", interpreters: "node nodejs", Marks: ecmascriptMarks,
	Embeds: flowAsTSX,
	Grammar: ecmascript(&grammar.Grammar{
		Load:  javascript.GetLanguage,
		Rules: map[string]grammar.Rule{"field_definition": {Role: grammar.Variable, Name: "property", Value: "value"}},
	}),
}, {
	Name: "typescript", Kind: Code, Builtins: ecmascriptBuiltins, files: ".ts .mts .cts", interpreters: "deno bun ts-node tsx", Marks: ecmascriptMarks,
	Grammar: ecmascript(&grammar.Grammar{
		Load:  typescript.GetLanguage,
		Rules: typescriptRules, Identifiers: "type_identifier", Qualified: "nested_identifier",
	}),
}, {
	Name: "tsx", Kind: Code, Builtins: ecmascriptBuiltins, files: ".tsx", Marks: ecmascriptMarks,
	Grammar: ecmascript(&grammar.Grammar{
		Load:  tsx.GetLanguage,
		Rules: typescriptRules, Identifiers: "type_identifier", Qualified: "nested_identifier",
	}),
}}

var typescriptRules = map[string]grammar.Rule{
	"interface_body object_type":                             {Role: grammar.Body},
	"ambient_declaration":                                    {Role: grammar.Wrapper},
	"as_expression satisfies_expression non_null_expression": {Role: grammar.Parens},
	// An overload's signature is a prototype, like a method of an interface.
	"function_signature method_signature abstract_method_signature": {Role: grammar.Prototype},
	"abstract_class_declaration interface_declaration":              {Role: grammar.Class},
	"type_alias_declaration":                                        {Role: grammar.Class, Fields: "value@intersection_type/@object_type/*/name value@union_type/@object_type/*/name"},
	"enum_declaration":                                              {Role: grammar.Class, Fields: "body/name body/@enum_assignment/name"},
	"module internal_module":                                        {Role: grammar.Module},
	"public_field_definition property_signature":                    {Role: grammar.Variable, Value: "value"},
	"method_definition":                                             {Role: grammar.Function, Fields: "parameters/*/pattern", Special: grammar.ParameterProperties},
}

// ecmascript adds to a dialect what JavaScript and TypeScript share.
func ecmascript(g *grammar.Grammar) *grammar.Grammar {
	g.Sample = "function sample() {}\n"
	g.Layout = grammar.ECMAScriptLayout
	g.Rules = merged(map[string]grammar.Rule{
		"comment decorator":          {Role: grammar.Leading},
		"empty_statement":            {Role: grammar.Ignored},
		"class_body statement_block": {Role: grammar.Body},
		"if_statement else_clause try_statement catch_clause finally_clause":      {Role: grammar.Branch},
		"export_statement expression_statement unary_expression await_expression": {Role: grammar.Wrapper},
		"lexical_declaration variable_declaration sequence_expression":            {Role: grammar.Group},
		"parenthesized_expression": {Role: grammar.Parens},
		"function_declaration generator_function_declaration class_static_block": {Role: grammar.Function},
		"method_definition": {Role: grammar.Function},
		"arrow_function function_expression generator_function": {Role: grammar.Lambda},
		"class_declaration class":                               {Role: grammar.Class},
		"variable_declarator":                                   {Role: grammar.Variable, Value: "value", Special: grammar.ECMAScriptVariable},
		"assignment_expression":                                 {Role: grammar.Variable, Name: "left", Value: "right"},
		"pair":                                                  {Role: grammar.Variable, Name: "key", Value: "value", Special: grammar.ECMAScriptVariable},
		"object":                                                {Role: grammar.Record},
		"call_expression":                                       {Role: grammar.Call, Name: "function", Value: "function function@member_expression/object arguments/*"},
	}, g.Rules)
	g.Identifiers = "identifier property_identifier private_property_identifier shorthand_property_identifier_pattern string_fragment " + g.Identifiers
	g.Binders = map[string]string{
		"object_pattern array_pattern rest_pattern": "*",
		"pair_pattern": "value",
		"string":       "@string_fragment",
		"assignment_pattern object_assignment_pattern": "left",
	}
	g.Qualified = "member_expression " + g.Qualified
	// A method of an object literal has no keyword.
	g.Hints = []string{"{", "=>"}
	g.Suites = "describe xdescribe fdescribe context suite define"
	return g
}

package filetype

import (
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"

	"resident/internal/parse/grammar"
)

var systemsLanguages = []*Type{{
	Name: "go", Kind: Code, Builtins: goBuiltins, files: ".go",
	Marks: &Marks{Line: slashes, Block: true, Quotes: `"'`, Multiline: []string{"`"}, Raw: true},
	Grammar: &grammar.Grammar{
		Load: golang.GetLanguage, Layout: grammar.GoLayout,
		Sample: "package p\n\nfunc sample() {}\n",
		Rules: map[string]grammar.Rule{
			"comment": {Role: grammar.Leading},
			"struct_type interface_type field_declaration_list var_spec_list": {Role: grammar.Body},
			"const_declaration var_declaration type_declaration":              {Role: grammar.Group},
			"function_declaration":                  {Role: grammar.Function},
			"method_declaration":                    {Role: grammar.Function, Owner: "receiver/*/type"},
			"method_elem":                           {Role: grammar.Prototype},
			"type_spec type_alias":                  {Role: grammar.Class},
			"const_spec var_spec field_declaration": {Role: grammar.Variable, Value: "value/*"},
			"func_literal":                          {Role: grammar.Lambda, Name: "-"},
			"expression_list":                       {Role: grammar.Wrapper},
		},
		Identifiers: "identifier field_identifier type_identifier",
		Binders:     map[string]string{"pointer_type parenthesized_type": "*", "generic_type": "type"},
		Hints:       []string{"type "},
	},
}, {
	Name: "rust", Kind: Code, Builtins: rustBuiltins, files: ".rs", interpreters: "rust-script",
	Marks: &Marks{Line: slashes, Block: true, Quotes: `"`, Strings: []Pair{{`r#"`, `"#`}}}, // ' also marks a lifetime
	Grammar: &grammar.Grammar{
		Load: rust.GetLanguage, Layout: grammar.RustLayout,
		Sample: "fn sample() {}\n",
		Rules: map[string]grammar.Rule{
			"line_comment block_comment attribute_item":                 {Role: grammar.Leading},
			"declaration_list field_declaration_list enum_variant_list": {Role: grammar.Body},
			"foreign_mod_item":               {Role: grammar.Region},
			"expression_statement":           {Role: grammar.Wrapper},
			"function_item macro_definition": {Role: grammar.Function},
			"macro_invocation":               {Role: grammar.Macro, Name: "-"},
			"function_signature_item":        {Role: grammar.Prototype},
			"struct_item enum_item union_item trait_item type_item associated_type": {Role: grammar.Class},
			"impl_item": {Role: grammar.Class, Name: "-", Owner: "type"},
			"mod_item":  {Role: grammar.Module},
			"const_item static_item field_declaration enum_variant": {Role: grammar.Variable},
			"token_tree": {Special: grammar.RustTokens},
		},
		Identifiers: "identifier field_identifier type_identifier primitive_type",
		Binders:     map[string]string{"generic_type reference_type pointer_type": "type", "dynamic_type": "trait", "scoped_type_identifier": "name"},
		Hints:       []string{"fn ", "struct ", "enum ", "trait ", "type ", "macro_rules"},
	},
}, {
	Name: "swift", Kind: Code, Builtins: swiftBuiltins, files: ".swift", interpreters: "swift", Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: swift.GetLanguage, Prepare: grammar.PrepareSwift,
		Sample: "func sample() {}\n",
		Rules: map[string]grammar.Rule{
			"comment multiline_comment":                {Role: grammar.Leading},
			"directive":                                {Role: grammar.Ignored},
			"class_body enum_class_body protocol_body": {Role: grammar.Body},
			"function_declaration":                     {Role: grammar.Function, Name: "name@simple_identifier"},
			"init_declaration deinit_declaration subscript_declaration":             {Role: grammar.Function, Name: "-"},
			"protocol_function_declaration":                                         {Role: grammar.Prototype, Name: "name@simple_identifier"},
			"class_declaration":                                                     {Role: grammar.Class, Name: "name@type_identifier", Owner: "name@user_type"},
			"protocol_declaration typealias_declaration associatedtype_declaration": {Role: grammar.Class, Name: "name@type_identifier"},
			"property_declaration protocol_property_declaration":                    {Role: grammar.Variable, Name: "name@pattern"},
			"enum_entry":                             {Role: grammar.Variable, Name: "name@simple_identifier"},
			"computed_property willset_didset_block": {Role: grammar.Lambda, Name: "-"},
		},
		Identifiers: "simple_identifier type_identifier",
		Binders:     map[string]string{"pattern": "*", "user_type": "@type_identifier"},
		Hints:       []string{"func ", "class ", "struct ", "enum ", "typealias "},
	},
}}

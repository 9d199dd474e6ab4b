package grammar

import (
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"

	"resident/internal/parse/treesitter"
)

var goLanguage = &Language{
	Name: "go", files: ".go", grammar: golang.GetLanguage, layout: goLayout,
	Sample: "package p\n\nfunc sample() {}\n",
	rules: map[string]rule{
		"comment": {role: leading},
		"struct_type interface_type field_declaration_list var_spec_list": {role: body},
		"const_declaration var_declaration type_declaration":              {role: group},
		"function_declaration":                  {role: function},
		"method_declaration":                    {role: function, owner: "receiver/*/type"},
		"method_elem":                           {role: prototype},
		"type_spec type_alias":                  {role: class},
		"const_spec var_spec field_declaration": {role: variable, value: "value/*"},
		"func_literal":                          {role: lambda, name: "-"},
		"expression_list":                       {role: wrapper},
	},
	identifiers: "identifier field_identifier type_identifier",
	binders:     map[string]string{"pointer_type parenthesized_type": "*", "generic_type": "type"},
	hints:       []string{"type "},
}

var rustLanguage = &Language{
	Name: "rust", files: ".rs", interpreters: "rust-script", grammar: rust.GetLanguage, layout: rustLayout,
	Sample: "fn sample() {}\n",
	rules: map[string]rule{
		"line_comment block_comment attribute_item":                 {role: leading},
		"declaration_list field_declaration_list enum_variant_list": {role: body},
		"foreign_mod_item":               {role: region},
		"expression_statement":           {role: wrapper},
		"function_item macro_definition": {role: function},
		"macro_invocation":               {role: macro, name: "-"},
		"function_signature_item":        {role: prototype},
		"struct_item enum_item union_item trait_item type_item associated_type": {role: class},
		"impl_item": {role: class, name: "-", owner: "type"},
		"mod_item":  {role: module},
		"const_item static_item field_declaration enum_variant": {role: variable},
		"token_tree": {special: rustTokens},
	},
	identifiers: "identifier field_identifier type_identifier primitive_type",
	binders:     map[string]string{"generic_type reference_type pointer_type": "type", "dynamic_type": "trait", "scoped_type_identifier": "name"},
	hints:       []string{"fn ", "struct ", "enum ", "trait ", "type ", "macro_rules"},
}

var swiftLanguage = &Language{
	Name: "swift", files: ".swift", interpreters: "swift", grammar: swift.GetLanguage,
	Sample: "func sample() {}\n",
	rules: map[string]rule{
		"comment multiline_comment":                {role: leading},
		"directive":                                {role: ignored},
		"class_body enum_class_body protocol_body": {role: body},
		"function_declaration":                     {role: function, name: "name@simple_identifier"},
		"init_declaration deinit_declaration subscript_declaration":             {role: function, name: "-"},
		"protocol_function_declaration":                                         {role: prototype, name: "name@simple_identifier"},
		"class_declaration":                                                     {role: class, name: "name@type_identifier", owner: "name@user_type"},
		"protocol_declaration typealias_declaration associatedtype_declaration": {role: class, name: "name@type_identifier"},
		"property_declaration protocol_property_declaration":                    {role: variable, name: "name@pattern"},
		"enum_entry":                             {role: variable, name: "name@simple_identifier"},
		"computed_property willset_didset_block": {role: lambda, name: "-"},
	},
	identifiers: "simple_identifier type_identifier",
	binders:     map[string]string{"pattern": "*", "user_type": "@type_identifier"},
	hints:       []string{"func ", "class ", "struct ", "enum ", "typealias "},
}

// rustTokens finds the items in a macro's arguments, which the grammar leaves
// as bare tokens.
func rustTokens(w *walk, n *treesitter.Node, _ item, in scope) bool {
	tokens := n.Children()
	for i := range tokens {
		if !w.salvage(&tokens[i], in.inside()) {
			w.member(&tokens[i], in.inside())
		}
	}
	return true
}

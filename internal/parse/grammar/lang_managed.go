package grammar

import (
	"bytes"

	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/scala"

	"resident/internal/parse/treesitter"
)

var javaLanguage = &Language{
	Name: "java", files: ".java", grammar: java.GetLanguage, layout: javaLayout,
	Sample: "class sample {}\n",
	rules: map[string]rule{
		"line_comment block_comment": {role: leading},
		"class_body interface_body enum_body enum_body_declarations annotation_type_body": {role: body},
		"method_declaration": {role: function, body: "body"},
		"constructor_declaration compact_constructor_declaration static_initializer":           {role: function},
		"annotation_type_element_declaration":                                                  {role: prototype},
		"class_declaration interface_declaration enum_declaration annotation_type_declaration": {role: class},
		"record_declaration":                     {role: class, fields: "parameters/*/name"},
		"field_declaration constant_declaration": {role: variable, name: "declarator/name"},
		"enum_constant":                          {role: variable},
	},
	identifiers: "identifier",
	hints:       []string{"new ", "class ", "record ", "enum ", "interface "},
}

var csharpLanguage = &Language{
	Name: "csharp", files: ".cs .csx", grammar: csharp.GetLanguage, prepare: spellInASCII,
	Sample: "class sample {}\n",
	rules: map[string]rule{
		"comment":           {role: leading},
		"preproc_endregion": {role: ignored},
		"preproc_region":    {role: label},
		"declaration_list enum_member_declaration_list": {role: body},
		"preproc_if preproc_elif preproc_else":          {role: region},
		"global_statement":                              {role: wrapper},
		"method_declaration":                            {role: function, body: "body"},
		"constructor_declaration destructor_declaration local_function_statement":                          {role: function},
		"operator_declaration conversion_operator_declaration indexer_declaration":                         {role: function, name: "-"},
		"class_declaration struct_declaration interface_declaration enum_declaration delegate_declaration": {role: class},
		"record_declaration": {role: class, fields: "@parameter_list/*/name"},
		"namespace_declaration file_scoped_namespace_declaration":        {role: module},
		"field_declaration event_field_declaration":                      {role: variable, name: "@variable_declaration/@variable_declarator/name"},
		"property_declaration event_declaration enum_member_declaration": {role: variable},
		"accessor_list": {special: csharpAccessors},
	},
	identifiers: "identifier",
	qualified:   "qualified_name",
	// A local function has no keyword.
	hints: []string{"{", "=>"},
}

// csharpAccessors gives a property that has code a segment, like a method.
func csharpAccessors(w *walk, n *treesitter.Node, it item, in scope) bool {
	w.enter(n, in)
	if start, end := w.bounds(n); it.multiline() && start < end && bytes.ContainsAny(w.text[start+1:end], "{>") {
		w.isolate(it, in)
	}
	return true
}

var kotlinLanguage = &Language{
	Name: "kotlin", files: ".kt .kts", interpreters: "kotlin", grammar: kotlin.GetLanguage, prepare: spellInASCII,
	Sample: "fun sample() {}\n",
	rules: map[string]rule{
		"line_comment multiline_comment":         {role: leading},
		"class_body enum_class_body import_list": {role: body},
		// The grammar puts the comment that follows one of these inside it.
		"package_header import_header":                   {role: group},
		"getter setter":                                  {role: ignored},
		"function_declaration":                           {role: function, name: "@simple_identifier", body: "@function_body"},
		"secondary_constructor anonymous_initializer":    {role: function, name: "-"},
		"class_declaration":                              {role: class, name: "@type_identifier"},
		"primary_constructor":                            {role: body},
		"class_parameter":                                {role: variable, name: "@simple_identifier", body: "@binding_pattern_kind"},
		"object_declaration companion_object type_alias": {role: class, name: "@type_identifier"},
		"property_declaration":                           {role: variable, name: "@variable_declaration @multi_variable_declaration/*"},
		"enum_entry":                                     {role: variable, name: "@simple_identifier"},
	},
	identifiers: "simple_identifier type_identifier",
	binders:     map[string]string{"variable_declaration": "@simple_identifier"},
	hints:       []string{"fun ", "class "},
}

var scalaLanguage = &Language{
	Name: "scala", files: ".scala .sc .sbt", interpreters: "scala", grammar: scala.GetLanguage, prepare: spellInASCII,
	Sample: "object sample {}\n",
	rules: map[string]rule{
		"comment block_comment":                      {role: leading},
		"template_body enum_body with_template_body": {role: body},
		"extension_definition":                       {role: branch},
		"enum_case_definitions":                      {role: group},
		"function_definition":                        {role: function},
		"function_declaration":                       {role: prototype},
		"class_definition":                           {role: class, fields: "class_parameters/*/name"},
		"object_definition trait_definition enum_definition type_definition package_object": {role: class},
		"package_clause":                {role: module, name: "-"},
		"val_definition var_definition": {role: variable, name: "pattern"},
		"val_declaration var_declaration given_definition simple_enum_case full_enum_case": {role: variable},
	},
	identifiers: "identifier type_identifier operator_identifier",
	binders:     map[string]string{"identifiers tuple_pattern": "*"},
	hints:       []string{"def ", "class ", "object ", "trait "},
}

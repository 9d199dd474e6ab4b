package filetype

import (
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/scala"

	"resident/internal/parse/grammar"
)

var managedLanguages = []*Type{{
	Name: "java", Kind: Code, Builtins: javaBuiltins, files: ".java", Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: java.GetLanguage, Layout: grammar.JavaLayout,
		Sample: "class sample {}\n",
		Rules: map[string]grammar.Rule{
			"line_comment block_comment": {Role: grammar.Leading},
			"class_body interface_body enum_body enum_body_declarations annotation_type_body": {Role: grammar.Body},
			"method_declaration": {Role: grammar.Function, Body: "body"},
			"constructor_declaration compact_constructor_declaration static_initializer":           {Role: grammar.Function},
			"annotation_type_element_declaration":                                                  {Role: grammar.Prototype},
			"class_declaration interface_declaration enum_declaration annotation_type_declaration": {Role: grammar.Class},
			"record_declaration":                     {Role: grammar.Class, Fields: "parameters/*/name"},
			"field_declaration constant_declaration": {Role: grammar.Variable, Name: "declarator/name"},
			"enum_constant":                          {Role: grammar.Variable},
		},
		Identifiers: "identifier",
		Hints:       []string{"new ", "class ", "record ", "enum ", "interface "},
	},
}, {
	Name: "csharp", Kind: Code, Builtins: csharpBuiltins, files: ".cs .csx", Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: csharp.GetLanguage, Prepare: grammar.PrepareCSharp,
		Sample: "class sample {}\n",
		Rules: map[string]grammar.Rule{
			"comment":           {Role: grammar.Leading},
			"preproc_endregion": {Role: grammar.Ignored},
			"preproc_region":    {Role: grammar.Label},
			"declaration_list enum_member_declaration_list": {Role: grammar.Body},
			"preproc_if preproc_elif preproc_else":          {Role: grammar.Region},
			"global_statement":                              {Role: grammar.Wrapper},
			"method_declaration":                            {Role: grammar.Function, Body: "body"},
			"constructor_declaration destructor_declaration local_function_statement":                          {Role: grammar.Function},
			"operator_declaration conversion_operator_declaration indexer_declaration":                         {Role: grammar.Function, Name: "-"},
			"class_declaration struct_declaration interface_declaration enum_declaration delegate_declaration": {Role: grammar.Class},
			"record_declaration": {Role: grammar.Class, Fields: "@parameter_list/*/name"},
			"namespace_declaration file_scoped_namespace_declaration":        {Role: grammar.Module},
			"field_declaration event_field_declaration":                      {Role: grammar.Variable, Name: "@variable_declaration/@variable_declarator/name"},
			"property_declaration event_declaration enum_member_declaration": {Role: grammar.Variable},
			"accessor_list": {Special: grammar.CSharpAccessors},
		},
		Identifiers: "identifier",
		Qualified:   "qualified_name",
		// A local function has no keyword.
		Hints: []string{"{", "=>"},
	},
}, {
	Name: "kotlin", Kind: Code, Builtins: kotlinBuiltins, files: ".kt .kts", interpreters: "kotlin", Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: kotlin.GetLanguage, Prepare: grammar.PrepareKotlin,
		Sample: "fun sample() {}\n",
		Rules: map[string]grammar.Rule{
			"line_comment multiline_comment":         {Role: grammar.Leading},
			"class_body enum_class_body import_list": {Role: grammar.Body},
			// The grammar puts the comment that follows one of these inside it.
			"package_header import_header":                   {Role: grammar.Group},
			"getter setter":                                  {Role: grammar.Ignored},
			"function_declaration":                           {Role: grammar.Function, Name: "@simple_identifier", Body: "@function_body"},
			"secondary_constructor anonymous_initializer":    {Role: grammar.Function, Name: "-"},
			"class_declaration":                              {Role: grammar.Class, Name: "@type_identifier"},
			"primary_constructor":                            {Role: grammar.Body},
			"class_parameter":                                {Role: grammar.Variable, Name: "@simple_identifier", Body: "@binding_pattern_kind"},
			"object_declaration companion_object type_alias": {Role: grammar.Class, Name: "@type_identifier"},
			"property_declaration":                           {Role: grammar.Variable, Name: "@variable_declaration @multi_variable_declaration/*"},
			"enum_entry":                                     {Role: grammar.Variable, Name: "@simple_identifier"},
		},
		Identifiers: "simple_identifier type_identifier",
		Binders:     map[string]string{"variable_declaration": "@simple_identifier"},
		Hints:       []string{"fun ", "class "},
	},
}, {
	Name: "scala", Kind: Code, Builtins: kotlinBuiltins, files: ".scala .sbt", interpreters: "scala", ambiguous: ".sc", Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: scala.GetLanguage, Prepare: grammar.SpellInASCII,
		Sample: "object sample {}\n",
		Rules: map[string]grammar.Rule{
			"comment block_comment":                      {Role: grammar.Leading},
			"template_body enum_body with_template_body": {Role: grammar.Body},
			"extension_definition":                       {Role: grammar.Branch},
			"enum_case_definitions":                      {Role: grammar.Group},
			"function_definition":                        {Role: grammar.Function},
			"function_declaration":                       {Role: grammar.Prototype},
			"class_definition":                           {Role: grammar.Class, Fields: "class_parameters/*/name"},
			"object_definition trait_definition enum_definition type_definition package_object": {Role: grammar.Class},
			"package_clause":                {Role: grammar.Module, Name: "-"},
			"val_definition var_definition": {Role: grammar.Variable, Name: "pattern"},
			"val_declaration var_declaration given_definition simple_enum_case full_enum_case": {Role: grammar.Variable},
		},
		Identifiers: "identifier type_identifier operator_identifier",
		Binders:     map[string]string{"identifiers tuple_pattern": "*"},
		Hints:       []string{"def ", "class ", "object ", "trait "},
	},
}}

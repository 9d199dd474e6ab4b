package filetype

import (
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/lua"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"

	"resident/internal/parse/grammar"
)

var scriptingLanguages = []*Type{{
	Name: "python", Kind: Code, Builtins: pythonBuiltins, files: ".py .pyi .pyw .bzl sconstruct sconscript", interpreters: "python pypy uv",
	Marks: &Marks{Line: hash, Quotes: `"'`, Multiline: []string{`"""`, `'''`}},
	Grammar: &grammar.Grammar{
		Load: python.GetLanguage, Layout: grammar.PythonLayout,
		Sample: "def sample():\n    pass\n",
		Rules: map[string]grammar.Rule{
			"comment decorator": {Role: grammar.Leading},
			"block":             {Role: grammar.Body},
			"if_statement elif_clause else_clause try_statement except_clause finally_clause with_statement": {Role: grammar.Branch},
			"decorated_definition expression_statement":                                                      {Role: grammar.Wrapper},
			"function_definition":  {Role: grammar.Function},
			"class_definition":     {Role: grammar.Class},
			"type_alias_statement": {Role: grammar.Class, Name: "-", Special: grammar.PythonAlias},
			"assignment":           {Role: grammar.Variable, Name: "left"},
		},
		Identifiers: "identifier",
		Binders:     map[string]string{"pattern_list tuple_pattern list_pattern list_splat_pattern type": "*", "generic_type": "@identifier"},
		Hints:       []string{"def ", "class "},
	},
}, {
	Name: "ruby", Kind: Code, interpreters: "ruby jruby", ambiguous: ".ru",
	files: ".rb .rake .gemspec .podspec .jbuilder rakefile gemfile guardfile vagrantfile podfile fastfile brewfile capfile",
	Marks: &Marks{Line: hash, Quotes: `"'`, Regexes: true},
	Grammar: &grammar.Grammar{
		Load:   ruby.GetLanguage,
		Sample: "def sample\nend\n",
		Rules: map[string]grammar.Rule{
			"comment":                        {Role: grammar.Leading},
			"identifier":                     {Special: grammar.RubyVisibility},
			"heredoc_body":                   {Role: grammar.Ignored},
			"body_statement block_body then": {Role: grammar.Body},
			"if unless elsif else begin rescue ensure": {Role: grammar.Branch},
			"if_modifier unless_modifier":              {Role: grammar.Wrapper},
			"method singleton_method":                  {Role: grammar.Function},
			"alias":                                    {Role: grammar.Prototype},
			"class":                                    {Role: grammar.Class},
			"singleton_class":                          {Role: grammar.Class, Name: "-"},
			"module":                                   {Role: grammar.Module},
			"assignment operator_assignment":           {Role: grammar.Variable, Name: "left"},
			"do_block block":                           {Role: grammar.Lambda, Name: "-"},
			"call":                                     {Role: grammar.Call, Name: "method", Value: "receiver arguments/* block", Fields: "arguments/@simple_symbol", Special: grammar.RubyAccessors},
		},
		Identifiers: "identifier constant setter operator simple_symbol class_variable instance_variable global_variable",
		Binders:     map[string]string{"left_assignment_list": "*"},
		Qualified:   "scope_resolution",
		Hints:       []string{"def ", "class "},
		Suites: "describe context feature shared_examples shared_examples_for shared_context " +
			"namespace included class_methods class_eval module_eval refine new define",
	},
}, {
	Name: "php", Kind: Code, files: ".php .phtml", interpreters: "php",
	Marks: &Marks{Line: []string{"//", "# "}, Block: true, Quotes: `"'`},
	Grammar: &grammar.Grammar{
		Load: php.GetLanguage, Layout: grammar.PHPLayout, Prepare: grammar.PreparePHP,
		Sample: "<?php\nfunction sample() {}\n",
		Rules: map[string]grammar.Rule{
			"comment": {Role: grammar.Leading},
			"declaration_list enum_declaration_list compound_statement":                  {Role: grammar.Body},
			"if_statement else_clause else_if_clause":                                    {Role: grammar.Branch},
			"expression_statement":                                                       {Role: grammar.Wrapper},
			"function_definition":                                                        {Role: grammar.Function},
			"method_declaration":                                                         {Role: grammar.Function, Body: "body", Fields: "parameters/@property_promotion_parameter/name"},
			"anonymous_function_creation_expression":                                     {Role: grammar.Lambda, Name: "-"},
			"class_declaration interface_declaration trait_declaration enum_declaration": {Role: grammar.Class},
			"namespace_definition":                                                       {Role: grammar.Module, Name: "-"},
			"const_declaration":                                                          {Role: grammar.Variable, Name: "@const_element/@name"},
			"property_declaration":                                                       {Role: grammar.Variable, Name: "@property_element/@variable_name"},
			"enum_case":                                                                  {Role: grammar.Variable},
			"assignment_expression":                                                      {Role: grammar.Variable, Name: "left@variable_name", Value: "right"},
			"function_call_expression scoped_call_expression member_call_expression": {
				Role: grammar.Call, Name: "function", Value: "arguments/*/*", Fields: "arguments/*/*/@string_content", Special: grammar.PHPDefine,
			},
		},
		Identifiers: "name string_content",
		Binders:     map[string]string{"variable_name": "*"},
		Hints:       []string{"function ", "class "},
		Suites:      "describe",
	},
}, {
	Name: "bash", Kind: Script, interpreters: "sh bash zsh ksh dash ash bats", ambiguous: ".profile",
	files: ".sh .bash .zsh .ksh .bats .bashrc .bash_profile .zshrc pkgbuild",
	Marks: &Marks{Base: AsConfig, Line: hash, Quotes: `"'`},
	Grammar: &grammar.Grammar{
		Load:   bash.GetLanguage,
		Sample: "sample() { :; }\n",
		Rules: map[string]grammar.Rule{
			"comment":                              {Role: grammar.Leading},
			"if_statement elif_clause else_clause": {Role: grammar.Branch},
			"declaration_command variable_assignments list redirected_statement": {Role: grammar.Wrapper},
			"compound_statement":  {Role: grammar.Body},
			"function_definition": {Role: grammar.Function},
			"variable_assignment": {Role: grammar.Variable},
		},
		Identifiers: "word variable_name",
		Hints:       []string{"()", "function "},
	},
}, {
	Name: "lua", Kind: Code, files: ".lua .rockspec", interpreters: "lua luajit",
	Marks: &Marks{Line: []string{"--"}, Quotes: `"'`},
	Grammar: &grammar.Grammar{
		Load: lua.GetLanguage, Prepare: grammar.SpellInASCII,
		Sample: "function sample() end\n",
		Rules: map[string]grammar.Rule{
			"comment": {Role: grammar.Leading},
			"function_end function_body_paren function_call_paren if_end if_then do_end for_end while_end": {Role: grammar.Ignored},
			"function_body fieldlist":    {Role: grammar.Body},
			"if_statement do_statement":  {Role: grammar.Branch},
			"module_return_statement":    {Role: grammar.Wrapper},
			"function_statement":         {Role: grammar.Function},
			"function":                   {Role: grammar.Lambda, Name: "-"},
			"variable_declaration field": {Role: grammar.Variable, Value: "value"},
			"tableconstructor":           {Role: grammar.Record, Name: "-"},
			"function_call":              {Role: grammar.Call, Name: "prefix", Value: "args/*"},
		},
		Identifiers: "identifier",
		Qualified:   "function_name variable_declarator",
		Hints:       []string{"function"},
		Suites:      "describe context",
	},
}}

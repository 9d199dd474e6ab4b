package grammar

import (
	"strings"

	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/lua"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"

	"resident/internal/parse/treesitter"
)

var pythonLanguage = &Language{
	Name: "python", files: ".py .pyi .pyw .bzl sconstruct sconscript", interpreters: "python pypy uv", grammar: python.GetLanguage, layout: pythonLayout,
	Sample: "def sample():\n    pass\n",
	rules: map[string]rule{
		"comment decorator": {role: leading},
		"block":             {role: body},
		"if_statement elif_clause else_clause try_statement except_clause finally_clause with_statement": {role: branch},
		"decorated_definition expression_statement":                                                      {role: wrapper},
		"function_definition":  {role: function},
		"class_definition":     {role: class},
		"type_alias_statement": {role: class, name: "-", special: pythonAlias},
		"assignment":           {role: variable, name: "left"},
	},
	identifiers: "identifier",
	binders:     map[string]string{"pattern_list tuple_pattern list_pattern list_splat_pattern type": "*", "generic_type": "@identifier"},
	hints:       []string{"def ", "class "},
}

// pythonAlias defines X in "type X = Y", whose two sides the grammar does not tell apart.
func pythonAlias(w *walk, n *treesitter.Node, it item, in scope) bool {
	if sides := n.Children(); len(sides) > 0 {
		w.define(w.resolve(nil, &sides[0], 0), Type, it, in)
	}
	return true
}

var rubyLanguage = &Language{
	Name: "ruby", interpreters: "ruby jruby", grammar: ruby.GetLanguage,
	files:  ".rb .rake .gemspec .ru .podspec .jbuilder rakefile gemfile guardfile vagrantfile podfile fastfile brewfile capfile",
	Sample: "def sample\nend\n",
	rules: map[string]rule{
		"comment":                        {role: leading},
		"identifier":                     {special: rubyVisibility},
		"heredoc_body":                   {role: ignored},
		"body_statement block_body then": {role: body},
		"if unless elsif else begin rescue ensure": {role: branch},
		"if_modifier unless_modifier":              {role: wrapper},
		"method singleton_method":                  {role: function},
		"alias":                                    {role: prototype},
		"class":                                    {role: class},
		"singleton_class":                          {role: class, name: "-"},
		"module":                                   {role: module},
		"assignment operator_assignment":           {role: variable, name: "left"},
		"do_block block":                           {role: lambda, name: "-"},
		"call":                                     {role: call, name: "method", value: "receiver arguments/* block", fields: "arguments/@simple_symbol", special: rubyAccessors},
	},
	identifiers: "identifier constant setter operator simple_symbol class_variable instance_variable global_variable",
	binders:     map[string]string{"left_assignment_list": "*"},
	qualified:   "scope_resolution",
	hints:       []string{"def ", "class "},
	suites: "describe context feature shared_examples shared_examples_for shared_context " +
		"namespace included class_methods class_eval module_eval refine new define",
}

// rubyVisibility treats a line that says only "private" as a label.
func rubyVisibility(w *walk, n *treesitter.Node, it item, in scope) bool {
	if !in.code && listed("private protected public module_function", string(w.text[n.Start():n.End()])) {
		w.carried, w.carriedDepth = it.cut, in.firm
	}
	return true
}

// rubyAccessors defines the symbols given to attr_reader and its like.
func rubyAccessors(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	symbols := w.names(children, t.fields)
	if in.code || len(symbols) == 0 {
		return false
	}
	switch callee := string(w.spelling(w.firstName(children, t.name))); {
	case listed("attr attr_reader attr_writer attr_accessor cattr_accessor mattr_accessor class_attribute", callee):
		w.define(symbols, Value, it, in)
	case listed("define_method alias_method scope", callee), strings.HasPrefix(callee, "def_node_"):
		w.define(symbols[:1], Function, it, in)
	}
	return false
}

var phpLanguage = &Language{
	Name: "php", files: ".php .phtml", interpreters: "php", grammar: php.GetLanguage, layout: phpLayout,
	Sample: "<?php\nfunction sample() {}\n",
	rules: map[string]rule{
		"comment": {role: leading},
		"declaration_list enum_declaration_list compound_statement":                  {role: body},
		"if_statement else_clause else_if_clause":                                    {role: branch},
		"expression_statement":                                                       {role: wrapper},
		"function_definition":                                                        {role: function},
		"method_declaration":                                                         {role: function, body: "body", fields: "parameters/@property_promotion_parameter/name"},
		"anonymous_function_creation_expression":                                     {role: lambda, name: "-"},
		"class_declaration interface_declaration trait_declaration enum_declaration": {role: class},
		"namespace_definition":                                                       {role: module, name: "-"},
		"const_declaration":                                                          {role: variable, name: "@const_element/@name"},
		"property_declaration":                                                       {role: variable, name: "@property_element/@variable_name"},
		"enum_case":                                                                  {role: variable},
		"assignment_expression":                                                      {role: variable, name: "left@variable_name", value: "right"},
		"function_call_expression scoped_call_expression member_call_expression": {
			role: call, name: "function", value: "arguments/*/*", fields: "arguments/*/*/@string_content", special: phpDefine,
		},
	},
	identifiers: "name string_content",
	binders:     map[string]string{"variable_name": "*"},
	hints:       []string{"function ", "class "},
	suites:      "describe",
}

// phpDefine defines X in "define('X', 1)".
func phpDefine(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	if string(w.spelling(w.firstName(children, t.name))) == "define" {
		if arguments := w.names(children, t.fields); len(arguments) > 0 {
			w.define(arguments[:1], Value, it, in)
		}
	}
	return false
}

var bashLanguage = &Language{
	Name: "bash", interpreters: "sh bash zsh ksh dash ash bats", grammar: bash.GetLanguage,
	files:  ".sh .bash .zsh .ksh .bats .bashrc .bash_profile .zshrc .profile pkgbuild",
	Sample: "sample() { :; }\n",
	rules: map[string]rule{
		"comment":                              {role: leading},
		"if_statement elif_clause else_clause": {role: branch},
		"declaration_command variable_assignments list redirected_statement": {role: wrapper},
		"compound_statement":  {role: body},
		"function_definition": {role: function},
		"variable_assignment": {role: variable},
	},
	identifiers: "word variable_name",
	hints:       []string{"()", "function "},
}

var luaLanguage = &Language{
	Name: "lua", files: ".lua .rockspec", interpreters: "lua luajit", grammar: lua.GetLanguage, prepare: spellInASCII,
	Sample: "function sample() end\n",
	rules: map[string]rule{
		"comment": {role: leading},
		"function_end function_body_paren function_call_paren if_end if_then do_end for_end while_end": {role: ignored},
		"function_body fieldlist":    {role: body},
		"if_statement do_statement":  {role: branch},
		"module_return_statement":    {role: wrapper},
		"function_statement":         {role: function},
		"function":                   {role: lambda, name: "-"},
		"variable_declaration field": {role: variable, value: "value"},
		"tableconstructor":           {role: record, name: "-"},
		"function_call":              {role: call, name: "prefix", value: "args/*"},
	},
	identifiers: "identifier",
	qualified:   "function_name variable_declarator",
	hints:       []string{"function"},
	suites:      "describe context",
}

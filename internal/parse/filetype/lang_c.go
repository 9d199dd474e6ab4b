package filetype

import (
	"strings"

	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"

	"resident/internal/base/lazy"
	"resident/internal/base/word"
	"resident/internal/parse/grammar"
)

var cFamily = []*Type{{
	Name: "c", Kind: Code, Builtins: cBuiltins, files: ".c .h", Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: c.GetLanguage, Layout: grammar.CLayout, Preprocessed: true,
		Sample:      "void sample(void) {}\n",
		Rules:       cRules,
		Identifiers: "identifier field_identifier type_identifier primitive_type",
		Binders:     cBinders,
		Hints:       []string{"define ", "struct ", "enum "},
	},
}, {
	Name: "cpp", Kind: Code, Builtins: cBuiltins, claims: isCPPHeader,
	files: ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .inl .cppm .ccm .cxxm .ixx .mpp .cu .cuh .ino",
	Marks: cLike,
	Grammar: &grammar.Grammar{
		Load: cpp.GetLanguage, Layout: grammar.CLayout, Preprocessed: true,
		Sample: "class sample {};\n",
		Rules: merged(cRules, map[string]grammar.Rule{
			"access_specifier":                        {Role: grammar.Label},
			"template_parameter_list":                 {Role: grammar.Ignored},
			"template_declaration friend_declaration": {Role: grammar.Wrapper},
			"class_specifier":                         {Role: grammar.Class, Body: "body"},
			"alias_declaration concept_definition":    {Role: grammar.Class},
			"namespace_definition":                    {Role: grammar.Module},
		}),
		Identifiers: "identifier field_identifier type_identifier primitive_type namespace_identifier operator_name destructor_name",
		Binders: merged(cBinders, map[string]string{
			"reference_declarator":                            "*",
			"template_type template_function template_method": "name",
		}),
		Qualified: "qualified_identifier nested_namespace_specifier",
		Hints:     []string{"define ", "struct ", "enum ", "class ", "using "},
	},
}}

var cRules = map[string]grammar.Rule{
	"comment": {Role: grammar.Leading},
	"declaration_list field_declaration_list enumerator_list":                                  {Role: grammar.Body},
	"preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else linkage_specification": {Role: grammar.Region},
	"function_definition":  {Role: grammar.Function, Name: "declarator", Body: "body", Special: grammar.CFunction},
	"function_declarator":  {Role: grammar.Prototype, Name: "declarator"},
	"preproc_function_def": {Role: grammar.Macro},
	"preproc_def":          {Role: grammar.Variable, Special: grammar.CMacro},
	"struct_specifier union_specifier enum_specifier": {Role: grammar.Class, Body: "body"},
	"type_definition declaration field_declaration":   {Role: grammar.Variable, Name: "declarator", Special: grammar.CDeclaration},
	"enumerator": {Role: grammar.Variable},
}

var cBinders = map[string]string{
	"pointer_declarator array_declarator function_declarator init_declarator": "declarator",
	"parenthesized_declarator attributed_declarator":                          "*",
}

// isCPPHeader reports whether a ".h" file has a line that starts as only C++ does.
func isCPPHeader(extension, text string) bool {
	if extension != ".h" {
		return false
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch line[:word.End(line, 0)] {
		case "public", "private", "protected", "signals", "template", "using", "class", "struct", "enum", "namespace", "virtual",
			"constexpr", "Q_OBJECT", "UCLASS", "USTRUCT", "UENUM", "GENERATED_BODY":
			if cppLine().MatchString(line) {
				return true
			}
		case "":
			// Only the standard headers of C++ have no extension.
			if header, ok := strings.CutPrefix(line, "#include <"); ok && !strings.Contains(header, ".") {
				return true
			}
		}
	}
	return false
}

// Prose in a comment may start with the same words, so cppLine asks for more.
var cppLine = lazy.Regexp(`^(?:` + strings.Join([]string{
	`(?:public|private|protected)(?: slots| Q_SLOTS)? ?:`, `signals:$`, `template ?<`, `(?:using|virtual|constexpr) .*[;{]$`,
	`(?:class|namespace) (?:.*\{|[^ .,=]+$|[A-Z_]+ \w+$)`, `namespace ?\{`, `enum (?:class|struct) `,
	`(?:class|struct) (?:[A-Z_]+ )?\w+(?: final)? ?: ?(?:$|(?:public|protected|private|virtual) |[\w:<>]+ ?(?:[{,]|$))`,
	`Q_OBJECT$`, `(?:UCLASS|USTRUCT|UENUM|GENERATED_BODY)\(`,
}, "|") + `)`)

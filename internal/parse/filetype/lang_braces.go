package filetype

import (
	"strings"

	"resident/internal/parse/pattern"
)

var braceLanguages = []*Type{{
	Name: "dart", Kind: Code, files: ".dart",
	Marks: &Marks{Line: slashes, Block: true, Quotes: `"'`, Multiline: []string{`"""`, `'''`}},
	Patterns: &pattern.Language{
		Name: `[\w$.]+`, Leads: "@", Reserved: statementWords + " Function operator on",
		Rules: []pattern.Rule{
			{Kind: pattern.Type, Pattern: `extension(?:<.*>)? on OWNER`},
			{Kind: pattern.Type, Pattern: annotations + `(?:(?:abstract|base|final|interface|sealed|mixin) )*(?:class|mixin|extension type(?: const)?|extension) NAME`},
			{Kind: pattern.Type, Pattern: `enum NAME`, Members: append([]pattern.Rule{enumConstant}, dartMembers...)},
			{Kind: pattern.Type, Pattern: `typedef (?:` + typeName + ` )?NAME(?:<.*>)?\s*[=(]`, Members: pattern.Code},
			{Kind: pattern.Function, Pattern: typeName + ` NAME(?:<.*>)?\([^;{}]*\)\s*(?:async\*?\s*|sync\*\s*)?(?:\{|=>)`, Nested: ") "},
			{Kind: pattern.Value, Pattern: `(?:import|export|part|library) `},
			dartMembers[0], dartMembers[1], dartMembers[2],
		},
	},
}, {
	Name: "groovy", Kind: Code, Builtins: javaBuiltins, files: ".groovy .gvy jenkinsfile", interpreters: "groovy", Marks: groovyMarks, Patterns: groovy,
}, {
	Name: "gradle", Kind: Code, Role: Config, files: ".gradle", Marks: groovyMarks, Patterns: groovy,
}, {
	Name: "zig", Kind: Code, files: ".zig",
	Marks: &Marks{Line: slashes, Quotes: `"'`, Strings: []Pair{{`\\`, "\n"}}},
	Patterns: &pattern.Language{Rules: []pattern.Rule{
		// A generic type is a function that returns one.
		{Kind: pattern.Type, Pattern: `(?:pub )?fn NAME\([^{]*\) type \{`, Members: []pattern.Rule{zigReturnedType}},
		{Kind: pattern.Function, Pattern: `(?:(?:pub|export|extern|inline|noinline|"\w+") )*fn (?:@")?NAME`, Nested: "fn "},
		{Kind: pattern.Type, Pattern: `(?:pub )?const NAME\s*=\s*(?:extern |packed )?(?:struct|enum|union|opaque|error)\s*[({]`, Nested: "{"},
		{Kind: pattern.Value, Pattern: `const \w+\s*=\s*@import\(`},
		{Kind: pattern.Value, Pattern: `(?:(?:pub|export|extern|threadlocal) )*(?:const|var) NAME`},
		zigReturnedType,
		{Kind: pattern.Function, Pattern: `test\b`},
		{Kind: pattern.Value, Pattern: `NAME\s*[:,=}]`},
	}},
}, {
	Name: "objective-c", Kind: Code, files: ".m .mm", claims: isObjectiveCHeader, Marks: cLike,
	Patterns: &pattern.Language{Leads: "#if #el #endif #pragma NS_ASSUME_", Reserved: statementWords + " void __attribute__", Rules: []pattern.Rule{
		{Kind: pattern.Function, Pattern: `[-+]\s*(?:\((?:[^()]|\([^()]*\))*\)\s*)?NAME`},
		{Kind: pattern.Value, Pattern: `@(?:protocol|class) \w+\s*[;,]`},
		{Kind: pattern.Type, Pattern: `@(?:interface|implementation|protocol) NAME`, End: pattern.Through("@end")},
		{Kind: pattern.Value, Pattern: `@property[^;]*?\(\^\s*(?:_\w+ )?NAME\)`},
		{Kind: pattern.Value, Pattern: `@property\s*(?:\([^)]*\))?[^;(]*?\w[\s*>]+NAME(?: (?:[A-Z]+_|__)\w+[^;]*)?;`},
		{Kind: pattern.Function, Pattern: `#\s*define NAME\(`, Nested: "define"},
		{Kind: pattern.Value, Pattern: `#\s*define NAME`, Nested: "define"},
		{Kind: pattern.Type, Pattern: `typedef \w+_(?:ENUM|OPTIONS)\s*\([^,]*,\s*NAME`, Members: []pattern.Rule{enumConstant}},
		{Kind: pattern.Type, Pattern: `typedef enum\b[^{;]*\{[^}]*\}\s*NAME`, Members: []pattern.Rule{enumConstant}},
		{Kind: pattern.Type, Pattern: `typedef (?:[^{;(]*\([*^]\s*(?:_\w+ )?NAME\)|[^{;]*\{[^}]*\}\s*NAME|[^{;(]*[\s*]NAME\s*;)`},
		{Kind: pattern.Type, Pattern: `(?:typedef )?enum NAME[^;(]*\{`, Members: []pattern.Rule{enumConstant}},
		{Kind: pattern.Type, Pattern: `(?:typedef )?(?:struct|union|class|namespace) NAME\s*[:{]`},
		{Kind: pattern.Function, Pattern: `(?:[\w:<>]+[\t\x20*&]+)*[\w:<>]+[\s*&]+(?:OWNER::)?NAME\s*\(`},
		{Kind: pattern.Value, Pattern: `(?:[\w<>]+[\t\x20*]+)+NAME\s*[=;\[]`},
	}},
}, {
	Name: "perl", Kind: Code, files: ".pl .pm .psgi", ambiguous: ".t", interpreters: "perl",
	Marks: &Marks{Line: hash, Quotes: `"'`, Regexes: true, Heredocs: true, Comments: []Pair{
		{"\n=pod", "\n=cut"}, {"\n=head", "\n=cut"}, {"\n=item", "\n=cut"}, {"\n=over", "\n=cut"}, {"\n=begin", "\n=cut"},
		{"\n=encoding", "\n=cut"}, {"\n__END__", ""},
	}},
	Patterns: &pattern.Language{Name: `\w+(?:::\w+)*`, Rules: []pattern.Rule{
		{Kind: pattern.Function, Pattern: `(?:(?:my|our|async) )?(?:sub|method) NAME`, Nested: "sub "},
		{Kind: pattern.Type, Pattern: `(?:package|class) NAME[^;{]*\{`},
		{Kind: pattern.Type, Pattern: `package NAME`, Nested: "package ", End: pattern.Through("1;")},
		{Kind: pattern.Function, Pattern: `(?:(?:my|our) \$|\*)NAME\s*=\s*sub\b`},
		{Kind: pattern.Value, Pattern: `(?:(?:my|our) [$@%]|use constant |has ['"]?)NAME`},
	}},
}, {
	Name: "powershell", Kind: Code, files: ".ps1 .psm1", interpreters: "pwsh",
	Marks: &Marks{Line: hash, Comments: []Pair{{"<#", "#>"}}, Quotes: `"'`, Strings: []Pair{{`@"`, "\n\"@"}, {`@'`, "\n'@"}}},
	Patterns: &pattern.Language{Name: `[\w-]+`, Rules: []pattern.Rule{
		{Kind: pattern.Function, Pattern: `(?i)(?:function|filter|workflow|configuration) (?:\w+:)?NAME`, Nested: "unction "},
		{Kind: pattern.Type, Pattern: `(?i)enum NAME`, Members: []pattern.Rule{{Kind: pattern.Value, Pattern: `NAME`}}},
		{Kind: pattern.Type, Pattern: `(?i)class NAME`, Members: []pattern.Rule{
			{Kind: pattern.Function, Pattern: powerShellType + `NAME\s*\(`},
			{Kind: pattern.Value, Pattern: powerShellType + `\$NAME`},
		}},
		{Kind: pattern.Value, Pattern: `\$(?:\w+:)?NAME\s*=`},
	}},
}, {
	Name: "r", Kind: Code, files: ".r .rprofile", interpreters: "rscript",
	Marks: &Marks{Line: hash, Quotes: "\"'`"},
	Patterns: &pattern.Language{
		// A dot is a letter here, as in "print.data.frame".
		Name: "[\\w.]+|`[^`\\s]+`|\"[^\"\\s]+\"", Dotted: true,
		Rules: []pattern.Rule{
			{Kind: pattern.Function, Pattern: `(?:OWNER\$)?NAME\s*(?:<<?-|=)\s*(?:function|\\)\s*\(`, Nested: "function"},
			{Kind: pattern.Type, Pattern: `NAME\s*(?:<-|=)\s*(?:\w+::)?(?:R6Class|setRefClass|setClass|new_class|ggproto)\(`, Members: pattern.Code},
			{Kind: pattern.Type, Pattern: `set(?:Ref)?Class\(\s*NAME`, Members: pattern.Code},
			{Kind: pattern.Function, Pattern: `set(?:Generic|Method)\(\s*NAME`, Nested: "set"},
			{Kind: pattern.Value, Pattern: `NAME\s*(?:<-|=[^=])`},
		},
	},
}}

const (
	// statementWords start a statement that looks like a signature, as "if (x) {" does.
	statementWords = "if for while switch catch return assert super this synchronized"
	annotations    = `(?:@[\w.]+(?:\([^()]*\))? )*`
	// typeName is a type of Dart or Groovy, with its arguments.
	typeName       = `(?:[\w$.]+(?:<.*>)?|\(.*\))(?:\?|\[\])*(?: Function(?:<.*>)?\(.*\)\??)?`
	powerShellType = `(?i:(?:static|hidden) |\[.*\]\s*)*`
)

var zigReturnedType = pattern.Rule{Kind: pattern.Type, Pattern: `return (?:extern |packed )?(?:struct|enum|union)\b`, Nested: "return "}

var enumConstant = pattern.Rule{Kind: pattern.Value, Pattern: `NAME\s*(?:[,;=}]|\(.*\)\s*[,;]|$)`}

const dartModifiers = annotations + `(?:(?:static|external|abstract|covariant|late|final|const|var|factory) )*`

var dartMembers = []pattern.Rule{
	{Kind: pattern.Function, Pattern: dartModifiers + `(?:` + typeName + ` )??[gs]et NAME`},
	{Kind: pattern.Function, Pattern: dartModifiers + `(?:` + typeName + ` )??NAME(?:<[^=]*>)?\(`},
	{Kind: pattern.Value, Pattern: dartModifiers + `(?:` + typeName + ` )??NAME\s*[=;,]`},
}

var groovyMarks = &Marks{Line: slashes, Block: true, Quotes: `"'`, Multiline: []string{`"""`, `'''`}, Regexes: true}

const groovyModifiers = annotations + `(?:(?:public|protected|private|static|final|abstract|synchronized|default) )*`

var groovy = &pattern.Language{
	Name: `[\w$]+`, Leads: "@", Reserved: statementWords,
	Rules: []pattern.Rule{
		{Kind: pattern.Type, Pattern: groovyModifiers + `enum NAME`, Members: append([]pattern.Rule{enumConstant}, groovyMembers...)},
		{Kind: pattern.Type, Pattern: groovyModifiers + `(?:class|@?interface|trait|record) NAME`, Nested: "class "},
		{Kind: pattern.Value, Pattern: `(?:import|package|new|return|throw|assert|else|println) `},
		{Kind: pattern.Function, Pattern: `def NAME\s*(?:\(|=\s*\{)`, Nested: "def "},
		// A test of Spock has a sentence for a name.
		{Kind: pattern.Function, Pattern: annotations + `(?:def|void) ['"]`},
		{Kind: pattern.Function, Pattern: `task NAME|tasks\.(?:register|create)\(['"]NAME`},
		groovyMembers[0], groovyMembers[1], groovyMembers[2],
	},
}

var groovyMembers = []pattern.Rule{
	{Kind: pattern.Function, Pattern: groovyModifiers + `(?:<.*> )?` + typeName + `[\t\x20]+NAME\s*\(`},
	{Kind: pattern.Function, Pattern: groovyModifiers + `(?P<name>[A-Z]\w*)\([^{};]*\)\s*\{`},
	{Kind: pattern.Value, Pattern: groovyModifiers + `(?:def|final|static|boolean|int|long|double|[A-Z][\w.]*(?:<.*>)?(?:\[\])?)[\t\x20]+NAME[\t\x20]*(?:[=;]|$)`},
}

func isObjectiveCHeader(extension, text string) bool {
	return extension == ".h" && (strings.Contains(text, "\n@end") || strings.Contains(text, "NS_ENUM(") || strings.Contains(text, "NS_OPTIONS("))
}

// isMATLAB reports whether a ".m" file has a line that starts as no Objective-C does.
func isMATLAB(extension, text string) bool {
	if extension != ".m" {
		return false
	}
	for line := range strings.Lines(text) {
		if line[0] == '%' || strings.HasPrefix(line, "function ") || strings.HasPrefix(line, "classdef ") {
			return true
		}
	}
	return false
}

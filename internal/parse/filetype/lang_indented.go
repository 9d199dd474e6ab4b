package filetype

import "resident/internal/parse/pattern"

var indentedLanguages = []*Type{{
	Name: "elixir", Kind: Code, files: ".ex .exs", interpreters: "elixir",
	Marks: &Marks{Line: hash, Quotes: `"'`, Multiline: []string{`"""`, `'''`}},
	Patterns: &pattern.Language{
		Name: `[\w.]+[?!]?`, Clauses: true, Reserved: "unquote",
		Tails: "end else rescue catch after", Leads: "@doc @spec @impl @typedoc @deprecated @tag attr slot",
		Rules: []pattern.Rule{
			{Kind: pattern.Function, Pattern: `def(?:p|macrop?|guardp?|delegate|np?)?(?: |\()NAME`, Nested: "def"},
			{Kind: pattern.Type, Pattern: `def(?:module|protocol) NAME`, Nested: "def"},
			{Kind: pattern.Type, Pattern: `defimpl [\w.]+(?:,\s*for: OWNER)?`},
			{Kind: pattern.Type, Pattern: `(?:@(?:typep?|opaque) |(?:Record\.)?defrecordp?[\s(]+:)NAME`, Members: pattern.Code},
			{Kind: pattern.Function, Pattern: `@(?:macro)?callback NAME`},
			// A suite holds tests, which have sentences for names.
			{Kind: pattern.Type, Pattern: `describe "`},
			{Kind: pattern.Function, Pattern: `(?:test|property) "|setup(?:_all)?\b`},
		},
	},
}, {
	Name: "haskell", Kind: Code, files: ".hs .hsc", interpreters: "runghc runhaskell",
	// An apostrophe is a letter here.
	Marks: &Marks{Line: []string{"--"}, Comments: []Pair{{"{-", "-}"}}, Quotes: `"`},
	Patterns: &pattern.Language{
		Name: `\w[\w'.]*`, Clauses: true, Tails: "where",
		Reserved: "import infix infixl infixr deriving default foreign type data instance class module let in if then else",
		Rules: []pattern.Rule{
			{Kind: pattern.Type, Pattern: `module NAME`, Members: pattern.Code},
			{Kind: pattern.Value, Pattern: `(?:import|deriving|infix[lr]?|(?:type|data) instance) `},
			{Kind: pattern.Type, Pattern: `class (?:[^=\n]*=>\s*)?NAME`},
			{Kind: pattern.Type, Pattern: `instance (?:[^=\n]*=>\s*)?[\w.]+ \(?OWNER|instance\b`},
			{Kind: pattern.Type, Pattern: `(?:data|newtype|type)(?: family)? NAME`, Members: []pattern.Rule{
				haskellField,
				{Kind: pattern.Value, Pattern: `[=|]?\s*(?P<name>[A-Z][\w']*)`, Members: []pattern.Rule{haskellField}},
			}},
			{Kind: pattern.Function, Pattern: `(?:pattern |foreign import [^:]* )?NAME\s*(?:::|,)`},
			{Kind: pattern.Function, Pattern: `\((?P<name>[-!#$%&*+/<=>?@^|~]+)\)\s*::`},
			// An operator's equation starts with its operand.
			{Kind: pattern.Function, Pattern: `\w+ (?P<name>[-!#$%&*+/<>?^~]+=*|==) .*=`},
			{Kind: pattern.Function, Pattern: "\\w+ `NAME`"},
			{Kind: pattern.Function, Pattern: `(?P<name>[a-z_][\w']*)[^=\n]*(?:\n[\t\x20]+)?[=|]`},
		},
	},
}, {
	Name: "julia", Kind: Code, files: ".jl", interpreters: "julia",
	// An apostrophe also transposes.
	Marks: &Marks{Line: hash, Comments: []Pair{{"#=", "=#"}}, Quotes: `"`, Multiline: []string{`"""`}},
	Patterns: &pattern.Language{
		Name: `[\w.]+!?`, Opener: ";", Tails: "end else elseif catch finally", Leads: `"`, Reserved: "if for while return new",
		Rules: []pattern.Rule{
			{Kind: pattern.Function, Pattern: juliaMacros + `(?:function|macro) NAME`, Nested: "function "},
			{Kind: pattern.Function, Pattern: juliaMacros + `function\b`},
			// A module's members are not indented.
			{Kind: pattern.Type, Pattern: juliaMacros + `(?:bare)?module NAME`, End: pattern.MatchingEnd},
			{Kind: pattern.Type, Pattern: juliaMacros + `(?:mutable )?struct NAME`, Nested: "struct ", Members: []pattern.Rule{
				{Kind: pattern.Function, Pattern: `(?:function )?NAME(?:\{.*\})?\(`},
				{Kind: pattern.Value, Pattern: `(?:const |@atomic )?NAME`},
			}},
			{Kind: pattern.Type, Pattern: `(?:(?:abstract|primitive) type|@enum) NAME`, Nested: " type ", Members: pattern.Code},
			{Kind: pattern.Function, Pattern: juliaMacros + `NAME(?:\{.*\})?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)(?:::\S+)?(?: where [^=\n]*)?\s*=[^=>]`, Nested: ") ="},
			{Kind: pattern.Value, Pattern: `const NAME`, Nested: "const "},
			{Kind: pattern.Value, Pattern: `NAME\s*=[^=>]`},
		},
	},
}}

var haskellField = pattern.Rule{Kind: pattern.Value, Pattern: `,?\s*NAME\s*::`}

const juliaMacros = `(?:[\w.]*@[\w.]+ )*`

package filetype

import "resident/internal/parse/pattern"

var schemaLanguages = []*Type{{
	Name: "protobuf", Kind: Code, files: ".proto", Marks: cLike,
	Patterns: &pattern.Language{Name: `[\w.]+`, Rules: []pattern.Rule{
		{Kind: pattern.Type, Pattern: `(?:message|enum|service) NAME\s*\{`},
		{Kind: pattern.Type, Pattern: `package NAME`},
		{Kind: pattern.Type, Pattern: `extend OWNER`},
		{Kind: pattern.Function, Pattern: `rpc NAME`},
		{Kind: pattern.Value, Pattern: `oneof NAME`, Members: []pattern.Rule{protobufField}},
		protobufField,
	}},
}, {
	Name: "graphql", Kind: Code, files: ".graphql .graphqls .gql",
	// A description belongs to what follows it, as a comment does.
	Marks: &Marks{Line: hash, Comments: []Pair{{`"""`, `"""`}}, Quotes: `"`},
	Patterns: &pattern.Language{Leads: `"`, Rules: []pattern.Rule{
		{Kind: pattern.Type, Pattern: `(?:extend )?(?:type|interface|input|enum|union|scalar) NAME`, Members: []pattern.Rule{
			{Kind: pattern.Function, Pattern: `NAME\s*\(`},
			{Kind: pattern.Value, Pattern: `NAME`},
		}},
		{Kind: pattern.Function, Pattern: `(?:(?:query|mutation|subscription|fragment) |directive @)NAME`},
	}},
}, {
	Name: "prisma", Kind: Code, files: ".prisma", Marks: &Marks{Line: slashes, Block: true, Quotes: `"`},
	Patterns: &pattern.Language{Rules: []pattern.Rule{
		{Kind: pattern.Type, Pattern: `(?:model|enum|type|view) NAME\s*\{`, Members: []pattern.Rule{
			{Kind: pattern.Value, Pattern: `NAME`},
		}},
		{Kind: pattern.Value, Pattern: `(?:datasource|generator) NAME\s*\{`},
	}},
}, {
	Name: "hcl", Kind: Code, files: ".tf .hcl .tofu",
	Marks: &Marks{Line: []string{"#", "//"}, Block: true, Quotes: `"`, Heredocs: true},
	Patterns: &pattern.Language{Name: `[\w-]+`, Rules: []pattern.Rule{
		{Kind: pattern.Value, Pattern: `(?:variable|output) "?NAME"?\s*\{`},
		{Kind: pattern.Value, Pattern: `locals\s*\{`, Members: []pattern.Rule{hclAttribute}},
		// A resource is known by its type and name, as in "aws_vpc.main".
		{Kind: pattern.Type, Pattern: `\w+ (?:"?OWNER"? )?"?NAME"?[\t\x20]*\{`, Members: pattern.Code},
		hclAttribute,
	}},
}, {
	Name: "sql", Kind: Code, Builtins: sqlBuiltins, files: ".sql .ddl .psql .pgsql",
	Marks: &Marks{Line: []string{"--", "# "}, Block: true, Quotes: `"'`},
	Patterns: &pattern.Language{
		Name:     "[\\w.$#@\"`\\[\\]]+",
		Reserved: "on ON constraint CONSTRAINT primary PRIMARY foreign FOREIGN unique UNIQUE check CHECK key KEY index INDEX like LIKE",
		Rules: []pattern.Rule{
			{Kind: pattern.Type, Pattern: sqlCreate + `table` + sqlName + `\s*\(`, End: pattern.Semicolon, Members: []pattern.Rule{
				{Kind: pattern.Value, Pattern: `,?\s*NAME [a-zA-Z\[]`},
			}},
			{Kind: pattern.Type, Pattern: sqlCreate + `package(?: body)?` + sqlName, End: pattern.Through("/")},
			{Kind: pattern.Type, Pattern: sqlCreate + `(?:table|view|type(?: body)?|domain|schema|database)` + sqlName, End: pattern.Semicolon, Members: pattern.Code},
			{Kind: pattern.Function, Pattern: sqlCreate + `(?:function|procedure|proc|trigger|aggregate|macro|rule|event)` + sqlName, End: pattern.Semicolon},
			{Kind: pattern.Value, Pattern: sqlCreate + `(?:index(?: concurrently)?|sequence|policy|role|synonym)` + sqlName, End: pattern.Semicolon},
			{Kind: pattern.Function, Pattern: `(?i)(?:function|procedure) NAME`},
		},
		Opener: "(", Tails: "begin BEGIN end END exception EXCEPTION is IS as AS",
	},
}}

var (
	protobufField = pattern.Rule{Kind: pattern.Value, Pattern: `(?:map\s*<[^>]*>\s*|(?:\w+ )?[\w.]+ )?NAME\s*=\s*-?\d`}
	hclAttribute  = pattern.Rule{Kind: pattern.Value, Pattern: `NAME\s*=`}
)

const (
	// Words such as "or replace", "temporary" and "definer=x" may follow "create".
	sqlCreate = `(?i)create (?:[^\s(;]+ ){0,5}?`
	sqlName   = ` (?:if not exists )?NAME`
)

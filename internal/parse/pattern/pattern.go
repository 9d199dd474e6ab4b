// Package pattern outlines a file in a language that has no grammar here.
//
// A small table of regular expressions tells which statements declare a name,
// and indentation and brackets tell where each statement ends. That is far less
// than a parse, but it takes linear time, cannot crash, and adds nothing to the build.
package pattern

import (
	"regexp"
	"strings"
	"sync"

	"resident/internal/parse/grammar"
)

// A Language is the table of one language. Every list in it is separated by spaces.
type Language struct {
	// Name is the expression that NAME stands for in a rule; `\w+` if empty. What
	// it matches is split at its last "." or "::" into parent and name.
	Name string
	// Dotted says that a name is not split, since a dot is a letter.
	Dotted bool
	// Rules are tried in order on each statement at the top of a file or of a type.
	Rules []Rule
	// Reserved lists the words that a rule may match but that are no names.
	Reserved string
	// Tails lists the words that continue a statement though they are indented no
	// further than it, as "end" does. Brackets always do.
	Tails string
	// Leads lists the starts of statements that belong to the next one, as
	// annotations do. Comments always do.
	Leads string
	// Opener is the bracket after which a type's members may share its line; "{" if empty.
	Opener string
	// Clauses says that neighbouring functions of one name are one definition.
	Clauses bool

	once                   sync.Once
	rules, nested          []*rule
	reserved, tails, leads []string
}

// A Rule says how one sort of declaration starts.
type Rule struct {
	Kind grammar.Kind
	// Pattern matches from the start of a statement, and may span lines. A space
	// in it is any white space, NAME is the name defined, and OWNER its parent.
	// A type without a NAME only holds members.
	Pattern string
	// Nested, if set, lets the rule apply within code too, on lines that hold it.
	Nested string
	// Members, if set, are the rules for the statements within. Otherwise a type
	// holds what a file does, and a function or value holds code.
	Members []Rule
	// End, if set, replaces indentation in telling where the declaration ends.
	End End
}

// Code is the [Rule.Members] of a type that holds only code.
var Code = []Rule{}

// The kinds of a rule.
const (
	Value    = grammar.KindValue
	Function = grammar.KindFunction
	Type     = grammar.KindType
)

// A rule is a compiled [Rule].
type rule struct {
	Rule
	expression *regexp.Regexp
	members    []*rule
}

func (l *Language) compile() {
	l.reserved, l.tails, l.leads = strings.Fields(l.Reserved), strings.Fields(l.Tails), strings.Fields(l.Leads)
	l.rules = l.compileRules(l.Rules)
	for _, r := range l.rules {
		if r.Nested != "" {
			l.nested = append(l.nested, r)
		}
	}
}

func (l *Language) compileRules(rules []Rule) (compiled []*rule) {
	name := l.Name
	if name == "" {
		name = `\w+`
	}
	expand := strings.NewReplacer(" ", `\s+`, "NAME", "(?P<name>"+name+")", "OWNER", "(?P<owner>"+name+")")
	for _, r := range rules {
		expression := regexp.MustCompile(`\A(?m:` + expand.Replace(r.Pattern) + `)`)
		compiled = append(compiled, &rule{r, expression, l.compileRules(r.Members)})
	}
	return compiled
}

const (
	// inString stands for each byte of a string that spans lines.
	inString = '\x01'
	// inComment stands for the break of a blank line within a comment.
	inComment = '\f'
)

// Hide overwrites a comment with spaces, and a string with what no rule or
// bracket matches. A string on one line keeps its words, since it may be a name.
func Hide(text []byte, comment bool) {
	long := !comment && strings.Contains(string(text), "\n")
	blank := false // the line has held only white space
	for i, c := range text {
		switch {
		case c == '\n':
			if comment && blank {
				text[i] = inComment
			}
			blank = true
		case comment:
			text[i], blank = ' ', blank && c <= ' '
		case long && i > 0, strings.IndexByte("()[]{};", c) >= 0:
			text[i] = inString
		}
	}
}

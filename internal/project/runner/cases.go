package runner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/segment"
)

// A Case is one test in a file.
type Case struct {
	// Name is the function's, or the title that a call such as it("…") gives.
	Name string
	// Classes are those around it, outermost first.
	Classes []string
	// Line is where the name stands, and Range is the whole test.
	Line int
	lines.Range
	// titled says that Name is a title, and computed that the real name is known only when it runs.
	titled, computed bool
}

var (
	// testNames says which functions are tests by their name alone.
	testNames = map[string]func() *regexp.Regexp{
		"go":     lazy.Regexp(`^(Test|Fuzz|Example)($|[^a-z])`),
		"python": lazy.Regexp(`^test`),
		"ruby":   lazy.Regexp(`^test_`),
		"php":    lazy.Regexp(`^test`),
		"java":   lazy.Regexp(`^test[A-Z]`),
	}
	// annotation matches what makes a function a test in JUnit, PHPUnit, Rust and .NET.
	annotation = lazy.Regexp(`(?m)@(\w*Test|test)\b|(^|\])\s*#?\[(\w+::)*(test|rstest|Test\w*|Fact|Theory)\b`)
	// titledCalls start a test in Jest, Vitest, Mocha, RSpec, Rails, Pest and Ginkgo.
	titledCalls = []string{"it", "test", "specify", "scenario", "It"}
	titledCall  = lazy.Regexp(`^\s*(?:` + strings.Join(titledCalls, "|") + `)(\.only|\.concurrent|\.each\b.*?\))?[( ]\s*` +
		`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`)")
	escaped = lazy.Regexp(`\\(.)`)
)

// IsNamedAsTest reports whether runners take a file for a test by its name.
func IsNamedAsTest(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return filetype.Subject(stem) != stem && stem != "test_helper" || stem == "tests" || strings.HasSuffix(stem, ".cy")
}

// Cases returns the tests of a file in order, given its definitions.
func Cases(file string, text lines.Text, definitions []segment.Definition) (cases []Case) {
	named := testNames[filetype.ByPath(file).Name]
	var classes []segment.Definition
	for _, d := range definitions {
		classes = slices.DeleteFunc(classes, func(class segment.Definition) bool { return class.End < d.Line })
		if isType(d) {
			classes = append(classes, d)
		}
		isInner := len(cases) > 0 && d.Line <= cases[len(cases)-1].End
		if d.Kind != segment.Function || isInner || d.Name == "TestMain" {
			continue
		}
		if named != nil && named().MatchString(d.Name) || annotation().MatchString(text.Slice(d.Start, d.Line)) {
			c := Case{Name: d.Name, Line: d.Line, Range: lines.Range{Start: d.Start, End: d.End}}
			for _, class := range classes {
				c.Classes = append(c.Classes, class.Name)
			}
			if c.Classes == nil && d.Parent != "" { // a Go method stands outside its type
				c.Classes = []string{d.Parent}
			}
			cases = append(cases, c)
		}
	}
	cases = append(cases, titledCases(text)...)
	// A class may inherit all its tests, and then stands for them.
	i := slices.IndexFunc(definitions, isType)
	if cases == nil && i >= 0 && IsNamedAsTest(file) && path.Ext(file) != ".go" {
		d := definitions[i]
		return []Case{{Name: d.Name, Line: d.Line, Range: lines.Range{Start: d.Line, End: d.Line}, computed: true}}
	}
	slices.SortStableFunc(cases, func(a, b Case) int { return a.Line - b.Line })
	return cases
}

func isType(d segment.Definition) bool { return d.Kind == segment.Type }

// titledCases finds the tests that are calls with a title. Each ends where the indentation comes back.
func titledCases(text lines.Text) (cases []Case) {
	indent := func(n int) int { return len(text.Line(n)) - len(strings.TrimLeft(text.Line(n), " \t")) }
	for n := 1; n <= text.Count(); n++ {
		// The title may stand on the next line.
		two := text.Slice(n, min(n+1, text.Count()))
		opens := func(call string) bool { return strings.HasPrefix(two[indent(n):], call) }
		if !slices.ContainsFunc(titledCalls, opens) { // which spares most lines the pattern
			continue
		}
		m := titledCall().FindStringSubmatch(two)
		if m == nil {
			continue
		}
		title := m[2][1 : len(m[2])-1]
		c := Case{Name: escaped().ReplaceAllString(title, "$1"), Line: n, Range: lines.Range{Start: n}, titled: true}
		c.computed = strings.HasPrefix(m[1], ".each") || strings.Contains(title, "${") ||
			strings.ContainsAny(strings.NewReplacer(`\'`, "", `\"`, "").Replace(title), "\\\n")
		for n < text.Count() && (text.IsBlank(n+1) || indent(n+1) > indent(c.Line)) {
			n++
		}
		c.End = n
		cases = append(cases, c)
	}
	return cases
}

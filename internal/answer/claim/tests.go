package claim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/format"
	"resident/internal/project/graph"
	"resident/internal/project/runner"
)

// TestsHead is the head of [Tests].
const TestsHead = "## Tests to start with, likeliest first. Others may reach this code too. " +
	"Give each command at the root"

// Tests name some, each with a reason and a command. What is checked is that the file has a test
// of that name on that line, and that the command is the one for it or for its whole file.
//
//	PATH:LINE NAME WHY
//	  $ COMMAND
type Tests []graph.Test

const commandLabel = "  $ "

func (Tests) paths() []string { return nil }

// Write implements [Claim].
func (all Tests) Write() format.Block {
	b := format.Block{Head: TestsHead}
	for _, t := range all {
		labelled(&b, place(t.Path, t.Line), []string{word(t.Name), t.Why})
		b.Items = append(b.Items, format.Item{Label: commandLabel, Text: t.Command})
	}
	return b
}

func readTests(_ string, b *body) Claim {
	var all Tests
	for l := range b.lines() {
		var t graph.Test
		t.Path, t.Line = l.place()
		t.Name = l.word()
		t.Why, t.Command = l.rest, strings.TrimPrefix(b.line(), commandLabel)
		all = append(all, t)
	}
	return all
}

// Check implements [Claim].
func (all Tests) Check(_ context.Context, a *Answer) error {
	tree := runner.NewTree(a.Files())
	for _, t := range all {
		f := a.file(t.Path)
		if f == nil || !runner.Knows(t.Path) {
			return fmt.Errorf("%s is no file of tests", t.Path)
		}
		cases := graph.CasesOf(f)
		i := slices.IndexFunc(cases, func(c runner.Case) bool { return c.Line == t.Line && c.Name == t.Name })
		if i < 0 || t.Command != tree.One(f, cases[i]) && t.Command != tree.All(f, cases) {
			return fmt.Errorf("%s: line %d has no test %s that its command runs", t.Path, t.Line, t.Name)
		}
	}
	return nil
}

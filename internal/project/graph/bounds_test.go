package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestACallerPastTheBoundsOnWorkIsCutAndNotLost(t *testing.T) {
	g := tree{
		"kiln.py":  "def fire(): pass\ndef common():\n    fire()\ndef rare():\n    fire()\ndef run():\n    rare()\n    common()\n",
		"other.py": "common = 1\n" + strings.Repeat("# more\n", 1000),
	}.graph(t)
	g.ctx = t.Context()
	for _, c := range []struct {
		nodes, bytes int
		want         []string
	}{
		{100, 1000, []string{"common width", "rare", "run"}},
		{1, 100_000, []string{"common", "run width", "rare width"}},
	} {
		from := func(l Link) Node { return l.From }
		steps, err := g.walk(find(t, g, "fire"), mostCallerDepth, g.callers, from, g.within(c.nodes, c.bytes))
		var got []string
		for _, s := range steps {
			got = append(got, strings.TrimSpace(s.From.Name()+" "+s.Cut))
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q: %v", got, c.want, err)
		}
	}
}

func TestOnlyTheWalkToTestsKeepsToTheNearestUsersOfAFile(t *testing.T) {
	files := tree{"z/kiln.py": ""}
	for i := range mostHolders + 5 {
		files[fmt.Sprintf("a/m%04d.py", i)] = "from z import kiln\n"
	}
	g := files.graph(t)
	n := find(t, g, "z/kiln.py")
	all, near := g.into(n, true), g.into(n, false)
	if len(all) != mostHolders+5 || len(near) != mostHolders || near[0].From.File.Path != "a/m0005.py" {
		t.Errorf("there are %d users, and %d near from %s", len(all), len(near), near[0].From.File.Path)
	}
}

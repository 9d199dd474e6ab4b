package impact

import (
	"slices"
	"strings"
	"testing"

	"resident/internal/project/history"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/internal/snapshot/snapshottest"
	"resident/internal/source/view"
)

type tree map[string]string

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const (
	was = "def fire_pot(pot):\n    heat = max_heat(pot) + common_name + plain\n    near_name()\n\ndef old_glaze():\n    pass\n"
	now = "def fire_pot(pot):\n    heat = limits.top_heat(pot) + common_name + plain\n    near_name()\n"
)

// Each case has two files that differ in one way. Were that not to count, the first by path would win.
func TestWhatMakesALineLikelier(t *testing.T) {
	for name, c := range map[string]struct{ less, more, lessText, moreText string }{
		"a removed definition":  {"a.py", "b.py", "fire_pot()", "old_glaze()"},
		"a name that vanished":  {"a.py", "b.py", "near_name()", "max_heat()"},
		"any spelling of it":    {"a.py", "b.py", "near_name()", "maxHeat()"},
		"a rare name":           {"a.py", "b.py", "common_name()", "max_heat()"},
		"a compound name":       {"a.py", "b.py", "plain()", "max_heat()"},
		"the same language":     {"a.rb", "b.py", "max_heat()", "max_heat()"},
		"the same folder":       {"a/x.py", "kiln/x.py", "max_heat()", "max_heat()"},
		"a module that it uses": {"a.py", "limits.py", "max_heat()", "max_heat()"},
		"code before docs":      {"docs/a.py", "src/a.py", "max_heat()", "max_heat()"},
		"docs before a log":     {"CHANGELOG.md", "README.md", "max_heat()", "max_heat()"},
		"code before comments":  {"a.py", "b.py", "# max_heat", "max_heat"},
		"an import":             {"a.py", "b.py", "x = max_heat", "import max_heat"},
	} {
		files := tree{"kiln/fire.py": now, c.less: c.lessText + "\n", c.more: c.moreText + "\n", "many.py": strings.Repeat("common_name()\n", 50)}
		cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
		s := must(must(cache.Read(t.Context(), snapshot.Tree{Source: snapshottest.Source(files)}, snapshot.Options{Folder: "."})).Analyse(t.Context(), nil))
		edit := change.Edit{Path: "kiln/fire.py", Status: change.Modified, Was: snapshot.Detached("kiln/fire.py", view.View{Text: was})}
		sites := must(Rank(t.Context(), must(change.Of(t.Context(), s, []change.Edit{edit}, false)), s.Resident, new(history.History)))
		first := slices.IndexFunc(sites, func(x Site) bool { return s.Resident[x.File].Path == c.less || s.Resident[x.File].Path == c.more })
		if first < 0 || s.Resident[sites[first].File].Path != c.more {
			t.Errorf("%s does not count", name)
		}
	}
}

package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestACallThatIsStillReadingSaysSoAndTheReadingGoesOn(t *testing.T) {
	files := tree{}
	for i := range 40 {
		files[fmt.Sprintf("part%d/a.py", i)] = fmt.Sprintf("def step_%d():\n    return shared_name\n", i)
	}
	dir := files.write(t)
	calls := map[string]func(*Engine, Progress) (string, error){
		"build": func(e *Engine, p Progress) (string, error) {
			r, err := e.Build(t.Context(), BuildRequest{Intent: "step_7", Progress: p})
			if err != nil {
				return "", err
			}
			return r.Text, nil
		},
		"atoms": func(e *Engine, p Progress) (string, error) {
			d, err := e.Atoms(t.Context(), AtomsRequest{Query: "shared_name", Intent: "step_7", Progress: p})
			if err != nil {
				return "", err
			}
			return d.String(), nil
		},
	}
	for name, call := range calls {
		want, err := call(open(t, Config{Roots: []string{dir}}), nil)
		if err != nil {
			t.Fatal(err)
		}
		e := open(t, Config{Roots: []string{dir}, Patience: time.Nanosecond})
		if _, err := call(e, nil); err == nil || !strings.Contains(err.Error(), "(reading files: 1 of 40)") || !strings.Contains(err.Error(), "`path` works now") {
			t.Errorf("%s: got %v", name, err)
		}
		e.background.group.Wait()
		e.patience = time.Hour
		got, err := call(e, func(stage string, _, _ int) {
			if stage == parsingStage {
				t.Errorf("%s: a file was left to parse", name)
			}
		})
		if err != nil || got != want {
			t.Errorf("%s: the next call gave %v:\n%s", name, err, got)
		}
	}
}

package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func taskLines(repo string, n int) (text string) {
	const form = `{"id":"%d","repo":%q,"commit":"HEAD","intent":"why is step %[1]d slow",` +
		`"sites":[{"path":"step%[1]d.py","start":1,"end":1}]}` + "\n"
	for i := range n {
		text += fmt.Sprintf(form, i, repo)
	}
	return text
}

func TestARecipeSetsRepositoriesAsideAndWeighsTheRest(t *testing.T) {
	own, outside := t.TempDir(), t.TempDir()
	text := taskLines("a/many", 80) + taskLines("a/few", 3) + taskLines("a/aside", 50)
	write(t, filepath.Join(outside, "tasks.jsonl"), text)
	good := fmt.Sprintf(`{"held_out":["a/aside"],"sets":[{"file":"tasks.jsonl","sha256":"%x","weight":2,"most":40}]}`,
		sha256.Sum256([]byte(text)))
	training, heldOut, err := readRecipe(write(t, filepath.Join(own, "recipe.json"), good), outside)
	if err != nil || len(heldOut) != 50 || len(training) != 2 {
		t.Fatalf("%d tasks are held out and %d repositories trained on, want 50 and 2: %v", len(heldOut), len(training), err)
	}
	many, few := training["a/many"], training["a/few"]
	if len(many) != 40 || many[39].ID != "78" || many[0].weight != 1 || few[0].weight != 2 {
		t.Errorf("took %d tasks, with the weights %v and %v; want every second of 80, 1 and 2", len(many), many[0].weight, few[0].weight)
	}
	for want, bad := range map[string]string{
		"has no task": strings.Replace(good, "a/aside", "a/misspelt", 1),
		"checksum":    strings.Replace(good, `"sha256":"`, `"sha256":"0`, 1),
	} {
		_, _, err := readRecipe(write(t, filepath.Join(own, "recipe.json"), bad), outside)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestTheProjectsOwnQuestionsAreNotOnHeldOutRepositories(t *testing.T) {
	var r recipe
	data, err := os.ReadFile("recipe.json")
	if err != nil || json.Unmarshal(data, &r) != nil {
		t.Fatalf("recipe.json cannot be read: %v", err)
	}
	byRepo, err := set{File: "questions.jsonl"}.read(".", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, repo := range r.HeldOut {
		if byRepo[repo] != nil {
			t.Errorf("a question on %s would count in the published figures", repo)
		}
	}
}

func TestTheSameRecipeGivesTheSameModel(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	dir := t.TempDir()
	for _, repo := range []string{"one", "two"} {
		for i := range 4 {
			write(t, filepath.Join(dir, repo, fmt.Sprintf("step%d.py", i)), fmt.Sprintf("def step_%d():\n    %s()\n", i, repo))
		}
		for _, args := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m Start"} {
			git := exec.Command("git", strings.Fields(args)...)
			git.Dir, git.Env = filepath.Join(dir, repo), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
			if out, err := git.CombinedOutput(); err != nil {
				t.Fatalf("git %s: %v: %s", args, err, out)
			}
		}
	}
	write(t, filepath.Join(dir, "tasks.jsonl"), taskLines("a/one", 4)+taskLines("a/two", 4))
	build := func(weight string) (models [2]string) {
		recipe := write(t, filepath.Join(dir, "recipe.json"), `{"sets":[{"file":"tasks.jsonl","weight":`+weight+`}]}`)
		tu := tuner{repos: dir, models: t.TempDir()}
		var err error
		if tu.tasks, _, err = readRecipe(recipe, ""); err == nil {
			err = errors.Join(tu.trainJudge(t.Context()), tu.trainFeatures(t.Context()))
		}
		for i, name := range []string{"model.json", "chunks.json"} {
			model, _ := os.ReadFile(filepath.Join(tu.models, name))
			if models[i] = string(model); err != nil || len(model) == 0 {
				t.Fatalf("%s was not written: %v", name, err)
			}
		}
		return models
	}
	if first := build("1"); first != build("1") || first[0] == build("0")[0] {
		t.Error("the models do not depend on the recipe alone")
	}
}

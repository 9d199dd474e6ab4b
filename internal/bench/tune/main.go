// Tune trains the embedded judge's model, and measures it on repositories that
// were left out of its training.
//
//	go run ./internal/bench/tune -tasks FILE -repos DIR -models DIR
//
// It writes all.json, which ships as internal/rank/model.json, and one model
// for each fold of the repositories. Models that are there already are reused.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"resident/internal/bench"
	"resident/internal/bench/task"
	"resident/internal/rank"
	"resident/internal/rank/train"
)

const folds = 4

type tuner struct {
	repos, models string
	history       int
	tasks         map[string][]task.Task // by repository
	foldOf        map[string]int
}

func main() {
	var t tuner
	tasks := flag.String("tasks", "", "the task file")
	settings := flag.String("settings", `[{"coverage":"atoms","budget_share":0.25},{"coverage":"graded","budget":32000}]`, "what to measure, as JSON")
	flag.StringVar(&t.repos, "repos", "", "the folder of the tasks' clones")
	flag.StringVar(&t.models, "models", "", "the folder for the models and the bench log")
	flag.IntVar(&t.history, "history", 100, "how many of each repository's commits to train on too")
	flag.Parse()
	if *tasks == "" || t.repos == "" || t.models == "" {
		flag.Usage()
		os.Exit(2)
	}
	if err := t.run(context.Background(), *tasks, *settings); err != nil {
		log.Fatal(err)
	}
}

func (t *tuner) run(ctx context.Context, taskFile, settings string) error {
	var config bench.Config
	if err := json.Unmarshal([]byte(settings), &config.Settings); err != nil {
		return fmt.Errorf("read -settings: %w", err)
	}
	tasks, err := task.Read(taskFile)
	if err != nil {
		return err
	}
	t.deal(tasks)
	if err := os.MkdirAll(t.models, 0o750); err != nil {
		return err
	}
	examples := sync.OnceValues(func() (map[string][]train.Example, error) { return t.examples(ctx) })
	if _, err := t.model("all", -1, examples); err != nil {
		return err
	}
	b, err := bench.New(config, filepath.Base(taskFile)+", each repository left out of training")
	if err != nil {
		return err
	}
	benchLog, err := bench.OpenLog(filepath.Join(t.models, "bench.jsonl"))
	if err != nil {
		return err
	}
	var records []*bench.Record
	for fold := range folds {
		model, err := t.model(fmt.Sprint("fold", fold), fold, examples)
		if err != nil {
			return err
		}
		left := slices.DeleteFunc(slices.Clone(tasks), func(x task.Task) bool { return t.foldOf[x.Repo] != fold })
		b.Ranker.Model = model
		done, err := b.Tasks(ctx, benchLog, left, func(repo string) (string, error) { return task.Clone(t.repos, repo) })
		if err != nil {
			return err
		}
		records = append(records, done.Records...)
	}
	for _, report := range bench.Reports(records) {
		fmt.Print(report.Text())
	}
	return nil
}

// deal puts the repositories in folds, the largest first, so that the folds are about even.
func (t *tuner) deal(tasks []task.Task) {
	t.tasks, t.foldOf = map[string][]task.Task{}, map[string]int{}
	for _, x := range tasks {
		t.tasks[x.Repo] = append(t.tasks[x.Repo], x)
	}
	repos := slices.Sorted(maps.Keys(t.tasks))
	slices.SortStableFunc(repos, func(a, b string) int { return len(t.tasks[b]) - len(t.tasks[a]) })
	for i, repo := range repos {
		t.foldOf[repo] = i % folds
	}
}

// model reads a model, or else trains it on every fold but one and writes it.
func (t *tuner) model(name string, without int, examples func() (map[string][]train.Example, error)) (*rank.Model, error) {
	path := filepath.Join(t.models, name+".json")
	if data, err := os.ReadFile(path); err == nil {
		return rank.ParseModel(data)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	byRepo, err := examples()
	if err != nil {
		return nil, err
	}
	var chosen []train.Example
	for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
		if t.foldOf[repo] != without {
			chosen = append(chosen, byRepo[repo]...)
		}
	}
	log.Printf("training %s on %d tasks", name, len(chosen))
	model := train.Fit(chosen, 1)
	data, err := json.Marshal(model)
	if err != nil {
		return nil, err
	}
	return model, os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "],", "],\n")+"\n"), 0o600) // a line for each feature
}

// Tune trains the models that Resident ships. The same recipe and code give the same models on one kind of processor.
//
//	go run ./internal/bench/tune -repos DIR -tasks DIR -models DIR [-features]
//
// It trains the embedded judge on recipe.json, writes model.json for internal/rank, and measures the held-out
// repositories with it. With -folds it also writes a model without each fold of the training repositories, and
// measures that fold with it. Models that are there already are reused.
//
// With -features it trains on features.json instead, and writes the three files of internal/rank/sites/models.
package main

import (
	"cmp"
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
	"reflect"
	"slices"
	"strings"
	"sync"

	"resident/internal/bench"
	"resident/internal/bench/task"
	"resident/internal/rank"
	"resident/internal/rank/network"
	"resident/internal/rank/train"
)

type tuner struct {
	repos, models string
	folds         int
	config        bench.Config
	// tasks are those to train on, by repository. The held-out ones are only measured.
	tasks   map[string][]weighted
	heldOut []task.Task
}

func main() {
	var t tuner
	settings := flag.String("settings", `[{"coverage":"atoms","budget_share":0.25},{"coverage":"graded","budget":6000}]`, "what to measure, as JSON")
	features := flag.Bool("features", false, "train the models that rank the sites of a feature")
	recipe := flag.String("recipe", "", "what to train on, in place of the project's own recipe")
	outside := flag.String("tasks", "", "the folder of the recipe's task files that are not in the project")
	flag.StringVar(&t.repos, "repos", "", "the folder of the tasks' clones")
	flag.StringVar(&t.models, "models", "", "the folder for the models and the bench log")
	flag.IntVar(&t.folds, "folds", 0, "cross-validate over the training repositories, in this many folds")
	flag.Parse()
	if flag.NArg() > 0 || t.repos == "" || t.models == "" || t.folds < 0 || t.folds == 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := json.Unmarshal([]byte(*settings), &t.config.Settings); err != nil {
		log.Fatalf("read -settings: %v", err)
	}
	own, train := "recipe.json", t.trainJudge
	if *features {
		own, train = "features.json", t.trainFeatures
	}
	var err error
	if t.tasks, t.heldOut, err = readRecipe(cmp.Or(*recipe, "internal/bench/tune/"+own), *outside); err != nil {
		log.Fatal(err)
	}
	if err := os.MkdirAll(t.models, 0o750); err != nil {
		log.Fatal(err)
	}
	if err := train(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (t *tuner) trainJudge(ctx context.Context) error {
	examples := sync.OnceValues(func() (map[string][]train.Example, error) { return t.examples(ctx) })
	benchLog, err := bench.OpenLog(filepath.Join(t.models, "bench.jsonl"))
	if err != nil {
		return err
	}
	var records []*bench.Record
	trial := func(name, of string, without []string, tasks []task.Task) error {
		model, err := t.model(name, without, examples)
		if err != nil {
			return err
		}
		b, err := bench.New(t.config, of)
		if err != nil {
			return err
		}
		b.Ranker.Model = model
		done, err := b.Tasks(ctx, benchLog, tasks, func(repo string) (string, error) { return task.Clone(t.repos, repo) })
		records = append(records, done.Records...)
		return err
	}
	if err := trial("model", "the held-out repositories", nil, t.heldOut); err != nil {
		return err
	}
	for n, fold := range t.deal() {
		var tasks []task.Task
		for _, repo := range fold {
			for _, x := range t.tasks[repo] {
				tasks = append(tasks, x.Task)
			}
		}
		if err := trial(fmt.Sprintf("fold%dof%d", n+1, t.folds), "each fold, left out of training", fold, tasks); err != nil {
			return err
		}
	}
	for _, report := range bench.Reports(records) {
		fmt.Print(report.Text())
	}
	return nil
}

// deal puts the repositories in folds, the largest first, so that the folds are about even.
func (t *tuner) deal() [][]string {
	if t.folds == 0 {
		return nil
	}
	repos := slices.Sorted(maps.Keys(t.tasks))
	slices.SortStableFunc(repos, func(a, b string) int { return len(t.tasks[b]) - len(t.tasks[a]) })
	folds := make([][]string, t.folds)
	for i, repo := range repos {
		folds[i%t.folds] = append(folds[i%t.folds], repo)
	}
	return folds
}

// model reads a model, or else trains it without some repositories and writes it.
func (t *tuner) model(name string, without []string, examples func() (map[string][]train.Example, error)) (*network.Model, error) {
	path := filepath.Join(t.models, name+".json")
	if data, err := os.ReadFile(path); err == nil {
		return network.Parse(data, rank.FeatureNames())
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	byRepo, err := examples()
	if err != nil {
		return nil, err
	}
	var chosen []train.Example
	for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
		if !slices.Contains(without, repo) {
			chosen = append(chosen, byRepo[repo]...)
		}
	}
	log.Printf("training %s on %d examples", name, len(chosen))
	model := train.ForJudge.Fit(rank.FeatureNames(), chosen, 1)
	if without == nil {
		log.Printf("it equals the shipped model: %t", reflect.DeepEqual(model, rank.Trained()))
	}
	return model, writeModel(path, model)
}

// writeModel gives each feature a line.
func writeModel(path string, model *network.Model) error {
	data, err := json.Marshal(model)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "],", "],\n")+"\n"), 0o600)
}

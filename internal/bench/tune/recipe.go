package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"resident/internal/bench/task"
)

// A recipe names all that a model is trained on.
type recipe struct {
	// HeldOut are the repositories that are measured but never trained on.
	HeldOut []string `json:"held_out"`
	Sets    []set    `json:"sets"`
}

// A set is a file of tasks.
type set struct {
	File   string `json:"file"`
	Source string `json:"source"`
	// SHA256 is given for a file from outside the project. Any other lies beside the recipe.
	SHA256 string  `json:"sha256"`
	Weight float64 `json:"weight"`
	// Most, unless it is 0, is how many of one repository's tasks are trained on. Each commit takes seconds to read.
	Most int `json:"most"`
}

// A weighted is a task, and how much it counts in training.
type weighted struct {
	task.Task
	weight float32
}

// readRecipe returns the tasks to train on, by repository, and those that are held out.
func readRecipe(name, outside string) (training map[string][]weighted, heldOut []task.Task, err error) {
	var r recipe
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read the recipe: %w", err)
	}
	training = map[string][]weighted{}
	for _, s := range r.Sets {
		byRepo, err := s.read(filepath.Dir(name), outside)
		if err != nil {
			return nil, nil, err
		}
		for _, repo := range slices.Sorted(maps.Keys(byRepo)) {
			if slices.Contains(r.HeldOut, repo) {
				heldOut = append(heldOut, byRepo[repo]...)
			} else {
				training[repo] = append(training[repo], s.weigh(byRepo[repo])...)
			}
		}
	}
	for _, repo := range r.HeldOut { // a misspelt one would be trained on
		if !slices.ContainsFunc(heldOut, func(x task.Task) bool { return x.Repo == repo }) {
			return nil, nil, fmt.Errorf("the recipe holds out %s, which has no task", repo)
		}
	}
	return training, heldOut, nil
}

// read returns the set's tasks by repository.
func (s set) read(own, outside string) (map[string][]task.Task, error) {
	name := filepath.Join(own, s.File)
	if s.SHA256 != "" {
		name = filepath.Join(outside, s.File)
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("%w; it is from: %s", err, s.Source)
		}
		if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != s.SHA256 {
			return nil, fmt.Errorf("%s has the checksum %s, but the recipe wants %s", name, sum, s.SHA256)
		}
	}
	tasks, err := task.Read(name)
	byRepo := map[string][]task.Task{}
	for _, x := range tasks {
		byRepo[x.Repo] = append(byRepo[x.Repo], x)
	}
	return byRepo, err
}

// weigh keeps a repository with many tasks from teaching the model its own habits.
// Beyond a few, its tasks together count as the square root of their number.
func (s set) weigh(tasks []task.Task) []weighted {
	const few = 10
	chosen := make([]weighted, min(len(tasks), cmp.Or(s.Most, len(tasks))))
	weight := s.Weight * min(1, math.Sqrt(few/float64(len(chosen))))
	for i := range chosen {
		chosen[i] = weighted{tasks[i*len(tasks)/len(chosen)], float32(weight)}
	}
	return chosen
}

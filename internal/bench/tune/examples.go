package main

import (
	"context"
	"errors"
	"log"
	"math"
	"math/rand/v2"
	"strings"

	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/parse/filetype"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/rank/train"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

// A commit's author already knows where the fault is, so its message is an
// easier intent than a report, and counts for less.
const historyWeight = 0.2

// A weighted is a task, and how much it counts in training.
type weighted struct {
	task.Task
	weight float32
}

// weigh keeps a repository with many tasks from teaching the model its own habits.
// Beyond a few, its tasks together count as the square root of their number.
func weigh(tasks []task.Task, weight float32) []weighted {
	const few = 10
	counts := map[string]float64{}
	for _, x := range tasks {
		counts[x.Repo]++
	}
	all := make([]weighted, len(tasks))
	for i, x := range tasks {
		all[i] = weighted{x, weight * float32(min(1, math.Sqrt(few/counts[x.Repo])))}
	}
	return all
}

// pick takes a repository's fixes, and some commits about its tests, docs and
// config, from which the model learns when those are wanted.
func pick(message string) func(path string) bool {
	subject, _, _ := strings.Cut(strings.ToLower(message), "\n")
	const short, fewestWords = 200, 6
	switch role := rank.Wants(message); {
	case role == filetype.Source && task.IsFix(message) && (len(message) > short || len(message)%2 == 0):
		return task.IsSource
	case role != filetype.Source && len(strings.Fields(subject)) >= fewestWords && !strings.Contains(subject, "bump") && len(message)%3 == 0:
		return func(path string) bool { return filetype.RoleOf(path) == role }
	}
	return nil
}

// examples samples every task and each repository's history, by repository.
func (t *tuner) examples(ctx context.Context) (map[string][]train.Example, error) {
	byRepo := map[string][]train.Example{}
	for repo, tasks := range t.tasks {
		clone, err := task.Clone(t.repos, repo)
		if err != nil {
			return nil, err
		}
		history, err := task.FromHistory(ctx, clone, t.history, pick)
		if err != nil {
			return nil, err
		}
		s := sampler{clone: clone, random: rand.New(rand.NewPCG(1, 1))}
		if s.engine, err = engine.New(engine.Config{}); err != nil {
			return nil, err
		}
		if err := errors.Join(s.sample(ctx, tasks), s.sample(ctx, weigh(history, historyWeight))); err != nil {
			return nil, err
		}
		log.Printf("%s: %d examples", repo, len(s.examples))
		byRepo[repo] = s.examples
	}
	return byRepo, nil
}

// A sampler turns one repository's tasks into examples.
type sampler struct {
	clone    string
	engine   *engine.Engine
	random   *rand.Rand
	examples []train.Example
}

// sample makes two examples of a task that has words: one with them, and one without.
func (s *sampler) sample(ctx context.Context, tasks []weighted) error {
	for _, x := range tasks {
		commit, err := walk.OpenCommit(ctx, s.clone, x.Commit)
		if err != nil {
			return err
		}
		tree, err := s.engine.ReadTree(ctx, snapshot.Tree{Source: commit, Name: s.clone, Head: commit.Head}, engine.BuildRequest{Intent: x.Intent})
		if err := errors.Join(err, commit.Close()); err != nil {
			return err
		}
		files, targets := tree.Indexed(), targets(x.Sites, tree.Resident)
		if len(targets) == 0 {
			continue
		}
		s.examples = append(s.examples, train.Sample(places(intent.Parse(x.Intent), files, targets), x.weight, s.random))
		if len(x.Words) > 0 {
			guessed := intent.Parse(x.Intent, x.Words...)
			s.examples = append(s.examples, train.Sample(places(guessed, files, targets), x.weight, s.random))
		}
	}
	return nil
}

// places lists a tree's passages. targets holds the share of the sites in each, by file and passage.
func places(in *intent.Intent, files []rank.File, targets map[[2]int]float32) (all []train.Place) {
	e := rank.Extract(in, files)
	for i, f := range files {
		for j := range f.Passages {
			features := func() []float32 { row := e.Row(i, j); return row[:] }
			all = append(all, train.Place{Target: targets[[2]int{i, j}], Promise: e.Promise(i, j), Features: features})
		}
	}
	return all
}

// targets gives each site an equal share, divided among passages by its lines.
func targets(sites []task.Site, files []*snapshot.Analysed) map[[2]int]float32 {
	shares, total := map[[2]int]float32{}, float32(0)
	for _, site := range sites {
		for i, f := range files {
			if f.Path != site.Path {
				continue
			}
			for j, p := range f.Index.Passages {
				if start, end := int(p.Start), int(p.End); site.Start <= end && site.End >= start {
					share := float32(min(end, site.End)-max(start, site.Start)+1) / float32(site.End-site.Start+1)
					shares[[2]int{i, j}] += share
					total += share
				}
			}
		}
	}
	for at := range shares {
		shares[at] /= total
	}
	return shares
}

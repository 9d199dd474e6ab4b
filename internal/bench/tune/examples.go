package main

import (
	"context"
	"errors"
	"log"
	"maps"
	"math/rand/v2"
	"slices"

	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/rank/train"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

// memoryBytes keeps all of a large tree, so that the next commit costs only the files that differ.
const memoryBytes = 4 << 30

// examples samples every task, by repository.
func (t *tuner) examples(ctx context.Context) (map[string][]train.Example, error) {
	byRepo := map[string][]train.Example{}
	for _, repo := range slices.Sorted(maps.Keys(t.tasks)) {
		clone, err := task.Clone(t.repos, repo)
		if err != nil {
			return nil, err
		}
		if byRepo[repo], err = sample(ctx, clone, t.tasks[repo]); err != nil {
			return nil, err
		}
		log.Printf("%s: %d examples", repo, len(byRepo[repo]))
	}
	return byRepo, nil
}

// sample turns one repository's tasks into examples. A task that has words gives two: one with them, and one without.
func sample(ctx context.Context, clone string, tasks []weighted) ([]train.Example, error) {
	e, err := engine.New(engine.Config{MemoryBytes: memoryBytes})
	if err != nil {
		return nil, err
	}
	var examples []train.Example
	var tree *snapshot.Snapshot
	random := rand.New(rand.NewPCG(1, 1))
	for i, x := range tasks {
		if i == 0 || x.Commit != tasks[i-1].Commit {
			commit, err := walk.OpenCommit(ctx, clone, x.Commit)
			if err != nil {
				return nil, err
			}
			in, err := e.ReadTree(ctx, snapshot.Tree{Source: commit, Name: clone}, engine.BuildRequest{})
			if err := errors.Join(err, commit.Close()); err != nil {
				return nil, err
			}
			tree = in.Snapshot
		}
		files, targets := tree.Indexed(), targets(x.Sites, tree.Resident)
		if len(targets) == 0 {
			continue
		}
		examples = append(examples, train.Sample(places(intent.Parse(x.Intent), files, targets), x.weight, random))
		if len(x.Words) > 0 {
			guessed := intent.Parse(x.Intent, x.Words...)
			examples = append(examples, train.Sample(places(guessed, files, targets), x.weight, random))
		}
	}
	return examples, nil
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

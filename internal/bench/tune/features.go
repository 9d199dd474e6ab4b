package main

import (
	"context"
	"errors"
	"log"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"

	"resident/internal/answer/feature"
	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/rank/intent"
	"resident/internal/rank/sites"
	"resident/internal/rank/train"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

const (
	// commitsPerRepo more features are made from each repository's history. Twice as many gained about a point.
	commitsPerRepo = 110
	// One task in so many is also asked without history, so that the models do well on a shallow clone.
	withoutHistory = 6
)

// wayWeights favour the way that an agent asks. A commit from history has no way.
var wayWeights = map[string]float32{"subject": 0.7, "request": 0.7, "words": 1.5, "": 0.5}

// A featureTask is a task, with its code as it was.
type featureTask struct {
	task.Task
	request sites.Request
}

// trainFeatures trains each stage of package sites on what the stages before it find.
func (t *tuner) trainFeatures(ctx context.Context) error {
	var tasks []featureTask
	for _, repo := range slices.Sorted(maps.Keys(t.tasks)) {
		read, err := t.readFeatures(ctx, repo)
		if err != nil {
			return err
		}
		log.Printf("%s: %d examples", repo, len(read))
		tasks = append(tasks, read...)
	}
	var models sites.Models
	for stage := range sites.Chunks + 1 {
		var examples []train.Example
		random := rand.New(rand.NewPCG(1, 1))
		for _, x := range tasks {
			places, err := sites.Places(ctx, x.request, models)
			if err != nil {
				return err
			}
			if example := x.example(places, random); example.Weight > 0 {
				examples = append(examples, example)
			}
		}
		log.Printf("training %s on %d examples", stage.FileName(), len(examples))
		models = append(models, train.ForSites.Fit(stage.Features(), examples, 1))
		if err := writeModel(filepath.Join(t.models, stage.FileName()), models[stage]); err != nil {
			return err
		}
	}
	log.Printf("they equal the shipped models: %t", reflect.DeepEqual(models, sites.Trained()))
	return nil
}

// readFeatures reads the code of a repository's tasks, and of the features in its history up to the first of them.
func (t *tuner) readFeatures(ctx context.Context, repo string) (read []featureTask, _ error) {
	clone, err := task.Clone(t.repos, repo)
	if err != nil {
		return nil, err
	}
	var tasks []task.Task
	for _, x := range t.tasks[repo] {
		tasks = append(tasks, x.Task)
	}
	past, err := task.Features(ctx, clone, tasks[0].Commit, commitsPerRepo, feature.IsCode)
	if err != nil {
		return nil, err
	}
	past = slices.DeleteFunc(past, func(p task.Task) bool {
		return slices.ContainsFunc(tasks, func(x task.Task) bool { return x.Commit == p.Commit })
	})
	e, err := engine.New(engine.Config{})
	if err != nil {
		return nil, err
	}
	var request sites.Request
	for i, x := range append(tasks, past...) {
		if i == 0 || x.Commit != read[len(read)-1].Commit {
			commit, err := walk.OpenCommit(ctx, clone, x.Commit)
			if err != nil {
				return nil, err
			}
			in, err := e.ReadTree(ctx, snapshot.Tree{Source: commit, Name: clone, Head: commit.Head}, engine.BuildRequest{})
			if err == nil {
				request = feature.CodeOf(ctx, in.Snapshot, nil).Request
			}
			if err := errors.Join(err, commit.Close()); err != nil {
				return nil, err
			}
		}
		request.Intent = intent.Parse(x.Intent, x.Words...)
		// The ways of a task take turns, since there are three of them.
		if read = append(read, featureTask{x, request}); (i+i/withoutHistory)%withoutHistory == 0 {
			read = append(read, featureTask{x, sites.Request{Intent: request.Intent, Files: request.Files}})
		}
	}
	return read, nil
}

// example gives each edited file that has a place an equal share, which any of its sites earns.
func (x featureTask) example(places []sites.Place, random *rand.Rand) train.Example {
	files := x.Goals()
	all, sizes := make([]train.Place, len(places)), map[int]float32{}
	for i, p := range places {
		group := 1 + slices.IndexFunc(files, func(sites []task.Site) bool {
			return slices.ContainsFunc(sites, func(s task.Site) bool { return s.Overlaps(p.Path, p.Range) })
		})
		if all[i] = (train.Place{Promise: p.Promise, Group: group, Features: p.Features}); group > 0 {
			sizes[group]++
		}
	}
	for i, p := range all {
		if p.Group > 0 {
			all[i].Target = 1 / (sizes[p.Group] * float32(len(sizes)))
		}
	}
	return train.Sample(all, wayWeights[x.Asked]*float32(len(sizes))/float32(len(files)), random)
}

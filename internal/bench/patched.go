package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// A patched source is a commit with one file edited, as a working tree would have it.
type patched struct {
	snapshot.Source
	path     string
	was, now []byte
}

func applyPatch(source snapshot.Source, entries []walk.Entry, patch string) (*patched, error) {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil || len(files) != 1 {
		return nil, errors.New("a task's patch must be a unified diff of one file")
	}
	p := &patched{Source: source, path: files[0].OldName}
	i := slices.IndexFunc(entries, func(e walk.Entry) bool { return e.Path == p.path })
	if i < 0 {
		return nil, fmt.Errorf("the patch's file %q is not in the commit", p.path)
	}
	var now bytes.Buffer
	if p.was, err = source.Read(entries[i]); err == nil {
		err = gitdiff.Apply(&now, bytes.NewReader(p.was), files[0])
	}
	if err != nil {
		return nil, fmt.Errorf("apply the patch to %q: %w", p.path, err)
	}
	p.now = now.Bytes()
	return p, nil
}

func (p *patched) List(ctx context.Context, folder string) ([]walk.Entry, error) {
	entries, err := p.Source.List(ctx, folder)
	if i := slices.IndexFunc(entries, func(e walk.Entry) bool { return e.Path == p.path }); i >= 0 {
		entries[i].Size, entries[i].Stamp = int64(len(p.now)), walk.Stamp{}
	}
	return entries, err
}

func (p *patched) Read(e walk.Entry) ([]byte, error) {
	if e.Path == p.path {
		return slices.Clone(p.now), nil
	}
	return p.Source.Read(e)
}

// readTask reads a task's commit. One with a patch is read as a working tree is with that commit as its base.
func (b *Bench) readTask(ctx context.Context, e *engine.Engine, t task.Task, tree snapshot.Tree, entries []walk.Entry) (engine.Input, error) {
	req := b.request(t)
	if t.Patch == "" {
		return e.ReadTree(ctx, tree, req)
	}
	source, err := applyPatch(tree.Source, entries, t.Patch)
	if err != nil {
		return engine.Input{}, err
	}
	tree.Source, req.Base = source, t.Commit
	in, err := e.ReadTree(ctx, tree, req)
	if err != nil {
		return in, err
	}
	was := view.Of(view.Input{Path: source.path, Data: source.was, Named: true, Unmasked: b.Unmasked})
	c, err := change.Of(ctx, in.Snapshot, []change.Edit{{Path: source.path, Status: change.Modified, Was: snapshot.Detached(source.path, was)}}, b.Unmasked)
	if err == nil {
		c.Base = t.Commit
		in.SetChange(c)
	}
	return in, err
}

// Package tools defines the three tools and answers calls to them, in parts.
// The MCP server and `resident ask` offer the same ones.
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"resident/internal/answer/held"
	"resident/internal/base/prose"
	"resident/internal/engine"
	"resident/internal/format"
)

// DefaultPartBytes is the largest result that every common client passes on whole.
const DefaultPartBytes = 40_000

// ClaudeCodePartBytes leaves room for a few short results under the 200,000 characters a
// turn past which, by third-party reports, some builds of that client show only a preview.
const ClaudeCodePartBytes = 190_000

// Tools answers calls with an engine. It is safe for concurrent use.
type Tools struct {
	engine *engine.Engine
	// defaults fill in what a call to residency_build leaves out.
	defaults engine.BuildRequest
	recent   recent
	memory   memory
}

// New returns the tools. A call's include replaces the default one; its exclude adds to it.
func New(e *engine.Engine, defaults engine.BuildRequest) *Tools {
	return &Tools{engine: e, defaults: defaults}
}

// A Call is one use of a tool.
type Call struct {
	Tool      string
	Arguments json.RawMessage
	// PartBytes bounds the result. It defaults to DefaultPartBytes.
	PartBytes int
	Progress  engine.Progress
}

// Call returns one part of a tool's result. If isError is set, text instead
// names the cause and the next step.
func (t *Tools) Call(ctx context.Context, call Call) (text string, isError bool) {
	definitions := Definitions()
	i := slices.IndexFunc(definitions, func(d Definition) bool { return d.Name == call.Tool })
	if i < 0 {
		return fmt.Sprintf("There is no tool %.40q. Use %s, %s or %s.", call.Tool, Build, Page, Atoms), true
	}
	args, err := parse(definitions[i], call.Arguments)
	if err != nil {
		return fmt.Sprintf("Bad arguments: %v. Correct them and call again.", err), true
	}
	call.PartBytes = cmp.Or(call.PartBytes, DefaultPartBytes)
	res, err := t.result(ctx, call, args)
	if err != nil && ctx.Err() != nil {
		return "The call was cancelled before it finished. Call again.", true
	}
	if err != nil {
		warning := t.worktreeWarning(args.question)
		return warning + explain(err, call.PartBytes-len(warning)), true
	}
	part, parts := cmp.Or(int(args.Part), 1), res.parts
	if part > len(parts) {
		return fmt.Sprintf("There is no part %d: this result has %s. Ask for a part from 1 to %d.", part,
			prose.Count(len(parts), "part"), len(parts)), true
	}
	t.memory.sent(res.build, part)
	return parts[part-1], false
}

// An advice is an error in the whole sentences that an agent is shown.
type advice string

func (a advice) Error() string { return string(a) }

const (
	errBadBuild advice = "That is not a `build` that part 1 gave. Copy it exactly, or repeat the original call " +
		"without `build`."
	errForgotten advice = "This server does not remember that build. Call again with the original arguments as " +
		"well as `build` and `part`."
	errChanged advice = "The tree or the arguments have changed since part 1, and parts of two builds never mix. " +
		"Repeat the original call without `build` and `part`."
)

// result returns every part of the result that a call is about.
func (t *Tools) result(ctx context.Context, call Call, args arguments) (result, error) {
	asked := args.digest()
	onlyBuild := args.Build != "" && asked == question{}.digest()
	want := build{partBytes: call.PartBytes}
	if args.Build != "" {
		var ok bool
		if want, ok = parseBuild(args.Build); !ok {
			return result{}, errBadBuild
		}
		isWanted := func(r result) bool { return r.build == want && (onlyBuild || r.question == asked) }
		if res, ok := t.recent.latest(call.Tool, isWanted); ok {
			return res, nil
		}
		// list_atoms needs no argument, so for it "none" may be the original ones.
		if onlyBuild && call.Tool != Atoms {
			return result{}, errForgotten
		}
	} else if args.Part > 1 {
		// The latest answer to this question is the best guess at the caller's part 1.
		res, _ := t.recent.latest(call.Tool, func(r result) bool { return r.question == asked })
		want.hash = res.build.hash
	}
	d, holds, err := t.run(ctx, call, args.question)
	if err != nil {
		return result{}, err
	}
	d = withFirstLine(t.worktreeWarning(args.question), *d)
	whole := d.String()
	got := newBuild(whole, want.partBytes)
	switch {
	case want.hash != "" && got != want && onlyBuild:
		return result{}, errForgotten
	case want.hash != "" && got != want:
		return result{}, errChanged
	}
	res := result{call.Tool, asked, got, got.split(d)}
	if len(res.parts) > 1 {
		t.recent.put(res)
	}
	if holds != nil {
		t.memory.expect(holds, got, len(res.parts))
	}
	return res, nil
}

// errorBytes is under the size at which Claude Code cuts an error, fence and all.
const errorBytes = 10_000

// explain writes an error as one result: an error has no further parts.
func explain(err error, partBytes int) string {
	failure, ok := errors.AsType[*engine.Error](err)
	limit := min(partBytes, errorBytes)
	if !ok || len(err.Error()) <= limit {
		return err.Error()
	}
	d := *failure.Document
	d.Header += " The block holds only the first of them."
	for len(d.Blocks) > 1 && len(d.String()) > limit {
		d.Blocks = d.Blocks[:len(d.Blocks)/2]
	}
	d.Blocks = slices.Clone(d.Blocks)
	for len(d.Blocks) == 1 && len(d.Blocks[0].Items) > 1 && len(d.String()) > limit {
		d.Blocks[0].Items = d.Blocks[0].Items[:len(d.Blocks[0].Items)/2]
	}
	return d.String()
}

// run answers a call. For a residency it also returns what an agent then holds.
func (t *Tools) run(ctx context.Context, call Call, a question) (*format.Document, *held.Context, error) {
	switch call.Tool {
	case Build:
		req := engine.BuildRequest{
			Intent: a.Intent, Words: a.Words, Kind: a.Kind, Base: a.Base, Path: a.Path, Progress: call.Progress,
			Budget: cmp.Or(int(a.Budget), t.defaults.Budget), Coverage: cmp.Or(a.Coverage, t.defaults.Coverage),
			Since: a.Since, Held: t.held(a.Since),
			Include: a.Include, Exclude: slices.Concat(t.defaults.Exclude, a.Exclude),
		}
		if len(req.Include) == 0 {
			req.Include = t.defaults.Include
		}
		r, err := t.engine.Build(ctx, req)
		if err != nil {
			return nil, nil, err
		}
		return r.Document, r.Hold(), nil
	case Page:
		pages, err := t.engine.Page(ctx, engine.PageRequest{Refs: a.Refs, Path: a.Path})
		if err != nil {
			return nil, nil, err
		}
		return pages.Document, nil, nil
	}
	d, err := t.engine.Atoms(ctx, engine.AtomsRequest{
		Query: a.Query, Match: a.Match, Kind: a.Kind, Path: a.Path, Include: a.Include, Intent: a.Intent,
		Limit: int(a.Limit), Brief: true, Progress: call.Progress,
	})
	return d, nil, err
}

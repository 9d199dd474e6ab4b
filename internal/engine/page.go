package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
	"resident/pager"
	"resident/segment"
)

// A PageRequest asks for originals. Path picks the root, and a folder in which
// to look for a ref that is not found from the root.
type PageRequest struct {
	Refs []string
	Path string
}

// Pages answer a [PageRequest].
type Pages struct {
	Document *format.Document
	// Failed counts the refs that the document explains instead of answering.
	Failed int
}

func (e *Engine) pages(ctx context.Context, req PageRequest) (*Pages, error) {
	if len(req.Refs) == 0 {
		return nil, failure(Usage, "No refs were given. Pass refs such as file, file:10-40, file#Symbol, or a tombstone's file:A-B@hash.")
	}
	if len(req.Refs) > MaxRefs {
		return nil, overLimit("refs", len(req.Refs), MaxRefs, "Divide them among several calls.")
	}
	at, err := e.locate(req.Path)
	if err != nil {
		return nil, err
	}
	if _, err := at.root.Stat(at.folder); at.folder != "." && !errors.Is(err, walk.ErrIsFolder) && !errors.Is(err, walk.ErrIgnored) {
		if err == nil {
			err = walk.ErrNotFolder
		}
		return nil, pathError(err, at.folder)
	}
	var blocks, failures []format.Block
	opened := map[string]*snapshot.File{} // so that all refs to a file see one state of it
	bytes := 0
	for _, text := range req.Refs {
		block, problem := e.page(ctx, at, text, opened)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if problem != nil {
			head := "## Not read: " + format.Path(shorten(text))
			failures = append(failures, format.Block{Head: head, Items: append([]format.Item{{Label: problem.Error()}}, block.Items...)})
			continue
		}
		for _, item := range block.Items {
			bytes += len(item.Text)
			if bytes > MaxPageBytes {
				return nil, overLimit("bytes in one call", bytes, MaxPageBytes, "Ask for fewer refs, or for line ranges.")
			}
		}
		if last := len(blocks) - 1; last >= 0 && blocks[last].Head == block.Head {
			blocks[last].Items = append(blocks[last].Items, block.Items...)
		} else {
			blocks = append(blocks, block)
		}
	}
	d := &format.Document{Title: "Originals", Blocks: slices.Concat(failures, blocks)}
	if len(failures) > 0 {
		d.Header = fmt.Sprintf("%d of %s could not be read; the block says why, and what to ask for instead.", len(failures), prose.Count(len(req.Refs), "ref"))
	}
	if len(blocks) == 0 {
		d.Title = ""
		return nil, &Error{Failed, d}
	}
	return &Pages{d, len(failures)}, nil
}

// page answers one ref. With an error, the block's items are refs to try instead.
func (e *Engine) page(ctx context.Context, at place, text string, opened map[string]*snapshot.File) (format.Block, error) {
	ref, err := pager.Parse(text)
	// A file may have a name such as "notes#1" or "12:30".
	if whole, found := e.open(at, text, opened); found == nil && (err != nil || ref.Path != text) && !strings.Contains(text, "@") {
		ref, err = pager.Ref{Path: whole.Path}, nil
	}
	if err != nil {
		return format.Block{}, fmt.Errorf("%w. Use file, file:10-40, file#Symbol or file:A-B@hash", err)
	}
	f, err := e.open(at, ref.Path, opened)
	if err != nil {
		return format.Block{}, fmt.Errorf("%w. Paths are relative to the root, as residency_build and list_atoms give them", err)
	}
	if !f.Readable {
		return format.Block{}, fmt.Errorf("%s: its content is never read out", f.Skip)
	}
	var definitions []segment.Definition
	if ref.Symbol != "" {
		outline, err := f.Parse(ctx)
		if err != nil {
			return format.Block{}, err
		}
		definitions = outline.Definitions
	}
	pages, err := f.Pager().Resolve(ref, definitions)
	if errors.Is(err, pager.ErrStale) {
		// The ref may be of another root's file of that name, and its hash will tell.
		for _, c := range e.candidates(at, ref.Path) {
			if other, missing := e.read(c); missing == nil && other.Readable && other != f {
				if found, stale := other.Pager().Resolve(ref, nil); stale == nil {
					f, pages, err = other, found, nil
					break
				}
			}
		}
	}
	if err != nil {
		return suggest(ctx, f, ref, definitions, err)
	}
	if f.Text == "" {
		return format.FileBlock(f.Path, f.Altered, "empty"), nil
	}
	block := format.FileBlock(f.Path, f.Altered)
	for _, p := range pages {
		item := format.Item{Form: format.Verbatim, Start: p.Start, Text: p.Text}
		if p.Moved {
			item.Label = fmt.Sprintf(", moved from %d-%d", ref.Start, ref.End)
		}
		block.Items = append(block.Items, item)
	}
	return block, nil
}

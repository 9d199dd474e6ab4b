package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/internal/source/view"
	"resident/internal/source/walk"
	"resident/pager"
	"resident/segment"
)

// A PageRequest asks for originals. Path picks the root, and a folder in which
// to look for a ref that is not found from the root. If it is a file, a ref may
// leave out its path.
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

// A paging is the state of one call to Page.
type paging struct {
	*Engine
	at place
	// file is set if the call's path is a file. Then at is its folder.
	file string
	// opened lets all refs to a file see one state of it.
	opened map[string]*snapshot.File
	// listed caches the paths of the root, from which missing ones are suggested.
	listed func() []string
	// unfound and undecoded are set once a ref names no file, or one with bad bytes.
	unfound, undecoded bool
}

func (e *Engine) newPaging(ctx context.Context, name string) (*paging, error) {
	at, err := e.locate(name)
	if err != nil {
		return nil, err
	}
	e.cache.EraseOutdated(ctx, at.tree())
	p := &paging{Engine: e, at: at, opened: map[string]*snapshot.File{}}
	p.listed = sync.OnceValue(func() []string { return e.paths(ctx, at.root) })
	switch entry, err := at.root.Stat(at.folder); {
	case at.folder == ".", errors.Is(err, walk.ErrIsFolder), errors.Is(err, walk.ErrIgnored), entry.IsFolder:
	case err != nil || entry.Skip == walk.Symlink:
		return nil, e.pathError(ctx, cmp.Or(err, walk.ErrNotFolder), at)
	default:
		p.file, p.at.folder = pager.Ref{Path: entry.Path}.String(), path.Dir(entry.Path)
	}
	return p, nil
}

func (e *Engine) pages(ctx context.Context, req PageRequest) (*Pages, error) {
	if len(req.Refs) > MaxRefs {
		return nil, overLimit("refs", len(req.Refs), MaxRefs, "Divide them among several calls.")
	}
	p, err := e.newPaging(ctx, req.Path)
	if len(req.Refs) == 0 && (err != nil || p.file == "") {
		return nil, failure(Usage, "No refs were given. Pass refs such as file, file:10-40, file#Symbol, or a tombstone's file:A-B@hash.")
	}
	if err != nil {
		return nil, err
	}
	if len(req.Refs) == 0 {
		req.Refs = []string{p.file}
	}
	var blocks, failures []format.Block
	bytes := 0
	for _, text := range req.Refs {
		found, problem := p.answer(ctx, text)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if problem != nil {
			head := "## Not read: " + format.Path(shorten(text))
			failures = append(failures, format.Block{Head: head, Items: append([]format.Item{{Label: problem.Error()}}, found[0].Items...)})
			continue
		}
		for _, block := range found {
			for _, item := range block.Items {
				bytes += len(item.Text)
			}
			if last := len(blocks) - 1; last >= 0 && blocks[last].Head == block.Head {
				blocks[last].Items = append(blocks[last].Items, block.Items...)
			} else {
				blocks = append(blocks, block)
			}
		}
		if bytes > MaxPageBytes {
			return nil, overLimit("bytes in one call", bytes, MaxPageBytes, "Ask for fewer refs, or for line ranges.")
		}
	}
	d := &format.Document{Title: "Originals", Blocks: slices.Concat(failures, blocks)}
	if len(failures) > 0 {
		d.Header = fmt.Sprintf("%d of %s could not be read; the block says why, and what to ask for instead.", len(failures), prose.Count(len(req.Refs), "ref"))
	}
	if p.undecoded {
		d.Header = strings.TrimSpace(d.Header + " A file has " + undecodedText + ": " + remedies[undecodedText] + ".")
	}
	if p.unfound {
		d.Blocks = slices.Insert(d.Blocks, len(failures), e.rootsBlock()...)
	}
	if len(blocks) == 0 {
		d.Title = ""
		return nil, &Error{Failed, d}
	}
	return &Pages{d, len(failures)}, nil
}

// answer reads a ref as it stands, or else as it may have been meant. With an
// error there is one block, whose items are refs to try instead.
func (p *paging) answer(ctx context.Context, text string) ([]format.Block, error) {
	block, err := p.anyReading(ctx, text)
	if refs := splitRefs(text); err != nil && len(refs) > 1 && len(refs) <= MaxRefs {
		var blocks []format.Block
		for _, ref := range refs {
			if b, err := p.anyReading(ctx, ref); err == nil {
				blocks = append(blocks, b)
			}
		}
		if len(blocks) == len(refs) {
			return blocks, nil
		}
	}
	if missing, ok := errors.AsType[*unopened](err); ok {
		block.Items, err = p.explain(missing)
	}
	return []format.Block{block}, err
}

func (p *paging) anyReading(ctx context.Context, text string) (format.Block, error) {
	block, err := p.page(ctx, text)
	if err == nil {
		return block, nil
	}
	readings := otherReadings(text)
	if _, unnamed := errors.AsType[*unopened](err); unnamed && p.file != "" && !strings.Contains(text, "/") {
		readings = append(readings, inPagerForm(p.file+":"+strings.TrimLeft(text, ":#")))
	}
	for _, reading := range readings {
		other, problem := p.page(ctx, reading)
		// What is wrong within a file says more than that another reading names no file.
		_, lost := errors.AsType[*unopened](err)
		_, stillLost := errors.AsType[*unopened](problem)
		if problem == nil || errors.Is(problem, pager.ErrNoLine) || lost && (!stillLost || p.file == "") {
			block, err = other, problem
		}
		if err == nil {
			break
		}
	}
	return block, err
}

// An unopened is the error for a ref whose path leads to no file that can be read.
type unopened struct {
	ref   pager.Ref
	cause error
}

func (u *unopened) Error() string { return u.cause.Error() }

// explain says why a ref names no file, and lists those that may have been meant.
func (p *paging) explain(u *unopened) ([]format.Item, error) {
	name, _ := p.at.root.Find(u.ref.Path)
	var meant []string
	if target, ok := p.target(p.at.root, name); ok {
		u.cause, meant = errLink, []string{target}
	} else if errors.Is(u.cause, walk.ErrNotFound) || errors.Is(u.cause, walk.ErrOutside) {
		meant = append(p.installed(p.at.root, name), resembling(u.ref.Path, p.listed())...)
	}
	p.unfound = p.unfound || !errors.Is(u.cause, errLink)
	err := fmt.Errorf("%w. Paths are relative to the root, as residency_build and list_atoms give them", u.cause)
	var items []format.Item
	for _, u.ref.Path = range meant {
		items = append(items, format.Item{Label: u.ref.String()})
	}
	if items != nil {
		err = fmt.Errorf("%w. The refs that may have been meant follow", err)
	}
	return items, err
}

// page answers one reading of a ref. With an error, the block's items are refs to try instead.
func (p *paging) page(ctx context.Context, text string) (format.Block, error) {
	e, at := p.Engine, p.at
	ref, err := pager.Parse(text)
	// A file may have a name such as "notes#1" or "12:30".
	if whole, found := e.open(at, text, p.opened); found == nil && (err != nil || ref.Path != text) && !strings.Contains(text, "@") {
		ref, err = pager.Ref{Path: whole.Path}, nil
	}
	if err != nil {
		return format.Block{}, fmt.Errorf("%w. Use file, file:10-40, file#Symbol or file:A-B@hash", err)
	}
	f, err := e.open(at, ref.Path, p.opened)
	if err == nil && f.Skip == walk.Symlink {
		err = errLink
	}
	if err != nil {
		return format.Block{}, &unopened{ref, err}
	}
	if remedy, ok := remedies[f.Skip]; ok && !f.Readable {
		return format.Block{}, fmt.Errorf("%s: its content is never read out (%s)", f.Skip, remedy)
	} else if !f.Readable {
		return format.Block{}, fmt.Errorf("%s: its content is never read out", f.Skip)
	}
	p.undecoded = p.undecoded || f.Undecoded()
	var definitions []segment.Definition
	if ref.Symbol != "" {
		outline, err := f.Parse(ctx)
		if err != nil {
			return format.Block{}, err
		}
		definitions = outline.Definitions
	}
	pages, err := f.Pager().Resolve(ref, definitions)
	if errors.Is(err, pager.ErrStale) && slices.Contains(f.Altered, view.NotebookCells) {
		pages, err = pager.NewFile(f.Path, view.WithoutCellLanguages(f.Text)).Resolve(ref, nil)
	}
	if errors.Is(err, pager.ErrStale) && slices.Contains(f.Altered, view.CRLineEnds) {
		// Stored refs may take such a file for one line.
		if _, stale := pager.NewFile(f.Path, strings.ReplaceAll(f.Text, "\n", "\r")).Resolve(ref, nil); stale == nil {
			pages, err = f.Pager().Resolve(pager.Ref{}, nil)
		}
	}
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

package snapshot

import (
	"context"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/base/store"
	"resident/internal/parse/worker"
	"resident/internal/snapshot/analysis"
	"resident/internal/source/view"
	"resident/pager"
	"resident/segment"
)

// A File is one state of one file, as it was read. It never changes. Whatever
// is derived from it is worked out when first asked for and then kept, so each
// tool pays only for what it uses.
//
// With a cache on disk, its text and its tables are there, and take memory only
// while they are read. They must not be used outside [Cache.Run].
type File struct {
	Path string
	view.View
	Lines  lines.Text
	Digest uint64 // of the file's bytes
	// Symbols is where package symbol keeps what it derives from the file.
	Symbols atomic.Pointer[any]
	// MemoryLimit is that of the cache that read the file, or 0. The cache cannot free what a call holds.
	MemoryLimit int64

	// disk is nil unless the file's content is there, as record, under key.
	disk   *store.Store
	record store.Record
	key    store.Key
	// origin is noted for each record that is stored, and if another tree may have stored them, for each that is read.
	origin store.Origin
	shared bool

	// unparsed is set if the file was split as plain text only because no
	// parser could be started, which says nothing about the file and may pass.
	unparsed atomic.Bool
	// unlucky is set if its parser failed in a way that another process's may not. Nothing more is then stored.
	unlucky       atomic.Bool
	outlineStored atomic.Bool

	words    memo[search.Filter]
	pager    memo[pager.File]
	outline  memo[analysis.Outline]
	analysed memo[Analysed]
	ledger   memo[analysis.Ledger]
	facts    sync.Map // a memo for each name that [Fact] was given
}

// content is what reading a file gives, as it is stored.
type content struct {
	key    store.Key
	digest uint64
	words  search.Filter
	starts []int32
	view   view.View
}

func newFile(name string, v view.View, digest uint64) *File {
	return &File{Path: name, View: v, Lines: lines.Of(v.Text), Digest: digest}
}

func (f *File) content(key store.Key) *content {
	return &content{key, f.Digest, search.NewFilter(f.Lines), f.Lines.Starts(), f.View}
}

func (c *content) file(name string, disk *store.Store, record store.Record, from store.Origin) *File {
	f := &File{Path: name, View: c.view, Lines: lines.Restore(c.view.Text, c.starts), Digest: c.digest}
	f.disk, f.record, f.key, f.origin = disk, record, c.key, from
	// Every search reads every filter, which must not bring in the text beside it.
	f.words.value.Store(new(slices.Clone(c.words)))
	return f
}

// lighten forgets what is quick to get again.
func (f *File) lighten() {
	f.pager.forget()
	f.Symbols.Store(nil)
	f.ledger.forget()
	f.facts.Clear()
	if f.outlineStored.Load() {
		f.outline.forget()
	}
}

// Pager mints and resolves the file's refs.
func (f *File) Pager() *pager.File {
	return f.pager.must(func() *pager.File { return pager.NewFile(f.Path, f.Text) })
}

// Matches returns the lines that match q.
func (f *File) Matches(q search.Query) []int {
	if !f.Readable {
		return nil
	}
	return f.words.must(func() *search.Filter { return new(search.NewFilter(f.Lines)) }).Lines(q, f.Lines)
}

// Parse returns the file's outline. It fails only when ctx is done.
func (f *File) Parse(ctx context.Context) (*analysis.Outline, error) {
	return f.outline.get(func() (*analysis.Outline, error) {
		if o := restore[analysis.Outline](f, outlines); o != nil {
			f.outlineStored.Store(true)
			return detached(o), nil
		}
		split, err := segment.Split(ctx, f.Path, f.Text)
		if err != nil {
			return nil, err
		}
		f.noteFailure(worker.Failure(split.Fallback))
		o, stored := keep(f, outlines, analysis.OutlineOf(split))
		f.outlineStored.Store(stored)
		return detached(o), nil
	})
}

func (f *File) noteFailure(failure worker.Failure) {
	f.unparsed.Store(failure == worker.ErrUnavailable)
	f.unlucky.Store(failure == worker.ErrUnavailable || failure == worker.ErrCrashed || failure == worker.ErrTime)
}

// detached copies what an outline has on disk, so that what is derived from it depends on no other record.
func detached(o *analysis.Outline) *analysis.Outline {
	o.Segments = slices.Clone(o.Segments)
	return o
}

// Analysed is a file that is ready for a build.
type Analysed struct {
	*File
	analysis.Analysis
	// tokens is here so that adding up a tree does not bring every file's tables into memory.
	tokens int
}

// Tokens returns the size of the whole file.
func (f *Analysed) Tokens() int { return f.tokens }

// Analyse prepares the file for a build. It fails only when ctx is done.
func (f *File) Analyse(ctx context.Context) (*Analysed, error) {
	return f.analysed.get(func() (*Analysed, error) {
		a := restore[analysis.Analysis](f, analyses)
		if a == nil {
			outline, err := f.Parse(ctx)
			if err != nil {
				return nil, err
			}
			a, _ = keep(f, analyses, new(analysis.Of(f.Path, f.Lines, outline)))
			f.lighten()
		}
		// Every ranking reads these, and a long one would otherwise be on disk.
		a.Index.Path, a.Index.Dir = f.Path, path.Dir(f.Path)
		return &Analysed{f, *a, a.Tokens()}, nil
	})
}

// Outline returns what [File.Parse] does. A large tree's outlines are not all in
// memory, so it is for the files that matter, and not for a pass over all.
func (f *Analysed) Outline() *analysis.Outline {
	if o := f.outline.value.Load(); o != nil {
		return o
	}
	o, _ := f.Parse(context.Background()) // which is never done
	return o
}

// Definitions returns those of the file's [Analysed.Outline].
func (f *Analysed) Definitions() []segment.Definition {
	if f.DefinitionCount == 0 {
		return nil
	}
	return f.Outline().Definitions
}

// DefinedIn returns the definitions whose names stand on some lines.
func (f *Analysed) DefinedIn(r lines.Range) []segment.Definition { return f.Outline().DefinedIn(r) }

// WithText returns the segments as they were split.
func (f *Analysed) WithText(text lines.Text) []segment.Segment { return f.Outline().WithText(text) }

// Ledger returns the file's atoms.
func (f *Analysed) Ledger() *analysis.Ledger {
	return f.ledger.must(func() *analysis.Ledger {
		l := restore[analysis.Ledger](f.File, ledgers)
		if l == nil {
			l, _ = keep(f.File, ledgers, analysis.LedgerOf(f.Path, f.Text, f.Outline()))
		}
		return l
	})
}

package snapshot

import (
	"context"
	"sync"
	"sync/atomic"

	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/parse/worker"
	"resident/internal/snapshot/analysis"
	"resident/internal/source/view"
	"resident/pager"
	"resident/segment"
)

// A File is one state of one file, as it was read. It never changes. Whatever
// is derived from it is worked out when first asked for and then kept, so each
// tool pays only for what it uses.
type File struct {
	Path string
	view.View
	Lines  lines.Text
	Digest uint64 // of the file's bytes
	// Pager mints and resolves the file's refs.
	Pager func() *pager.File

	words func() search.Filter

	deriving sync.Mutex
	outline  atomic.Pointer[analysis.Outline]
	analysed atomic.Pointer[Analysed]
}

// Analysed is a file that is ready for a build.
type Analysed struct {
	*File
	analysis.Analysis
	Ledger func() *analysis.Ledger
}

func newFile(path string, v view.View, digest uint64) *File {
	return &File{
		Path: path, View: v, Lines: lines.Of(v.Text), Digest: digest,
		Pager: sync.OnceValue(func() *pager.File { return pager.NewFile(path, v.Text) }),
		words: sync.OnceValue(func() search.Filter { return search.NewFilter(v.Text) }),
	}
}

// Matches returns the lines that match q.
func (f *File) Matches(q search.Query) []int {
	if !f.Readable || !f.words().MayMatch(q) {
		return nil
	}
	return q.Lines(f.Lines)
}

// Parse returns the file's outline. It fails only when ctx is done.
func (f *File) Parse(ctx context.Context) (*analysis.Outline, error) {
	f.deriving.Lock()
	defer f.deriving.Unlock()
	if f.outline.Load() == nil {
		split, err := segment.Split(ctx, f.Path, f.Text)
		if err != nil {
			return nil, err
		}
		f.outline.Store(analysis.OutlineOf(split))
	}
	return f.outline.Load(), nil
}

// unparsed reports whether the file was split as plain text only because no
// parser could be started, which says nothing about the file and may pass.
func (f *File) unparsed() bool {
	o := f.outline.Load()
	return o != nil && o.Fallback == string(worker.ErrUnavailable)
}

// Analyse prepares the file for a build. It fails only when ctx is done.
func (f *File) Analyse(ctx context.Context) (*Analysed, error) {
	outline, err := f.Parse(ctx)
	if err != nil {
		return nil, err
	}
	f.deriving.Lock()
	defer f.deriving.Unlock()
	if f.analysed.Load() == nil {
		ledger := sync.OnceValue(func() *analysis.Ledger { return analysis.LedgerOf(f.Path, f.Text, outline) })
		f.analysed.Store(&Analysed{f, analysis.Of(f.Path, f.Lines, outline), ledger})
	}
	return f.analysed.Load(), nil
}

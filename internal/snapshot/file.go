package snapshot

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/base/tokens"
	"resident/internal/parse/worker"
	"resident/internal/source/view"
	"resident/judge"
	"resident/ledger"
	"resident/pager"
	"resident/segment"
)

// A File is one state of one file. It never changes. Whatever is derived from
// it is worked out when first asked for and then kept, so each tool pays only
// for what it uses.
type File struct {
	Path string
	view.View
	Lines lines.Text
	// Pager mints and resolves the file's refs.
	Pager func() *pager.File

	words  func() search.Filter
	digest uint64 // of the file's bytes

	splitting sync.Mutex
	outline   atomic.Pointer[Outline]

	// Set by analyse.
	analysing sync.Once
	analysed  atomic.Bool
	judged    *judge.File
	tokens    []int32
	ledger    func() *Ledger
}

// An Outline is a file's segments and definitions.
type Outline struct {
	segment.File
	Definitions []segment.Definition
}

// A Ledger is a file's atoms and what they cost.
type Ledger struct {
	// Atoms are all of them. Owed are those that a list must spell out to hold them all.
	Atoms, Owed []ledger.Atom
	// List spells out Owed, and Names the defined ones.
	List, Names string
	// Tokens[i] is what the first i of Owed cost.
	Tokens      []int32
	NamesTokens int
}

func newFile(path string, v view.View, digest uint64) *File {
	return &File{
		Path: path, View: v, Lines: lines.Of(v.Text), digest: digest,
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

// Outline splits the file. It fails only when ctx is done.
func (f *File) Outline(ctx context.Context) (*Outline, error) {
	f.splitting.Lock()
	defer f.splitting.Unlock()
	if o := f.outline.Load(); o != nil {
		return o, nil
	}
	split, err := segment.Split(ctx, f.Path, f.Text)
	if err != nil {
		return nil, err
	}
	o := &Outline{File: split}
	for _, s := range split.Segments {
		o.Definitions = append(o.Definitions, s.Definitions...)
	}
	f.outline.Store(o)
	return o, nil
}

// unparsed reports whether the file was split as plain text only because no
// parser could be started, which says nothing about the file and may pass.
func (f *File) unparsed() bool {
	o := f.outline.Load()
	return o != nil && o.Fallback == string(worker.ErrUnavailable)
}

// analyse does what every build needs of a resident file.
func (f *File) analyse(ctx context.Context) error {
	outline, err := f.Outline(ctx)
	if err != nil {
		return err
	}
	f.analysing.Do(func() {
		f.judged = judge.NewFile(f.Path, outline.Segments)
		f.tokens = tokens.ByLine(f.Text)
		f.ledger = sync.OnceValue(func() *Ledger {
			return newLedger(ledger.Extract(ledger.Source{Path: f.Path, Text: f.Text, Definitions: outline.Definitions}))
		})
		f.analysed.Store(true)
	})
	return nil
}

// The methods below are for the resident files of a snapshot taken with Analyse.

// Split returns the file's outline.
func (f *File) Split() *Outline { return f.outline.Load() }

// Ledger returns the file's atoms.
func (f *File) Ledger() *Ledger { return f.ledger() }

// Tokens returns the size of the whole file.
func (f *File) Tokens() int { return int(f.tokens[len(f.tokens)-1]) }

// TokensOf returns the size of some lines, to within a token or two.
func (f *File) TokensOf(start, end int) int { return int(f.tokens[end] - f.tokens[start-1]) }

// Share returns the file's part of the answer, by the verdicts on its segments.
func (f *File) Share(verdicts []judge.Verdict) float64 {
	share := 0.0
	for i, s := range f.Split().Segments {
		share += verdicts[i].Score * float64(len(s.Text))
	}
	return share
}

func newLedger(atoms []ledger.Atom) *Ledger {
	l := &Ledger{Atoms: atoms, Owed: ledger.Compact(atoms)}
	l.Tokens = make([]int32, 1, len(l.Owed)+1)
	var list, names strings.Builder
	for i, a := range l.Owed {
		start := list.Len()
		Spell(&list, a)
		entry := list.String()[start:]
		cost := tokens.Count(entry)
		l.Tokens = append(l.Tokens, l.Tokens[i]+int32(cost))
		if a.Defined {
			names.WriteString(entry)
			l.NamesTokens += cost
		}
	}
	l.List, l.Names = list.String(), names.String()
	return l
}

// Spell appends an atom to a flat list, after a space.
func Spell(list *strings.Builder, a ledger.Atom) {
	list.WriteByte(' ')
	// A defined name may be a whole sentence, as a Kotlin test's is, and must not pass for a label.
	if a.Kind == ledger.Command || a.Defined && strings.Contains(a.Text, " ") {
		list.WriteString("`" + a.Text + "`")
	} else {
		list.WriteString(a.Text)
	}
}

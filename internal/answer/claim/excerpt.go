package claim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/ledger"
	"resident/pager"
)

// An Excerpt is one file's block. Its verbatim lines are the file's, and its refs page their lines back.
// Unless it has the note "excerpts", it also covers every line and holds every atom.
//
//	# PATH [(NOTE; ...)]
//	[A-B] verbatim                                 followed by exactly those lines
//	[A-B@HASH] ATOM ...                            a tombstone
//	[A-B@HASH] compressed, not verbatim, N lines   followed by N lines that a model wrote
//	lost: ATOM ...                                 the atoms that those lines lack
type Excerpt struct {
	Path  string
	Notes []string
	// Altered says why the text is not the file's bytes.
	Altered []string
	Spans   []Span
}

// A Span is verbatim if its ref has no hash. Otherwise it is a tombstone, or with a Text what a model wrote.
type Span struct {
	Ref        pager.Ref
	Text       string
	Compressed bool
	Atoms      []string
}

// The notes of a file's head.
const (
	ExcerptsNote = "excerpts"
	NewAtomsNote = "only atoms not held"
)

const (
	fileHead        = "# "
	compressedLabel = " compressed, not verbatim"
)

// IsComplete reports whether the block stands for the whole file.
func (e Excerpt) IsComplete() bool { return !slices.Contains(e.Notes, ExcerptsNote) }

// Verbatim returns the lines that the block shows.
func (e Excerpt) Verbatim() (shown []lines.Range) {
	for _, s := range e.Spans {
		if s.Ref.Hash == "" {
			shown = append(shown, lines.Range{Start: s.Ref.Start, End: s.Ref.End})
		}
	}
	return shown
}

func (e Excerpt) paths() []string { return []string{e.Path} }

// Write implements [Claim].
func (e Excerpt) Write() format.Block {
	b := format.FileBlock(e.Path, e.Altered, slices.Clip(e.Notes)...)
	for _, s := range e.Spans {
		switch label := "[" + s.Ref.Label() + "]"; {
		case s.Ref.Hash == "":
			b.Items = append(b.Items, format.Item{Form: format.Verbatim, Start: s.Ref.Start, Text: s.Text})
		case s.Compressed:
			b.Items = append(b.Items, format.Item{Form: format.Counted, Label: label + compressedLabel, Text: s.Text})
			labelled(&b, format.LostLabel, s.Atoms)
		default:
			b.Items = append(b.Items, format.Item{Label: label, List: s.Atoms})
		}
	}
	return b
}

func readExcerpt(head string, b *body) Claim {
	h := &line{strings.TrimPrefix(head, fileHead)}
	e := Excerpt{Path: h.word()}
	if h.skip("(") {
		notes, altered, isAltered := strings.Cut(strings.TrimSuffix(h.rest, ")"), format.AlteredNote)
		if notes != "" {
			e.Notes = strings.Split(strings.TrimSuffix(notes, "; "), "; ")
		}
		if isAltered {
			e.Altered = []string{altered}
		}
	}
	for l := range b.lines() {
		if len(e.Spans) > 0 && l.skip(format.LostLabel+" ") {
			e.Spans[len(e.Spans)-1].Atoms = []string{l.rest}
			continue
		}
		label, rest, _ := strings.Cut(l.rest, "]")
		at, err := pager.Parse("file" + label + "]")
		if err != nil || at.Start == 0 {
			break
		}
		s := Span{Ref: at, Compressed: strings.HasPrefix(rest, compressedLabel)}
		switch {
		case at.Hash == "" && strings.HasSuffix(rest, format.NoFinalNewline):
			s.Text = strings.TrimSuffix(b.take(at.End-at.Start+1), "\n")
		case at.Hash == "":
			s.Text = b.take(at.End - at.Start + 1)
		case s.Compressed:
			s.Text = b.counted(rest)
		case rest != "":
			s.Atoms = []string{rest[1:]} // an atom may hold spaces, so they are left joined
		}
		e.Spans = append(e.Spans, s)
	}
	return e
}

// Check implements [Claim].
func (e Excerpt) Check(_ context.Context, a *Answer) error {
	f := a.Find(e.Path)
	if f == nil {
		return fmt.Errorf("%s: not a resident file", e.Path)
	}
	if strings.Join(e.Altered, ", ") != strings.Join(f.Altered, ", ") {
		return fmt.Errorf("%s: its head does not say truly whether it is safe to edit from", e.Path)
	}
	if err := e.checkLines(f); err != nil {
		return fmt.Errorf("%s: %w", e.Path, err)
	}
	if !e.IsComplete() {
		return nil
	}
	var said strings.Builder // the block without its labels, which are not atoms
	for _, s := range e.Spans {
		said.WriteString(s.Text + "\n" + strings.Join(s.Atoms, " ") + "\n")
	}
	if missing := a.Held.Of(f).Lacking(ledger.Missing(f.Ledger().Atoms, said.String()), f.Lines); len(missing) > 0 {
		return fmt.Errorf("%s: the atom %q of line %d is missing", e.Path, missing[0].Text, missing[0].Line)
	}
	return nil
}

func (e Excerpt) checkLines(f *snapshot.Analysed) error {
	next := 1
	for _, s := range e.Spans {
		switch start, end := s.Ref.Start, s.Ref.End; {
		case start < next || end > f.Lines.Count():
			return fmt.Errorf("lines %d-%d overlap others or are not in the file", start, end)
		case start > next && e.IsComplete():
			return fmt.Errorf("line %d is not covered", next)
		case s.Ref.Hash == "" && s.Text != f.Lines.Slice(start, end):
			return fmt.Errorf("lines %d-%d differ from the source", start, end)
		case s.Ref.Hash != "" && s.Ref.Hash != f.Pager().Mint(start, end).Hash:
			return fmt.Errorf("the ref of lines %d-%d would not page them back", start, end)
		}
		next = s.Ref.End + 1
	}
	if e.IsComplete() && next <= f.Lines.Count() {
		return fmt.Errorf("line %d is not covered", next)
	}
	return nil
}

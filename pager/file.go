package pager

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"resident/internal/base/lines"
	"resident/segment"
)

// Errors that [File.Resolve] wraps.
var (
	ErrStale    = errors.New("stale: those lines have changed")
	ErrNoLine   = errors.New("no such line")
	ErrNoSymbol = errors.New("no such definition")
)

// A File is one state of one file. It is safe for concurrent use.
type File struct {
	path   string
	text   lines.Text
	prefix []uint64
}

// A Page is the text that a ref stands for.
type Page struct {
	// Start and End are the lines that Text is on now. An empty file has 1 and 0.
	Start, End int
	// Text is those lines, byte for byte.
	Text string
	// Moved is set when the lines were elsewhere when the ref was minted.
	Moved bool
}

// NewFile prepares text for minting and resolving refs.
func NewFile(path, text string) *File {
	return &File{path: path, text: lines.Of(text), prefix: prefixHashes(text)}
}

// Mint returns a ref pinned to the text of the lines from start to end.
// It panics if the file has no such lines.
func (f *File) Mint(start, end int) Ref {
	n := end - start + 1
	return Ref{Path: f.path, Start: start, End: end, Hash: formatHash(rangeHash(f.prefix, start-1, n, basePower(n)))}
}

// Resolve returns the pages that ref stands for: one, unless a symbol is
// defined more than once. Only a ref with a symbol needs the file's definitions.
// The caller has chosen the file, so the ref's Path is not looked at.
func (f *File) Resolve(ref Ref, definitions []segment.Definition) ([]Page, error) {
	count := f.text.Count()
	switch {
	case ref.Symbol != "":
		return f.resolveSymbol(ref.Symbol, definitions)
	case ref.Start == 0:
		return []Page{f.page(1, count)}, nil
	case ref.Start < 0 || ref.End < ref.Start:
		return nil, fmt.Errorf("%w: the range runs backwards", ErrNoLine)
	case ref.Hash != "":
		return f.resolvePinned(ref)
	case ref.Start > count:
		return nil, fmt.Errorf("%w: the file has %d lines", ErrNoLine, count)
	}
	return []Page{f.page(ref.Start, min(ref.End, count))}, nil
}

func (f *File) page(start, end int) Page {
	return Page{Start: start, End: end, Text: f.text.Slice(start, end)}
}

// resolvePinned finds the ref's text nearest to where it was.
func (f *File) resolvePinned(ref Ref) ([]Page, error) {
	want, err := strconv.ParseUint(ref.Hash, 10, 64)
	if err != nil {
		return nil, ErrStale
	}
	n := ref.End - ref.Start + 1
	shift := basePower(n)
	distance := func(start int) int { return max(start-ref.Start, ref.Start-start) }
	found := 0
	for start := 1; start+n-1 <= f.text.Count(); start++ {
		if rangeHash(f.prefix, start-1, n, shift) == want && (found == 0 || distance(start) < distance(found)) {
			found = start
		}
	}
	if found == 0 {
		return nil, ErrStale
	}
	page := f.page(found, found+n-1)
	page.Moved = found != ref.Start
	return []Page{page}, nil
}

// memberMarks are the ways in which languages join a type and its member.
var memberMarks = strings.NewReplacer("::", ".", "->", ".", "#", ".", ":", ".")

func (f *File) resolveSymbol(symbol string, definitions []segment.Definition) ([]Page, error) {
	symbol = norm.NFC.String(symbol)
	want := "." + memberMarks.Replace(strings.TrimSuffix(symbol, "()"))
	var pages []Page
	for _, d := range definitions {
		inside := len(pages) > 0 && d.End <= pages[len(pages)-1].End // a constructor shares its class's name
		// A symbol may give fewer owners than the definition knows, or more.
		known := memberMarks.Replace(norm.NFC.String("." + d.Parent + "." + d.Name))
		if !inside && (d.Name == symbol || strings.HasSuffix(known, want) || d.Parent != "" && strings.HasSuffix(want, known)) {
			pages = append(pages, f.page(d.Start, d.End))
		}
	}
	if len(pages) == 0 {
		return nil, ErrNoSymbol
	}
	return pages, nil
}

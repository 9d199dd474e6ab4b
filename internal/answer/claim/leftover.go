package claim

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// LeftBehindHead is the head of a [LeftBehind].
const LeftBehindHead = "## Left behind"

// LeftBehind quotes the lines that a change may have broken, by name. What is checked is that
// each quote is its line's, and that no more lines are quoted than are counted.
//
//	N lines sure to be broken, and N possibly. CAVEAT
//	NAME WHAT HAPPENED TO IT ...
//	  sure|possible|unused PATH:LINE: TEXT
type LeftBehind struct {
	Sure, Possible int
	// Caveat says what was not checked.
	Caveat string
	Names  []LeftName
}

// A LeftName is a sentence that starts with a name, and the first of the lines that it is about.
type LeftName struct {
	Sentence string
	Quotes   []Quote
}

// A Quote is a line without its indentation, and cut short if it is long.
type Quote struct {
	// Mark is one of those below.
	Mark, Path string
	Line       int
	Text       string
}

// The marks of a [Quote].
const (
	SureMark     = "sure"
	PossibleMark = "possible"
	UnusedMark   = "unused"
)

// QuoteOf quotes a line.
func QuoteOf(mark string, f *snapshot.File, line int) Quote {
	const longest = 200 // bytes
	text := strings.TrimSpace(f.Lines.Line(line))
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return Quote{mark, f.Path, line, text}
}

func (q Quote) String() string {
	return fmt.Sprintf("  %s %s:%d: %s", q.Mark, format.Path(q.Path), q.Line, q.Text)
}

func (c LeftBehind) paths() (paths []string) {
	for _, name := range c.Names {
		paths = append(paths, each(name.Quotes, func(q Quote) string { return q.Path })...)
	}
	return paths
}

const nothingLeft = "No use was left behind, and no name is undefined."

// Write implements [Claim].
func (c LeftBehind) Write() format.Block {
	counts := fmt.Sprintf("%s sure to be broken, and %s possibly.", prose.Count(c.Sure, "line"),
		prose.Number(c.Possible))
	if c.Sure+c.Possible == 0 {
		counts = nothingLeft
	}
	b := format.Block{Head: LeftBehindHead, Items: []format.Item{{Label: counts + " " + c.Caveat}}}
	for _, name := range c.Names {
		b.Items = append(b.Items, format.Item{Label: name.Sentence})
		b.Items = append(b.Items, each(name.Quotes, func(q Quote) format.Item {
			return format.Item{Label: q.String()}
		})...)
	}
	return b
}

var (
	leftCounts = lazy.Regexp(`^([\d,]+) lines? sure to be broken, and ([\d,]+) possibly\. (.*)`)
	quote      = lazy.Regexp(`^  (\w+) ("(?:[^"\\]|\\.)*"|\S+):(\d+): (.*)`)
)

func readLeftBehind(_ string, b *body) Claim {
	first := b.line()
	c := LeftBehind{Caveat: strings.TrimPrefix(first, nothingLeft+" ")}
	if m := leftCounts().FindStringSubmatch(first); m != nil {
		c = LeftBehind{Sure: number(m[1]), Possible: number(m[2]), Caveat: m[3]}
	}
	for l := range b.lines() {
		if m := quote().FindStringSubmatch(l.rest); m != nil && c.Names != nil {
			last := &c.Names[len(c.Names)-1]
			last.Quotes = append(last.Quotes, Quote{m[1], (&line{m[2]}).word(), number(m[3]), m[4]})
		} else {
			c.Names = append(c.Names, LeftName{Sentence: l.rest})
		}
	}
	return c
}

// Check implements [Claim].
func (c LeftBehind) Check(_ context.Context, a *Answer) error {
	quoted := map[string]map[Quote]bool{SureMark: {}, PossibleMark: {}, UnusedMark: {}}
	for _, name := range c.Names {
		for _, q := range name.Quotes {
			f := a.file(q.Path)
			if f == nil || quoted[q.Mark] == nil || q.Line < 1 || q.Line > f.Lines.Count() ||
				q != QuoteOf(q.Mark, f, q.Line) {
				return fmt.Errorf("%s: line %d is not as it is quoted", q.Path, q.Line)
			}
			quoted[q.Mark][q] = true
		}
	}
	if a.Change == nil || len(quoted[SureMark]) > c.Sure || len(quoted[PossibleMark]) > c.Possible {
		return errors.New("more lines are said to be left behind than are counted")
	}
	return nil
}

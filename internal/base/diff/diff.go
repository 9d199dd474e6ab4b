// Package diff compares two texts by lines.
package diff

import (
	"context"
	"slices"
	"strings"

	"resident/internal/base/lines"
)

// A Hunk replaces some lines with others. An empty side ends on the line before its start.
type Hunk struct{ Was, Now lines.Range }

// Length returns how many lines a side of a hunk has.
func Length(r lines.Range) int { return r.End - r.Start + 1 }

// mostEdits is how far the search for the shortest diff looks ahead, not counting lines that only one text has.
// Past it the diff is right but may be longer, as git's may be. That keeps the time linear.
const mostEdits = 1024

// Between returns the fewest lines to remove and add, by Myers's algorithm.
// Lines are equal if their keys are.
func Between(ctx context.Context, was, now string, key func(line string) string) ([]Hunk, error) {
	numbers := map[string]int{}
	number := func(text string) (all []int) {
		for line := range strings.Lines(text) {
			if line = key(line); numbers[line] == 0 {
				numbers[line] = len(numbers) + 1
			}
			all = append(all, numbers[line])
		}
		return all
	}
	a, b := number(was), number(now)
	x, inWas := alsoIn(a, b, len(numbers))
	y, inNow := alsoIn(b, a, len(numbers))

	var hunks []Hunk
	var last match // in whole texts, counted from 1
	keep := func(m match) {
		if m.x > last.x+1 || m.y > last.y+1 {
			h := Hunk{lines.Range{Start: last.x + 1, End: m.x - 1}, lines.Range{Start: last.y + 1, End: m.y - 1}}
			hunks = appendHunk(hunks, h, a, b)
		}
		last = m
	}
	for done := (match{}); done.x < len(x) && done.y < len(y) && ctx.Err() == nil; {
		matches, end := shortestPath(x[done.x:], y[done.y:])
		for _, m := range matches {
			keep(match{inWas[done.x+m.x], inNow[done.y+m.y]})
		}
		done = match{done.x + end.x, done.y + end.y}
	}
	keep(match{len(a) + 1, len(b) + 1})
	for i := range hunks {
		raise(hunks[:i+1], a, b, numbers[key("\n")], numbers[key("\r\n")])
	}
	return hunks, ctx.Err()
}

// alsoIn returns those of a text's lines that the other text has too, and their line numbers.
func alsoIn(text, other []int, distinct int) (shared, at []int) {
	has := make([]bool, distinct+1)
	for _, line := range other {
		has[line] = true
	}
	for i, line := range text {
		if has[line] {
			shared, at = append(shared, line), append(at, i+1)
		}
	}
	return shared, at
}

// A match is a place in each of two texts.
type match struct{ x, y int }

// shortestPath returns the equal lines on the way to the end of both texts, or as near as mostEdits lead.
func shortestPath(a, b []int) (matches []match, end match) {
	// furthest[d][i] is how far into a the path with d edits gets, if i of them are removals.
	var furthest [][]int32
	// previous gives the removals of the path that one goes on from, and where its last edit leads.
	previous := func(d, i int) (int, int) {
		switch {
		case d == 0:
			return 0, 0
		case i == 0 || i < d && furthest[d-1][i-1] < furthest[d-1][i]:
			return i, int(furthest[d-1][i])
		}
		return i - 1, int(furthest[d-1][i-1]) + 1
	}
	var edits, removals int // of the path to end
	for d := 0; d <= mostEdits && end != (match{len(a), len(b)}); d++ {
		furthest = append(furthest, make([]int32, d+1))
		for i := range d + 1 {
			_, x := previous(d, i)
			y := x + d - 2*i
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			if furthest[d][i] = int32(x); x <= len(a) && y <= len(b) && x+y > end.x+end.y {
				end, edits, removals = match{x, y}, d, i
			}
		}
	}
	for d, i := edits, removals; d >= 0; d-- {
		from, start := previous(d, i)
		for x := int(furthest[d][i]) - 1; x >= start; x-- {
			matches = append(matches, match{x, x + d - 2*i})
		}
		i = from
	}
	slices.Reverse(matches)
	return matches, end
}

// appendHunk joins a hunk that only adds or only removes to the one before, if it ends with the lines between them.
// That keeps a new function in one piece, though its blank lines and braces match others.
func appendHunk(hunks []Hunk, h Hunk, was, now []int) []Hunk {
	if len(hunks) == 0 || Length(h.Was) > 0 && Length(h.Now) > 0 {
		return append(hunks, h)
	}
	before := &hunks[len(hunks)-1]
	gap, text, r := h.Was.Start-1-before.Was.End, was, h.Was
	if Length(h.Was) == 0 {
		text, r = now, h.Now
	}
	if !slices.Equal(text[r.Start-1-gap:r.Start-1], text[r.End-gap:r.End]) {
		return append(hunks, h)
	}
	before.Was.End, before.Now.End = h.Was.End-gap, h.Now.End-gap
	return hunks
}

// raise moves the last of some hunks up until it ends with a blank line, if it only adds or only removes
// and that changes nothing. A new function then starts with its own comment, and not with the next one's.
func raise(hunks []Hunk, was, now []int, blank ...int) {
	h, floor := &hunks[len(hunks)-1], 1
	if len(hunks) > 1 {
		floor = hunks[len(hunks)-2].Was.End + 2
	}
	text, r := was, h.Was
	if Length(h.Was) == 0 {
		text, r = now, h.Now
	} else if Length(h.Now) > 0 {
		return
	}
	for by := 0; ; by++ {
		if slices.Contains(blank, text[r.End-1-by]) {
			h.Was.Start, h.Was.End, h.Now.Start, h.Now.End = h.Was.Start-by, h.Was.End-by, h.Now.Start-by, h.Now.End-by
			return
		} else if h.Was.Start-by <= floor || text[r.Start-2-by] != text[r.End-1-by] {
			return
		}
	}
}

package claim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"resident/internal/base/lazy"
	"resident/internal/format"
	"resident/internal/project/symbol"
)

// The heads of [Symbols] and [Possible].
const (
	SymbolsHead  = `## Symbols, and how many of their lines are shown. list_atoms with match "symbol" gives more`
	PossibleHead = "## Shown lines that only may be uses"
)

// Symbols count the lines that hold each definition's name, by how they bear on it.
//
//	PATH LINE NAME RELATION(SHOWN of LINES) ...
type Symbols []Symbol

// A Symbol has so many Lines of each relation, of which the agent has those Shown.
type Symbol struct {
	symbol.Symbol
	Shown, Lines [symbol.Definition + 1]int
}

func (Symbols) paths() []string { return nil }

// Write implements [Claim].
func (all Symbols) Write() format.Block {
	b := format.Block{Head: SymbolsHead}
	for _, s := range all {
		entries := []string{strconv.Itoa(s.Line), format.Path(s.Qualified())}
		for relation, n := range slices.Backward(s.Lines[:]) {
			if n > 0 {
				entries = append(entries, fmt.Sprintf("%s(%d of %d)", symbol.Relation(relation), s.Shown[relation], n))
			}
		}
		labelled(&b, format.Path(s.Path), entries)
	}
	return b
}

var relationEntry = lazy.Regexp(`(\w+)\((\d+) of (\d+)\)`)

func readSymbols(_ string, b *body) Claim {
	var all Symbols
	for l := range b.lines() {
		path, line, name := l.word(), l.number(), l.word()
		s := Symbol{Symbol: symbol.Undefined(name)}
		if s.Path, s.Line = path, line; s.Qualified() != name { // it has marks that a query may use as separators
			s.Parent, s.Name = "", name
		}
		for _, m := range relationEntry().FindAllStringSubmatch(l.rest, -1) {
			for relation := range symbol.Definition + 1 {
				if relation.String() == m[1] {
					s.Shown[relation], s.Lines[relation] = number(m[2]), number(m[3])
				}
			}
		}
		all = append(all, s)
	}
	return all
}

// Check resolves each symbol again. It also checks the answer's [Possible] lines, which are of these symbols.
func (all Symbols) Check(ctx context.Context, a *Answer) error {
	for _, said := range all {
		result, err := a.Resolver().Lines(ctx, said.Symbol)
		if err != nil {
			return err
		}
		found := Symbol{Symbol: said.Symbol}
		for _, l := range result.Lines {
			shown := 1 - a.hidden(l.File.Path, l.Number)
			found.Lines[l.Relation]++
			found.Shown[l.Relation] += shown
			isMarked := func(p Possible) bool { return slices.Contains(p[l.File.Path], l.Number) }
			if l.Relation == symbol.Possible && shown > 0 && !slices.ContainsFunc(All[Possible](a.Claims), isMarked) {
				return fmt.Errorf("%s: line %d only may be a use, and is not marked so", l.File.Path, l.Number)
			}
		}
		if found != said {
			return fmt.Errorf("%s: %s is said to have %v of %v lines shown, but has %v of %v",
				said.Path, said.Qualified(), said.Shown, said.Lines, found.Shown, found.Lines)
		}
	}
	return nil
}

// Possible has, by path, the lines that the agent has and that only may be uses of one of the [Symbols].
//
//	PATH LINE ...
type Possible map[string][]int

func (Possible) paths() []string { return nil }

// Write implements [Claim].
func (p Possible) Write() format.Block { return writeNumbers(PossibleHead, p) }

func readPossible(_ string, b *body) Claim { return Possible(readNumbers(b)) }

// Check expects no line too many. [Symbols.Check] expects none too few.
func (p Possible) Check(ctx context.Context, a *Answer) error {
	possible := Possible{}
	for _, s := range slices.Concat(All[Symbols](a.Claims)...) {
		result, err := a.Resolver().Lines(ctx, s.Symbol)
		if err != nil {
			return err
		}
		for _, l := range result.Lines {
			if l.Relation == symbol.Possible {
				possible[l.File.Path] = append(possible[l.File.Path], l.Number)
			}
		}
	}
	for path, numbers := range p {
		for _, n := range numbers {
			if !slices.Contains(possible[path], n) || a.hidden(path, n) > 0 {
				return fmt.Errorf("%s: line %d is not a shown line that may be a use", path, n)
			}
		}
	}
	return nil
}

func writeNumbers(head string, byPath map[string][]int) format.Block {
	b := format.Block{Head: head}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		labelled(&b, format.Path(path), each(slices.Compact(slices.Sorted(slices.Values(byPath[path]))), strconv.Itoa))
	}
	return b
}

func readNumbers(b *body) map[string][]int {
	byPath := map[string][]int{}
	for l := range b.lines() {
		path := l.word()
		byPath[path] = each(l.words(), number)
	}
	return byPath
}

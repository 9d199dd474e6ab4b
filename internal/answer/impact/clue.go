package impact

import (
	"cmp"

	"resident/internal/base/lines"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// A clue is a word, a pair of neighbouring words or a whole line that the change
// has. Other lines that hold it may be affected.
type clue struct {
	traits [traitCount]bool
	// changed counts the changed lines that hold it, and lines its other holders.
	changed, lines int
	// definitions counts those that it is the name of.
	definitions int
	weight      float64
}

// A trait is a way in which a clue bears on the change.
type trait uint8

const (
	removedName  trait = iota // of a definition or a file
	newSignature              // of a function or type
	addedName
	editedName  // of the definition around a changed line
	ownerName   // of that definition's type, or of the file
	siblingName // of the definition beside an added one, which is used where the new one will be
	definedName // of any definition in a changed file
	onRemovedLine
	onAddedLine
	onNearLine
	vanished // the file no longer has it
	fresh    // the file did not have it before
	compoundWord
	wordPair
	wholeLine
	wordPart // of a name that is new to its file, which is likely to go beside names like it
	traitCount
)

// nearLines is how far from a hunk a line still says where such a change goes.
const nearLines = 2

// clues are by key.
type clues map[uint64]*clue

// eachKey visits the keys of a line's words, of its pairs of words and of the
// whole line. Case and separators do not count, so max_size is maxSize and --max-size.
func eachKey(line string, visit func(key uint64, shape trait, text string)) {
	const fewestWords = 3 // fewer are a pair, or a word
	var previous, whole uint64
	words := 0
	for i := 0; i < len(line); i++ {
		start, key := i, uint64(0)
		for ; i < len(line) && isInName(line, i); i++ {
			if c := line[i]; c != '_' && c != '-' {
				key = (key ^ uint64(c|0x20)) * prime
			}
		}
		if key == 0 {
			continue
		}
		visit(key, compoundWord, line[start:i])
		eachPart(line[start:i], func(key uint64) { visit(key, wordPart, "") })
		if words > 0 {
			visit((previous*prime+1)*prime^key, wordPair, "")
		}
		previous, whole, words = key, (whole+2)*prime^key, words+1
	}
	if words >= fewestWords {
		visit(whole, wholeLine, "")
	}
}

// prime is that of the FNV hash.
const prime = 1099511628211

// eachPart visits the keys of a compound name's parts.
func eachPart(name string, visit func(key uint64)) {
	const seed, shortest = 1, 3 // the seed sets a part apart from the same word standing alone
	key, start := uint64(seed), 0
	for i := range len(name) + 1 {
		isSeparator := i < len(name) && (name[i] == '_' || name[i] == '-')
		startsPart := i > 0 && i < len(name) && name[i] >= 'A' && name[i] <= 'Z' && name[i-1] >= 'a'
		if isSeparator || startsPart || i == len(name) {
			if i-start >= shortest && i-start < len(name) {
				visit(key)
			}
			key, start = seed, i
		}
		if isSeparator {
			start++
		} else if i < len(name) {
			key = (key ^ uint64(name[i]|0x20)) * prime
		}
	}
}

// keyOf returns the key of a name.
func keyOf(name string) (found uint64) {
	eachKey(name, func(key uint64, _ trait, _ string) { found = cmp.Or(found, key) })
	return found
}

func isInName(line string, i int) bool {
	isLetter := func(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80 }
	c := line[i]
	return isLetter(c) || c == '_' || c >= '0' && c <= '9' ||
		c == '-' && i > 0 && i+1 < len(line) && isLetter(line[i-1]) && isLetter(line[i+1])
}

// note gives a trait to everything in a text.
func (all clues) note(text string, t trait) {
	eachKey(text, func(key uint64, shape trait, word string) {
		c := all[key]
		if shape == wordPart && t != fresh && t != addedName {
			return
		}
		if c == nil {
			c = &clue{}
			all[key] = c
		}
		c.traits[t] = true
		c.traits[shape] = c.traits[shape] || shape != compoundWord || change.IsCompound(word)
		if t == onRemovedLine || t == onAddedLine {
			c.changed++
		}
	})
}

// keysIn returns the words of some lines by key, as far as the text has them. A pair or a line is a space.
func keysIn(text lines.Text, r lines.Range) map[uint64]string {
	keys := map[uint64]string{}
	for n := max(1, r.Start); n <= min(r.End, text.Count()); n++ {
		eachKey(text.Line(n), func(key uint64, shape trait, word string) {
			if shape != wordPart {
				keys[key] = cmp.Or(word, " ")
			}
		})
	}
	return keys
}

func cluesOf(c *change.Change) clues {
	all := clues{}
	for _, f := range c.Files {
		all.noteNames(f)
		if f.Status != change.Deleted {
			all.noteLines(f)
		}
	}
	for _, f := range c.Files {
		for _, d := range f.Now.Definitions {
			if c := all[keyOf(d.Name)]; c != nil {
				c.traits[definedName] = true
			}
		}
	}
	return all
}

func (all clues) noteNames(f *change.File) {
	for _, name := range []string{f.Path, f.From} {
		all.note(stemOf(name), ownerName)
	}
	if f.Status == change.Deleted || f.From != "" {
		all.note(stemOf(f.OldPath()), removedName)
	}
	added := map[int]bool{}
	for _, t := range f.Definitions {
		all.note(t.Parent, ownerName)
		switch t.Touch {
		case change.Removed:
			all.note(t.Name, removedName)
		case change.NewSignature:
			all.note(change.CalledAs(t.Definition), newSignature)
		case change.Edited:
			all.note(t.Name, editedName)
		case change.Introduced:
			all.note(t.Name, addedName)
			added[t.Line] = !t.Inner
		}
	}
	last := map[string]segment.Definition{} // by parent
	for _, d := range f.Now.Definitions {
		if before, ok := last[d.Parent]; ok && added[d.Line] && !added[before.Line] {
			all.note(before.Name, siblingName)
		} else if ok && added[before.Line] && !added[d.Line] {
			all.note(d.Name, siblingName)
		}
		last[d.Parent] = d
	}
}

func (all clues) noteLines(f *change.File) {
	note := func(text lines.Text, start, end int, t trait) {
		for n := max(1, start); n <= min(end, text.Count()); n++ {
			all.note(text.Line(n), t)
		}
	}
	was, now := f.Was.Lines, f.Now.Lines
	inWas, inNow := keysIn(was, lines.Range{End: was.Count()}), keysIn(now, lines.Range{End: now.Count()})
	for _, h := range f.Hunks {
		note(was, h.Was.Start, h.Was.End, onRemovedLine)
		note(now, h.Now.Start, h.Now.End, onAddedLine)
		note(now, h.Now.Start-nearLines, h.Now.Start-1, onNearLine)
		note(now, h.Now.End+1, h.Now.End+nearLines, onNearLine)
		for key := range keysIn(was, h.Was) {
			all[key].traits[vanished] = all[key].traits[vanished] || inNow[key] == ""
		}
		for key, word := range keysIn(now, h.Now) {
			if inWas[key] == "" {
				all[key].traits[fresh] = true
				all.note(word, fresh)
			}
		}
	}
}

package ledger

import (
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/word"
	"resident/internal/base/wordset"
)

// maxAtomWords bounds the quadratic search for atoms inside an atom. Past it
// an inner atom is merely given twice.
const maxAtomWords = 16

// Compact drops each atom that stands as a whole token inside another, as
// "log.Fatal" does in "log.Fatal.x" but not in "log.Fatalf". A list of the
// result therefore holds every one of atoms. Defined names always stay, since
// their place says where they are defined.
func Compact(atoms []Atom) []Atom {
	index := make(map[string]int32, len(atoms))
	for i, a := range atoms {
		if !a.Defined {
			index[a.Text] = int32(i)
		}
	}
	inner := make([]bool, len(atoms))
	dropped := 0
	var starts, ends []int
	for _, a := range atoms {
		starts, ends = starts[:0], ends[:0]
		for start, end := range word.All(a.Text) {
			if len(starts) == maxAtomWords {
				break
			}
			starts, ends = append(starts, start), append(ends, end)
		}
		// "/user" and "docs/" open "/user/name" and "docs/a.md" with their slashes.
		if len(starts) > 0 && starts[0] > 0 {
			starts = append(starts, 0)
		}
		for _, end := range ends {
			if strings.HasPrefix(a.Text[end:], "/") {
				ends = append(ends, end+1)
			}
		}
		for _, start := range starts {
			for _, end := range ends {
				if end <= start || end-start == len(a.Text) {
					continue
				}
				if j, ok := index[a.Text[start:end]]; ok && !inner[j] {
					inner[j] = true
					dropped++
				}
			}
		}
	}
	kept := make([]Atom, 0, len(atoms)-dropped)
	for i, a := range atoms {
		if !inner[i] {
			kept = append(kept, a)
		}
	}
	return kept
}

// Missing returns the atoms that do not stand in shown as whole tokens: the
// ledger that shown owes. Their order is kept.
func Missing(atoms []Atom, shown string) []Atom {
	if len(atoms) == 0 {
		return nil
	}
	index := indexWords(shown)
	var missing []Atom
	for _, a := range atoms {
		if !index.holds(a.Text) {
			missing = append(missing, a)
		}
	}
	return missing
}

// A wordIndex chains the occurrences of each word of a text, so that finding
// an atom visits only the places of its rarest word.
type wordIndex struct {
	text   string
	words  map[string]wordEntry
	places []wordPlace
	// fields is the text's entries, if it is read as a list. It is made on demand.
	fields wordset.Set
}

// longChain is where following a word's places costs more than indexing the
// fields. A list of addresses or versions has many atoms made of few words.
const longChain = 256

type wordEntry struct{ last, count int32 }

type wordPlace struct{ offset, previous int32 }

func indexWords(text string) wordIndex {
	const bytesPerWord, bytesPerDistinctWord = 6, 24 // guesses that spare most regrowth
	x := wordIndex{
		text:   text,
		words:  make(map[string]wordEntry, len(text)/bytesPerDistinctWord),
		places: make([]wordPlace, 1, len(text)/bytesPerWord+1), // place 0 ends every chain
	}
	for start, end := range word.All(text) {
		e := x.words[text[start:end]]
		x.places = append(x.places, wordPlace{int32(start), e.last})
		x.words[text[start:end]] = wordEntry{int32(len(x.places) - 1), e.count + 1}
	}
	return x
}

func (x *wordIndex) holds(atom string) bool {
	var rarest wordEntry
	within := 0
	for start, end := range word.All(atom) {
		e, ok := x.words[atom[start:end]]
		if !ok {
			return false
		}
		if rarest.count == 0 || e.count < rarest.count {
			rarest, within = e, start
		}
	}
	if rarest.count == 0 {
		return strings.Contains(x.text, atom) // an operator's name has no word
	}
	if rarest.count > longChain {
		if x.fields == nil {
			x.fields = wordset.Of(x.text)
		}
		if x.fields.Has(atom) {
			return true
		}
	}
	for p := rarest.last; p != 0; p = x.places[p].previous {
		start := int(x.places[p].offset) - within
		if start >= 0 && strings.HasPrefix(x.text[start:], atom) &&
			word.IsBoundary(x.text, start) && word.IsBoundary(x.text, start+len(atom)) {
			return true
		}
	}
	return false
}

// A lineIndex finds names on given lines of a text.
type lineIndex struct {
	text  lines.Text
	words map[int]*wordIndex // by line, made on demand
}

func (x lineIndex) holds(name string, n int) bool {
	if name == "" || n < 1 || n > x.text.Count() {
		return false
	}
	// Nearly every name is near the start of its line. Searching further would
	// be quadratic in a bundle, which has all its definitions on one.
	const near = 200
	line := strings.TrimSuffix(x.text.Line(n), "\n")
	if i := strings.Index(line[:min(len(line), near)], name); i >= 0 && word.IsBoundary(line, i) && word.IsBoundary(line, i+len(name)) {
		return true
	}
	if x.words[n] == nil {
		index := indexWords(line)
		x.words[n] = &index
	}
	return x.words[n].holds(name)
}

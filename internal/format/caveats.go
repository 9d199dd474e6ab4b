package format

import (
	"strings"

	"resident/internal/base/prose"
)

// CaveatsHead opens the section that names what a call did not search.
const CaveatsHead = "## Not searched"

// mostNamed keeps a caveat to a line, however many there are of its kind.
const mostNamed = 5

// A Caveat is one kind of thing that a call did not search, or could not use.
type Caveat struct {
	// Noun names one of them, and Remedy says what reaches it. Neither holds anything from the tree.
	Noun, Remedy string
	// Names are spelled for a result. Count may be more than there are of them.
	Names []string
	Count int
}

// Caveats are those of one call. They never depend on its query or its intent.
type Caveats []Caveat

// Remark returns a sentence for a header, after a space, or "".
func (cs Caveats) Remark() string {
	if len(cs) == 0 {
		return ""
	}
	counts := make([]string, len(cs))
	for i, c := range cs {
		counts[i] = c.Noun + " (" + prose.Number(c.Count) + ")"
	}
	return " Caveats, explained in the last section: " + strings.Join(counts, ", ") + "."
}

// Blocks returns the section, if there is one.
func (cs Caveats) Blocks() []Block {
	if len(cs) == 0 {
		return nil
	}
	b := Block{Head: CaveatsHead}
	for _, c := range cs {
		item := Item{Label: c.Noun + " (" + c.Remedy + "):"}
		item.List = append(item.List, c.Names[:min(len(c.Names), mostNamed)]...)
		switch more := c.Count - len(item.List); {
		case more == c.Count:
			item.List = []string{prose.Number(more)}
		case more > 0:
			item.List = append(item.List, "and "+prose.Number(more)+" more")
		}
		b.Items = append(b.Items, item)
	}
	return []Block{b}
}

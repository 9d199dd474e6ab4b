package terms

// A Table numbers distinct terms from 0 in the order they were added. It is
// several times faster than a map when most look-ups miss, as they do here.
type Table struct {
	slots []int32 // a term's number plus one, or 0
	terms []Term
}

// Terms returns the terms in the order of their numbers.
func (t *Table) Terms() []Term { return t.terms }

// Find returns the number of term, or -1.
func (t *Table) Find(term Term) int {
	if len(t.slots) == 0 {
		return -1
	}
	return int(t.slots[t.slot(term)]) - 1
}

// Add returns the number of term, giving it the next one if it is new.
func (t *Table) Add(term Term) int {
	const sparseness = 4 // slots for each term, so that a miss seldom probes twice
	if len(t.terms)*sparseness >= len(t.slots) {
		t.slots = make([]int32, max(1024, 4*len(t.slots)))
		for i, known := range t.terms {
			t.slots[t.slot(known)] = int32(i + 1)
		}
	}
	slot := &t.slots[t.slot(term)]
	if *slot == 0 {
		t.terms = append(t.terms, term)
		*slot = int32(len(t.terms))
	}
	return int(*slot) - 1
}

func (t *Table) slot(term Term) int {
	mask := len(t.slots) - 1
	i := int(term) & mask
	for t.slots[i] != 0 && t.terms[t.slots[i]-1] != term {
		i = (i + 1) & mask
	}
	return i
}

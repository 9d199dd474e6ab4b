package rank

// isCallee reports whether one of the first few matches uses a segment by a
// name that is its alone. A sure match takes nearly all the probability, but
// cannot be understood without these. No match is sure if the tree lacks most
// of the intent's words.
func (e *Features) isCallee(f *file, segment int) bool {
	const floor = 0.5 // what one use by any of the best three segments gives
	row := &f.segmentRows[segment]
	return e.known >= 0.5 && e.isWanted(f) && max(row.called, row.calledByTests) >= floor
}

// why names the strongest tie between a segment and the intent, or returns ""
// if there is none. The most specific reason comes first, and each floor is
// about where a reader would agree with it. The model, not these, decides the order.
func (f *file) why(segment int) string {
	const trace = 1e-6
	switch s := &f.segmentRows[segment]; {
	case s.frameFunction >= 0.3:
		return "a stack frame names it"
	case s.frameLine >= 0.8:
		return "the intent points at its lines"
	case s.nameQualified >= 1 || s.nameNamed >= 0.4:
		return "the intent names it"
	case s.phrase >= 0.6:
		return "it holds text that the intent quotes"
	case s.nameTitle >= 0.5:
		return "its name matches the intent"
	case s.names >= 0.4:
		return usesNames
	case s.words >= 0.4:
		return sharesWords
	case s.called >= 0.2:
		return usedByBest
	case s.calls >= 0.2:
		return "it uses the best matches"
	case s.calledByTests >= 0.2:
		return "matching tests or docs use it"
	case f.row.pathNamed >= 0.3:
		return "the intent names its file"
	case f.row.stemTitle >= 0.5:
		return "its file's name matches the intent"
	case s.neighbour >= 0.4:
		return "it stands beside a match"
	case s.words >= trace:
		return sharesWords
	case s.names >= trace:
		return usesNames
	case s.called >= trace:
		return usedByBest
	case f.row.rank >= 0.5:
		return "its file matches the intent"
	}
	return ""
}

const (
	usesNames   = "it uses names from the intent"
	sharesWords = "it shares words with the intent"
	usedByBest  = "the best matches use it"
)

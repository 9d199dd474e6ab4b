package rank

import (
	"strings"

	"resident/segment"
)

// A segment longer than wholeBytes is ranked in passages of about
// passageBytes, some 30 lines: enough to edit from, and small enough that one
// long function cannot take a tenth of a tight budget.
const (
	wholeBytes   = 1600
	passageBytes = 1100
)

// An IndexedPassage is the unit that gets a score.
type IndexedPassage struct {
	Segment       int32
	Start, End    int32 // lines
	Offset, Bytes int32 // its place in the file's text
	Length        int32 // in terms
	// Shares of its lines that branch, are comments, import, call or assign, are items of a list, and raise an error.
	Branches, Comments, Imports, Statements, Items, Raises float32
}

// What cutting before a line costs, in bytes of distance from the ideal size.
// Together they put the cut between whole statements wherever one is in reach.
const (
	indentCost  = 100  // for each column: a level of nesting is worth ten lines
	crowdedCost = 500  // no blank line is before it
	closerCost  = 2000 // it closes a block, and belongs with what is above
)

// cut divides a segment at its shallowest lines, preferring those after a blank.
func cut(seg segment.Segment, index int, passages []IndexedPassage) []IndexedPassage {
	text, first := seg.Text, seg.Start
	for len(text) > wholeBytes {
		best, bestLine, bestCost := 0, 0, 0
		offset, line, afterBlank := 0, first, false
		for l := range strings.Lines(text) {
			if offset > passageBytes*3/2 && best > 0 || len(text)-offset < passageBytes/3 {
				break
			}
			trimmed := strings.TrimSpace(l)
			if offset >= passageBytes/2 && trimmed != "" {
				cost := indentCost*indentation(l) + max(offset-passageBytes, passageBytes-offset)
				if !afterBlank {
					cost += crowdedCost
				}
				if strings.IndexByte("})]", trimmed[0]) >= 0 || trimmed == "end" {
					cost += closerCost
				}
				if best == 0 || cost < bestCost {
					best, bestLine, bestCost = offset, line, cost
				}
			}
			offset, line, afterBlank = offset+len(l), line+1, trimmed == ""
		}
		if best == 0 {
			break
		}
		passages = appendPassage(passages, index, first, bestLine-1, text[:best])
		text, first = text[best:], bestLine
	}
	return appendPassage(passages, index, first, seg.End, text)
}

// indentation counts a tab as four columns.
func indentation(line string) int {
	n := len(line) - len(strings.TrimLeft(line, " \t"))
	return n + 3*strings.Count(line[:n], "\t")
}

func appendPassage(passages []IndexedPassage, segment, start, end int, text string) []IndexedPassage {
	p := IndexedPassage{Segment: int32(segment), Start: int32(start), End: int32(end), Bytes: int32(len(text))}
	if n := len(passages); n > 0 {
		p.Offset = passages[n-1].Offset + passages[n-1].Bytes
	}
	return append(passages, p)
}

// describeLines counts the sorts of line in a passage's text, which stands at offset in a segment with these comments.
func (p *IndexedPassage) describeLines(text string, offset int32, comments []Span) {
	share := 1 / float32(p.End-p.Start+1)
	for line := range strings.Lines(text) {
		isComment := covers(&comments, offset)
		offset += int32(len(line))
		if isComment {
			p.Comments += share
			continue
		}
		line = strings.TrimSpace(strings.TrimLeft(line, " \t}"))
		word, _, _ := strings.Cut(line[:min(len(line), len("require_relative "))], " ")
		switch word {
		case "if", "elif", "elsif", "else", "elseif", "unless", "for", "while", "case", "when", "match", "switch", "return":
			p.Branches += share
		case "import", "from", "use", "using", "#include", "require", "require_relative", "package":
			p.Imports += share
		case "raise", "throw":
			p.Raises += share
		default:
			if strings.ContainsAny(line, "(=") {
				p.Statements += share
			} else if strings.HasSuffix(line, ",") || strings.HasSuffix(line, `"`) {
				p.Items += share
			}
		}
	}
}

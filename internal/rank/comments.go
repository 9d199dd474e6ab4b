package rank

import "strings"

// CommentsIn returns the bytes of the lines that are comments or docstrings.
// It goes by how a line starts, which is near enough in any language.
func CommentsIn(text string) []Span {
	var spans []Span
	offset, closer, quotes := 0, "", 0
	for line := range strings.Lines(text) {
		trimmed, isComment := strings.TrimSpace(line), true
		switch docstring := strings.TrimPrefix(trimmed, "r"); {
		case closer != "":
			if strings.Contains(trimmed, closer) {
				closer = ""
			}
		case strings.HasPrefix(docstring, `"""`):
			// Quotes alone on a line after a call or an assignment close a string.
			if strings.Count(trimmed, `"""`) == 1 && quotes%2 == 0 {
				closer = `"""`
			}
		case strings.HasPrefix(trimmed, "/*"):
			if !strings.Contains(trimmed, "*/") {
				closer = "*/"
			}
		default:
			word, _, _ := strings.Cut(trimmed, " ")
			isComment = strings.HasPrefix(word, "//") || word == "#" || word == "#:" || word == "--" || word == "*"
		}
		start, end := int32(offset), int32(offset+len(line))
		if n := len(spans); isComment && n > 0 && spans[n-1].Limit == start {
			spans[n-1].Limit = end
		} else if isComment {
			spans = append(spans, Span{start, end})
		}
		offset, quotes = offset+len(line), quotes+strings.Count(line, `"""`)
	}
	return spans
}

// covers reports whether an offset is in one of some spans, and drops those that
// lie before it. So offsets must be asked about in order.
func covers(spans *[]Span, offset int32) bool {
	for len(*spans) > 0 && (*spans)[0].Limit <= offset {
		*spans = (*spans)[1:]
	}
	return len(*spans) > 0 && (*spans)[0].First <= offset
}

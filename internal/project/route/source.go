package route

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/word"
	"resident/internal/parse/filetype"
	"resident/segment"
)

// longestChain bounds the calls in a.b().c(), so that reading a file stays linear.
const longestChain = 32

// A source is a file as the table's rules read it: calls, their arguments and strings, in any language.
type source struct {
	path, language string
	lines          lines.Text
	definitions    []segment.Definition
	within         []*segment.Definition // by line
	// code is text with spaces for its comments, and quote marks for all of each string.
	text, code string
	// partner gives the offset of each bracket's other half.
	partner map[int]int
}

func newSource(path string, text lines.Text) *source {
	t := filetype.ByPath(path)
	s := &source{path: path, language: t.Name, lines: text, text: text.String(), partner: map[int]int{}}
	code := []byte(s.text)
	if t.Embeds == nil {
		code = t.MarksAt(path).Code(s.text) // which hides the brackets of a regex
	}
	templates := 0 // how many "${" are open
	t.Regions(path, s.text, func(start, end int, r filetype.Reading) {
		region, filler := s.text[start:end], byte('"')
		switch isCode := r == filetype.AsCode || r == filetype.AsConfig; {
		case region == "", isCode && templates == 0:
			return
		case isCode:
		case strings.IndexByte("\"'`}", region[0]) < 0:
			filler = ' '
		case region[0] == '}' && !strings.HasSuffix(region, "${"):
			templates--
		case region[0] == '`' && strings.HasSuffix(region, "${"):
			templates++
		}
		for i := start; i < end; i++ {
			code[i] = filler
		}
	})
	s.code = string(code)
	var open []int
	for i, c := range code {
		if last := len(open) - 1; c == '(' || c == '[' || c == '{' {
			open = append(open, i)
		} else if last >= 0 && (c == ')' || c == ']' || c == '}') {
			s.partner[i], s.partner[open[last]], open = open[last], i, open[:last]
		}
	}
	return s
}

// A span is the bytes from start up to end.
type span struct{ start, end int }

func (s *source) at(i int, prefix string) bool { return strings.HasPrefix(s.code[i:], prefix) }

// skip returns the first offset from i whose byte is none of some.
func (s *source) skip(i int, bytes string) int {
	return len(s.code) - len(strings.TrimLeft(s.code[i:], bytes))
}

// skipBack is skip, backwards.
func (s *source) skipBack(i int, bytes string) int { return len(strings.TrimRight(s.code[:i], bytes)) }

const (
	space     = " \t\r\n"
	nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"
)

// next returns the offset after the byte at i, or after the brackets that it opens.
func (s *source) next(i int) int { return max(i, s.partner[i]) + 1 }

// split cuts a list at its own commas.
func (s *source) split(list span) (items []span) {
	start := list.start
	for i := start; i <= list.end; i = s.next(i) {
		if i == list.end || s.code[i] == ',' {
			if item := (span{s.skip(start, space), s.skipBack(i, space)}); item.start < item.end {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

// inside returns what stands within the brackets that open at i.
func (s *source) inside(i int) span { return span{i + 1, max(i+1, s.partner[i])} }

var accessors = []string{".", "->", "::"}

// receiver returns the name that a chain of calls starts from, "r" for the Get of r.With(a).Get, and where it stands.
func (s *source) receiver(i int) (name string, at int) {
	for range longestChain {
		end := s.skipBack(i, space)
		before := end
		for _, accessor := range accessors {
			if strings.HasSuffix(s.code[:before], accessor) {
				end = s.skipBack(before-len(accessor), space)
			}
		}
		if end == before || end == 0 {
			break
		}
		if open, ok := s.partner[end-1]; !ok || open >= end {
			i = s.skipBack(end, nameBytes)
			return s.code[i:end], i
		}
		i = s.skipBack(s.partner[end-1], nameBytes)
	}
	return "", i
}

// chain visits the calls that follow the one that ends at i, and returns where the last one ends.
func (s *source) chain(i int, visit func(name string, arguments span)) int {
	for range longestChain {
		dot := s.skip(i, space)
		name := s.skip(s.skip(dot, ".->"), space)
		open := word.End(s.code, name)
		if name == dot || open == name || !s.at(open, "(") {
			break
		}
		visit(s.code[name:open], s.inside(open))
		i = s.next(open)
	}
	return i
}

// interpolation matches the ways to put a name into a string, other than "${name}".
var interpolation = lazy.Regexp(`#\{([^}]*)\}|\{\$([^}]*)\}|\{\{(.*?)\}\}|<%=(.*?)%>|\$([a-zA-Z_]\w*)|%[sdv]`)

// template reads the strings and names that are joined from offset i on. It writes each name as
// "${name}", so that base + "/pots/" + id becomes "${base}/pots/${id}".
func (s *source) template(i int) (text string, end int) {
	var joined strings.Builder
	for {
		quote := s.skip(i, "rf$@") // the prefixes of raw and formatted strings
		if s.at(quote, `"`) {
			end = s.skip(quote, `"`)
			literal := strings.Trim(s.text[quote:end], s.text[quote:quote+1])
			if strings.ContainsAny(s.code[i:quote], "f$") {
				literal = strings.ReplaceAll(literal, "{", "${")
			}
			joined.WriteString(interpolation().ReplaceAllString(literal, "$${$1$2$3$4$5}"))
		} else {
			for end = s.skip(i, nameBytes+".:"); s.at(end, "(") || s.at(end, "[") || s.at(end, "->"); {
				end = s.skip(s.next(end), nameBytes+".>")
			}
			joined.WriteString("${" + strings.TrimPrefix(s.code[i:s.skip(i, nameBytes+".:")], "$") + "}")
		}
		joiner := s.skip(end, space)
		if !s.at(joiner, "+") && (s.language != "php" || !s.at(joiner, ".")) {
			return joined.String(), end
		}
		i = s.skip(joiner+1, space)
	}
}

package claim

import (
	"iter"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/format"
)

// A body is the text that is still to be read.
type body struct{ rest string }

// take returns the next n lines with their endings, or as many as there are.
func (b *body) take(n int) string {
	end := 0
	for ; n > 0 && end < len(b.rest); n-- {
		line, _, _ := strings.Cut(b.rest[end:], "\n")
		end = min(end+len(line)+1, len(b.rest))
	}
	text := b.rest[:end]
	b.rest = b.rest[end:]
	return text
}

func (b *body) line() string { return strings.TrimSuffix(b.take(1), "\n") }

// counted takes the lines that a label ending in ", N lines" announces.
func (b *body) counted(label string) string {
	count := &line{label[strings.LastIndex(label, ",")+1:]}
	count.skip(" ")
	return b.take(count.number())
}

// lines yields the lines up to the next head.
func (b *body) lines() iter.Seq[*line] {
	return func(yield func(*line) bool) {
		for b.rest != "" && !strings.HasPrefix(b.rest, fileHead) && !strings.HasPrefix(b.rest, "## ") {
			if !yield(&line{b.line()}) {
				return
			}
		}
	}
}

// A line is the words that are still to be read of one.
type line struct{ rest string }

// skip takes a prefix off, if the line has it.
func (l *line) skip(prefix string) (found bool) {
	l.rest, found = strings.CutPrefix(l.rest, prefix)
	return found
}

// label takes the text before the first colon.
func (l *line) label() (label string) {
	label, l.rest, _ = strings.Cut(l.rest, ": ")
	return label
}

// word takes one word, which may be in quotes.
func (l *line) word() (word string) {
	if quoted, err := strconv.QuotedPrefix(l.rest); err == nil && quoted[0] == '"' {
		word, _ = strconv.Unquote(quoted)
		l.rest = strings.TrimPrefix(l.rest[len(quoted):], " ")
		return word
	}
	word, l.rest, _ = strings.Cut(l.rest, " ")
	return word
}

// words takes all that are left.
func (l *line) words() (words []string) {
	for l.rest != "" {
		words = append(words, l.word())
	}
	return words
}

// number takes a word, and returns 0 unless it is a number.
func (l *line) number() int { return number(l.word()) }

func number(text string) int {
	n, _ := strconv.Atoi(strings.ReplaceAll(strings.Trim(text, "()"), ",", ""))
	return n
}

// span takes "A-B".
func (l *line) span() lines.Range {
	start, end, _ := strings.Cut(l.word(), "-")
	return lines.Range{Start: number(start), End: number(end)}
}

var bareRef = lazy.Regexp(`^([^" ]\S*):\d+-\d+(?: |$)`)

// ref takes what [ref] wrote.
func (l *line) ref() (path string, at lines.Range) {
	if m := bareRef().FindStringSubmatch(l.rest); m != nil {
		path, l.rest = m[1], l.rest[len(m[1]):]
	} else {
		path = l.word()
	}
	if l.skip(":") {
		at = l.span()
	}
	return path, at
}

// ref writes "PATH:A-B", or the path alone where there are no lines.
func ref(path string, at lines.Range) string {
	if at.Start == 0 {
		return format.Path(path)
	}
	return format.Path(path) + ":" + strconv.Itoa(at.Start) + "-" + strconv.Itoa(at.End)
}

// word writes a name so that it cannot pass for several.
func word(name string) string {
	if name == "" || strings.ContainsAny(name, " \"\r\n") {
		return strconv.Quote(name)
	}
	return name
}

// labelled adds a line of entries to a block, unless there are none.
func labelled(b *format.Block, label string, entries []string) {
	if len(entries) > 0 {
		b.Items = append(b.Items, format.Item{Label: label, List: entries})
	}
}

// each returns what f makes of each value.
func each[T, U any](values []T, f func(T) U) []U {
	made := make([]U, len(values))
	for i, v := range values {
		made[i] = f(v)
	}
	return made
}

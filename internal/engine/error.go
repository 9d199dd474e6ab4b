package engine

import (
	"fmt"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/format"
)

// An Error names the cause of a failed call and the next step. Paths and
// whatever else comes from the tree stand in its fence.
type Error struct {
	Kind     ErrorKind
	Document *format.Document
}

// ErrorKind says whose move it is.
type ErrorKind uint8

// The kinds of error.
const (
	Failed  ErrorKind = iota // the call was sound, but could not be done
	Usage                    // an argument is wrong
	Refused                  // the coverage does not fit the budget
)

func (e *Error) Error() string { return strings.TrimSuffix(e.Document.String(), "\n") }

// failure makes an error from a message, which must hold nothing from the
// tree, and the paths that it is about.
func failure(kind ErrorKind, message string, paths ...string) *Error {
	d := &format.Document{Header: message}
	if len(paths) > 0 {
		d.Blocks = make([]format.Block, 1)
		for _, p := range paths {
			d.Blocks[0].Items = append(d.Blocks[0].Items, format.Item{Label: format.Path(shorten(p))})
		}
	}
	return &Error{kind, d}
}

// shorten keeps an echoed argument from flooding an error.
func shorten(s string) string {
	const longest = 300
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return s
}

func overLimit(what string, n, limit int, next string) *Error {
	return failure(Usage, fmt.Sprintf("Too many %s: %s, over the limit of %s. %s", what, prose.Number(n), prose.Number(limit), next))
}

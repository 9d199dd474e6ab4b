package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/source/walk"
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

// pathError explains why a call's folder could not be listed.
func pathError(err error, folder string) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	next := "Give a folder relative to the root, or leave `path` out for the whole root."
	switch {
	case errors.Is(err, walk.ErrNotFolder):
		next = "Give its folder as `path` and the file in `include`, or read it with page_original."
	case errors.Is(err, walk.ErrOutside):
		next += " Only --root, at start-up, adds a root."
	case errors.Is(err, walk.ErrTooManyFiles):
		next = ""
	}
	return failure(Failed, fmt.Sprintf("Cannot read this path: %v. %s", err, next), folder)
}

func overLimit(what string, n, limit int, next string) *Error {
	return failure(Usage, fmt.Sprintf("Too many %s: %s, over the limit of %s. %s", what, prose.Number(n), prose.Number(limit), next))
}

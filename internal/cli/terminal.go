package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A terminal is given control characters escaped, since it would obey those in a file's text.
type terminal struct{ raw io.Writer }

// escapedIfTerminal leaves pipes and files the exact bytes.
func escapedIfTerminal(f *os.File) io.Writer {
	if isTerminal(f) {
		return terminal{f}
	}
	return f
}

func isTerminal(stream any) bool {
	if f, ok := stream.(*os.File); ok {
		return term.IsTerminal(int(f.Fd()))
	}
	_, ok := stream.(terminal)
	return ok
}

func (t terminal) Write(p []byte) (int, error) {
	var b strings.Builder
	for _, c := range strings.ReplaceAll(string(p), "\r\n", "\n") {
		switch {
		case c < ' ' && c != '\n' && c != '\t':
			fmt.Fprintf(&b, `\x%02x`, c)
		case c > ' ' && unicode.In(c, unicode.Cc, unicode.Bidi_Control): // JSON leaves these, and so they get its form
			fmt.Fprintf(&b, `\u%04x`, c)
		default:
			b.WriteRune(c)
		}
	}
	if _, err := io.WriteString(t.raw, b.String()); err != nil {
		return 0, err
	}
	return len(p), nil
}

package ask

import (
	"fmt"
	"io"
	"strings"

	"resident/internal/model/provider"
)

// printer writes one question's streamed text, safe for a terminal. Each
// turn's text ends its line, so that a notice starts on a fresh one.
type printer struct {
	w         io.Writer // may be nil
	turn, all strings.Builder
	err       error
}

func (p *printer) print(text string) {
	text = provider.Printable(text)
	if p.turn.Len() == 0 {
		text = strings.TrimLeft(text, "\n")
	}
	p.turn.WriteString(text)
	p.all.WriteString(text)
	if p.w == nil || p.err != nil || text == "" {
		return
	}
	if _, err := io.WriteString(p.w, text); err != nil {
		p.err = fmt.Errorf("write the answer: %w", err)
	}
}

// endTurn returns the text of the turn that has just ended.
func (p *printer) endTurn() string {
	text := p.turn.String()
	if text != "" && !strings.HasSuffix(text, "\n") {
		p.print("\n")
	}
	p.turn.Reset()
	return strings.TrimRight(text, " \t\n")
}

package cost

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/prose"
)

// damagedShown is how many damaged lines a note lists.
const damagedShown = 10

// WriteText writes the report as tables: each conversation, then the models,
// and last the total, where a terminal leaves it in view.
func (r *Report) WriteText(w io.Writer) error {
	var b bytes.Buffer
	for _, c := range r.Conversations {
		c.writeText(&b)
	}
	if r.Calls == 0 {
		fmt.Fprintln(&b, "The log holds no calls.")
	} else {
		fmt.Fprintln(&b, "All conversations")
		rows := [][]string{{"model", "calls", "fresh", "cache write", "cache read", "output", "dollars"}}
		for _, m := range r.Models {
			rows = append(rows, append([]string{plain(m.Name), strconv.Itoa(m.Calls)}, m.cells()...))
		}
		rows = append(rows, append([]string{"total", strconv.Itoa(r.Calls)}, r.cells()...))
		if r.Dollars != nil {
			rows = append(rows, append([]string{"dollars", ""}, r.Dollars.cells()...))
		}
		writeTable(&b, rows)
	}
	for _, note := range r.notes() {
		fmt.Fprintln(&b, note)
	}
	if _, err := b.WriteTo(w); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	return nil
}

func (r *Report) notes() []string {
	var notes []string
	if r.Calls > 0 {
		notes = append(notes, "Totals are the providers' own counts; ~ marks a share of one that had to be estimated.",
			"Prices are those of "+plain(r.PricesDate)+".")
	}
	for _, m := range r.Models {
		switch {
		case !m.Listed:
			notes = append(notes, plain(m.Name)+" has no price, so its tokens are in no dollar figure; give it one with --prices.")
		case m.Unpriced > 0:
			notes = append(notes, fmt.Sprintf("%s: calls without usage, or in a tier that has no price, are in no dollar figure: %d.", plain(m.Name), m.Unpriced))
		}
		if m.Unconfirmed {
			notes = append(notes, plain(m.Name)+" has a rate that third parties report and its provider has not confirmed.")
		}
	}
	if n := r.Usage.Incomplete; n > 0 {
		notes = append(notes, fmt.Sprintf("Calls whose final usage is unknown: %d. The true bill may be higher; + marks a lower bound.", n))
	}
	if n := len(r.DamagedLines); n > 0 {
		notes = append(notes, fmt.Sprintf("Damaged lines of the log were skipped: %d, starting with %s.", n, list(r.DamagedLines[:min(n, damagedShown)])))
	}
	return notes
}

func (c Conversation) writeText(b *bytes.Buffer) {
	fmt.Fprintf(b, "Conversation %s, %s, %s\n", plain(c.ID), c.Started.UTC().Format("2006-01-02 15:04 UTC"), plain(c.Turns[0].Model))
	fmt.Fprintf(b, "Turns: %d. Recalls: %d. Turns that missed the cache: %s.\n", len(c.Turns), len(c.Recalls), list(c.CacheMisses))

	bills := [][]string{{"turn", "fresh", "cache write", "cache read", "output", "dollars", "cache", "stop"}}
	splits := [][]string{{"input", "fixed", "residency", "recalled", "history", "so far:", "fixed", "residency", "recalled", "history"}}
	for _, t := range c.Turns {
		number, cache := []string{strconv.Itoa(t.Number)}, string(t.Cache)
		if t.Folded > 0 {
			cache += " (fold)"
		}
		bills = append(bills, slices.Concat(number, t.cells(), []string{cache, plain(t.Stop)}))
		splits = append(splits, slices.Concat(number, t.Input.cells(Share.tokens), []string{""}, t.Cumulative.cells(Share.tokens)))
	}
	writeTable(b, append(bills, slices.Concat([]string{"total"}, c.cells(), []string{"", ""})))
	if c.Dollars != nil {
		splits = append(splits, slices.Concat([]string{"dollars", "", "", "", "", ""}, c.Input.cells(Share.dollars)))
	}
	writeTable(b, splits)

	if len(c.Recalls) > 0 {
		recalls := [][]string{{"recall", "tool", "tokens", "from turn", "turns", "billed", "dollars"}}
		for _, r := range c.Recalls {
			length := Share{Tokens: r.Tokens, Estimated: r.Billed.Estimated}
			recalls = append(recalls, []string{
				strconv.Itoa(r.Number), plain(r.Tool), length.tokens(), strconv.Itoa(r.FirstTurn),
				strconv.Itoa(r.Turns), r.Billed.tokens(), r.Billed.dollars(),
			})
		}
		writeTable(b, recalls)
	}
}

// writeTable writes rows aligned to the right, with a blank line after them.
func writeTable(b *bytes.Buffer, rows [][]string) {
	for i, row := range rows {
		rows[i] = append([]string{""}, row...) // only a first column is aligned to the left
	}
	fmt.Fprintln(b, prose.Table(rows))
}

func (b Bill) cells() []string {
	u, dollars := b.Usage, "unknown"
	if b.Dollars != nil {
		dollars = b.Dollars.Total.String()
		if b.Unpriced > 0 || u.Incomplete > 0 {
			dollars += "+"
		}
	}
	return []string{u.InputFresh.String(), u.CacheWrite.String(), u.CacheRead.String(), u.Output.String(), dollars}
}

func (d Dollars) cells() []string {
	return []string{d.InputFresh.String(), d.CacheWrite.String(), d.CacheRead.String(), d.Output.String(), d.Total.String()}
}

func (s Split) cells(show func(Share) string) []string {
	return []string{show(s.Fixed), show(s.Residency), show(s.Recalled), show(s.History)}
}

func (s Share) tokens() string { return s.mark() + s.Tokens.String() }

func (s Share) dollars() string {
	if s.Dollars == nil {
		return "unknown"
	}
	return s.mark() + s.Dollars.String()
}

func (s Share) mark() string {
	if s.Estimated {
		return "~"
	}
	return ""
}

// String gives six places, since a cached turn can cost less than a hundredth
// of a cent.
func (m Money) String() string { return fmt.Sprintf("$%.6f", float64(m)) }

func list(numbers []int) string {
	if len(numbers) == 0 {
		return "none"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

// plain escapes whatever in a file's text could drive a terminal.
func plain(s string) string {
	quoted := strconv.Quote(s)
	return quoted[1 : len(quoted)-1]
}

package bench

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"resident/internal/base/prose"
	"resident/internal/bench/strategy"
	"resident/internal/model/verdict"
	"resident/judge"
)

// Text returns the report as tables for a terminal.
func (r *Report) Text() string {
	var w strings.Builder
	r.writeHeading(&w)
	for _, t := range r.Tables {
		g := t.Overall
		fmt.Fprintf(&w, "\n== %s ==\n", printable(t.String()))
		if t.Repos == nil {
			fmt.Fprintf(&w, "%s of source.\n\n", prose.Count(g.SourceTokens, "token"))
		} else {
			fmt.Fprintf(&w, "%s, with a mean of %s of source.\n\n", prose.Count(g.Tasks, "task"), prose.Count(g.SourceTokens, "token"))
		}
		w.WriteString(prose.Table(r.strategies(t)))
		if t.Bound && len(r.Answers) > 0 {
			w.WriteString("Part of Resident's reduction comes from its budget, which left out relevant segments. The model's\n" +
				"other strategies have none: for a fair comparison, raise --budget until this note goes.\n")
		}
		for i, groups := range [][]Group{t.Ways, t.Repos, t.Languages} {
			if title := [...]string{"Asked by", "Repository", "Language"}[i]; len(groups) > 1 {
				w.WriteString("\n" + prose.Table(r.breakdown(title, groups, t.Auto)))
			}
		}
	}
	r.writeUnscored(&w)
	return w.String()
}

func (r *Report) writeHeading(w *strings.Builder) {
	fmt.Fprintf(w, "Bench of %s, by Resident %s.\n", printable(strings.TrimSpace(r.Of+" "+r.Options)), printable(r.Build))
	if r.Tasks == 0 {
		return
	}
	fmt.Fprintf(w, "Judge: %s. Segments: %s.\n", printable(r.Judge), counts(r.Outcomes))
	switch embedded := r.Judge == (judge.Embedded{}).Name(); {
	case len(r.Asked) > 0:
		fmt.Fprintf(w, "Of these, by the model: %s. The others, and its failures, keep the embedded verdict.\n", counts(r.Asked))
	case !embedded:
		fmt.Fprintf(w, "The model was asked nothing, since no file has %d tokens: every verdict is the embedded judge's.\n", verdict.MinPackTokens)
	case r.Compare:
		w.WriteString("This judge compresses nothing, so tombstones hold the whole ledger.\n")
	}
	if len(r.Answers) > 0 {
		fmt.Fprintf(w, "Answers to the questions of all strategies: %s.\n", counts(r.Answers))
	}
	if r.Shortened > 0 {
		fmt.Fprintf(w, "The intent was shortened to fit the model's window in %s.\n", prose.Count(r.Shortened, "ruling"))
	}
	if r.Sent < r.Packs {
		fmt.Fprintf(w, "The model read %s of %s; every strategy takes the embedded verdict on the rest. --judge-limit 0 sends all.\n",
			prose.Number(r.Sent), prose.Count(r.Packs, "pack"))
	}
	if r.Repetitions > 1 {
		fmt.Fprintf(w, "Mean ± standard deviation over %d repetitions. The counts above are their sums.\n", r.Repetitions)
	}
}

func counts(byName map[string]int) string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		entries = append(entries, prose.Number(byName[name])+" "+printable(name))
	}
	return strings.Join(entries, ", ")
}

func (r *Report) strategies(t Table) [][]string {
	rows := [][]string{{"Strategy", "Tokens", "Reduction", "Fidelity", "Leaf fidelity", "Site recall", "With leads", "Refused"}}
	for _, row := range t.Overall.Rows {
		if row.NotRun {
			rows = append(rows, []string{printable(row.Strategy), "not run: needs a model judge"})
			continue
		}
		rows = append(rows, []string{
			printable(row.Strategy), meanTokens(row), r.percent(row.Reduction), r.percent(row.Fidelity), r.percent(row.Leaves), r.percent(row.Recall), r.percent(row.LeadRecall),
			refusals(row),
		})
	}
	const leavesColumn, recallColumn, leadsColumn = 4, 5, 6
	if t.Repos == nil || !t.Auto {
		dropColumn(rows, leadsColumn)
	}
	if t.Repos == nil {
		dropColumn(rows, recallColumn)
	}
	if !r.Compare {
		dropColumn(rows, leavesColumn)
	}
	return rows
}

func dropColumn(rows [][]string, column int) {
	for i, row := range rows {
		if column < len(row) {
			rows[i] = slices.Delete(row, column, column+1)
		}
	}
}

// breakdown sets Resident beside the baseline. The JSON has every strategy.
func (r *Report) breakdown(title string, groups []Group, auto bool) [][]string {
	baseline, short := strategy.BM25, "BM25"
	if groups[0].row(baseline).Strategy == "" {
		baseline, short = strategy.Windows, "Windows"
	}
	rows := [][]string{{title, "Tasks", "Refused", "Reduction", "Fidelity", "Site recall", short + " fidelity", short + " recall"}}
	if auto {
		rows[0] = append(rows[0], "Tokens", "With leads")
	}
	for _, g := range groups {
		ours, theirs := g.row(strategy.Resident), g.row(baseline)
		rows = append(rows, []string{
			printable(g.Name), prose.Number(g.Tasks), refusals(ours),
			r.percent(ours.Reduction), r.percent(ours.Fidelity), r.percent(ours.Recall), r.percent(theirs.Fidelity), r.percent(theirs.Recall),
		})
		if auto {
			rows[len(rows)-1] = append(rows[len(rows)-1], meanTokens(ours), r.percent(ours.LeadRecall))
		}
	}
	return rows
}

func (g Group) row(name string) Row {
	if i := slices.IndexFunc(g.Rows, func(r Row) bool { return r.Strategy == name }); i >= 0 {
		return g.Rows[i]
	}
	return Row{}
}

const none = "-"

func (r *Report) percent(s *Stat) string {
	if s == nil {
		return none
	}
	value := 100 * s.Mean
	if s.Mean < 1 {
		value = min(value, 99.9) // 100% must mean that nothing is lost
	}
	if r.Repetitions > 1 {
		return fmt.Sprintf("%.1f%% ± %.1f", value, 100*s.Spread)
	}
	return fmt.Sprintf("%.1f%%", value)
}

func meanTokens(row Row) string {
	if row.Tokens == nil {
		return none
	}
	return prose.Number(int(math.Round(row.Tokens.Mean)))
}

func refusals(row Row) string {
	if row.Failed > 0 {
		return fmt.Sprintf("%d (%d failed)", row.Refused, row.Failed)
	}
	return prose.Number(row.Refused)
}

func (r *Report) writeUnscored(w *strings.Builder) {
	if len(r.Unscored) == 0 {
		return
	}
	fmt.Fprintf(w, "\nNot scored, and in no table: %s.\n", prose.Count(len(r.Unscored), "task"))
	byReason := map[string][]string{}
	for _, u := range r.Unscored {
		byReason[u.Reason] = append(byReason[u.Reason], printable(u.ID))
	}
	for _, reason := range slices.SortedFunc(maps.Keys(byReason), func(a, b string) int {
		return cmp.Or(cmp.Compare(byReason[a][0], byReason[b][0]), cmp.Compare(a, b))
	}) {
		names := byReason[reason][0]
		if more := len(byReason[reason]) - 1; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		fmt.Fprintf(w, "  %s: %s\n", names, printable(reason))
	}
}

// printable keeps a name from a task file or a log from acting on the terminal.
func printable(s string) string {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return strconv.Quote(s)
	}
	return s
}

package bench

import (
	"math"
	"slices"
	"strings"
	"testing"

	"resident/internal/bench/strategy"
)

var testRun = Run{Of: "tasks.jsonl", Build: "1+a", Judge: "embedded", Hash: "h"}

// record is a task of 1,000 tokens, 10 atoms and 2 sites, on which BM25 finds one site.
func record(repo, id string, ours Result) *Record {
	ours.Strategy = strategy.Resident
	return &Record{
		Version: version, Run: testRun, Task: TaskID{ID: id, Repo: repo, Language: "go", Sites: 2},
		Setting: Setting{Coverage: "atoms", Share: 0.25}, SourceTokens: 1000, Verdicts: Verdicts{Outcomes: map[string]int{"kept": 1, "dropped": 9}},
		Results: []Result{ours, {Strategy: strategy.BM25, Status: Answered, Tokens: 200, Atoms: Kept{3, 10}, Found: []int{1}}},
	}
}

func answered(tokens int, found ...int) Result {
	return Result{Status: Answered, Tokens: tokens, Atoms: Kept{10, 10}, Found: found}
}

func TestTables(t *testing.T) {
	missing := func(id string) *Record {
		return &Record{Run: testRun, Task: TaskID{ID: id, Repo: "o/gone", Sites: 1}, Unscored: "no clone"}
	}
	records := []*Record{
		record("o/a", "1", answered(100, 0, 1)), record("o/a", "2", answered(200, 0)),
		record("o/b", "3", Result{Status: Refused}), missing("4\x1b[2J"), missing("5"),
	}
	const want = `Bench of tasks.jsonl, by Resident 1+a.
Judge: embedded. Segments: 27 dropped, 3 kept.

== atoms, 25% of the source ==
3 tasks, with a mean of 1,000 tokens of source.

Strategy              Tokens  Reduction  Fidelity  Site recall  Refused
Resident with ledger     150      85.0%    100.0%        50.0%        1
BM25 top-k               200      80.0%     30.0%        50.0%        0

Repository  Tasks  Refused  Reduction  Fidelity  Site recall  BM25 fidelity  BM25 recall
o/a             2        0      85.0%    100.0%        75.0%          30.0%        50.0%
o/b             1        1          -         -         0.0%          30.0%        50.0%

Not scored, and in no table: 2 tasks.
  "4\x1b[2J" and 1 more: no clone
`
	for range 2 {
		if got := Reports(records)[0].Text(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		slices.Reverse(records)
	}
}

func TestSpreadIsOverRepetitions(t *testing.T) {
	var records []*Record
	for i, size := range []int{100, 200, 300} {
		for id, extra := range map[string]int{"1": 0, "2": 400} {
			r := record("o/a", id, answered(size+extra))
			r.Repetition, records = i+1, append(records, r)
		}
	}
	report := Reports(records)[0]
	rows := report.Tables[0].Overall.Rows
	if got := *rows[0].Reduction; math.Abs(got.Mean-0.6) > 1e-9 || math.Abs(got.Spread-0.1) > 1e-9 || rows[1].Reduction.Spread != 0 {
		t.Errorf("got %v and %v, want 0.6 ± 0.1 and no spread", got, *rows[1].Reduction)
	}
	if report.Tasks != 2 || !strings.Contains(report.Text(), "60.0% ± 10.0") {
		t.Errorf("%d tasks:\n%s", report.Tasks, report.Text())
	}
}

func TestRunsStayApartAndTheLaterRecordCounts(t *testing.T) {
	newer := record("o/a", "1", answered(500))
	newer.Run.Build = "1+b"
	reports := Reports([]*Record{record("o/a", "1", answered(100)), newer, record("o/a", "1", answered(300))})
	var got []float64
	for _, r := range reports {
		got = append(got, r.Tables[0].Overall.Rows[0].Tokens.Mean)
	}
	if want := []float64{500, 300}; !slices.Equal(got, want) {
		t.Errorf("got sizes %v, want %v", got, want)
	}
}

func TestAWithheldResidencyScoresNothingAndIsNoRefusal(t *testing.T) {
	report := Reports([]*Record{record("o/a", "1", answered(100, 0, 1)), record("o/a", "2", Result{Status: Failed})})[0]
	if row := report.Tables[0].Overall.Rows[0]; row.Recall.Mean != 0.5 || row.Refused != 0 || report.Failures() != 1 {
		t.Errorf("got %+v", row)
	}
}

func TestALossNeverRoundsToAll(t *testing.T) {
	if got := new(Report).percent(&Stat{Mean: 0.99999}); got != "99.9%" {
		t.Errorf("got %s", got)
	}
}

func TestAComparisonSaysWhenTheBudgetHelpedResident(t *testing.T) {
	for unfit, want := range map[int]bool{0: false, 3: true} {
		r := record("o/a", "1", answered(200))
		r.Answers, r.Results[0].Unfit = map[string]int{"kept": 3}, unfit
		if text := Reports([]*Record{r})[0].Text(); strings.Contains(text, "comes from its budget") != want {
			t.Errorf("with %d unfit:\n%s", unfit, text)
		}
	}
}

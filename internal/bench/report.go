package bench

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Report is the tables of one run.
type Report struct {
	Version int `json:"version"`
	Run
	// Tasks counts those that were scored.
	Tasks    int        `json:"tasks"`
	Unscored []Unscored `json:"unscored"`
	// Repetitions is 1 without --repeat.
	Repetitions int `json:"repetitions"`
	// Verdicts are summed over tasks and repetitions.
	Verdicts
	Tables  []Table   `json:"settings"`
	Records []*Record `json:"records"`
}

// Unscored is a task that is in no table, and why.
type Unscored struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// A Table is the measures at one setting.
type Table struct {
	Setting
	Overall   Group   `json:"overall"`
	Repos     []Group `json:"by_repository,omitempty"`
	Languages []Group `json:"by_language,omitempty"`
	Ways      []Group `json:"by_way_of_asking,omitempty"`
	// Bound is set when the budget kept relevant segments out of any residency.
	Bound bool `json:"bound_by_budget,omitempty"`
}

// A Group is the measures over some tasks.
type Group struct {
	Name  string `json:"name,omitempty"`
	Tasks int    `json:"tasks"`
	// SourceTokens is the mean over tasks.
	SourceTokens int   `json:"source_tokens"`
	Rows         []Row `json:"strategies"`
}

// A Row is one strategy's measures. Each is a mean over the tasks that the
// strategy answered, except Recall, in which the others count as 0. A measure
// that nothing was counted for is nil.
type Row struct {
	Strategy  string `json:"strategy"`
	NotRun    bool   `json:"not_run,omitempty"`
	Tokens    *Stat  `json:"tokens"`
	Reduction *Stat  `json:"reduction"`
	Fidelity  *Stat  `json:"fidelity"`
	Leaves    *Stat  `json:"leaf_fidelity"`
	Recall    *Stat  `json:"site_recall"`
	// LeadRecall also counts the sites that lie in a lead.
	LeadRecall *Stat `json:"lead_recall"`
	// Refused and Failed count the tasks to which it happened in any repetition.
	Refused int `json:"refused"`
	Failed  int `json:"failed"`
}

// A Stat is a measure's mean over repetitions, and its sample standard deviation.
type Stat struct {
	Mean   float64 `json:"mean"`
	Spread float64 `json:"spread"`
}

// Reports makes a report of each run among records, the latest last. Where a
// task was measured again, the later record counts.
func Reports(records []*Record) []*Report {
	type series struct {
		Run
		intent string // each intent on a folder is a run of its own
	}
	type slot struct {
		series
		repo, id   string
		setting    Setting
		repetition int
	}
	var order []series
	runs, seen := map[series][]*Record{}, map[slot]bool{}
	for _, r := range slices.Backward(records) {
		s := series{Run: r.Run}
		if r.Task.Sites == 0 {
			s.intent = r.Task.ID
		}
		if runs[s] == nil {
			order = append(order, s)
		}
		if at := (slot{s, r.Task.Repo, r.Task.ID, r.Setting, r.Repetition}); !seen[at] {
			seen[at], runs[s] = true, append(runs[s], r)
		}
	}
	var reports []*Report
	for _, s := range slices.Backward(order) {
		reports = append(reports, report(runs[s]))
	}
	return reports
}

func report(records []*Record) *Report {
	// A fixed order makes sums the same however often the run was resumed.
	slices.SortFunc(records, func(a, b *Record) int {
		return cmp.Or(cmp.Compare(a.Task.Repo, b.Task.Repo), cmp.Compare(a.Task.ID, b.Task.ID), a.Repetition-b.Repetition, a.Setting.compare(b.Setting))
	})
	rep := &Report{Version: version, Run: records[0].Run, Unscored: []Unscored{}, Repetitions: 1, Tables: []Table{}, Records: records}
	var scored []*Record
	for _, r := range records {
		if r.Unscored != "" {
			rep.Unscored = append(rep.Unscored, Unscored{r.Task.ID, r.Unscored})
			continue
		}
		// The settings of one repetition share a ruling.
		if n := len(scored) - 1; n < 0 || scored[n].Task != r.Task || scored[n].Repetition != r.Repetition {
			rep.add(r.Verdicts)
		}
		scored, rep.Repetitions = append(scored, r), max(rep.Repetitions, r.Repetition)
	}
	rep.Unscored, rep.Tasks = slices.Compact(rep.Unscored), countTasks(scored)
	bySetting := groupBy(scored, func(r *Record) Setting { return r.Setting })
	for _, setting := range slices.SortedFunc(maps.Keys(bySetting), Setting.compare) {
		records := bySetting[setting]
		t := Table{Setting: setting, Overall: group("", records)}
		t.Bound = slices.ContainsFunc(records, func(r *Record) bool {
			return slices.ContainsFunc(r.Results, func(x Result) bool { return x.Unfit > 0 })
		})
		if records[0].Task.Sites > 0 {
			t.Repos = groups(records, func(r *Record) string { return r.Task.Repo })
			t.Languages = groups(records, func(r *Record) string { return cmp.Or(r.Task.Language, "unknown") })
		}
		if records[0].Task.Asked != "" {
			t.Ways = groups(records, func(r *Record) string { return r.Task.Asked })
		}
		rep.Tables = append(rep.Tables, t)
	}
	return rep
}

// Failures counts the residencies that the verifier withheld.
func (r *Report) Failures() int {
	n := 0
	for _, t := range r.Tables {
		n += t.Overall.Rows[0].Failed
	}
	return n
}

func (v *Verdicts) add(more Verdicts) {
	v.Outcomes, v.Answers = addCounts(v.Outcomes, more.Outcomes), addCounts(v.Answers, more.Answers)
	v.Asked, v.Shortened = addCounts(v.Asked, more.Asked), v.Shortened+more.Shortened
	v.Packs, v.Sent = v.Packs+more.Packs, v.Sent+more.Sent
}

func addCounts(sum, more map[string]int) map[string]int {
	if sum == nil && len(more) > 0 {
		return maps.Clone(more)
	}
	for name, n := range more {
		sum[name] += n
	}
	return sum
}

func groupBy[K comparable](records []*Record, by func(*Record) K) map[K][]*Record {
	groups := map[K][]*Record{}
	for _, r := range records {
		groups[by(r)] = append(groups[by(r)], r)
	}
	return groups
}

func countTasks(records []*Record) int {
	return len(groupBy(records, func(r *Record) [2]string { return [2]string{r.Task.Repo, r.Task.ID} }))
}

func groups(records []*Record, name func(*Record) string) []Group {
	var all []Group
	byName := groupBy(records, name)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, group(name, byName[name]))
	}
	return all
}

func group(name string, records []*Record) Group {
	g := Group{Name: name, Tasks: countTasks(records)}
	for _, r := range records {
		g.SourceTokens += r.SourceTokens
	}
	g.SourceTokens /= len(records)
	for _, r := range records { // features have a baseline of their own
		for _, result := range r.Results {
			if g.row(result.Strategy).Strategy == "" {
				g.Rows = append(g.Rows, row(result.Strategy, records))
			}
		}
	}
	return g
}

func row(strategy string, records []*Record) Row {
	var tokens, reduction, fidelity, leaves, recall, leadRecall samples
	byStatus := map[Status][]*Record{}
	for _, r := range records {
		i := slices.IndexFunc(r.Results, func(x Result) bool { return x.Strategy == strategy })
		if i < 0 || r.Results[i].Status == NotRun {
			continue
		}
		x := r.Results[i]
		byStatus[x.Status] = append(byStatus[x.Status], r)
		recall.add(r.Repetition, len(x.Found), r.Task.Sites)
		leadRecall.add(r.Repetition, len(x.Found)+len(x.Led), r.Task.Sites)
		if x.Status == Answered {
			tokens.add(r.Repetition, x.Tokens, 1)
			reduction.add(r.Repetition, r.SourceTokens-x.Tokens, r.SourceTokens)
			fidelity.add(r.Repetition, x.Atoms.Kept, x.Atoms.Of)
			leaves.add(r.Repetition, x.Leaves.Kept, x.Leaves.Of)
		}
	}
	return Row{
		Strategy: strategy, NotRun: len(byStatus) == 0,
		Tokens: tokens.stat(), Reduction: reduction.stat(), Fidelity: fidelity.stat(), Leaves: leaves.stat(), Recall: recall.stat(), LeadRecall: leadRecall.stat(),
		Refused: countTasks(byStatus[Refused]), Failed: countTasks(byStatus[Failed]),
	}
}

// samples holds a measure's value on each task, by repetition.
type samples map[int][]float64

func (s *samples) add(repetition, part, whole int) {
	if whole == 0 {
		return
	}
	if *s == nil {
		*s = samples{}
	}
	(*s)[repetition] = append((*s)[repetition], float64(part)/float64(whole))
}

func (s samples) stat() *Stat {
	if len(s) == 0 {
		return nil
	}
	var means []float64
	for _, repetition := range slices.Sorted(maps.Keys(s)) {
		means = append(means, mean(s[repetition]))
	}
	stat, squares := &Stat{Mean: mean(means)}, 0.0
	for _, m := range means {
		squares += (m - stat.Mean) * (m - stat.Mean)
	}
	if slices.Min(means) < slices.Max(means) { // equal means must not differ by rounding
		stat.Spread = math.Sqrt(squares / float64(len(means)-1))
	}
	return stat
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// Package bench measures Resident and other strategies on tasks. It writes
// counts to a log, and computes every table from records of that log.
package bench

import (
	"cmp"
	"context"
	"slices"
	"time"

	"resident/internal/base/lazy"
	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/model/verdict"
	"resident/internal/rank"
	"resident/judge"
)

// Config says what to measure.
type Config struct {
	Settings         []Setting
	Include, Exclude []string
	Guard, Unmasked  bool
	// Model is the model judge, or nil for the embedded one.
	Model *verdict.Config
	// Ranker is the embedded judge.
	Ranker rank.Ranker
	// Compare runs all eight strategies and both scorers of fidelity.
	Compare bool
	// Repeat, if not 0, measures that many times without the verdict cache.
	Repeat   int
	Progress engine.Progress
}

// A Bench measures one task at a time.
type Bench struct {
	Config
	run    Run
	judge  judge.Judge
	scorer scorer
}

// New checks the configuration and sends nothing. Its run is named after of.
func New(c Config, of string) (*Bench, error) {
	b := &Bench{Config: c, judge: judge.Embedded{}}
	var err error
	if c.Model != nil {
		model := *c.Model
		if c.Repeat > 0 {
			model.CacheDir = ""
		}
		model.Limit = cmp.Or(model.Limit, judge.EverySegment)
		b.judge, err = judge.NewModel(judge.ModelConfig(model))
		if err != nil {
			return nil, err
		}
	}
	b.run = Run{Of: of, Judge: b.judge.Name(), Compare: c.Compare}
	if b.run.Options, b.run.Hash, err = c.describe(); err != nil {
		return nil, err
	}
	b.run.Build, err = thisBuild()
	return b, err
}

// reader opens an engine for taking snapshots.
func (b *Bench) reader(roots ...string) (*engine.Engine, error) {
	return engine.New(engine.Config{Roots: roots, Unmasked: b.Unmasked})
}

func (b *Bench) request(t task.Task) engine.BuildRequest {
	return engine.BuildRequest{Intent: t.Intent, Words: t.Words, Kind: t.Kind, Include: b.Include, Exclude: b.Exclude}
}

// blank returns a task's records, in order of repetition, with no results yet.
func (b *Bench) blank(id TaskID) []*Record {
	var records []*Record
	for repetition := min(1, b.Repeat); repetition <= b.Repeat; repetition++ {
		for _, s := range b.Settings {
			records = append(records, &Record{Version: version, Run: b.run, Task: id, Setting: s, Repetition: repetition})
		}
	}
	return records
}

// Done is what a run has to show, even if it stopped early.
type Done struct {
	Records []*Record
	// Tasks is how many tasks are complete, of which Reused were in the log already.
	Tasks, Reused int
}

// A commit that is given by a branch or tag may be another one tomorrow.
var commitID = lazy.Regexp(`^[0-9a-fA-F]{7,64}$`)

// Tasks measures what the log does not hold yet. clone finds a repository's clone.
func (b *Bench) Tasks(ctx context.Context, log *Log, tasks []task.Task, clone func(repo string) (string, error)) (Done, error) {
	logged := map[key]*Record{}
	for _, r := range log.Records {
		if r.isFinal() && commitID().MatchString(r.Task.Commit) {
			logged[r.key()] = r
		}
	}
	// One repository at a time, so that its unchanged files are analysed once.
	tasks = slices.Clone(tasks)
	slices.SortStableFunc(tasks, func(a, b task.Task) int { return cmp.Compare(a.Repo, b.Repo) })
	var done Done
	var e *engine.Engine
	for i, t := range tasks {
		if b.Progress != nil {
			b.Progress("measuring tasks", i, len(tasks))
		}
		var err error
		if i == 0 || t.Repo != tasks[i-1].Repo {
			if e, err = b.reader(); err != nil {
				return done, err
			}
		}
		records := b.blank(identify(t))
		var todo, copied []*Record
		for _, r := range records {
			if old := logged[r.key()]; old == nil {
				todo = append(todo, r)
			} else if *r = *old; r.Run != b.run {
				r.Run, copied = b.run, append(copied, r) // so that the log alone gives this run's table
			}
		}
		if len(todo) == 0 {
			done.Reused++
		} else {
			err = b.measureTask(ctx, log, e, t, clone, todo)
		}
		if err == nil && len(copied) > 0 {
			err = log.append(copied)
		}
		if err != nil {
			return done, err
		}
		done.Records, done.Tasks = append(done.Records, records...), done.Tasks+1
	}
	return done, nil
}

func (b *Bench) measureTask(ctx context.Context, log *Log, e *engine.Engine, t task.Task, clone func(string) (string, error), todo []*Record) error {
	s, err := b.read(ctx, e, t, clone)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		return b.measure(ctx, log, s, t, b.request(t), todo)
	}
	for _, r := range todo {
		r.Time, r.Unscored = time.Now().UTC(), err.Error()
	}
	return log.append(todo)
}

// Intent measures a folder as it is now. It reuses nothing from the log.
func (b *Bench) Intent(ctx context.Context, log *Log, dir, intent string) (Done, error) {
	e, err := b.reader(dir)
	if err != nil {
		return Done{}, err
	}
	defer e.Close() //nolint:errcheck // nothing was written
	req := b.request(task.Task{Intent: intent})
	req.Progress = b.Progress
	s, err := e.Read(ctx, req)
	if err != nil {
		return Done{}, err
	}
	if s.Tokens() == 0 {
		return Done{}, errNoSource
	}
	sum := hash(intent, s.Fingerprint())
	records := b.blank(TaskID{ID: "intent-" + sum, Hash: sum})
	if err := b.measure(ctx, log, s, task.Task{Intent: intent}, req, records); err != nil {
		return Done{}, err
	}
	return Done{Records: records, Tasks: 1}, nil
}

package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"resident/internal/answer/feature"
	"resident/internal/base/prose"
	"resident/internal/bench"
	"resident/internal/bench/task"
	"resident/internal/engine"
)

func benchCommand() *cobra.Command {
	var flags benchFlags
	cmd := &cobra.Command{
		Use:   "bench PATH -i INTENT | PATH --from-git N | PATH --unfinished N | PATH --features N | --tasks FILE --repos DIR | --report",
		Short: "Measure Resident beside BM25 and other strategies",
		Long: `Measure reduction, fidelity and site recall, beside BM25 top-k at the same size.

Results are appended to a log, so a run that was stopped resumes. --budget,
--budget-share and --coverage take lists, and each task is judged once for all of them.`,
		Example: `  resident bench . --from-git 30
  resident bench . --features 30
  resident bench . --unfinished 30 --budget auto --coverage graded
  resident bench . -i "why does a redirect drop the auth header"
  resident bench --tasks tasks.jsonl --repos ~/clones --coverage atoms,graded --budget 32000 --budget-share 0.25
  resident bench --report`,
		DisableFlagsInUseLine: true,
		Args:                  arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			mode, err := flags.mode(cmd, args)
			if err == nil && flags.log == "" {
				flags.log, err = bench.DefaultLog()
			}
			switch {
			case err != nil:
				return err
			case mode == reportMode:
				return flags.printLog(cmd)
			}
			return flags.measure(cmd, mode, args)
		},
	}
	flags.register(cmd)
	return cmd
}

func (b *benchFlags) measure(cmd *cobra.Command, mode string, args []string) error {
	config, err := b.config(mode)
	if err != nil {
		return err
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	config.Progress = bar.update
	of := b.tasks
	if mode != tasksMode {
		of = args[0]
	}
	name, err := filepath.Abs(of)
	if err != nil {
		return fmt.Errorf("find %s: %w", of, err)
	}
	runner, err := bench.New(config, filepath.Base(name))
	if err != nil {
		return err
	}
	tasks, clone, err := b.load(cmd, mode, of)
	if err != nil {
		return err
	}
	log, err := bench.OpenLog(b.log)
	if err != nil {
		return err
	}
	warnDamaged(cmd, log)

	var done bench.Done
	if mode == intentMode {
		done, err = runner.Intent(cmd.Context(), log, of, tasks[0].Intent)
	} else {
		done, err = runner.Tasks(cmd.Context(), log, tasks, clone)
	}
	if bar.clear(); err != nil {
		if done.Tasks > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "Stopped after %d of %s. They are in %s, and the same command resumes.\n",
				done.Tasks, prose.Count(len(tasks), "task"), b.log)
		}
		return err
	}
	report := bench.Reports(done.Records)[0]
	if err := b.print(cmd.OutOrStdout(), report); err != nil {
		return err
	}
	if mode != intentMode {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %d measured, %d reused, %d not scored. Log: %s\n", prose.Count(len(tasks), "task"),
			report.Tasks-done.Reused, done.Reused, len(report.Unscored), b.log)
	}
	switch {
	case report.Tasks == 0:
		return fmt.Errorf("no task could be scored, the first because of this: %s", report.Unscored[0].Reason)
	case report.Failures() > 0:
		return fmt.Errorf("%d residencies failed verification and scored 0; this is a fault in Resident, so please report it", report.Failures())
	}
	return nil
}

// load returns a mode's tasks, and the way to their clones.
func (b *benchFlags) load(cmd *cobra.Command, mode, of string) (tasks []task.Task, clone func(repo string) (string, error), err error) {
	switch mode {
	case intentMode:
		intent, err := readIntent(cmd, b.intent)
		if err == nil {
			err = engine.CheckIntent(intent)
		}
		return []task.Task{{Intent: intent}}, nil, err
	case gitMode, unfinishedMode, featuresMode:
		var wanted string
		switch mode {
		case gitMode:
			wanted = "reads as a fix and changes a few places in source files"
			tasks, err = task.FromGit(cmd.Context(), of, b.count)
		case unfinishedMode:
			wanted = "edits two to five source files which share a compound name"
			tasks, err = task.Unfinished(cmd.Context(), of, engine.ReviewIntent, b.count)
		case featuresMode:
			wanted = "reads as a new feature and edits three to ten source files"
			tasks, err = task.Features(cmd.Context(), of, "HEAD", b.count, feature.IsCode)
		}
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("%w; --%s needs the top folder of a git clone", err, mode)
		case len(tasks) == 0:
			return nil, nil, fmt.Errorf("the history of %s has no commit that %s; "+
				"fetch more of it if the clone is shallow, or write tasks for --tasks", of, wanted)
		case len(tasks) < b.count:
			fmt.Fprintf(cmd.ErrOrStderr(), "The history gives only %s.\n", prose.Count(len(tasks), "task"))
		}
		return tasks, func(string) (string, error) { return of, nil }, nil
	}
	if info, err := os.Stat(b.repos); err != nil || !info.IsDir() {
		return nil, nil, fmt.Errorf("%s is not a folder; give --repos the one that holds the clones", b.repos)
	}
	if tasks, err = task.Read(of); err != nil {
		return nil, nil, err
	}
	seen := map[[2]string]bool{}
	for _, t := range tasks {
		if seen[[2]string{t.Repo, t.ID}] {
			return nil, nil, fmt.Errorf("%s has the task %q twice; give each task its own id", of, t.ID)
		}
		seen[[2]string{t.Repo, t.ID}] = true
	}
	return tasks, func(repo string) (string, error) { return task.Clone(b.repos, repo) }, nil
}

func (b *benchFlags) printLog(cmd *cobra.Command) error {
	log, err := bench.ReadLog(b.log)
	if err != nil {
		return err
	}
	if warnDamaged(cmd, log); len(log.Records) == 0 {
		return fmt.Errorf("%s holds no record yet; run a bench first, or name another file with --log", b.log)
	}
	for i, report := range bench.Reports(log.Records) {
		if i > 0 && !b.asJSON {
			fmt.Fprint(cmd.OutOrStdout(), "\n\n")
		}
		if err := b.print(cmd.OutOrStdout(), report); err != nil {
			return err
		}
	}
	return nil
}

func (b *benchFlags) print(w io.Writer, report *bench.Report) error {
	if b.asJSON {
		return writeJSON(w, report)
	}
	_, err := io.WriteString(w, report.Text())
	return err
}

func warnDamaged(cmd *cobra.Command, log *bench.Log) {
	if n := len(log.Damaged); n > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Passed over %s of %s, from line %d: torn, or no record.\n", prose.Count(n, "line"), log.Path, log.Damaged[0])
	}
}

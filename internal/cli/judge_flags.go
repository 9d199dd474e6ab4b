package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"resident/internal/model/verdict"
	"resident/judge"
)

type judgeFlags struct{ verdict.Config }

const embeddedJudge = "embedded"

func (j *judgeFlags) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&j.Kind, "judge", embeddedJudge, "embedded, paritok or openai; the last two send source code out")
	f.StringVar(&j.URL, "judge-url", "", "base URL of the model judge")
	f.StringVar(&j.Model, "judge-model", "", "name of the judging model")
	f.IntVar(&j.Limit, "judge-limit", judge.DefaultLimit, "how many of the best segments a model judges; 0 is every segment")
	f.StringVar(&j.PromptDir, "judge-prompts", "", "folder with a self-hosted Paritok model's two system prompts")
	f.IntVar(&j.Window, "judge-window", 0, "the judging model's context, in tokens (default 8192)")
	f.IntVar(&j.Concurrency, "judge-concurrency", 0, "requests in flight to the judge (default 4 for paritok, 2 for openai)")
	f.DurationVar(&j.Timeout, "judge-timeout", 0, "time for one request with its retries (default 90s)")
	complete(cmd, "judge", embeddedJudge, verdict.Paritok, verdict.OpenAI)
}

// model returns the model judge's settings, if one was chosen.
func (j *judgeFlags) model() (config verdict.Config, ok bool) {
	config = j.WithEnv(os.Getenv)
	config.CacheDir = verdict.DefaultCacheDir()
	return config, j.Kind != embeddedJudge
}

func (j *judgeFlags) open() (judge.Judge, error) {
	config, ok := j.model()
	if !ok {
		return judge.Embedded{}, nil
	}
	if config.Limit < 0 {
		return nil, usagef("--judge-limit must not be negative; 0 is every segment")
	}
	config.Limit = cmp.Or(config.Limit, judge.EverySegment)
	model, err := judge.NewModel(judge.ModelConfig(config))
	if err != nil {
		return nil, usageError{err}
	}
	return model, nil
}

// warnOfUnchosenJudge keeps a user who forgot --judge from taking the embedded judge's work for a model's.
func warnOfUnchosenJudge(cmd *cobra.Command) {
	if f := cmd.Flags(); !f.Changed("judge") && (f.Changed("judge-url") || f.Changed("judge-model")) {
		cmd.PrintErrln("resident: no model is judging: add --judge paritok or --judge openai to use --judge-url and --judge-model")
	}
}

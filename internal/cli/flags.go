package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"resident/internal/engine"
	"resident/internal/model/verdict"
	"resident/judge"
)

// fromVariable annotates a flag that was set from its variable.
const fromVariable = "variable"

// flagsFromEnv sets each flag that was not given from its RESIDENT_ variable.
func flagsFromEnv(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		name := "RESIDENT_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		value := os.Getenv(name)
		if f.Changed || value == "" || f.Name == "help" || f.Name == "version" {
			return
		}
		err = cmp.Or(err, flags.SetAnnotation(f.Name, fromVariable, []string{name}))
		values := []string{value}
		if f.Name == "root" {
			values = filepath.SplitList(value)
		}
		for _, v := range values {
			if bad := flags.Set(f.Name, v); bad != nil {
				err = cmp.Or(err, usagef("%s: %w", name, bad))
			}
		}
	})
	return err
}

// globs is a flag that may be repeated, or hold several globs between commas.
type globs []string

func (g *globs) String() string { return strings.Join(*g, ",") }
func (*globs) Type() string     { return "globs" }

func (g *globs) Set(value string) error {
	*g = append(*g, engine.SplitGlobs(value)...)
	return nil
}

// A budget is a flag that takes a number of tokens, or "auto".
type budget int

func (*budget) Type() string { return "tokens" }

func (b *budget) String() string {
	if *b == engine.AutoBudget {
		return "auto"
	}
	return strconv.Itoa(int(*b))
}

func (b *budget) Set(text string) error {
	n, err := strconv.ParseInt(text, 0, 0)
	switch {
	case text == "auto":
		n = engine.AutoBudget
	case err != nil || n < 1:
		return errors.New("it must be auto, or a whole number of at least 1")
	}
	*b = budget(n)
	return nil
}

// buildFlags are shared by the commands that build a residency.
type buildFlags struct {
	budget           int
	coverage         string
	include, exclude globs
	words            []string // of scan alone
	file             string   // likewise: the one file that PATH names
	base, kind       string   // likewise
	guard, unmasked  bool
	judge            judgeFlags
	cache            cacheFlags
}

func (b *buildFlags) register(cmd *cobra.Command) {
	f := cmd.Flags()
	b.budget = engine.AutoBudget
	f.Var((*budget)(&b.budget), "budget",
		"ceiling on the residency in o200k_base tokens, or auto for what the question needs")
	f.StringVar(&b.coverage, "coverage", engine.DefaultCoverage,
		"graded (every name where that is cheap), atoms (every name, or a refusal) or evidence (code only)")
	f.Var(&b.include, "include", "only the files that match")
	f.Var(&b.exclude, "exclude", "leave out the files that match")
	f.BoolVar(&b.guard, "guard", false, "keep whole every segment that shares an atom with the intent")
	registerNoMask(cmd, &b.unmasked)
	b.judge.register(cmd)
	b.cache.register(cmd)
	complete(cmd, "budget", "auto")
	complete(cmd, "coverage", "atoms", "graded", "evidence")
}

func registerNoMask(cmd *cobra.Command, unmasked *bool) {
	cmd.Flags().BoolVar(unmasked, "no-mask", false, "do not mask secrets, and read .env and key files")
}

func complete(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist or is registered twice.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag,
		cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// request returns the flags as a request without an intent.
func (b *buildFlags) request() (engine.BuildRequest, error) {
	req := engine.BuildRequest{
		Path: b.file, Words: b.words, Kind: b.kind, Base: b.base,
		Budget: b.budget, Coverage: b.coverage, Include: b.include, Exclude: b.exclude,
	}
	return req, req.Check()
}

// engine opens an engine on the given roots.
func (b *buildFlags) engine(roots ...string) (*engine.Engine, error) {
	j, err := b.judge.open()
	if err != nil {
		return nil, err
	}
	return b.cache.engine(engine.Config{Roots: roots, Judge: j, Guard: b.guard, Unmasked: b.unmasked,
		Hidden: b.exclude})
}

// rootAndFile takes a PATH that names a file as that file within its folder.
func rootAndFile(path string) (root, file string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return filepath.Dir(path), filepath.Base(path)
	}
	return path, ""
}

// readIntent returns the flag's value, or standard input for "-".
func readIntent(cmd *cobra.Command, value string) (string, error) {
	if value != "-" {
		return value, nil
	}
	text := transform.NewReader(cmd.InOrStdin(), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	var data []byte
	var err error
	read := make(chan struct{})
	go func() {
		defer close(read)
		data, err = io.ReadAll(io.LimitReader(text, engine.MaxIntentBytes+1))
	}()
	select {
	case <-read:
	case <-cmd.Context().Done(): // Ctrl-C does not end a read
		return "", cmd.Context().Err()
	}
	if err != nil {
		return "", fmt.Errorf("read the intent: %w", err)
	}
	if len(data) > engine.MaxIntentBytes {
		return "", usagef("the intent is over the limit of %d bytes: keep the title, the symptoms and one stack trace",
			engine.MaxIntentBytes)
	}
	return string(data), nil
}

type judgeFlags struct{ verdict.Config }

const embeddedJudge = "embedded"

func (j *judgeFlags) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&j.Kind, "judge", embeddedJudge, "embedded, paritok or openai; the last two send source code out")
	f.StringVar(&j.URL, "judge-url", "", "base URL of the model judge")
	f.StringVar(&j.Model, "judge-model", "", "name of the judging model")
	f.IntVar(&j.Limit, "judge-limit", judge.DefaultLimit,
		"how many of the best segments a model judges; 0 is every segment")
	f.StringVar(&j.PromptDir, "judge-prompts", "", "folder with a self-hosted Paritok model's two system prompts")
	f.IntVar(&j.Window, "judge-window", 0, "the judging model's context, in tokens (default 8192)")
	f.IntVar(&j.Concurrency, "judge-concurrency", 0,
		"requests in flight to the judge (default 4 for paritok, 2 for openai)")
	f.DurationVar(&j.Timeout, "judge-timeout", 0, "time for one request with its retries (default 90s)")
	f.BoolVar(&j.AllowHTTPKey, "allow-http-key", false, "send a model's key over plain HTTP beyond loopback")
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
		cmd.PrintErrln("resident: no model is judging: add --judge paritok or --judge openai to use --judge-url " +
			"and --judge-model")
	}
}

package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/engine"
	"resident/internal/model/provider"
	"resident/internal/model/verdict"
	"resident/internal/parse/worker"
	"resident/internal/source/walk"
)

const reinstall = "install Resident again; this copy is damaged or was built wrongly"

func grammars(ctx context.Context) Result {
	err := worker.Check(ctx)
	switch {
	case errors.Is(err, worker.ErrUnavailable):
		return failed(err.Error(), "let this program start copies of itself: check that its file is still there, and any sandbox or limit on processes")
	case err != nil:
		return failed(err.Error(), reinstall)
	}
	return passed("a sample of every language was parsed")
}

func tokenizer() Result {
	// A word that takes several merges.
	const text, want = "antidisestablishmentarianism", 6
	if got := tokens.Count(text); got != want {
		return failed(fmt.Sprintf("a text of %d tokens was counted as %d", want, got), reinstall)
	}
	return passed("o200k_base is loaded")
}

func root(ctx context.Context, dir string) Result {
	const fix = "run this in your project's folder, or name it with --root"
	if engine.IsTooWide(dir) {
		return failed("it is the home folder or the top of the file system, which the tools never read", fix)
	}
	r, err := walk.Open(dir)
	if err != nil {
		return failed(fmt.Sprintf("cannot open %s: %v", dir, err), fix)
	}
	defer r.Close() //nolint:errcheck // only read
	files, err := r.List(ctx, ".")
	switch {
	case err != nil:
		return failed(fmt.Sprintf("cannot list %s: %v", r.Dir(), err), "check the folder's permissions, or "+fix)
	case len(files) == 0:
		return warned(r.Dir()+" has no files, or git ignores them all", fix)
	}
	return passed(r.Dir() + ", " + prose.Count(len(files), "file"))
}

// cache tries the folder for verdicts, which only a model judge needs.
func cache(dir string, needed bool) Result {
	const fix = "set XDG_CACHE_HOME (HOME on macOS, LocalAppData on Windows) to a folder that you can write to"
	if dir == "" {
		if needed {
			return warned("there is no cache folder, so every verdict is paid for again", fix)
		}
		return unset("there is no cache folder; only a model judge uses one")
	}
	if err := canWrite(dir); err != nil && needed {
		return warned(fmt.Sprintf("cannot write to %s, so new verdicts are paid for on every build: %v", dir, err), fix)
	} else if err != nil {
		return warned(fmt.Sprintf("cannot write to %s, which only a model judge needs: %v", dir, err), fix)
	}
	return passed(dir + " can be written")
}

// canWrite writes in dir or, so as to leave nothing behind, the nearest folder above it that exists.
func canWrite(dir string) error {
	f, err := os.CreateTemp(dir, ".resident-doctor-*")
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		if _, missing := os.Lstat(dir); missing != nil {
			return canWrite(filepath.Dir(dir))
		}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	} else if err != nil {
		return err
	}
	_, err = f.WriteString("x") // a full disk still takes an empty file
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}

// judge asks for a real verdict: a health route can answer while the model is down.
func judge(ctx context.Context, model *verdict.Config) Result {
	if model == nil {
		return passed("embedded, which needs no model and sends nothing out")
	}
	const fallback = "leave out --judge to use the embedded judge"
	config := *model
	config.CacheDir = "" // yesterday's verdict proves nothing
	c, err := verdict.New(config)
	if err != nil {
		return failed(err.Error(), "correct the --judge flags, or "+fallback)
	}
	answers, err := c.Ask(ctx, []verdict.Question{{Intent: sampleIntent, Kind: verdict.KindFileRead, Content: sample, Path: sampleFile}}, nil)
	if err != nil {
		return failed(err.Error(), "check the judge's server, key and model, or "+fallback)
	}
	if answers[0].Outcome == verdict.Dropped {
		return warned(c.Name()+" answered, but dropped the very function that the sample asks about", "try another --judge-model, or "+fallback)
	}
	return passed(fmt.Sprintf("%s gave a verdict on a sample: %s", c.Name(), answers[0].Outcome))
}

func modelProvider(ctx context.Context, config provider.Config) Result {
	c, err := provider.New(config)
	if errors.Is(err, provider.ErrNotConfigured) {
		return unset("none is set; only `resident ask` needs one")
	}
	if err == nil {
		err = c.Check(ctx)
	}
	if err != nil {
		return failed(err.Error(), "correct the provider's key, address or --model; if you do not use `resident ask`, unset its variables")
	}
	return passed(c.String() + " accepts the key and has the model")
}

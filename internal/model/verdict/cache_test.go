package verdict

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fake "resident/internal/model/verdict/verdicttest"
)

func cachedConfig(t *testing.T, kind, url string) Config {
	t.Helper()
	config := configFor(kind, url)
	config.CacheDir, config.Concurrency = t.TempDir(), 1
	return config
}

func TestOnlyRealVerdictsAreCached(t *testing.T) {
	server := fake.Start(t, inTurn(
		fake.Keep("class RetryPolicy:"), fake.Drop, fake.Echo,
		fake.BackendDown, fake.CutOff, fake.Blank, fake.Invent, fake.Overflow, fake.Status(404), busyFor("3600"),
		fake.Drop,
	))
	config := cachedConfig(t, Paritok, server.URL)
	first, err := newClient(t, config).Ask(t.Context(), distinct(10), nil)
	must(t, err)
	want := []Outcome{Kept, Dropped, NoGain, PassedThrough, CutOff, Empty, InventedAtoms, TooLarge, Transport, RateLimited}
	if got := outcomes(first); !slices.Equal(got, want) {
		t.Fatalf("outcomes = %v", got)
	}

	second, err := newClient(t, config).Ask(t.Context(), distinct(10), nil)
	must(t, err)
	for i, got := range second {
		want := Answer{Outcome: Dropped}
		if i < 3 {
			want = Answer{Outcome: first[i].Outcome, Body: first[i].Body, Cached: true}
		}
		if got != want {
			t.Errorf("answer %d = %+v, want %+v", i, got, want)
		}
	}
}

func TestWhatAVerdictIsCachedBy(t *testing.T) {
	server := fake.Start(t, fake.Drop)
	base := cachedConfig(t, OpenAI, server.URL)
	_, err := newClient(t, base).Ask(t.Context(), []Question{question(source)}, nil)
	must(t, err)

	for _, test := range []struct {
		name   string
		change func(*Config, *Question)
		cached bool
	}{
		{"key", func(c *Config, _ *Question) { c.Key = "another-made-up-key" }, true},
		{"line endings", func(_ *Config, q *Question) { q.Content = strings.ReplaceAll(source, "\n", "\r\n") }, true},
		{"model", func(c *Config, _ *Question) { c.Model = "other" }, false},
		{"server", func(c *Config, _ *Question) { c.URL += "/other" }, false},
		{"prompt", func(c *Config, _ *Question) { c.PromptDir = promptDir(t, "one", "rest") }, false},
		{"prompt's text", func(c *Config, _ *Question) { c.PromptDir = promptDir(t, "two", "rest") }, false},
		{"intent", func(_ *Config, q *Question) { q.Intent += "!" }, false},
		{"kind", func(_ *Config, q *Question) { q.Kind = "log_output" }, false},
		{"content", func(_ *Config, q *Question) { q.Content += "#" }, false},
		{"cache, to none", func(c *Config, _ *Question) { c.CacheDir = "" }, false},
	} {
		config, q := base, question(source)
		test.change(&config, &q)
		before := len(server.Requests())
		answers, err := newClient(t, config).Ask(t.Context(), []Question{q}, nil)
		must(t, err)
		if sent := len(server.Requests()) > before; answers[0].Cached != test.cached || sent == test.cached {
			t.Errorf("with another %s: cached = %t, sent = %t", test.name, answers[0].Cached, sent)
		}
	}
}

func TestCancelledCallResumes(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := func(w http.ResponseWriter, r fake.Request) {
		cancel()
		fake.Hang(w, r)
	}
	server := fake.Start(t, inTurn(fake.Drop, fake.Drop, interrupt, fake.Echo))
	c := newClient(t, cachedConfig(t, OpenAI, server.URL))
	if _, err := c.Ask(ctx, distinct(4), nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("error = %v", err)
	}

	var steps []int
	answers, err := c.Ask(t.Context(), distinct(4), func(done, _ int) { steps = append(steps, done) })
	must(t, err)
	if got := outcomes(answers); !slices.Equal(got, []Outcome{Dropped, Dropped, NoGain, NoGain}) || !slices.Equal(steps, []int{2, 3, 4}) {
		t.Errorf("outcomes = %v, progress = %v", got, steps)
	}
}

func TestKeyIsNeverCached(t *testing.T) {
	server := fake.Start(t, fake.Shorten)
	config := cachedConfig(t, Paritok, server.URL)
	answers, err := newClient(t, config).Ask(t.Context(), []Question{question(source), question("# " + testKey + "\n" + source)}, nil)
	must(t, err)
	if got := outcomes(answers); !slices.Equal(got, []Outcome{Kept, Kept}) {
		t.Fatalf("outcomes = %v", got)
	}
	entries, err := filepath.Glob(filepath.Join(config.CacheDir, "*", "*"))
	if err != nil || len(entries) != 1 {
		t.Fatalf("entries = %v, %v", entries, err)
	}
	entry, err := os.ReadFile(entries[0])
	must(t, err)
	if strings.Contains(string(entry), testKey) {
		t.Errorf("entry = %q", entry)
	}
}

func TestAJudgeWorksWithoutItsCache(t *testing.T) {
	config := cachedConfig(t, Paritok, fake.Start(t, fake.Drop).URL)
	config.CacheDir = filepath.Join(config.CacheDir, "file") // under which not even root can write
	must(t, os.WriteFile(config.CacheDir, nil, 0o600))
	answers, err := newClient(t, config).Ask(t.Context(), []Question{question(source)}, nil)
	if err != nil || answers[0].Outcome != Dropped {
		t.Errorf("%+v, %v", answers, err)
	}
}

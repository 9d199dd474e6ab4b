package verdict

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"resident/internal/model/transport"
)

// unused is the address in configurations with which nothing is sent.
const unused = "https://judge.invalid/v1"

func TestConfigErrors(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, test := range []struct {
		config Config
		want   string
	}{
		{Config{}, "set --judge to"},
		{Config{Kind: "ollama"}, "set --judge to"},
		{Config{Kind: Paritok}, "PARITOK_API_KEY"},
		{Config{Kind: Paritok, Key: "SECRET\nkey"}, "PARITOK_API_KEY"},
		{Config{Kind: Paritok, URL: unused, PromptDir: "prompts"}, "--judge-prompts"},
		{Config{Kind: Paritok, URL: unused + "/compress/"}, "--judge-url"},
		{Config{Kind: Paritok, URL: "localhost:8080/SECRET"}, "--judge-url"},
		{Config{Kind: Paritok, URL: "http://user:SECRET@judge.invalid"}, "--judge-url"},
		{Config{Kind: Paritok, URL: "http://SECRET/%zz"}, "--judge-url"},
		{Config{Kind: Paritok, URL: unused, Limit: -1}, "--judge-limit"},
		{Config{Kind: Paritok, URL: unused, Window: 4096}, "--judge-window"},
		{Config{Kind: Paritok, URL: unused, Window: -1}, "--judge-window"},
		{Config{Kind: Paritok, URL: unused, Concurrency: -1}, "--judge-concurrency"},
		{Config{Kind: Paritok, URL: unused, Timeout: -1}, "--judge-timeout"},
		{Config{Kind: OpenAI, Model: "m"}, "--judge-url or OPENAI_BASE_URL"},
		{Config{Kind: OpenAI, URL: unused}, "--judge-model"},
		{Config{Kind: OpenAI, URL: unused, Model: "a\nb"}, "--judge-model"},
		{Config{Kind: OpenAI, URL: unused, Model: "m", Key: "“SECRET”"}, "OPENAI_API_KEY"},
		{Config{Kind: OpenAI, URL: unused, PromptDir: t.TempDir()}, "--judge-prompts"},
		{Config{Kind: OpenAI, URL: unused, PromptDir: promptDir(t, "rules", "\n")}, "other.txt is empty"},
	} {
		_, err := New(test.config)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("New(%+v) = %v, want an error with %q", test.config, err, test.want)
		}
	}
}

func TestSuggestedWindowIsEnough(t *testing.T) {
	for _, kind := range []string{Paritok, OpenAI} {
		config := configFor(kind, unused)
		config.Window = 2048
		_, err := New(config)
		if err == nil {
			t.Fatalf("%s: a window of 2,048 was accepted", kind)
		}
		config.Window, err = strconv.Atoi(regexp.MustCompile(`(\d+) or more`).FindStringSubmatch(err.Error())[1])
		must(t, err)
		newClient(t, config)
	}
}

func TestWithEnv(t *testing.T) {
	env := map[string]string{"PARITOK_API_KEY": "for-paritok", "OPENAI_API_KEY": "for-openai", "OPENAI_BASE_URL": unused}
	for config, want := range map[Config]Config{
		{Kind: Paritok}:                    {Kind: Paritok, Key: "for-paritok"},
		{Kind: OpenAI}:                     {Kind: OpenAI, Key: "for-openai", URL: unused},
		{Kind: OpenAI, URL: "u", Key: "k"}: {Kind: OpenAI, URL: "u", Key: "k"},
	} {
		if got := config.WithEnv(func(name string) string { return env[name] }); got != want {
			t.Errorf("%+v became %+v", config, got)
		}
	}
}

func TestEndpoints(t *testing.T) {
	for config, want := range map[Config]string{
		{Kind: Paritok, Key: testKey}:                        "https://www.paritok.com/api/compress",
		{Kind: OpenAI, Model: "m", URL: unused + "/"}:        "https://judge.invalid/v1/chat/completions",
		{Kind: OpenAI, Model: "m", URL: unused + "?api=2.1"}: "https://judge.invalid/v1/chat/completions?api=2.1",
	} {
		if got := newClient(t, config).url.String(); got != want {
			t.Errorf("endpoint = %s, want %s", got, want)
		}
	}
}

func TestAKeyLeavesOverPlainHTTPOnlyIfAllowed(t *testing.T) {
	for _, c := range []struct {
		config Config
		dials  bool
	}{
		{Config{URL: "http://judge.invalid", Key: "made-up"}, false},
		{Config{URL: "http://localhost.invalid", Key: "made-up"}, false},
		{Config{URL: "http://judge.invalid", Key: "made-up", AllowHTTPKey: true}, true},
		{Config{URL: "http://judge.invalid"}, true},
		{Config{URL: "http://localhost", Key: "made-up"}, true},
		{Config{URL: "http://[::1]:8080", Key: "made-up"}, true},
	} {
		c.config.Kind = Paritok
		var dialled atomic.Bool
		client, err := New(c.config)
		if err == nil {
			ctx, cancel := context.WithCancel(t.Context())
			client.http.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
				dialled.Store(true)
				cancel()
				return nil, net.ErrClosed
			}}
			_, _ = client.post(ctx, nil)
		}
		if dialled.Load() != c.dials || errors.Is(err, transport.ErrKeyInClear) == c.dials {
			t.Errorf("%+v: dialled is %t, with %v", c.config, dialled.Load(), err)
		}
	}
}

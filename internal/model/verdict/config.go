package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"resident/internal/model/transport"
)

// The kinds of service.
const (
	Paritok = "paritok"
	OpenAI  = "openai"
)

const (
	paritokURL   = "https://www.paritok.com/api"
	paritokModel = "paritok-4b-v1"
	// defaultWindow is that of Paritok's model.
	defaultWindow = 8192
	// defaultTimeout is what Paritok's own client allows its hosted endpoint,
	// which has to start a GPU after a pause.
	defaultTimeout = 90 * time.Second
	// hostedConcurrency is modest because the service's quotas are unpublished.
	hostedConcurrency = 4
	// chatConcurrency is lower because Ollama serves one request at a time, and
	// a request's wait in its queue counts against the time-out.
	chatConcurrency = 2
)

// A Config says which model to ask, and how. This package owns the defaults and
// the checks. judge.ModelConfig publishes and documents the same fields, and
// converts to it, so the compiler keeps the two alike.
type Config struct {
	Kind        string
	URL         string
	Model       string
	Key         string
	PromptDir   string
	Limit       int // 0 is every segment, as for --judge-limit
	Window      int
	Concurrency int
	CacheDir    string
	Timeout     time.Duration

	AllowHTTPKey bool
}

// WithEnv returns c with its kind's key, and for OpenAI its URL, taken from the
// environment where c has none.
func (c Config) WithEnv(getenv func(string) string) Config {
	if c.Kind == OpenAI {
		c.URL = cmp.Or(c.URL, getenv("OPENAI_BASE_URL"))
	}
	c.Key = cmp.Or(c.Key, getenv(c.keyVariable()))
	return c
}

// DefaultCacheDir returns the place for verdicts in the user's cache folder, or
// "" if the user has none.
func DefaultCacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "resident", "verdicts")
}

func (c Config) keyVariable() string {
	if c.Kind == Paritok {
		return "PARITOK_API_KEY"
	}
	return "OPENAI_API_KEY"
}

// complete checks c and fills in its defaults.
func (c Config) complete() (Config, error) {
	// Keys read from a file often bring its line ending along.
	c.Key, c.URL = strings.TrimSpace(c.Key), strings.TrimSpace(c.URL)
	c.Window = cmp.Or(c.Window, defaultWindow)
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)

	switch c.Kind {
	case Paritok:
		if c.PromptDir != "" {
			return c, errors.New("the hosted Paritok endpoint has its own prompts: leave out --judge-prompts, or set --judge openai for a model that you host")
		}
		if c.URL == "" && c.Key == "" {
			return c, errors.New("--judge paritok needs a key: set PARITOK_API_KEY")
		}
		c.URL = cmp.Or(c.URL, paritokURL)
		c.Model = cmp.Or(c.Model, paritokModel)
		c.Concurrency = cmp.Or(c.Concurrency, hostedConcurrency)
	case OpenAI:
		if c.URL == "" {
			return c, errors.New("--judge openai needs a server: set --judge-url or OPENAI_BASE_URL, such as http://localhost:11434/v1")
		}
		if c.PromptDir != "" {
			c.Model = cmp.Or(c.Model, paritokModel)
		}
		c.Concurrency = cmp.Or(c.Concurrency, chatConcurrency)
	default:
		return c, fmt.Errorf("%q is not a model judge: set --judge to paritok or openai", c.Kind)
	}

	switch {
	case c.Model == "":
		return c, errors.New("--judge openai needs a model: set --judge-model to its name on the server")
	case strings.ContainsFunc(c.Model, unicode.IsControl):
		return c, errors.New("the model's name holds a control character: check --judge-model")
	case !transport.ValidKey(c.Key):
		return c, fmt.Errorf("the key holds a character that is not printable ASCII: check %s", c.keyVariable())
	case c.Limit < 0:
		return c, errors.New("--judge-limit cannot be negative: set it to a number of segments, or 0 for all")
	case c.Concurrency < 0:
		return c, errors.New("--judge-concurrency cannot be negative: set it to 1 or more")
	case c.Timeout < 0:
		return c, errors.New("--judge-timeout cannot be negative: set it to a duration such as 90s")
	}
	return c, nil
}

// endpoint adds path to base. Its errors do not quote base, which may hold a secret.
func endpoint(base, path string) (*url.URL, error) {
	u, err := url.Parse(base)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("the judge's address is not a URL that starts with http:// or https://: check --judge-url")
	}
	if u.User != nil {
		return nil, errors.New("the judge's address holds a user or password: take it out of --judge-url, and put the key in PARITOK_API_KEY or OPENAI_API_KEY")
	}
	if strings.HasSuffix(strings.TrimRight(u.Path, "/"), path) {
		return nil, fmt.Errorf("the judge's address is a base to which %s is added: take that off the end of --judge-url", path)
	}
	return u.JoinPath(path), nil
}

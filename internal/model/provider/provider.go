// Package provider streams replies from Anthropic's Messages API and from any
// server that speaks OpenAI's chat completions.
//
// It stands in for the providers' SDKs, which together would add 25 MB to the
// binary for the sake of two endpoints.
package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"resident/internal/base/lazy"
	"resident/internal/model/transport"
)

// The providers' names.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
)

// ErrNotConfigured means that no provider was named and the environment
// mentions neither.
var ErrNotConfigured = errors.New("no model provider is configured")

// Config chooses a provider and a model.
type Config struct {
	Name   string              // Anthropic or OpenAI; empty picks from the environment
	Model  string              // empty for the provider's default
	Getenv func(string) string // nil for os.Getenv
	// AllowHTTPKey lets the key go unencrypted to an http:// address beyond loopback.
	AllowHTTPKey bool
}

// service is what sets one provider apart before any request is made.
type service struct {
	keyVar, urlVar string
	url, model     string // defaults
}

var services = map[string]service{
	Anthropic: {"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "https://api.anthropic.com", "claude-sonnet-5-5"},
	// The larger GPT-6 models take no tools through chat completions.
	OpenAI: {"OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1", "gpt-6.1-terra"},
}

// dialect is one provider's wire format.
type dialect interface {
	endpoint() string
	header(key string) http.Header
	encode(model string, r Request) any
	decoder(text func(string)) decoder
	// downgrade stops sending something that the server's complaint objects to,
	// and says what. It returns "" when nothing more can be left out.
	downgrade(complaint string) string
}

// Client talks to one model. It remembers what its server will not accept, and
// is not safe for concurrent use.
type Client struct {
	name, model, key string
	service          service
	base             *url.URL
	dialect          dialect
	http             *http.Client
	backoff, silence time.Duration
}

// New returns a client for the provider that cfg and the environment describe.
// It makes no request.
func New(cfg Config) (*Client, error) {
	if cfg.Getenv == nil {
		cfg.Getenv = os.Getenv
	}
	env := func(name string) string { return strings.TrimSpace(cfg.Getenv(name)) }
	name := cmp.Or(cfg.Name, pick(cfg.Model, env))
	if name == "" {
		return nil, fmt.Errorf("%w; set ANTHROPIC_API_KEY or OPENAI_API_KEY, or for a local server OPENAI_BASE_URL (Ollama's is http://localhost:11434/v1)", ErrNotConfigured)
	}
	s, ok := services[name]
	if !ok {
		return nil, fmt.Errorf("unknown provider %q; use %s or %s", name, Anthropic, OpenAI)
	}
	// The value stays out of the message: it may hold a password.
	base, err := url.Parse(strings.TrimRight(cmp.Or(env(s.urlVar), s.url), "/"))
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, fmt.Errorf("%s is not an http or https address; write it like %s", s.urlVar, s.url)
	}
	c := &Client{
		name: name, model: cmp.Or(cfg.Model, s.model), key: env(s.keyVar), service: s, base: base,
		http: transport.NewClient(connectTimeout, 1), backoff: firstBackoff, silence: longestSilence,
	}
	c.dialect = &openAI{noOldLimit: openAIModel().MatchString(c.model)}
	if name == Anthropic {
		c.dialect = anthropic{}
		if !strings.HasSuffix(base.Path, "/v1") {
			c.base = base.JoinPath("v1")
		}
	}
	if c.key == "" && (name == Anthropic || base.String() == s.url) {
		return nil, fmt.Errorf("%s is not set; set it to your %s key", s.keyVar, name)
	}
	if !transport.ValidKey(c.key) {
		return nil, fmt.Errorf("%s holds a line break or another character that no key has; copy the key again", s.keyVar)
	}
	if err := transport.CheckKey(base, c.key, cfg.AllowHTTPKey); err != nil {
		return nil, fmt.Errorf("%s: %w", s.keyVar, err)
	}
	return c, nil
}

// pick names the provider that the environment makes usable. If both are, the
// model's name decides.
func pick(model string, env func(string) string) string {
	a, o := services[Anthropic], services[OpenAI]
	openAI := env(o.keyVar) != "" || env(o.urlVar) != ""
	claude := model == "" || strings.HasPrefix(model, "claude")
	switch {
	case openAI && (env(a.keyVar) == "" || !claude):
		return OpenAI
	case env(a.keyVar) != "" || env(a.urlVar) != "":
		return Anthropic
	}
	return ""
}

// Name returns Anthropic or OpenAI.
func (c *Client) Name() string { return c.name }

// Model returns the model that requests name.
func (c *Client) Model() string { return c.model }

// String names the model and its server, without any credential.
func (c *Client) String() string { return c.model + " at " + c.address() }

func (c *Client) address() string {
	return c.base.Scheme + "://" + c.base.Host + "/" + strings.TrimPrefix(c.base.Path, "/")
}

// windows holds the input limits that the providers publish, by model family.
var windows = []struct {
	models func() *regexp.Regexp
	tokens int
}{
	{lazy.Regexp(`^claude-[a-z]+-5\b`), 1_000_000},
	{lazy.Regexp(`^gpt-6\b`), 922_000},
}

// Window returns how many tokens the model takes, or zero if that is unknown.
func (c *Client) Window() int {
	for _, w := range windows {
		if w.models().MatchString(c.model) {
			return w.tokens
		}
	}
	return 0
}

// Check proves, free of charge, that the server answers, accepts the key and
// has the model. It does not retry.
func (c *Client) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	// Only Anthropic's lookup resolves aliases, and only OpenAI's list is
	// something that compatible servers all have.
	path := "models"
	if c.name == Anthropic {
		path += "/" + url.PathEscape(c.model)
	}
	body, err := c.request(http.MethodGet, path, nil).Fetch(ctx, maxEvent)
	if err != nil {
		return c.explain(ctx, err)
	}
	return c.findModel(body)
}

// modelsShown is how many of a server's models a message lists.
const modelsShown = 8

// findModel looks for the client's model in a reply from the models endpoint,
// which is one model or a list.
func (c *Client) findModel(body []byte) error {
	var reply struct {
		ID     string `json:"id"`
		Object string `json:"object"`
		Data   []struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &reply) != nil || (reply.ID == "" && reply.Object == "" && reply.Data == nil) {
		return fmt.Errorf("%s does not answer like the %s API; check %s", c.address(), c.name, c.service.urlVar)
	}
	if reply.ID != "" {
		return nil
	}
	var names []string
	for _, m := range reply.Data {
		if m.ID == c.model || m.ID == c.model+":latest" { // Ollama tags every name
			return nil
		}
		names = append(names, m.ID)
	}
	slices.Sort(names)
	if len(names) > modelsShown {
		names = append(names[:modelsShown], "…")
	}
	return fmt.Errorf("%s does not list the model %q; choose one with --model (it has [%s])",
		c.address(), c.model, c.quote(strings.Join(names, ", ")))
}

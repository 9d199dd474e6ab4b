package verdict

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/sync/semaphore"

	"resident/internal/base/tokens"
	"resident/internal/model/transport"
)

// A protocol is one service's wire format.
type protocol interface {
	// encode returns the JSON value to send.
	encode(p prompt) any
	// decode reads the body of a successful response. A Kept answer has yet to
	// be compared with its source.
	decode(p prompt, response []byte) Answer
}

// A Client asks one model. It is safe for concurrent use.
type Client struct {
	config   Config
	protocol protocol
	path     string // what the protocol adds to the base URL
	window   window
	url      *url.URL
	http     *http.Client
	cache    *store              // nil if there is none
	slots    *semaphore.Weighted // bounds the requests in flight, over all calls to Ask
	shared   map[cacheKey]*job   // nil except under ShareAnswers
}

// New checks config and returns its client. It sends nothing.
func New(config Config) (*Client, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	c := &Client{
		config:   config,
		protocol: hosted{model: config.Model},
		path:     "/compress",
		http:     transport.NewClient(connectTimeout, config.Concurrency),
		slots:    semaphore.NewWeighted(int64(config.Concurrency)),
	}
	systemTokens := hostedSystemTokens
	if config.Kind == OpenAI {
		chat, err := newChat(config.Model, config.PromptDir)
		if err != nil {
			return nil, err
		}
		c.protocol, c.path = chat, "/chat/completions"
		systemTokens = max(tokens.Count(chat.fileRead), tokens.Count(chat.other))
	}
	if c.url, err = endpoint(config.URL, c.path); err != nil {
		return nil, err
	}
	if c.window, err = newWindow(config.Window, systemTokens); err != nil {
		return nil, err
	}
	if config.CacheDir != "" {
		if c.cache, err = openStore(config.CacheDir, cacheBytes); err != nil {
			return nil, fmt.Errorf("%w: make that folder yours and writable, or choose another", err)
		}
	}
	return c, nil
}

// Name gives the kind of service and the model, as in "openai/qwen3:8b".
func (c *Client) Name() string {
	return c.config.Kind + "/" + c.config.Model
}

func (c *Client) holdsKey(text string) bool {
	return len(c.config.Key) >= transport.MinKeyLength && strings.Contains(text, c.config.Key)
}

// send puts one prompt to the model.
func (c *Client) send(ctx context.Context, p prompt) Answer {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()

	response, err := c.post(ctx, c.protocol.encode(p))
	if chat, ok := c.protocol.(*chat); ok && refusesParameters(err) {
		response, err = c.post(ctx, chat.encodeStrict(p))
	}
	if rejection, ok := errors.AsType[*transport.Rejection](err); ok {
		return c.statusFailure(rejection)
	}
	if err != nil {
		return c.connectionFailure(err)
	}
	answer := c.protocol.decode(p, response)
	if answer.Outcome != Kept {
		return answer
	}
	if c.holdsKey(answer.Body) && !c.holdsKey(p.content) {
		return failure(Empty, "the server echoed the request: check --judge-url")
	}
	return compare(p, answer.Body)
}

// marshal encodes this package's own values, which hold only strings and numbers.
func marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

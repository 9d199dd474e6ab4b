package verdict

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"resident/internal/base/lazy"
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
	if err := transport.CheckKey(c.url, config.Key, config.AllowHTTPKey); err != nil {
		return nil, fmt.Errorf("%s: %w", config.keyVariable(), err)
	}
	if c.window, err = newWindow(config.Window, systemTokens); err != nil {
		return nil, err
	}
	if config.CacheDir != "" {
		// The cache only saves requests, so a judge goes on without it. Doctor reports the cause.
		c.cache, _ = openStore(config.CacheDir, cacheBytes)
	}
	return c, nil
}

// Name gives the kind of service and the model, as in "openai/qwen3:8b".
func (c *Client) Name() string {
	return c.config.Kind + "/" + c.config.Model
}

// isParitok reports whether the model is Paritok's, hosted or not.
func (c *Client) isParitok() bool {
	return c.config.Kind == Paritok || c.config.PromptDir != ""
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

const (
	// retries, each after twice the wait of the last, ride out a dropped
	// connection or a busy moment, and give up on a dead server within seconds.
	retries = 3
	// maxResponseBytes is some hundred times the longest honest reply.
	maxResponseBytes = 4 << 20
	// connectTimeout is far below the time-out of a request, which has to allow
	// for a model being loaded.
	connectTimeout = 10 * time.Second
)

// firstWait is the pause before the first retry. Tests shorten it.
var firstWait = 250 * time.Millisecond

var (
	// garbled is llama.cpp's 500 for a model's output that it cannot parse, such as broken UTF-8.
	garbled = lazy.Regexp(`Failed to parse input at pos`)

	notTheAPI = failure(Transport, "the reply was not this API's JSON: check --judge-url and --judge")
)

// post sends value as JSON, with retries. ctx must have a deadline.
func (c *Client) post(ctx context.Context, value any) ([]byte, error) {
	deadline, _ := ctx.Deadline()
	return transport.Request{
		Client: c.http, Method: http.MethodPost, URL: c.url.String(), Header: transport.Bearer(c.config.Key), Body: marshal(value),
		Retries: retries, FirstWait: firstWait,
		Transient: func(r *transport.Rejection) bool {
			// A Retry-After beyond the deadline is a refusal, and is reported as one now.
			wait, _ := r.RetryAfter()
			return r.Busy() && !garbled().Match(r.Body) && max(wait, firstWait) < time.Until(deadline)
		},
	}.Fetch(ctx, maxResponseBytes)
}

// connectionFailure names err's cause without quoting it: net/http's errors
// hold the whole URL, and bytes from the server.
func (c *Client) connectionFailure(err error) Answer {
	network, isNetwork := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isNetwork && (network.Op == "dial" || network.Op == "proxyconnect"):
		return failure(Transport, "no connection could be made: start the server, or check --judge-url")
	case errors.Is(err, context.DeadlineExceeded):
		answer := failure(Transport, fmt.Sprintf("no reply came within %s: check the server, or raise --judge-timeout", c.config.Timeout))
		answer.timedOut = true
		return answer
	case untrusted:
		return failure(Transport, "the server's TLS certificate is not trusted: add its issuer to the system's certificates, or check --judge-url")
	case errors.Is(err, http.ErrSchemeMismatch):
		return failure(Transport, "the server does not speak TLS: start --judge-url with http://")
	case errors.Is(err, transport.ErrBodyTooLong):
		return notTheAPI
	}
	return failure(Transport, "the connection broke before a whole reply came: check the server's log")
}

func (c *Client) statusFailure(r *transport.Rejection) Answer {
	status := r.Status
	outcome, why := Transport, "the server failed: check its log, or try again later"
	switch {
	case r.Unauthorised():
		outcome, why = Unauthorised, "the key was refused: check "+c.config.keyVariable()
		if c.config.Key == "" {
			why = "the server wants a key: set " + c.config.keyVariable()
		}
	case status == http.StatusTooManyRequests:
		outcome, why = RateLimited, "the service is busy or its quota is spent: try again later, or lower --judge-concurrency"
	case status == http.StatusServiceUnavailable && c.config.Kind == OpenAI:
		outcome, why = RateLimited, "the server's queue is full or its model is loading: try again, or lower --judge-concurrency"
	case garbled().Match(r.Body):
		return unusable
	case r.Overflow():
		outcome, why = TooLarge, "the prompt exceeds the server's window: enlarge it, or lower --judge-window to match"
	case status == http.StatusPaymentRequired:
		why = "the service wants payment: check the account's balance"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		why = "the server has no such endpoint or model: check --judge-model, and that --judge-url is the base of " + c.path
	case status < http.StatusBadRequest && status >= http.StatusMultipleChoices:
		why = "the server redirects, and redirects are not followed: set --judge-url to the final address"
	case status < http.StatusInternalServerError || r.Invalid():
		why = "the server rejected the request: check --judge-url, --judge-model and the server's log"
	}
	return failure(outcome, fmt.Sprintf("HTTP %d, %s", status, why))
}

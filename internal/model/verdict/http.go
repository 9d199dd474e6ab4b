package verdict

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// userAgent is explicit because Paritok's endpoint answers some libraries'
	// defaults with a 403, as if the key were bad.
	userAgent = "resident"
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
	// overflow matches how llama.cpp, vLLM, Ollama and OpenAI report a prompt
	// that exceeds the window.
	overflow = regexp.MustCompile(`(?i)exceed_context_size|context_length_exceeded|maximum (context|model) length|` +
		`(exceeds|longer than) the (available |model's )?context|context size has been exceeded`)
	// garbled is llama.cpp's 500 for a model's output that it cannot parse, such as broken UTF-8.
	garbled = regexp.MustCompile(`Failed to parse input at pos`)

	errTooLong = errors.New("response too long")
	notTheAPI  = failure(Transport, "the reply was not this API's JSON: check --judge-url and --judge")
)

func newHTTPClient(concurrency int) *http.Client {
	return &http.Client{
		Transport: wholeBodies{&http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: concurrency,
			IdleConnTimeout:     time.Minute,
		}},
		// The key and the source go to the address that the user gave, and nowhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// wholeBodies reads each response to its end, so that a connection torn within
// the body is retried like one torn before it.
type wholeBodies struct {
	*http.Transport
}

type wholeBody struct {
	io.ReadCloser
	data []byte
}

func (t wholeBodies) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	_ = response.Body.Close()
	if len(data) > maxResponseBytes {
		err = errTooLong
	}
	// A failure's status is enough to act on, even if its body is torn.
	if err != nil && response.StatusCode == http.StatusOK {
		return nil, err
	}
	response.Body = wholeBody{io.NopCloser(bytes.NewReader(data)), data}
	return response, nil
}

// bodyOf takes a response that came through [wholeBodies].
func bodyOf(response *http.Response) []byte {
	return response.Body.(wholeBody).data
}

// post sends value as JSON, with retries, and returns the last response.
// ctx must have a deadline.
func (c *Client) post(ctx context.Context, value any) (status int, body []byte, err error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), marshal(value))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", userAgent)
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	retrying := retryablehttp.Client{
		HTTPClient:   c.http,
		RetryMax:     retries,
		RetryWaitMin: firstWait,
		RetryWaitMax: firstWait << retries,
		Backoff:      retryablehttp.DefaultBackoff,
		CheckRetry:   shouldRetry,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := retrying.Do(request)
	if err != nil {
		return 0, nil, err
	}
	return response.StatusCode, bodyOf(response), response.Body.Close()
}

func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		if errors.Is(err, errTooLong) || errors.Is(err, http.ErrSchemeMismatch) {
			return false, err
		}
		return retryablehttp.DefaultRetryPolicy(ctx, nil, err)
	}
	status := response.StatusCode
	transient := status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	if !transient || garbled.Match(bodyOf(response)) {
		return false, nil
	}
	// A Retry-After beyond the deadline is a refusal, and is reported as one now.
	deadline, _ := ctx.Deadline()
	return retryablehttp.DefaultBackoff(firstWait, firstWait, 0, response) < time.Until(deadline), nil
}

// connectionFailure names err's cause without quoting it: net/http's errors
// hold the whole URL, and bytes from the server.
func (c *Client) connectionFailure(err error) Answer {
	var (
		network     *net.OpError
		certificate *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &network) && (network.Op == "dial" || network.Op == "proxyconnect"):
		return failure(Transport, "no connection could be made: start the server, or check --judge-url")
	case errors.Is(err, context.DeadlineExceeded):
		answer := failure(Transport, fmt.Sprintf("no reply came within %s: check the server, or raise --judge-timeout", c.config.Timeout))
		answer.timedOut = true
		return answer
	case errors.As(err, &certificate):
		return failure(Transport, "the server's TLS certificate is not trusted: add its issuer to the system's certificates, or check --judge-url")
	case errors.Is(err, http.ErrSchemeMismatch):
		return failure(Transport, "the server does not speak TLS: start --judge-url with http://")
	case errors.Is(err, errTooLong):
		return notTheAPI
	}
	return failure(Transport, "the connection broke before a whole reply came: check the server's log")
}

func (c *Client) statusFailure(status int, body []byte) Answer {
	outcome, why := Transport, "the server failed: check its log, or try again later"
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		outcome, why = Unauthorised, "the key was refused: check "+c.config.keyVariable()
		if c.config.Key == "" {
			why = "the server wants a key: set " + c.config.keyVariable()
		}
	case status == http.StatusTooManyRequests:
		outcome, why = RateLimited, "the service is busy or its quota is spent: try again later, or lower --judge-concurrency"
	case status == http.StatusServiceUnavailable && c.config.Kind == OpenAI:
		outcome, why = RateLimited, "the server's queue is full or its model is loading: try again, or lower --judge-concurrency"
	case garbled.Match(body):
		return unusable
	case status == http.StatusRequestEntityTooLarge || overflow.Match(body):
		outcome, why = TooLarge, "the prompt exceeds the server's window: enlarge it, or lower --judge-window to match"
	case status == http.StatusPaymentRequired:
		why = "the service wants payment: check the account's balance"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		why = "the server has no such endpoint or model: check --judge-model, and that --judge-url is the base of " + c.protocol.path()
	case status < http.StatusBadRequest && status >= http.StatusMultipleChoices:
		why = "the server redirects, and redirects are not followed: set --judge-url to the final address"
	case status < http.StatusInternalServerError:
		why = "the server rejected the request: check --judge-url, --judge-model and the server's log"
	}
	return failure(outcome, fmt.Sprintf("HTTP %d, %s", status, why))
}

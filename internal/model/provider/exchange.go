package provider

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// Three retries, 0.5, 1 and 2 s apart, outlast a blip and still report a
	// stopped local server promptly.
	maxRetries   = 3
	firstBackoff = 500 * time.Millisecond
	// Rate limits are per minute; a longer wait is the user's to choose.
	longestWait = time.Minute
	// A local model on a CPU says nothing for minutes while it reads a prompt.
	longestSilence = 10 * time.Minute
	checkTimeout   = 10 * time.Second
	maxErrorBody   = 64 << 10
)

// newHTTPClient returns a client that follows no redirect, since one would
// carry the key and the repository to a server that the user did not name.
func newHTTPClient() *http.Client {
	client := retryablehttp.NewClient().HTTPClient
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return client
}

// exchange is one request with its retries.
type exchange struct {
	client  *Client
	retries int
	notice  func(string)

	last    error       // why the latest attempt failed
	pending atomic.Bool // the server has a request that it has not turned away
}

// send returns a response whose status is 200, or an error fit for the user.
func (x *exchange) send(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	c := x.client
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteHeaders: func() { x.pending.Store(true) },
	})
	req, err := retryablehttp.NewRequestWithContext(traced, method, c.base.JoinPath(path).String(), body)
	if err != nil {
		return nil, c.unreachable(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "resident")
	c.dialect.authorize(req.Header, c.key)

	retrier := retryablehttp.Client{
		HTTPClient: c.http, RetryMax: x.retries, RetryWaitMin: c.backoff, RetryWaitMax: longestWait,
		CheckRetry: x.shouldRetry, Backoff: x.wait, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	resp, err := retrier.Do(req)
	if err == nil && x.last == nil {
		return resp, nil
	}
	if resp != nil {
		_ = resp.Body.Close()
	}
	if ctx.Err() != nil {
		return nil, c.unreachable(context.Cause(ctx))
	}
	return nil, x.last
}

func (x *exchange) shouldRetry(ctx context.Context, resp *http.Response, err error) (bool, error) {
	x.last = nil
	if err != nil {
		x.last = x.client.unreachable(err)
		return retryablehttp.DefaultRetryPolicy(ctx, nil, err)
	}
	if resp.StatusCode == http.StatusOK {
		return false, nil
	}
	x.pending.Store(false)
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // the status is enough to go on
	r := x.client.reject(resp, body)
	x.last = r
	return r.passing, nil
}

func (x *exchange) wait(shortest, longest time.Duration, attempt int, resp *http.Response) time.Duration {
	d, cause := retryablehttp.DefaultBackoff(shortest, longest, attempt, nil), "the connection failed"
	if resp != nil {
		cause = fmt.Sprintf("HTTP %d", resp.StatusCode)
		if resp.StatusCode == http.StatusTooManyRequests {
			cause = "rate limit (HTTP 429)"
		}
		if asked, ok := retryAfter(resp.Header); ok {
			d = asked
		}
	}
	x.notice(fmt.Sprintf("%s: %s; retry %d of %d in %s", x.client.name, cause, attempt+1, x.retries, d.Round(time.Millisecond)))
	return d
}

// retryAfter returns the wait that a response asks for.
func retryAfter(h http.Header) (time.Duration, bool) {
	for _, text := range []string{h.Get("Retry-After-Ms") + "ms", h.Get("Retry-After") + "s"} {
		if d, err := time.ParseDuration(text); err == nil && d >= 0 {
			return d, true
		}
	}
	if t, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(t), 0), true
	}
	return 0, false
}

package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"resident/internal/model/transport"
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
	// A check runs no model, so a server answers it at once.
	checkTimeout = 10 * time.Second
	// connectTimeout is net/http's default.
	connectTimeout = 30 * time.Second
)

// request returns a request that is not retried.
func (c *Client) request(method, path string, body []byte) transport.Request {
	return transport.Request{
		Client: c.http, Method: method, URL: c.base.JoinPath(path).String(), Header: c.dialect.header(c.key), Body: body,
		Transient: func(*transport.Rejection) bool { return false },
	}
}

// open starts a stream, leaving out one optional field after another for as long
// as the server objects to them. billable reports whether the server got a
// request that it did not reject, even if no response came.
func (c *Client) open(ctx context.Context, r Request, notice func(string)) (resp *http.Response, billable bool, err error) {
	var accepted atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { accepted.Store(true) }})
	request := c.request(http.MethodPost, c.dialect.endpoint(), nil)
	request.Retries, request.FirstWait = maxRetries, c.backoff
	request.Transient = func(rejection *transport.Rejection) bool {
		accepted.Store(false)
		return c.transient(rejection)
	}
	request.OnRetry = func(err error, retry int, wait time.Duration) {
		cause := "the connection failed"
		if rejection, ok := errors.AsType[*transport.Rejection](err); ok {
			cause = rejection.Error()
			if rejection.Status == http.StatusTooManyRequests {
				cause = "rate limit (" + cause + ")"
			}
		}
		notice(fmt.Sprintf("%s: %s; retry %d of %d in %s", c.name, cause, retry, maxRetries, wait.Round(time.Millisecond)))
	}
	for {
		request.Body, err = json.Marshal(c.dialect.encode(c.model, r))
		if err != nil {
			return nil, false, fmt.Errorf("encode the request: %w", err)
		}
		resp, err = request.Open(traced)
		if err == nil {
			return resp, true, nil
		}
		var change string
		rejection, ok := errors.AsType[*transport.Rejection](err)
		if ok && (rejection.Status == http.StatusBadRequest || rejection.Status == http.StatusUnprocessableEntity) {
			change = c.dialect.downgrade(string(rejection.Body))
		}
		if change == "" {
			return nil, accepted.Load(), c.explain(ctx, err)
		}
		notice(c.model + " " + change)
	}
}

func (c *Client) transient(r *transport.Rejection) bool {
	transient, _ := c.classify(r)
	// Both providers' SDKs let this header overrule the status.
	if advice := r.Header.Get("X-Should-Retry"); advice != "" {
		transient = advice == "true"
	}
	wait, _ := r.RetryAfter()
	return transient && wait <= longestWait
}

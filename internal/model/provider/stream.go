package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tmaxmax/go-sse"

	"resident/internal/model/transport"
)

const (
	// maxEvent allows for servers that send a whole reply as one event.
	maxEvent = 8 << 20
	// maxStream stops a server that ignores the output limit. The longest
	// replies, at one token an event, take a tenth of it.
	maxStream = 64 << 20
)

// decoder gathers a reply from the events of a stream.
type decoder interface {
	// event takes one event's data and reports whether it was the last.
	event(data []byte) (last bool, err error)
	// reply returns what has arrived. Its Stop is empty until that is whole.
	reply() Reply
}

// Stream sends r and passes the reply's text to text as it arrives, unfiltered.
// It tells notice of each retry. Even with an error, the Reply holds what did
// arrive, usage included.
func (c *Client) Stream(ctx context.Context, r Request, text, notice func(string)) (Reply, error) {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.silence, func() { cancel(fmt.Errorf("the server was silent for %s", c.silence)) })
	defer watchdog.Stop()

	d := c.dialect.decoder(text)
	resp, billable, err := c.open(watched, r, notice)
	if err == nil {
		defer resp.Body.Close() //nolint:errcheck // only read
		err = c.read(resp, d, func() { watchdog.Reset(c.silence) })
	}

	reply := d.reply()
	reply.Billable = billable
	reply.ID, reply.Reason = c.quote(reply.ID), c.quote(reply.Reason)
	reply.Model = c.quote(cmp.Or(reply.Model, c.model))
	switch {
	case err == nil:
		// Some servers report a plain stop after tool calls, and others the
		// reverse, so the blocks decide.
		if reply.Stop == Done && slices.ContainsFunc(reply.Blocks, func(b Block) bool { return b.Kind == Call }) {
			reply.Stop = ToolCalls
		}
	case ctx.Err() != nil:
		reply.Stop, err = Canceled, fmt.Errorf("the request was interrupted: %w", ctx.Err())
	default:
		reply.Stop = Failed
	}
	return reply, err
}

// read feeds d the events of resp, and fails unless they make a whole reply.
func (c *Client) read(resp *http.Response, d decoder, alive func()) error {
	started := false
	cause := io.ErrUnexpectedEOF
	for event, err := range sse.Read(io.LimitReader(resp.Body, maxStream), &sse.ReadConfig{MaxEventSize: maxEvent}) {
		if err != nil {
			cause = err
			break
		}
		alive()
		data := strings.TrimSpace(event.Data)
		if data == "" {
			continue
		}
		started = true
		last, err := d.event([]byte(data))
		if err != nil {
			return c.broken(err)
		}
		if last {
			break
		}
	}
	kind := resp.Header.Get("Content-Type")
	switch {
	case d.reply().Stop != "":
		return nil
	case !started && !strings.HasPrefix(kind, "text/event-stream"):
		return fmt.Errorf("%s sent %q and not an event stream; check %s", c.address(), c.quote(kind), c.service.urlVar)
	}
	return c.broken(cause)
}

func (c *Client) broken(cause error) error {
	return fmt.Errorf("the stream from %s failed part-way (%w), so the answer is incomplete; ask again", c.address(), quoted{c, cause})
}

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
		if ok && rejection.Invalid() {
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

package provider

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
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

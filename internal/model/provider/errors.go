package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/model/transport"
)

// ErrTooLong means that the request does not fit the model's window.
var ErrTooLong = errors.New("the prompt is too long for the model")

// longestQuote keeps a server's error page from filling the terminal.
const longestQuote = 400

// Servers agree on no codes for these failures, so their words count too.
var (
	noFunds = lazy.Regexp(`(?i)spend[_ ]limit|spend cap|insufficient_quota|API usage limits|credit balance|billing_(error|hard_limit)`)
	noModel = lazy.Regexp(`(?i)model_not_found|\bmodel: |(unknown|invalid) model|model\b.*(not found|does not exist)`)
	keyLike = lazy.Regexp(`\bsk-[\w*.-]+`) // OpenAI echoes the ends of a wrong key
)

// explain turns a failed request's error into one fit for the user.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return c.unreachable(context.Cause(ctx))
	}
	if r, ok := errors.AsType[*transport.Rejection](err); ok {
		_, err = c.classify(r)
		return err
	}
	return c.unreachable(err)
}

// classify says whether a rejection may pass, and what the user can do about it.
func (c *Client) classify(r *transport.Rejection) (transient bool, err error) {
	status, said := r.Status, r.Error()
	if message := c.quote(errorMessage(r.Body)); message != "" {
		said += ": " + message
	}
	wait, timed := r.RetryAfter()
	limited := status == http.StatusTooManyRequests

	switch {
	case status < http.StatusBadRequest && r.Header.Get("Location") != "":
		to, _, _ := strings.Cut(r.Header.Get("Location"), "?")
		return false, fmt.Errorf("%s redirects to %s, and Resident follows no redirect; if you trust that address, put it in %s", c.address(), c.quote(to), c.service.urlVar)
	case status == http.StatusUnauthorized && c.key == "":
		return false, fmt.Errorf("%s wants a key (%s); set %s", c.address(), said, c.service.keyVar)
	case r.Unauthorised():
		return false, fmt.Errorf("%s did not accept the key (%s); check %s and its access to %s", c.address(), said, c.service.keyVar, c.model)
	case status == http.StatusPaymentRequired || noFunds().Match(r.Body):
		return false, fmt.Errorf("the %s account has reached its spend cap or has no credit (%s); retrying will not help, so see its billing page", c.name, said)
	case limited && !timed && c.name == Anthropic:
		return false, fmt.Errorf("%s reports a rate limit with no time to retry, as it does at a spend cap (%s); see the account's limits", c.name, said)
	case limited:
		when := "later"
		if wait >= time.Second {
			when = "in " + wait.Round(time.Second).String()
		}
		return true, fmt.Errorf("%s's rate limit was reached (%s); try again %s, or lower --budget", c.name, said, when)
	case r.Overflow():
		return false, fmt.Errorf("%w %s (%s); lower --budget, or choose a --model with a larger window", ErrTooLong, c.model, said)
	case status < http.StatusInternalServerError && noModel().Match(r.Body):
		return false, fmt.Errorf("unknown model %q at %s (%s); choose another with --model", c.model, c.address(), said)
	case status == http.StatusNotFound:
		return false, fmt.Errorf("%s has no such endpoint or model (%s); check --model, and that %s looks like %s", c.address(), said, c.service.urlVar, c.service.url)
	case r.Busy() || status == http.StatusConflict:
		return true, fmt.Errorf("%s is overloaded or failing (%s); try again later", c.address(), said)
	}
	return false, fmt.Errorf("%s rejected the request (%s); check --provider and --model", c.address(), said)
}

// errorMessage finds the sentence in an error's body. Anthropic and OpenAI nest
// it, vLLM does not, and Ollama's error may be a bare string.
func errorMessage(body []byte) string {
	var outer struct {
		Error   json.RawMessage `json:"error"`
		Message string          `json:"message"`
	}
	var bare string
	switch {
	case json.Unmarshal(body, &bare) == nil:
		return bare
	case json.Unmarshal(body, &outer) == nil && outer.Error != nil:
		return errorMessage(outer.Error)
	}
	return cmp.Or(outer.Message, string(body))
}

func (c *Client) unreachable(err error) error {
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err // the URL may hold a credential
	}
	return fmt.Errorf("no reply from %s: %w; check %s and that the server is running", c.address(), quoted{c, err}, c.service.urlVar)
}

// quoted is an error whose text may have come from the server.
type quoted struct {
	client *Client
	err    error
}

func (q quoted) Error() string { return q.client.quote(q.err.Error()) }
func (q quoted) Unwrap() error { return q.err }

// quote makes a server's words safe to show and to log: one short line, with
// no credential and no control character.
func (c *Client) quote(s string) string {
	password, _ := c.base.User.Password()
	for _, secret := range []string{c.key, password} {
		if len(secret) >= transport.MinKeyLength { // hiding a placeholder would garble the message
			s = strings.ReplaceAll(s, secret, "[key]")
		}
	}
	s = keyLike().ReplaceAllString(s, "[key]")
	runes := []rune(Printable(strings.Join(strings.Fields(s), " ")))
	if len(runes) > longestQuote {
		runes = append(runes[:longestQuote], '…')
	}
	return string(runes)
}

// Printable makes s safe for a terminal. It drops carriage returns, and puts
// U+FFFD for every other control character but tab and newline and for those
// that reorder text. It keeps no state, so a sequence gains nothing by being
// split between the pieces of a stream.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Package transport sends requests to model servers, with retries.
//
// Its errors may hold a URL or a server's words, and so a key. Callers explain
// a failure in their own words.
package transport

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

const (
	// userAgent is explicit because Paritok's endpoint answers some libraries'
	// defaults with a 403, as if the key were bad.
	userAgent = "resident"
	// handshakeTimeout is net/http's default.
	handshakeTimeout = 10 * time.Second
	// maxErrorBody is far more than a message takes, short of a whole error page.
	maxErrorBody = 64 << 10
)

// ErrBodyTooLong means that a response exceeded the limit given to [Request.Fetch].
var ErrBodyTooLong = errors.New("response too long")

// NewClient returns a client that keeps so many connections for reuse. It follows
// no redirect, which would carry the key and the source to a server that the
// user did not name.
func NewClient(connectTimeout time.Duration, connections int) *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: handshakeTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: connections,
			IdleConnTimeout:     time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// A Request is a JSON request and the rules for trying it again. Any status but
// 200 comes back as a [*Rejection].
type Request struct {
	Client      *http.Client
	Method, URL string
	Header      http.Header
	Body        []byte

	// Retries follow FirstWait and then twice the last wait, unless the server
	// asks for another.
	Retries   int
	FirstWait time.Duration
	// Transient is asked of every rejection whether it is worth another try.
	Transient func(*Rejection) bool
	// OnRetry, if set, is called before each wait. Retries count from 1.
	OnRetry func(cause error, retry int, wait time.Duration)
}

// Open returns a response whose body the caller reads and closes.
func (r Request) Open(ctx context.Context) (*http.Response, error) {
	return retry(ctx, r, r.send)
}

// Fetch returns a whole body of at most limit bytes. A connection torn within
// the body is retried like one torn before it.
func (r Request) Fetch(ctx context.Context, limit int) ([]byte, error) {
	return retry(ctx, r, func(ctx context.Context) ([]byte, error) {
		response, err := r.send(ctx)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close() //nolint:errcheck // only read
		body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
		if len(body) > limit {
			return nil, ErrBodyTooLong
		}
		return body, err
	})
}

func (r Request) send(ctx context.Context) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", userAgent)
	maps.Copy(request.Header, r.Header)
	response, err := r.Client.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close() //nolint:errcheck // only read
	// The status is enough to act on, even if the body is torn.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	return nil, &Rejection{Status: response.StatusCode, Header: response.Header, Body: body}
}

func retry[T any](ctx context.Context, r Request, attempt func(context.Context) (T, error)) (T, error) {
	for retries := 0; ; retries++ {
		result, err := attempt(ctx)
		if err == nil || !r.worthRetrying(ctx, err) || retries == r.Retries {
			return result, err
		}
		wait := r.FirstWait << retries
		if rejection, ok := errors.AsType[*Rejection](err); ok {
			if asked, ok := rejection.RetryAfter(); ok {
				wait = asked
			}
		}
		if r.OnRetry != nil {
			r.OnRetry(err, retries+1, wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

func (r Request) worthRetrying(ctx context.Context, err error) bool {
	if rejection, ok := errors.AsType[*Rejection](err); ok {
		return r.Transient(rejection)
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return ctx.Err() == nil && !untrusted && !errors.Is(err, http.ErrSchemeMismatch) && !errors.Is(err, ErrBodyTooLong)
}

// MinKeyLength tells a real key from the placeholders that local servers are
// given, such as "ollama", which any text may hold.
const MinKeyLength = 8

// ValidKey reports whether key is printable ASCII, as a header must be.
func ValidKey(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
}

// ErrKeyInClear is [CheckKey]'s error.
var ErrKeyInClear = errors.New("the key would cross the network unencrypted: use an https address, " +
	"unset the key if the server needs none, or add --allow-http-key")

// CheckKey fails if a key, or the password in an address, would leave this machine over plain HTTP.
func CheckKey(address *url.URL, key string, allowed bool) error {
	ip, _ := netip.ParseAddr(address.Hostname()) // a name gives the zero address
	isLocal := ip.IsLoopback() || address.Hostname() == "localhost"
	if allowed || isLocal || address.Scheme == "https" || key == "" && address.User == nil {
		return nil
	}
	return ErrKeyInClear
}

// Bearer returns the header that carries key, if there is one.
func Bearer(key string) http.Header {
	if key == "" {
		return nil
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

package verdict

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	fake "resident/internal/model/verdict/verdicttest"
)

// inTurn gives each reply once, and the last from then on.
func inTurn(replies ...fake.Reply) fake.Reply {
	var n atomic.Int64
	return func(w http.ResponseWriter, r fake.Request) {
		replies[min(int(n.Add(1)), len(replies))-1](w, r)
	}
}

func busyFor(seconds string) fake.Reply {
	return func(w http.ResponseWriter, r fake.Request) {
		w.Header().Set("Retry-After", seconds)
		fake.Status(http.StatusTooManyRequests)(w, r)
	}
}

func outcomes(answers []Answer) []Outcome {
	var all []Outcome
	for _, a := range answers {
		all = append(all, a.Outcome)
	}
	return all
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want one with %q", err, part)
		}
	}
}

func TestRetries(t *testing.T) {
	server := fake.Start(t, inTurn(fake.Tear, fake.Status(502), busyFor("1"), fake.Drop))
	began := time.Now()
	if got := sendOne(t, newClient(t, configFor(Paritok, server.URL)), question(source)); got.Outcome != Dropped {
		t.Errorf("outcome = %s", got.Outcome)
	}
	if waited := time.Since(began); waited < time.Second {
		t.Errorf("Retry-After asked for a second, and got %s", waited)
	}
}

func TestDistantRetryAfterIsNotAwaited(t *testing.T) {
	server := fake.Start(t, busyFor("3600"))
	got := sendOne(t, newClient(t, configFor(Paritok, server.URL)), question(source))
	if got.Outcome != RateLimited || len(server.Requests()) != 1 {
		t.Errorf("%s after %d requests", got.Outcome, len(server.Requests()))
	}
}

func TestBadKeyStopsAtOnce(t *testing.T) {
	// A verdict comes first, and a request is left hanging: neither delays the error.
	server := fake.Start(t, inTurn(fake.Drop, fake.Hang, fake.Status(401)))
	_, err := newClient(t, configFor(OpenAI, server.URL)).Ask(t.Context(), distinct(50), nil)
	wantError(t, err, "unauthorised", "HTTP 401", "OPENAI_API_KEY")
	if got := len(server.Requests()); got != 3 {
		t.Errorf("%d requests, want 3", got)
	}
}

func TestHangingServerCostsOneTimeout(t *testing.T) {
	server := fake.Start(t, fake.Hang)
	config := configFor(Paritok, server.URL)
	config.Timeout = 50 * time.Millisecond
	_, err := newClient(t, config).Ask(t.Context(), distinct(50), nil)
	wantError(t, err, "transport_failure 50", "within 50ms", "--judge-timeout")
	if got := len(server.Requests()); got > 4 {
		t.Errorf("%d requests, want no more than are sent at once", got)
	}
}

func TestSlowRequestAmongAnsweredOnesStopsNothing(t *testing.T) {
	r := round{client: newClient(t, configFor(Paritok, unused))}
	timedOut := r.client.connectionFailure(context.DeadlineExceeded)
	r.record(Answer{Outcome: Empty}, time.Now())
	if !r.record(timedOut, time.Now().Add(-time.Minute)) {
		t.Error("stopped, though the server answered meanwhile")
	}
	if r.record(timedOut, time.Now()) {
		t.Error("went on, though the server was silent throughout")
	}
}

func TestOutageEndsTheRound(t *testing.T) {
	server := fake.Start(t, inTurn(fake.BackendDown, fake.Drop, fake.BackendDown))
	config := configFor(Paritok, server.URL)
	config.Concurrency = 1
	answers, err := newClient(t, config).Ask(t.Context(), distinct(30), nil)
	must(t, err)
	want := slices.Repeat([]Outcome{PassedThrough}, 30)
	want[1] = Dropped
	if got := outcomes(answers); !slices.Equal(got, want) || len(server.Requests()) != 10 {
		t.Errorf("%v after %d requests, want 10", got, len(server.Requests()))
	}
}

func TestErrorsExplainAndQuoteNothing(t *testing.T) {
	elsewhere := fake.Start(t, fake.Drop)
	redirect := func(w http.ResponseWriter, _ fake.Request) {
		w.Header().Set("Location", elsewhere.URL+"/compress")
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
	notHTTP := func(w http.ResponseWriter, r fake.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, r.Key+" SECRET\r\n\r\n")
			_ = conn.Close()
		}
	}
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()

	for want, url := range map[string]string{
		"(passed_through 3): the service's GPU is down": fake.Start(t, fake.BackendDown).URL,
		"(invented_atoms 3)":                            fake.Start(t, fake.Keep("SECRET_name")).URL,
		"(empty 2, too_large 1): the service returned":  fake.Start(t, inTurn(fake.Overflow, fake.Blank)).URL,
		"HTTP 500":              fake.Start(t, fake.Status(500)).URL,
		"check PARITOK_API_KEY": fake.Start(t, fake.Status(403)).URL,
		"the base of /compress": fake.Start(t, fake.Status(404)).URL,
		"not this API's JSON":   fake.Start(t, fake.Raw(200, "SECRET")).URL,
		"redirects are not":     fake.Start(t, redirect).URL,
		"the connection broke":  fake.Start(t, notHTTP).URL,
		"does not speak TLS":    strings.Replace(fake.Start(t, fake.Drop).URL, "http", "https", 1),
		"is not trusted":        untrusted.URL,
	} {
		_, err := newClient(t, configFor(Paritok, url+"/SECRET?key=SECRET")).Ask(t.Context(), distinct(3), nil)
		wantError(t, err, want, "paritok/test-model at "+url)
		for _, private := range []string{testKey, "SECRET", "RetryPolicy", "retry.py"} {
			if err != nil && strings.Contains(err.Error(), private) {
				t.Errorf("%q quotes %s", err, private)
			}
		}
	}
	if got := elsewhere.Requests(); len(got) > 0 {
		t.Errorf("a redirect took the key %q to another server", got[0].Key)
	}
}

func TestDeadServer(t *testing.T) {
	c := newClient(t, configFor(OpenAI, unused))
	var dials atomic.Int64
	transport := c.http.Transport.(*http.Transport)
	transport.Proxy = nil
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		dials.Add(1)
		return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	}
	_, err := c.Ask(t.Context(), distinct(100), nil)
	wantError(t, err, "transport_failure 100", "start the server")
	if got := dials.Load(); got > 9*4 {
		t.Errorf("%d dials, want at most 4 for each of 9 requests", got)
	}
}

func TestConcurrencyIsBoundedOverAllCalls(t *testing.T) {
	var inFlight atomic.Int64
	var once sync.Once
	full := make(chan struct{})
	server := fake.Start(t, func(w http.ResponseWriter, r fake.Request) {
		switch n := inFlight.Add(1); {
		case n > 3:
			t.Errorf("%d requests in flight", n)
		case n == 3:
			once.Do(func() { time.AfterFunc(20*time.Millisecond, func() { close(full) }) })
		}
		<-full
		inFlight.Add(-1)
		fake.Drop(w, r)
	})
	config := configFor(Paritok, server.URL)
	config.Concurrency = 3
	c := newClient(t, config)

	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			var steps []int
			_, err := c.Ask(t.Context(), distinct(5), func(done, total int) { steps = append(steps, 10*done+total) })
			if want := []int{5, 15, 25, 35, 45, 55}; err != nil || !slices.Equal(steps, want) {
				t.Errorf("progress = %v, error = %v", steps, err)
			}
		})
	}
	wg.Wait()
}

func TestEqualQuestionsShareARequest(t *testing.T) {
	server := fake.Start(t, inTurn(fake.Drop, fake.Echo))
	config := configFor(Paritok, server.URL)
	config.Concurrency = 1
	copied, kindless := question(source), question(source)
	copied.Path, kindless.Kind = "vendor/retry.py", ""
	answers, err := newClient(t, config).Ask(t.Context(), []Question{question(source), kindless, copied}, nil)
	must(t, err)
	if got := outcomes(answers); !slices.Equal(got, []Outcome{Dropped, NoGain, Dropped}) || len(server.Requests()) != 2 {
		t.Errorf("%v after %d requests", got, len(server.Requests()))
	}
}

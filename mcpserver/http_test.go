package mcpserver

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"resident/judge"
)

// exposed claims an address beyond loopback, for a listener that is on it.
type exposed struct{ net.Listener }

func (exposed) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 7421} }

// serve serves until the test ends or stop is called.
func serve(t *testing.T, s *Server, pretendExposed bool) (url string, stop func()) {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	url = "http://" + l.Addr().String()
	if pretendExposed {
		l = exposed{l}
	}
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, l) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return url, stop
}

type headers map[string]string

type answer struct {
	status int
	header http.Header
	body   string
}

// send reads the whole answer, unless it is a stream.
func send(t *testing.T, method, url string, body io.Reader, h headers) answer {
	t.Helper()
	req := must(http.NewRequestWithContext(t.Context(), method, url, body))
	req.Close, req.Host = true, h["Host"]
	req.Header.Set("Content-Type", "application/json")
	for name, value := range h {
		req.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // only read
	a := answer{status: response.StatusCode, header: response.Header}
	if response.Header.Get("Content-Type") != "text/event-stream" {
		a.body = string(must(io.ReadAll(response.Body)))
	}
	return a
}

func TestGuard(t *testing.T) {
	const bearer = "Bearer made-up"
	start := func(o Options, pretendExposed bool) string {
		url, _ := serve(t, open(t, o), pretendExposed)
		return url
	}
	local := start(Options{}, false)
	withToken := start(Options{Token: "made-up"}, false)
	team := start(Options{Token: "made-up"}, true)
	named := start(Options{Token: "made-up", AllowedHosts: []string{"team.test", "port.test:8443"}}, true)
	for _, test := range []struct {
		url     string
		headers headers
		want    int
	}{
		{local, nil, 200},
		{local, headers{"Origin": "http://localhost"}, 200},
		{local, headers{"Origin": "http://[::1]:6274", "Host": "LOCALHOST:7421"}, 200},
		{local, headers{"Origin": "https://foreign.test"}, 403},
		{local, headers{"Origin": "null"}, 403},
		{local, headers{"Origin": "file://"}, 403},
		{local, headers{"Origin": "http://localhost.foreign.test"}, 403},
		{local, headers{"Host": "foreign.test"}, 403},
		{local, headers{"Host": "127.0.0.1.foreign.test:7421"}, 403},
		{withToken, nil, 401},
		{withToken, headers{"Authorization": "Bearer made-u"}, 401},
		{withToken, headers{"Authorization": "Basic made-up"}, 401},
		{withToken, headers{"Authorization": "bearer made-up"}, 200},
		{withToken, headers{"Authorization": bearer, "Origin": "https://foreign.test"}, 403},
		{team, headers{"Host": "any.test"}, 401},
		{team, headers{"Authorization": bearer, "Host": "any.test"}, 200},
		{team, headers{"Authorization": bearer, "Host": "any.test", "Origin": "http://any.test"}, 403},
		{named, headers{"Authorization": bearer, "Host": "team.test:80", "Origin": "https://team.test"}, 200},
		{named, headers{"Authorization": bearer, "Host": "port.test:8443"}, 200},
		{named, headers{"Authorization": bearer, "Host": "port.test:80"}, 403},
		{named, headers{"Authorization": bearer, "Host": "any.test"}, 403},
	} {
		answers := []answer{
			send(t, "POST", test.url+"/mcp", strings.NewReader(initialize), test.headers),
			send(t, "GET", test.url+"/sse", nil, test.headers),
		}
		if test.want != http.StatusOK {
			answers = append(answers, send(t, "POST", test.url+"/message", strings.NewReader(initialize), test.headers),
				send(t, "OPTIONS", test.url+"/mcp", nil, test.headers))
		}
		for i, a := range answers {
			if a.status != test.want || a.header.Get("Access-Control-Allow-Origin") != "" ||
				(a.status == http.StatusUnauthorized) != (a.header.Get("WWW-Authenticate") != "") {
				t.Errorf("%v, request %d: got %+v, want %d", test.headers, i, a, test.want)
			}
		}
	}
	// A balancer's probe has no token, and uses the replica's own address.
	if a := send(t, "GET", named+"/healthz", nil, headers{"Host": "replica.test"}); a.status != http.StatusOK || a.body != "ok\n" {
		t.Errorf("health: %+v", a)
	}
	if a := send(t, "GET", local+"/healthz", nil, headers{"Origin": "null"}); a.status != http.StatusForbidden {
		t.Errorf("health from a page: %+v", a)
	}
}

func TestBeyondLoopbackNeedsAToken(t *testing.T) {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	if err := open(t, Options{Token: "\n"}).Serve(t.Context(), exposed{l}); !errors.Is(err, ErrNeedsToken) {
		t.Errorf("got %v", err)
	}
	if l.Close() == nil {
		t.Error("the listener was left open")
	}
}

func TestABodyOfUnknownLengthIsLimitedToo(t *testing.T) {
	url, _ := serve(t, open(t, Options{}), false)
	body := io.MultiReader(strings.NewReader(strings.Repeat(" ", maxRequestBytes+1)))
	if a := send(t, "POST", url+"/mcp", body, nil); a.status != http.StatusRequestEntityTooLarge || !strings.Contains(a.body, "8388608") {
		t.Errorf("got %+v", a)
	}
}

type slowJudge struct {
	judge.Embedded
	delay time.Duration
}

func (j slowJudge) Judge(ctx context.Context, req judge.Request) (judge.Ruling, error) {
	time.Sleep(j.delay)
	return j.Embedded.Judge(ctx, req)
}

func TestTimeoutsEndAStalledClientButNotALongCall(t *testing.T) {
	t.Parallel()
	const limit = 500 * time.Millisecond
	s := open(t, Options{Judge: slowJudge{delay: 2 * limit}})
	s.timeouts.request, s.timeouts.connection = limit, limit
	url, _ := serve(t, s, false)

	stalled := map[string]net.Conn{}
	for _, sent := range []string{
		"POST /mcp HTTP/1.1\r\n",
		"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{",
		"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
	} {
		stalled[sent] = must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))
		must(io.WriteString(stalled[sent], sent))
	}
	session := headers{"Mcp-Session-Id": send(t, "POST", url+"/mcp", strings.NewReader(initialize), nil).header.Get("Mcp-Session-Id")}
	const build = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"residency_build","arguments":{"intent":"tools"}}}`
	if a := send(t, "POST", url+"/mcp", strings.NewReader(build), session); !strings.Contains(a.body, "resident-data") || strings.Contains(a.body, `"isError":true`) {
		t.Errorf("the long call: %+v", a)
	}
	for sent, conn := range stalled {
		_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
		if _, err := io.ReadAll(conn); err != nil {
			t.Errorf("after %q: %v", sent, err)
		}
		_ = conn.Close()
	}
}

// All that a session holds is the client's name, which decides the size of its parts.
func TestAnIdleSessionIsForgottenAndStillServed(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "long.txt"), []byte(strings.Repeat("one more line\n", 4000)), 0o644); err != nil {
		t.Fatal(err)
	}
	s := open(t, Options{Roots: []string{root}})
	s.timeouts.session = 500 * time.Millisecond
	url, _ := serve(t, s, false)
	session := headers{"Mcp-Session-Id": send(t, "POST", url+"/mcp", strings.NewReader(initialize), nil).header.Get("Mcp-Session-Id")}
	const page = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"page_original","arguments":{"refs":["long.txt"]}}}`
	for range 10 {
		time.Sleep(1100 * time.Millisecond) // mcp-go looks once a second
		if strings.Contains(send(t, "POST", url+"/mcp", strings.NewReader(page), session).body, "part 1 of 2") {
			return
		}
	}
	t.Error("the session was not forgotten, or not served")
}

func TestShutdownDoesNotWaitForStreams(t *testing.T) {
	s := open(t, Options{})
	s.timeouts.shutdown = time.Hour
	url, stop := serve(t, s, false)
	subscribe := must(http.NewRequest(http.MethodPost, url+"/mcp", strings.NewReader(
		`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},"_meta":{`+
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)))
	subscribe.Header = http.Header{"Content-Type": {"application/json"}, "Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"subscriptions/listen"}}
	client := &http.Client{Timeout: 20 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	var streams []io.Reader
	for _, req := range []*http.Request{subscribe, must(http.NewRequest(http.MethodGet, url+"/sse", nil))} {
		response, err := client.Do(req)
		if err != nil || response.Header.Get("Content-Type") != "text/event-stream" {
			t.Fatalf("%s: %+v, %v", req.URL.Path, response, err)
		}
		defer response.Body.Close() //nolint:errcheck // only read
		streams = append(streams, response.Body)
	}
	stop()
	if _, err := io.ReadAll(io.MultiReader(streams...)); err != nil {
		t.Error(err)
	}
}

func TestSessionStatuses(t *testing.T) {
	url, _ := serve(t, open(t, Options{}), false)
	start := func() headers {
		return headers{"Mcp-Session-Id": send(t, "POST", url+"/mcp", strings.NewReader(initialize), nil).header.Get("Mcp-Session-Id")}
	}
	ended, other := start(), start()
	for i, step := range []struct {
		method  string
		session headers
		want    int
	}{
		{"POST", nil, 400}, {"DELETE", nil, 400},
		{"POST", ended, 200}, {"DELETE", ended, 200}, {"POST", ended, 404}, {"DELETE", ended, 404},
		{"POST", other, 200}, {"POST", headers{"Mcp-Session-Id": "made-up"}, 404},
	} {
		if a := send(t, step.method, url+"/mcp", strings.NewReader(listTools), step.session); a.status != step.want {
			t.Errorf("step %d: got %d, want %d", i, a.status, step.want)
		}
	}
}

//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"resident/internal/model/verdict/verdicttest"
)

func judgeFlags(model *verdicttest.Server) []string {
	return []string{"--judge", "paritok", "--judge-url", model.URL}
}

// held returns a model that answers only once release is closed.
func held(t *testing.T) (model *verdicttest.Server, release chan struct{}) {
	release = make(chan struct{})
	return verdicttest.Start(t, func(w http.ResponseWriter, r verdicttest.Request) {
		select {
		case <-release:
			verdicttest.Shorten(w, r)
		case <-r.Gone:
		}
	}), release
}

func awaitQuestion(t *testing.T, model *verdicttest.Server) {
	t.Helper()
	eventually(t, "the model is asked", func() bool { return len(model.Requests()) > 0 })
}

// buildLater starts a build. Its channel says whether that succeeded.
func (c *client) buildLater(ctx context.Context, params mcp.CallToolParams) <-chan bool {
	succeeded := make(chan bool, 1)
	params.Name, params.Arguments = "residency_build", args{"intent": intent}
	go func() {
		result, err := c.CallTool(ctx, &params)
		succeeded <- err == nil && !result.IsError
	}()
	return succeeded
}

func (p *process) awaitCancelled() {
	p.t.Helper()
	eventually(p.t, "the call is cancelled", func() bool { return strings.Contains(p.stderr.String(), `"cancelled":true`) })
}

func TestProgressRises(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		c := l.serve(t, judgedTree(t), judgeFlags(verdicttest.Start(t, verdicttest.Shorten))...)
		c.ok("list_atoms", nil) // without a token, so without progress
		if !<-c.buildLater(t.Context(), mcp.CallToolParams{Meta: mcp.Meta{"progressToken": "mine"}}) {
			t.Fatal("the build failed")
		}
		eventually(t, "two stages are reported", func() bool {
			c.mu.Lock()
			defer c.mu.Unlock()
			return len(c.progress) > 1 && c.progress[0].Message != c.progress[len(c.progress)-1].Message
		})
		c.mu.Lock()
		defer c.mu.Unlock()
		for i, p := range c.progress {
			if p.ProgressToken != "mine" || p.Progress > p.Total || i > 0 && p.Progress <= c.progress[i-1].Progress {
				t.Fatalf("progress: %s", must(json.Marshal(c.progress)))
			}
		}
	})
}

// A client forgets a call's progress token when the result comes.
func TestProgressNeverFollowsItsResult(t *testing.T) {
	t.Parallel()
	const calls = 50
	const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"list_atoms","arguments":{"query":"headers"},"_meta":{"progressToken":%[1]d}}}` + "\n"
	check := func(send func(string), out *transcript) {
		for id := range calls {
			send(fmt.Sprintf(call, id))
			eventually(t, "the result comes", func() bool { return strings.Contains(out.String(), fmt.Sprintf(`"id":%d,"result"`, id)) })
		}
		for id := range calls {
			progress, result := strings.LastIndex(out.String(), fmt.Sprintf(`"progressToken":%d,`, id)), strings.Index(out.String(), fmt.Sprintf(`"id":%d,"result"`, id))
			if progress < 0 || progress > result {
				t.Fatalf("call %d has its last progress at byte %d and its result at %d", id, progress, result)
			}
		}
	}
	p := stdio.command(t, "--root", smallTree(t)).start()
	check(func(request string) { must(io.WriteString(p.stdin, request)) }, &p.stdout)

	stream, endpoint := openStream(t, link{transport: "sse"}.command(t, "--root", smallTree(t)).start())
	var events transcript
	go io.Copy(&events, stream) //nolint:errcheck // it ends with the server
	check(func(request string) { post(t, endpoint, request) }, &events)
}

// openStream opens an SSE session, and returns where to post its requests.
func openStream(t *testing.T, p *process) (stream io.ReadCloser, endpoint string) {
	t.Helper()
	response, err := http.Get(p.url() + "/sse")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	must(fmt.Fscanf(response.Body, "event: endpoint\ndata: %s", &endpoint))
	return response.Body, p.url() + endpoint
}

func TestCancellationReachesTheModel(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		model, release := held(t)
		c := l.serve(t, judgedTree(t), judgeFlags(model)...)
		ctx, cancel := context.WithCancel(t.Context())
		c.buildLater(ctx, mcp.CallToolParams{})
		awaitQuestion(t, model)
		wantText(t, c.ok("list_atoms", args{"query": "4711"}), "MaxInvoiceLines") // a slow call holds up no other
		cancel()
		c.server.awaitCancelled()
		<-model.Requests()[0].Gone
		close(release)
		c.ok("residency_build", args{"intent": intent})
	})
}

func post(t *testing.T, url, body string, headers ...string) int {
	t.Helper()
	req := must(http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body)))
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	return response.StatusCode
}

// Clients without a session all number their requests from 1.
func TestOneClientsCancellationSparesAnothersCall(t *testing.T) {
	t.Parallel()
	model, release := held(t)
	c := link{"http", newest}.serve(t, judgedTree(t), judgeFlags(model)...)
	succeeded := c.buildLater(t.Context(), mcp.CallToolParams{})
	awaitQuestion(t, model)
	for id := range 5 {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d,"_meta":{`+
			`"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{}}}}`, id, newest)
		if status := post(t, c.server.url()+"/mcp", body, "Mcp-Protocol-Version", newest); status != http.StatusAccepted {
			t.Fatalf("status %d", status)
		}
	}
	close(release)
	if !<-succeeded {
		t.Error("the call was cancelled")
	}
}

func TestAClosedStreamEndsItsCalls(t *testing.T) {
	t.Parallel()
	model, _ := held(t)
	p := link{transport: "sse"}.command(t, append(judgeFlags(model), "--root", judgedTree(t))...).start()
	stream, endpoint := openStream(t, p)
	post(t, endpoint, buildRequest)
	awaitQuestion(t, model)
	_ = stream.Close()
	p.awaitCancelled()
}

const buildRequest = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"residency_build","arguments":{"intent":"` + intent + `"}}}` + "\n"

func TestRequestsPipedInAreAnswered(t *testing.T) {
	t.Parallel()
	p := stdio.command(t, "--root", smallTree(t)).start()
	must(io.WriteString(p.stdin, buildRequest))
	eventually(t, "it is warm", func() bool { return p.stdout.String() != "" })
	must(io.WriteString(p.stdin, "\r\nnot json\n"+strings.Replace(buildRequest, `"id":7`, `"id":8`, 1)))
	_ = p.stdin.Close()
	p.wantExit(0)
	answers := strings.Split(strings.TrimSpace(p.stdout.String()), "\n")
	if len(answers) != 3 {
		t.Fatalf("answers: %q", answers)
	}
	wantText(t, answers[1], "-32700")
	wantText(t, answers[2], `"id":8`, "def strip_authorization")
}

func TestStdioShutsDownWithACallInFlight(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*process){
		"input closed": func(p *process) { _ = p.stdin.Close() },
		"SIGTERM":      func(p *process) { p.signal(syscall.SIGTERM) },
		"SIGINT":       func(p *process) { p.signal(os.Interrupt) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model, _ := held(t)
			p := stdio.command(t, append(judgeFlags(model), "--root", judgedTree(t))...).start()
			must(io.WriteString(p.stdin, buildRequest))
			awaitQuestion(t, model)
			end(p)
			p.wantExit(0)
			wantText(t, p.stdout.String(), `"id":7`, "cancelled before it finished")
		})
	}
}

func TestHTTPFinishesItsCallsOnSIGTERM(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{lastWithSessions, newest} {
		model, release := held(t)
		c := link{"http", revision}.serve(t, judgedTree(t), judgeFlags(model)...)
		succeeded := c.buildLater(t.Context(), mcp.CallToolParams{})
		awaitQuestion(t, model)
		c.server.signal(syscall.SIGTERM)
		eventually(t, "it is shutting down", func() bool { return strings.Contains(c.server.stderr.String(), "shutting down") })
		close(release)
		if !<-succeeded {
			t.Errorf("%s: the call was cut off", revision)
		}
		c.server.wantExit(0)
	}
}

func TestOversizedRequest(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		c := l.serve(t, smallTree(t))
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		_, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "residency_build", Arguments: args{"intent": strings.Repeat("a", 9<<20)}})
		want := "limit of 8388608 bytes"
		if l.transport != "stdio" {
			// The SDK ends its session on an HTTP error.
			c, want = l.dial(t, c.server.url(), "test"), "Request Entity Too Large"
		}
		wantText(t, fmt.Sprint(err), want)
		c.ok("list_atoms", args{"query": "4711"})
	})
}

func TestBeyondLoopbackNeedsAToken(t *testing.T) {
	t.Parallel()
	// The port is taken, so not even a faulty server could open it to the network.
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close() //nolint:errcheck // nothing was written
	port := taken.Addr().(*net.TCPAddr).Port
	for _, host := range []string{"0.0.0.0", ""} {
		p := command(t, "serve", "--transport", "http", "--listen", fmt.Sprintf("%s:%d", host, port)).with("RESIDENT_TOKEN= ").start()
		p.wantExit(2)
		wantText(t, p.stderr.String(), "RESIDENT_TOKEN")
	}
	p := command(t, "serve", "--transport", "http", "--listen", taken.Addr().String()).start()
	p.wantExit(1)
	wantText(t, p.stderr.String(), "in use", "--listen")
}

func TestTokenComesFromTheEnvironment(t *testing.T) {
	t.Parallel()
	p := link{transport: "http"}.command(t).with("RESIDENT_TOKEN=made-up\n").start()
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`
	without, with := post(t, p.url()+"/mcp", initialize), post(t, p.url()+"/mcp", initialize, "Authorization", "Bearer made-up")
	if without != http.StatusUnauthorized || with != http.StatusOK || strings.Contains(p.stderr.String(), "made-up") {
		t.Errorf("status %d without the token and %d with it:\n%s", without, with, &p.stderr)
	}
}

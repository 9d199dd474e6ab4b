//go:build unix

package main

import (
	"context"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	oldest = "2024-11-05"
	// lastWithSessions is the last revision that opens with initialize.
	lastWithSessions = "2025-11-25"
	newest           = "2026-07-28"
)

// A link is a way to talk to the server.
type link struct{ transport, revision string }

var stdio = link{"stdio", newest}

// onEveryLink runs a test on each transport, with sessions and without.
func onEveryLink(t *testing.T, test func(*testing.T, link)) {
	t.Parallel()
	for _, l := range []link{{"stdio", oldest}, stdio, {"sse", oldest}, {"http", lastWithSessions}, {"http", newest}} {
		t.Run(l.transport+"-"+l.revision, func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

func (l link) command(t *testing.T, flags ...string) *process {
	return command(t, append([]string{"serve", "--transport", l.transport, "--listen", "127.0.0.1:0", "--no-token"}, flags...)...)
}

func (l link) serve(t *testing.T, root string, flags ...string) *client {
	return l.start(l.command(t, append(flags, "--root", root)...), "test")
}

// start starts the server and connects to it under a client's name.
func (l link) start(p *process, name string) *client {
	p.t.Helper()
	var c *client
	if l.transport == "stdio" {
		r, w := io.Pipe()
		p.Stdout = io.MultiWriter(&p.stdout, w)
		p.start()
		go func() {
			<-p.ended
			_ = w.Close()
		}()
		c = connect(p.t, &mcp.IOTransport{Reader: r, Writer: p.stdin}, l.revision, name)
	} else {
		c = l.dial(p.t, p.start().url(), name)
	}
	c.server = p
	return c
}

func (l link) dial(t *testing.T, url, name string) *client {
	t.Helper()
	if l.transport == "sse" {
		return connect(t, &mcp.SSEClientTransport{Endpoint: url + "/sse"}, l.revision, name)
	}
	return connect(t, &mcp.StreamableClientTransport{Endpoint: url + "/mcp", MaxRetries: -1}, l.revision, name)
}

// A client is the official SDK's.
type client struct {
	*mcp.ClientSession
	t      *testing.T
	server *process

	mu       sync.Mutex
	progress []*mcp.ProgressNotificationParams
}

func connect(t *testing.T, transport mcp.Transport, revision, name string) *client {
	t.Helper()
	c := &client{t: t}
	sdk := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.progress = append(c.progress, req.Params)
		},
	})
	var err error
	if c.ClientSession, err = sdk.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	if got := c.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("negotiated %s, want %s", got, revision)
	}
	return c
}

type args = map[string]any

func (c *client) call(tool string, a args, wantError bool) string {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: a})
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	// With structured content, several clients hide the text from the model.
	if len(result.Content) != 1 || result.StructuredContent != nil {
		c.t.Fatalf("%s: want one text and nothing else, got %+v", tool, result)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != wantError {
		c.t.Fatalf("%s %.200v: isError is %t:\n%.1500s", tool, a, result.IsError, text)
	}
	return text
}

func (c *client) ok(tool string, a args) string {
	c.t.Helper()
	return c.call(tool, a, false)
}

func (c *client) fails(tool string, a args) string {
	c.t.Helper()
	return c.call(tool, a, true)
}

// partsOf reads from part 1 how to ask for the others.
func partsOf(t *testing.T, first string) (build string, count int) {
	t.Helper()
	m := regexp.MustCompile(`(?s)part 1 of (\d+).*?"build":"([^"]+)"`).FindStringSubmatch(first)
	if m == nil {
		t.Fatalf("not the first of several parts:\n%.500s", first)
	}
	return m[2], must(strconv.Atoi(m[1]))
}

// verbatim joins the lines that a result shows as they are.
func verbatim(result string) string {
	label := regexp.MustCompile(`^\[(\d+)-(\d+)\] verbatim`)
	var text strings.Builder
	left := 0
	for line := range strings.Lines(result) {
		if left > 0 {
			text.WriteString(line)
			left--
		} else if m := label.FindStringSubmatch(line); m != nil {
			left = must(strconv.Atoi(m[2])) - must(strconv.Atoi(m[1])) + 1
		}
	}
	return text.String()
}

package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"resident/internal/base/version"
	"resident/internal/engine/tools"
)

// The sample stands in for the user's code, so that a check is quick and sends none of it.
const (
	sampleFile   = "retry.py"
	sampleIntent = "why does retry_delay ignore the Retry-After header"
	sampleLine   = "    return min(MAX_DELAY, BASE_DELAY * 2 ** attempt)"
	sample       = `import time

BASE_DELAY = 0.5
MAX_DELAY = 30


def retry_delay(attempt, response):
    """Return how long to wait before the next attempt, in seconds."""
` + sampleLine + `


def fetch_with_retries(session, url, attempts=5):
    """Get a URL, trying again while the server says that it is busy."""
    for attempt in range(attempts):
        response = session.get(url)
        if response.status_code not in (429, 503):
            return response
        time.sleep(retry_delay(attempt, response))
    raise TimeoutError(f"gave up on {url}")
`
)

// startupLimit is how long Claude Code waits for a server.
const startupLimit = 30 * time.Second

// handshake starts the program as a client would, and has it build a residency of the sample.
func handshake(ctx context.Context, executable string) Result {
	dir, err := os.MkdirTemp("", "resident-doctor-")
	if err == nil {
		// One by one, since under Wine RemoveAll leaves them.
		file := filepath.Join(dir, sampleFile)
		defer func() { _, _ = os.Remove(file), os.Remove(dir) }() // at worst one small file stays
		err = os.WriteFile(file, []byte(sample), 0o600)
	}
	if err != nil {
		return failed("cannot write a sample project: "+err.Error(), "set TMPDIR (TMP on Windows) to a folder that you can write to")
	}
	ctx, cancel := context.WithTimeout(ctx, startupLimit)
	defer cancel()
	revision, err := converse(ctx, executable, dir)
	if err != nil {
		return failed(err.Error(), "run `resident serve` to see why it stops; if it gives no reason, "+reinstall)
	}
	return passed("MCP " + revision + " over stdio: the tools were listed, and " + tools.Build + " answered")
}

func converse(ctx context.Context, executable, dir string) (revision string, err error) {
	c, err := client.NewStdioMCPClientWithOptions(executable, nil, nil,
		transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) {
			cmd := exec.CommandContext(ctx, executable, "serve", "--no-cache", "--root", dir)
			// The user's settings could filter the sample out, or bring in a model.
			cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "RESIDENT_") })
			return cmd, nil
		}))
	if err != nil {
		return "", fmt.Errorf("the server did not start: %w", err)
	}
	defer c.Close() //nolint:errcheck // its answers are what is checked

	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "resident-doctor", Version: version.Version}
	server, err := c.Initialize(ctx, hello)
	if err != nil {
		return "", fmt.Errorf("the server did not shake hands: %w", err)
	}
	listed, err := c.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return "", fmt.Errorf("the server did not list its tools: %w", err)
	}
	for _, d := range tools.Definitions() {
		if !slices.ContainsFunc(listed.Tools, func(t mcp.Tool) bool { return t.Name == d.Name }) {
			return "", fmt.Errorf("the server does not offer %s", d.Name)
		}
	}
	var call mcp.CallToolRequest
	call.Params.Name, call.Params.Arguments = tools.Build, map[string]any{"intent": sampleIntent}
	result, err := c.CallTool(ctx, call)
	if err != nil {
		return "", fmt.Errorf("%s got no answer: %w", tools.Build, err)
	}
	if result.IsError || len(result.Content) == 0 || !strings.Contains(mcp.GetTextFromContent(result.Content[0]), sampleLine) {
		return "", errors.New(tools.Build + " did not return the sample's code")
	}
	return server.ProtocolVersion, nil
}

// Package mcpserver offers Resident's three tools to MCP clients, over stdio,
// streamable HTTP and SSE.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/rs/zerolog"

	"resident/internal/base/store"
	"resident/internal/base/version"
	"resident/internal/engine"
	"resident/internal/engine/tools"
	"resident/internal/format"
	"resident/internal/parse/worker"
	"resident/judge"
)

// Options are a server's start-up settings. No call can change them.
type Options struct {
	// Roots are the folders that the tools may read; the first is the default.
	// The top of the file system and the home folder are never read.
	Roots []string

	// Budget, Coverage, Include and Exclude are the defaults of residency_build.
	// Budget is in tokens, or [AutoBudget], which is the default.
	// Coverage is "graded", which is the default, "atoms" or "evidence".
	Budget           int
	Coverage         string
	Include, Exclude []string

	// Judge defaults to [judge.Embedded].
	Judge judge.Judge
	// Guard keeps whole every segment that shares an atom with the intent.
	Guard bool
	// Unmasked turns secret masking off.
	Unmasked bool

	// CacheDir, if set, is a folder for what is derived from each file, so that the
	// next process starts warm. It is not used if Unmasked is set, or if it cannot be written.
	CacheDir string
	// CacheBytes bounds that folder. The default is 4 GiB.
	CacheBytes int64
	// MemoryBytes bounds what the process grows by. The default is 1 GiB.
	MemoryBytes int64

	// PartBytes is the size above which a result is split. The default depends on the client.
	PartBytes int
	// Token is the bearer token that HTTP clients must send. Beyond loopback it must be set. On loopback
	// the default is the text of resident/token in [os.UserConfigDir], which is made if it is missing.
	Token string
	// NoToken, without a Token, lets every local user call a server on loopback.
	NoToken bool
	// AllowedHosts are the names, besides loopback, that may stand in a request's
	// Host and Origin: NAME, or NAME:PORT.
	AllowedHosts []string
	// Log receives JSON lines. They hold no file content and no arguments.
	Log io.Writer
}

// AutoBudget is the [Options.Budget] that gives each call what its question needs, up to 64,000 tokens.
const AutoBudget = engine.AutoBudget

// claudeCodeResultChars is what Claude Code takes from a tool that declares it.
const claudeCodeResultChars = 500_000

// maxRequestBytes is far above the longest intent, so that one too long gets the tool's own message.
const maxRequestBytes = 8 << 20

// A Server answers MCP clients.
type Server struct {
	options Options
	log     zerolog.Logger
	mcp     *server.MCPServer
	engine  *engine.Engine
	disk    *store.Store // nil without a cache on disk
	tools   *tools.Tools // nil without a usable root

	// life ends on Close, and with it the warm-up and every call.
	life context.Context
	end  context.CancelFunc
	// working is held for reading by whatever uses the engine.
	working sync.RWMutex
	warm    func()

	timeouts timeouts
}

// New checks the options and opens the roots. It reads no file.
func New(o Options) (*Server, error) {
	defaults := engine.BuildRequest{Budget: o.Budget, Coverage: o.Coverage, Include: o.Include, Exclude: o.Exclude}
	if err := defaults.Check(); err != nil {
		return nil, err
	}
	if len(o.Roots) == 0 {
		return nil, errors.New("no root was given")
	}
	if o.PartBytes != 0 && o.PartBytes < format.MinPartBytes {
		return nil, fmt.Errorf("parts of %d bytes are too small: give at least %d", o.PartBytes, format.MinPartBytes)
	}
	for _, host := range o.AllowedHosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			return nil, fmt.Errorf("the allowed host %q is not a host: give NAME or NAME:PORT, with no scheme or wildcard", host)
		}
	}
	// A token read from a file often brings its line ending along, which no header can hold.
	o.Token = strings.TrimSpace(o.Token)
	s := &Server{options: o, log: zerolog.Nop(), warm: func() {}, timeouts: defaultTimeouts}
	if o.Log != nil {
		s.log = zerolog.New(zerolog.SyncWriter(o.Log)).With().Timestamp().Logger()
	}
	roots := slices.DeleteFunc(slices.Clone(o.Roots), engine.IsTooWide)
	if err := s.openEngine(roots); err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancel(context.Background())
	if len(roots) < len(o.Roots) {
		s.log.Warn().Msg("a root is the home folder or the top of the file system, and will not be read")
	}
	if len(roots) > 0 {
		s.tools = tools.New(s.engine, defaults)
		s.warm = sync.OnceFunc(func() { go s.warmUp() })
	}
	s.mcp = server.NewMCPServer("resident", version.Version, server.WithToolCapabilities(false), emptyLists,
		server.WithInstructions(tools.InstructionsFor(roots)), server.WithRecovery())
	for _, d := range tools.DefinitionsWith(defaults) {
		tool := mcp.NewToolWithRawSchema(d.Name, d.Description, d.Schema)
		// Only a model judge reaches beyond the tree.
		_, embedded := o.Judge.(judge.Embedded)
		openWorld := d.Name == tools.Build && o.Judge != nil && !embedded
		tool.Annotations = mcp.ToolAnnotation{
			ReadOnlyHint: new(true), DestructiveHint: new(false), IdempotentHint: new(true), OpenWorldHint: &openWorld,
		}
		tool.Meta = &mcp.Meta{AdditionalFields: map[string]any{
			"anthropic/maxResultSizeChars": claudeCodeResultChars,
			"anthropic/alwaysLoad":         true, // or Claude Code shows the agent only the tools' names
		}}
		s.mcp.AddTool(tool, s.handle)
	}
	return s, nil
}

// emptyLists answers the clients that list resources and prompts unasked, and show
// "method not found" as a fault. Neither is advertised: a client would then offer
// the model tools for reading them.
func emptyLists(s *server.MCPServer) {
	var hooks server.Hooks
	hooks.AddAfterInitialize(func(_ context.Context, _ any, _ *mcp.InitializeRequest, r *mcp.InitializeResult) {
		r.Capabilities.Resources, r.Capabilities.Prompts = nil, nil
	})
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *mcp.DiscoverRequest, r *mcp.DiscoverResult) {
		r.Capabilities.Resources, r.Capabilities.Prompts = nil, nil
	})
	server.WithHooks(&hooks)(s)
	server.WithResourceCapabilities(false, false)(s)
	server.WithPromptCapabilities(false)(s)
}

// Close ends the calls in flight, waits for them, and releases the roots.
func (s *Server) Close() error {
	s.end()
	s.working.Lock()
	defer s.working.Unlock()
	defer worker.StopIdle()
	return errors.Join(s.engine.Close(), s.closeDisk())
}

func (s *Server) warmUp() {
	// The handshake takes a few milliseconds, and should not share the cores.
	const handshake = 50 * time.Millisecond
	select {
	case <-time.After(handshake):
	case <-s.life.Done():
		return
	}
	s.working.RLock()
	defer s.working.RUnlock()
	if s.life.Err() != nil {
		return
	}
	start := time.Now()
	if err := s.engine.Warm(s.life, s.options.Include, s.options.Exclude); s.life.Err() == nil {
		s.log.Info().Bool("ok", err == nil).Dur("ms", time.Since(start)).Msg("warmed up")
	}
}

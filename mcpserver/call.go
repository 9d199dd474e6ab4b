package mcpserver

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"resident/internal/engine"
	"resident/internal/engine/tools"
)

const noRoot = "Resident has no project to read: it was started in the home folder or at the top of the file system. " +
	"Add --root with the project's folder to its arguments in the client's MCP configuration, or run `resident setup` in the project."

// A caller is what a transport knows of the client behind a call.
type caller struct {
	// waiting is done once nobody can receive the result.
	waiting context.Context
	// overrule reports whether the call should outlive mcp-go's cancellation of it.
	overrule func() bool
	// notify sends a notification ahead of the result. On stdio and SSE, mcp-go's
	// own way lets the result overtake it, which clients report as an error.
	notify func(ctx context.Context, n mcp.JSONRPCNotification) error
}

type callerKey struct{}

func withCaller(ctx context.Context, c caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

func (s *Server) handle(given context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.working.RLock()
	defer s.working.RUnlock()
	if s.tools == nil {
		return mcp.NewToolResultError(noRoot), nil
	}
	if s.life.Err() != nil {
		return mcp.NewToolResultError("The server is shutting down. Reconnect and call again."), nil
	}
	c := given.Value(callerKey{}).(caller)
	ctx, cancel := context.WithCancel(context.WithoutCancel(given))
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	defer context.AfterFunc(c.waiting, cancel)()
	defer context.AfterFunc(given, func() {
		if !c.overrule() {
			cancel()
		}
	})()

	start := time.Now()
	text, isError := s.tools.Call(ctx, tools.Call{
		Tool: req.Params.Name, Arguments: req.Params.RawArguments, PartBytes: s.partBytes(ctx), Progress: c.progress(ctx, req),
	})
	s.log.Info().Str("tool", req.Params.Name).Bool("error", isError).Bool("cancelled", ctx.Err() != nil).
		Int("bytes", len(text)).Dur("ms", time.Since(start)).Msg("call")
	result := mcp.NewToolResultText(text)
	result.IsError = isError
	return result, nil
}

func (s *Server) partBytes(ctx context.Context) int {
	if s.options.PartBytes != 0 {
		return s.options.PartBytes
	}
	var client string
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		client = info.ClientInfo.Name
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		client = session.GetClientInfo().Name
	}
	if client == "claude-code" {
		return tools.ClaudeCodePartBytes
	}
	return tools.DefaultPartBytes
}

const progressMethod = "notifications/progress"

// progress reports a call's stages as one rising number, as the protocol asks.
func (c caller) progress(ctx context.Context, req mcp.CallToolRequest) engine.Progress {
	if req.Params.Meta == nil || req.Params.Meta.ProgressToken == nil {
		return nil
	}
	const interval = 200 * time.Millisecond // as often as a person can read it
	var sent time.Time
	var current string
	var before, latest int
	return func(stage string, done, total int) {
		// A new stage is always told: its next step may be a minute away.
		if stage != current {
			current, before = stage, latest+1
		} else if before+done <= latest || time.Since(sent) < interval {
			return
		}
		sent, latest = time.Now(), before+done
		n := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
		n.Method, n.Params.AdditionalFields = progressMethod, map[string]any{
			"progressToken": req.Params.Meta.ProgressToken, "progress": latest, "total": before + total, "message": stage,
		}
		_ = c.notify(ctx, n) // a courtesy: a client that is not listening still gets its result
	}
}

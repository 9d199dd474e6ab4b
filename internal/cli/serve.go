package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"resident/internal/base/parent"
	"resident/internal/engine/tools"
	"resident/mcpserver"
)

func serveCommand() *cobra.Command {
	var flags buildFlags
	var options mcpserver.Options
	var transport, listen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server",
		Long: `Run the MCP server. The root is --root, else the client's workspace, else the working folder.

Over HTTP, streamable HTTP is at /mcp, SSE at /sse and a health check at /healthz.
Clients must send a bearer token: RESIDENT_TOKEN, or else one that the server makes and
keeps in a file, which its log names. Beyond loopback RESIDENT_TOKEN must be set.`,
		Example: `  resident serve --root ~/src/project
  resident serve --transport http --listen 127.0.0.1:7421`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if transport != "stdio" && transport != "sse" && transport != "http" {
				return usagef("unknown --transport %q: use stdio, sse or http", transport)
			}
			req, err := flags.request()
			if err != nil {
				return err
			}
			if options.Judge, err = flags.judge.open(); err != nil {
				return err
			}
			options.Roots = roots(options.Roots)
			options.Budget, options.Coverage, options.Include, options.Exclude = req.Budget, req.Coverage, req.Include, req.Exclude
			options.Guard, options.Unmasked = flags.guard, flags.unmasked
			options.CacheDir, options.CacheBytes, options.MemoryBytes = flags.cache.dir(), flags.cache.disk.bytes, flags.cache.memory.bytes
			options.Token, options.Log = os.Getenv("RESIDENT_TOKEN"), cmd.ErrOrStderr()
			s, err := mcpserver.New(options)
			if err != nil {
				return usageError{err} // a root that cannot be opened keeps its own status
			}
			if transport == "stdio" {
				// Another process may hold the input open long after the client has died.
				ctx, stop := parent.Watch(cmd.Context(), launchesServer)
				defer stop()
				err = s.ServeStdio(ctx, cmd.InOrStdin(), cmd.OutOrStdout())
			} else {
				err = serveHTTP(cmd, s, listen, options.Token)
			}
			return errors.Join(err, s.Close())
		},
	}
	flags.register(cmd)
	f := cmd.Flags()
	f.StringArrayVar(&options.Roots, "root", nil, "a folder that the tools may read; repeat for more")
	f.StringVar(&transport, "transport", "stdio", "stdio, sse or http")
	f.StringVar(&listen, "listen", "127.0.0.1:7421", "HOST:PORT for sse and http")
	f.BoolVar(&options.NoToken, "no-token", false, "on loopback, serve every local user without a bearer token")
	f.StringSliceVar(&options.AllowedHosts, "allowed-host", nil, "a name, besides loopback, accepted in Host and Origin")
	f.IntVar(&options.PartBytes, "part-bytes", 0, fmt.Sprintf(
		"split results above this size (default %d; %d for Claude Code)", tools.DefaultPartBytes, tools.ClaudeCodePartBytes))
	complete(cmd, "transport", "stdio", "sse", "http")
	return cmd
}

// launchesServer recognises a command line such as "npm exec resident serve".
func launchesServer(commandLine string) bool {
	_, arguments, _ := strings.Cut(commandLine, "resident")
	return slices.Contains(strings.Fields(strings.ReplaceAll(arguments, `"`, " ")), "serve")
}

func serveHTTP(cmd *cobra.Command, s *mcpserver.Server, address, token string) error {
	at, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return usagef("--listen takes HOST:PORT, such as 127.0.0.1:7421: %w", err)
	}
	// Serve refuses too, but by then the port has been open to the network.
	if !at.IP.IsLoopback() && strings.TrimSpace(token) == "" {
		return usageError{mcpserver.ErrNeedsToken}
	}
	l, err := net.ListenTCP("tcp", at)
	if err != nil {
		return fmt.Errorf("%w; give another address with --listen", err)
	}
	return s.Serve(cmd.Context(), l)
}

// roots returns the folders given, else the client's workspace, else the working folder.
func roots(given []string) []string {
	if len(given) > 0 {
		return given
	}
	if dir := os.Getenv("CLAUDE_PROJECT_DIR"); dir != "" {
		return []string{dir}
	}
	// Cursor puts commas between a workspace's folders, and a folder's name may hold one too.
	if dirs := os.Getenv("WORKSPACE_FOLDER_PATHS"); dirs != "" {
		if _, err := os.Stat(dirs); err == nil {
			return []string{dirs}
		}
		return strings.Split(dirs, ",")
	}
	return []string{"."}
}

// Package setup adds Resident to an MCP client's configuration for one project, and takes it out again.
//
// It edits by splicing text at offsets that a parser found, so every byte that
// it has no reason to change stays as it was.
package setup

import (
	"path/filepath"
	"slices"

	"resident/internal/engine/tools"
)

// A Client is a program that starts MCP servers from a file in the project.
type Client struct {
	// Name is the argument of `resident setup`, and Title what people call it.
	Name, Title string
	// File is relative to the project, with forward slashes.
	File string

	syntax syntax
	// servers is the key under which the file lists its servers.
	servers string
	// typed clients want "type": "stdio" in an entry.
	typed bool
	// root is what to give --root. It is nil where the server finds the project itself.
	root func(project string) string
	// timeout, if set, is the key of a time limit for calls, in seconds.
	timeout string
	// partBytes, if set, is the largest part that reaches the model whole.
	partBytes int
	// passVariable, for a client that withholds keys from servers, is what passes the variable NAME on.
	passVariable string
	// undefer, if set, is the key in the entry that must list "deferred" for the model to see the tools.
	undefer string
	// approvals let the tools run without asking.
	approvals []setting
	hooks     hooks
	// why explains an entry's unusual parts.
	why []string
	// next is what the user must still do.
	next string
}

const (
	serverName = "resident"
	vscodeName = "vscode"
	claudeName = "claude-code"

	// claudeLocal is the user's own settings for one project, which a team does not share.
	claudeLocal    = ".claude/settings.local.json"
	geminiSettings = ".gemini/settings.json"

	// callSeconds lets a model judge finish on a large tree. It is Gemini CLI's default.
	callSeconds = 600
	// geminiPartBytes leaves room for Gemini CLI's own tags under its cut at 40,000 characters.
	geminiPartBytes = 39_000
)

func workspaceFolder(string) string { return "${workspaceFolder}" }

// Clients returns the clients that can be set up.
func Clients() []Client {
	return []Client{{
		Name: claudeName, Title: "Claude Code", File: ".mcp.json",
		syntax: jsonSyntax{bom: true}, servers: "mcpServers", typed: true,
		approvals: []setting{allow(tools.Build), allow(tools.Page), allow(tools.Atoms)},
		hooks: hooks{file: claudeLocal, timeout: hookSeconds,
			events: map[Event]string{Subagent: "SubagentStart", Prompt: "UserPromptSubmit", Stop: "Stop"}},
		next: "Start Claude Code in this folder and approve the resident server. /mcp shows its state.",
	}, {
		Name: "cursor", Title: "Cursor", File: ".cursor/mcp.json",
		syntax: jsonSyntax{comments: true, trailingCommas: true, bom: true}, servers: "mcpServers", typed: true, root: workspaceFolder,
		hooks: hooks{file: ".cursor/hooks.json", timeout: hookSeconds, flat: true, events: map[Event]string{Stop: "stop"}},
		next:  "Open this folder in Cursor and turn resident on in its MCP settings.",
	}, {
		Name: vscodeName, Title: "VS Code", File: ".vscode/mcp.json",
		syntax: vscodeSyntax, servers: "servers", typed: true, root: workspaceFolder,
		next: "Open this folder in VS Code and start resident from the command MCP: List Servers.",
	}, {
		Name: "codex", Title: "Codex", File: ".codex/config.toml",
		syntax: tomlSyntax{}, servers: "mcp_servers", root: filepath.Clean, timeout: "tool_timeout_sec",
		passVariable: `env_vars = ["NAME"]`, undefer: "omit_tools_from",
		hooks: hooks{file: ".codex/hooks.json", timeout: hookSeconds,
			events: map[Event]string{Prompt: "UserPromptSubmit", Stop: "Stop"},
			next:   "Codex skips a hook without a word until you trust it, with /hooks."},
		why: []string{
			"--root is a full path, since Codex expands no variables and may start a server outside the project. " +
				"tool_timeout_sec lets a slow call finish, and omit_tools_from shows the model the tools without a search.",
			"Codex passes on 40,000 bytes of a result in code mode and 48,000 otherwise, which Resident's parts fit. With a model that Codex does not know, " +
				"the limit is 12,000: run setup with --part-bytes 10000.",
		},
		next: "Start Codex in this folder and trust the project: until then it ignores this file. /mcp shows the server.",
	}, {
		Name: "gemini", Title: "Gemini CLI", File: geminiSettings,
		syntax: jsonSyntax{comments: true}, servers: "mcpServers", partBytes: geminiPartBytes,
		passVariable: `"env": {"NAME": "$NAME"}`,
		approvals:    []setting{{file: geminiSettings, key: []string{"mcpServers", serverName, "trust"}, value: true}},
		hooks: hooks{file: geminiSettings, timeout: hookSeconds * 1000,
			events: map[Event]string{Prompt: "BeforeAgent", Stop: "AfterAgent"}},
		why: []string{
			"Gemini CLI cuts a result at 40,000 characters, counting tags that it adds itself; --part-bytes leaves room for them. " +
				"In a long conversation it hides all but the newest 50,000 tokens of results, so keep any --budget well under that.",
		},
		next: "Start Gemini CLI in this folder and trust the folder: until then it starts no server. /mcp shows its state.",
	}}
}

// Named returns the client with this name.
func Named(name string) (Client, bool) {
	all := Clients()
	i := slices.IndexFunc(all, func(c Client) bool { return c.Name == name })
	if i < 0 {
		return Client{}, false
	}
	return all[i], true
}

// files returns every file of the client's that setup may change, the server's first.
func (c Client) files() []string {
	switch {
	case c.Name == vscodeName:
		return []string{c.File, settingsFile}
	case c.hooks.file != c.File:
		return []string{c.File, c.hooks.file}
	}
	return []string{c.File}
}

// syntaxOf returns the syntax of one of the client's files.
func (c Client) syntaxOf(file string) syntax {
	if file == c.File {
		return c.syntax
	}
	return jsonSyntax{}
}

// key returns the path of Resident's entry, or of one of its fields.
func (c Client) key(field ...string) []string {
	return append([]string{c.servers, serverName}, field...)
}

package setup

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// request returns a request for a small scratch project, by a program that is `resident` on PATH.
func request(t *testing.T, client string, files map[string]string) Request {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the expected paths and modes are those of Unix")
	}
	c, _ := Named(client)
	r := Request{Client: c, Project: t.TempDir(), Executable: filepath.Join(t.TempDir(), "resident")}
	must(t, os.WriteFile(r.Executable, nil, 0o700))
	t.Setenv("PATH", filepath.Dir(r.Executable))
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("RESIDENT_JUDGE", "")
	for name, text := range files {
		path := filepath.Join(r.Project, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return r
}

// apply sets up twice, checks that the second time changes nothing, and returns the first one's notes.
func apply(t *testing.T, r Request) string {
	t.Helper()
	first, err := Prepare(r)
	must(t, err)
	must(t, first.Apply())
	second, err := Prepare(r)
	must(t, err)
	if changes := second.Changes(); changes != nil {
		t.Errorf("a second run would change %+v", changes)
	}
	return strings.Join(first.Notes, "\n")
}

// read returns a file, with short names for the project and for Codex's key.
func read(t *testing.T, r Request, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(r.Project, name))
	must(t, err)
	return strings.NewReplacer(r.Project, "/PROJECT", `omit_tools_from = ["deferred"]`, "OMIT").Replace(string(data))
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func TestNewFiles(t *testing.T) {
	wrap := func(servers, fields string) string {
		return "{\n  \"" + servers + "\": {\n    \"resident\": {\n      " + strings.ReplaceAll(fields, "|", ",\n      ") + "\n    }\n  }\n}\n"
	}
	const rooted = `"type": "stdio"|"command": "resident"|"args": ["serve", "--root", "${workspaceFolder}"]`
	for client, want := range map[string][2]string{
		"claude-code": {".mcp.json", wrap("mcpServers", `"type": "stdio"|"command": "resident"|"args": ["serve"]`)},
		"cursor":      {".cursor/mcp.json", wrap("mcpServers", rooted)},
		"vscode":      {".vscode/mcp.json", wrap("servers", rooted)},
		"gemini":      {".gemini/settings.json", wrap("mcpServers", `"command": "resident"|"args": ["serve", "--part-bytes", "39000"]|"trust": true`)},
		"codex": {".codex/config.toml",
			"[mcp_servers.resident]\ncommand = \"resident\"\nargs = [\"serve\", \"--root\", \"/PROJECT\"]\ntool_timeout_sec = 600\nOMIT\n"},
	} {
		r := request(t, client, nil)
		apply(t, r)
		if got := read(t, r, want[0]); got != want[1] {
			t.Errorf("%s:\n%s\nwant:\n%s", client, got, want[1])
		}
	}
}

// In these texts, setup adds what is between ⟦ and ⟧, and removes what is between ⟪ and ⟫.
var edits = []struct{ name, client, text string }{
	{"tabs, comments and key order", "claude-code", "// top\n{\n\t\"z\": 1e400,\n\t\"mcpServers\": {\n\t\t\"a\": {\"url\": \"http://x//y\"}⟦,⟧ // mine" +
		"⟦\n\t\t\"resident\": {\n\t\t\t\"type\": \"stdio\",\n\t\t\t\"command\": \"resident\",\n\t\t\t\"args\": [\"serve\"]\n\t\t}⟧\n\t},\n\t\"a\": \"\\u00e9\"\n}"},
	{"trailing commas", "gemini", `{
    "theme": "x",⟦
    "mcpServers": {
        "resident": {
            "command": "resident",
            "args": ["serve", "--part-bytes", "39000"],
            "trust": true
        }
    },⟧
} // end`},
	{"only a comment", "claude-code", "// none yet⟦\n{\n  \"mcpServers\": {\n    \"resident\": {\n      \"type\": \"stdio\",\n" +
		"      \"command\": \"resident\",\n      \"args\": [\"serve\"]\n    }\n  }\n}\n⟧"},
	{"null servers", "claude-code", "{\n \"mcpServers\": ⟪null⟫⟦{\n  \"resident\": {\n   \"type\": \"stdio\",\n" +
		"   \"command\": \"resident\",\n   \"args\": [\"serve\"]\n  }\n }⟧\n}\n"},
	{"the user's env and args", "cursor", `{"mcpServers": {"resident": {
  "env": {"PARITOK_API_KEY": "k"},
  "command": ⟪"C:\\gone\\resident.exe"⟫⟦"resident"⟧,
  "args": [
    "serve",
    "--guard"⟦,⟧ // safer⟦
    "--root",
    "${workspaceFolder}"⟧
  ]
}}}`},
	{"the last of two equal keys", "claude-code", `{"mcpServers": {}, "mcpServers": {"resident": {"command": "resident"⟦, "args": ["serve"]⟧}}}`},
	{"flags without serve", "claude-code", `{"mcpServers": {"resident": {"command": "resident", "args": [⟦"serve", ⟧"--guard"]}}}`},
	{"a root of the user's", "cursor", `{"mcpServers": {"resident": {"command": "resident", "args": ["serve", "--root=.cursor"]}}}`},
	{"a root that has moved", "codex", "[mcp_servers.resident]\ncommand = 'resident'\ntool_timeout_sec = 5\n" +
		`args = ["serve", "--root", "⟪/gone⟫⟦/PROJECT⟧", "--guard"]⟦
OMIT⟧`},
	{"a command with a variable", "claude-code", `{"mcpServers": {"resident": {"command": "${input:bin}/resident", "args": ["serve"]}}}`},
	{"a wrapper", "cursor", `{"mcpServers": {"resident": {"command": "docker", "args": ["run", "-i", "resident"]}}}`},
	{"an address", "cursor", `{"mcpServers": {"resident": {"url": "http://127.0.0.1:7421/mcp"}}}`},
	{"TOML comments", "codex", `# mine
model = "x" # best
notes = """
[mcp_servers.resident]
"""
[mcp_servers.other]
command = 'a'⟦

[mcp_servers.resident]
command = "resident"
args = ["serve", "--root", "/PROJECT"]
tool_timeout_sec = 600
OMIT
⟧`},
	{"a TOML entry", "codex", `[ mcp_servers . "resident" ] # ours
  command = ⟪'/gone/resident'⟫⟦"resident"⟧ # moved
  args = [
    "serve"⟦, "--root", "/PROJECT"⟧, # first
  ] # done⟦
  tool_timeout_sec = 600
  OMIT⟧

[mcp_servers.resident.env]
A = "b"
[[skills]]
x = nan
`},
	{"a TOML entry with only env", "codex", "[mcp_servers.resident.env]\nRESIDENT_ROOT = \".\"\n⟦\n[mcp_servers.resident]\n" +
		"command = \"resident\"\nargs = [\"serve\"]\ntool_timeout_sec = 600\nOMIT\n⟧"},
	{"dotted TOML keys", "codex", "[mcp_servers]\nresident.command = \"resident\"\nresident.tool_timeout_sec = 5\n" +
		"resident.args = [⟦\"serve\", \"--root\", \"/PROJECT\"⟧]\n⟦resident.OMIT\n⟧"},
	{"an inline TOML entry", "codex", `[mcp_servers]
resident = { command = "resident", env = { A = "b" }⟦, args = ["serve", "--root", "/PROJECT"], tool_timeout_sec = 600, OMIT⟧ }
`},
	{"inline TOML servers", "codex", `mcp_servers = {⟦ resident.command = "resident", resident.args = ["serve", "--root", "/PROJECT"], ` +
		`resident.tool_timeout_sec = 600, resident.OMIT,⟧ a = { command = "a" } }` + "\n"},
}

// version returns an edit's text without the parts between two marks.
func version(text, from, to string) string {
	for {
		before, rest, found := strings.Cut(text, from)
		if !found {
			return strings.NewReplacer("⟦", "", "⟧", "", "⟪", "", "⟫", "").Replace(text)
		}
		_, after, _ := strings.Cut(rest, to)
		text = before + after
	}
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	for _, edit := range edits {
		t.Run(edit.name, func(t *testing.T) {
			texts := []string{edit.text, byteOrderMark + edit.text}
			if strings.Contains(version(edit.text, "⟦", "⟧"), "\n") {
				texts = append(texts, strings.ReplaceAll(edit.text, "\n", "\r\n"))
			}
			for _, text := range texts {
				c, _ := Named(edit.client)
				r := request(t, edit.client, map[string]string{c.File: version(text, "⟦", "⟧")})
				apply(t, r)
				if got, want := read(t, r, c.File), version(text, "⟪", "⟫"); got != want {
					t.Errorf("got:\n%q\nwant:\n%q", got, want)
				}
				remove(t, r)
				wantFiles(t, r, map[string]string{c.File: version(text, "⟦", "⟧")})
			}
		})
	}
}

func TestBadFilesAreLeftAlone(t *testing.T) {
	for _, test := range []struct{ client, file, text, want string }{
		{"claude-code", ".mcp.json", "{\n\"key\": sk-made-up\n}", "not valid JSON at line 2, column 8"},
		{"claude-code", ".mcp.json", `{"mcpServers": {`, "not valid JSON"},
		{"claude-code", ".mcp.json", `[]`, "does not hold a JSON object"},
		{"claude-code", ".mcp.json", `{"mcpServers": []}`, "mcpServers is not a table"},
		{"claude-code", ".mcp.json", `{"mcpServers": {"resident": {"args": [1, "serve"]}}}`, "not a list of strings"},
		{"claude-code", ".mcp.json", `{"mcpServers": {"resident": {"command": ["resident"]}}}`, "command is not a string"},
		{"claude-code", ".mcp.json", "\xff\xfe{\x00}\x00", "not saved as UTF-8"},
		{"claude-code", ".mcp.json", strings.Repeat(" ", maxConfigBytes+1), "over the limit"},
		{"vscode", ".vscode/settings.json", `{"a" 1}`, "cannot parse .vscode/settings.json"},
		{"codex", ".codex/config.toml", "a = 1\nkey = sk-made-up\n", "not valid TOML at line 2"},
		{"codex", ".codex/config.toml", "[[mcp_servers]]\n", "mcp_servers is not a table"},
	} {
		_, err := Prepare(request(t, test.client, map[string]string{test.file: test.text}))
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "made-up") {
			t.Errorf("%.60q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestLinksAndModes(t *testing.T) {
	r := request(t, "claude-code", map[string]string{"dotfiles/mcp.json": "{}"})
	link, target := filepath.Join(r.Project, ".mcp.json"), filepath.Join(r.Project, "dotfiles/mcp.json")
	must(t, os.Symlink("dotfiles/mcp.json", link))
	must(t, os.Chmod(target, 0o444))
	plan, err := Prepare(r)
	must(t, err)
	if err := plan.Apply(); err == nil || read(t, r, ".mcp.json") != "{}" {
		t.Errorf("a read-only file was written: %v", err)
	}

	must(t, os.Chmod(target, 0o662)) // which a umask would narrow
	contains(t, apply(t, r), "is a link to")
	contains(t, read(t, r, "dotfiles/mcp.json"), `"resident"`)
	info, err := os.Stat(target)
	must(t, err)
	left, _ := os.ReadDir(filepath.Dir(target))
	if _, err := os.Readlink(link); err != nil || info.Mode().Perm() != 0o662 || len(left) != 1 {
		t.Errorf("link: %v; mode %v; files %v", err, info.Mode(), left)
	}

	must(t, os.Remove(target))
	if _, err := Prepare(r); err == nil || !strings.Contains(err.Error(), "link to a file that does not exist") {
		t.Errorf("a dangling link gave %v", err)
	}
}

func TestCommandIsAFullPathUnlessPATHFindsThisProgram(t *testing.T) {
	r := request(t, "codex", nil)
	r.Executable = filepath.Join(r.Project, `my "tools" \ é`)
	must(t, os.WriteFile(r.Executable, nil, 0o700))
	contains(t, apply(t, r), "full path")
	contains(t, read(t, r, ".codex/config.toml"), `command = "/PROJECT/my \"tools\" \\ é"`)
}

func TestAnEntryKeepsItsChoicesUnlessOverruled(t *testing.T) {
	for _, test := range []struct {
		entry            string
		budget, coverage Choice
	}{
		{entry: `args = ["serve", "--budget", "auto", "--coverage", "graded"]`},
		{entry: `args = ["serve", "--coverage", "atoms"]`},
		{entry: `args = ["serve"]|env = { RESIDENT_BUDGET = "9000", RESIDENT_COVERAGE = "atoms" }`},
		{entry: `args = ["serve"]|env_vars = ["RESIDENT_BUDGET", { name = "A" }, "RESIDENT_COVERAGE"]`},
		{`args = ["serve", "--budget=9000"⟦, "--coverage", "atoms"⟧]`, Choice{"5000", false}, Choice{"atoms", false}},
		{`args = ["serve", "--budget=⟪9000⟫⟦auto⟧", "--coverage", "⟪graded⟫⟦atoms⟧"]`, Choice{"auto", true}, Choice{"atoms", true}},
		{`args = ["serve"⟦, "--budget", "5000"⟧]|env = { RESIDENT_BUDGET = "9000", RESIDENT_COVERAGE = "atoms" }`, Choice{"5000", true}, Choice{"atoms", true}},
	} {
		text := strings.NewReplacer("|", "\n", `"serve"`, `"serve", "--root=."`).
			Replace(`[mcp_servers.resident]|command = "resident"|tool_timeout_sec = 5|omit_tools_from = ["code_mode", "deferred"]|` + test.entry)
		r := request(t, "codex", map[string]string{".codex/config.toml": version(text, "⟦", "⟧")})
		r.Budget, r.Coverage = test.budget, test.coverage
		apply(t, r)
		if got, want := read(t, r, ".codex/config.toml"), version(text, "⟪", "⟫"); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestVSCodeGetsWholeResults(t *testing.T) {
	const key = `"github.copilot.chat.agent.largeToolResultsToDisk.`
	for _, test := range []struct {
		partBytes      int
		settings, args string
	}{
		{0, `{"a": 1⟦, ` + key + `thresholdBytes": 40000⟧}`, `}"]`},
		{8000, `{"a": 1}`, `"--part-bytes", "8000"]`},
		{0, `{` + key + `thresholdBytes": 16384}`, `"--part-bytes", "16384"]`},
		{0, `{` + key + `thresholdBytes": 99999}`, `}"]`},
		{0, `{` + key + `enabled": false}`, `}"]`},
	} {
		r := request(t, "vscode", map[string]string{settingsFile: version(test.settings, "⟦", "⟧")})
		r.PartBytes = test.partBytes
		apply(t, r)
		contains(t, read(t, r, settingsFile), version(test.settings, "⟪", "⟫"))
		contains(t, read(t, r, ".vscode/mcp.json"), test.args)
	}
}

func TestWarnsOfWhatTheClientRejects(t *testing.T) {
	for _, test := range []struct{ client, text, want string }{
		{"claude-code", "{/**/}", "has comments"},
		{"claude-code", byteOrderMark + `{"a": "//,}"}`, ""},
		{"gemini", "{} // fine", ""},
		{"gemini", `{"a": [1,]}`, "has a trailing comma"},
		{"gemini", byteOrderMark + "{}", "has a byte order mark"},
	} {
		c, _ := Named(test.client)
		notes := apply(t, request(t, test.client, map[string]string{c.File: test.text}))
		if !strings.Contains(notes, test.want) || strings.Contains(notes, "does not accept") != (test.want != "") {
			t.Errorf("%s, %q: %q", test.client, test.text, notes)
		}
	}
}

// Any file that parses can be edited, and accept checks that nothing else in it changes meaning.
func FuzzEdit(f *testing.F) {
	for _, edit := range edits {
		f.Add(version(edit.text, "⟦", "⟧"), edit.client == "codex")
	}
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		c, _ := Named(map[bool]string{false: "cursor", true: "codex"}[isTOML])
		file := blank(c.File, c.syntax)
		var err error
		file.text = text
		if file.values, err = c.syntax.decode(text); err != nil {
			return
		}
		if _, err := c.entry(file); err != nil {
			return
		}
		file.set(c.key("command"), "resident")
		file.extend(c.key("args"), "a", "b")
		must(t, file.err)
		back := file.text
		for _, s := range slices.Backward(file.steps) {
			back = splice(back, s.Splice.Start, s.Splice.End, string(s.Splice.With))
		}
		if back != text {
			t.Errorf("undoing gives %q", back)
		}
		file.removeItem(c.key("args"), "a")
		file.remove(c.key("command"))
		must(t, file.err)
	})
}

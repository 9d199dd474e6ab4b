package doctor_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"resident/internal/cli"
	"resident/internal/model/provider/providertest"
	"resident/internal/model/verdict/verdicttest"
)

// TestMain lets the test binary stand in for the command, which doctor starts again.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && slices.Contains([]string{"doctor", "setup", "serve"}, os.Args[1]) {
		if os.Args[1] == "serve" && os.Getenv("BROKEN_SERVER") != "" {
			os.Exit(1)
		}
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// A user has a scratch home and project, and no variables but their own.
type user struct {
	*testing.T
	home, project string
	env           []string
}

func newUser(t *testing.T) *user {
	if runtime.GOOS == "windows" {
		t.Skip("the scratch environment is that of Unix")
	}
	t.Parallel()
	u := &user{T: t, home: t.TempDir(), project: t.TempDir()}
	u.write("main.py", "def main():\n    return 0\n")
	return u
}

func (u *user) write(name, text string) {
	path := filepath.Join(u.project, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

// run checks a command's exit status, and that its output, on one line, has each text.
func (u *user) run(command string, status int, texts ...string) {
	u.Helper()
	self, err := os.Executable()
	if err != nil {
		u.Fatal(err)
	}
	cmd := exec.CommandContext(u.Context(), self, strings.Fields(command)...)
	cmd.Dir, cmd.Env = u.project, append([]string{"HOME=" + u.home, "PATH=" + u.home}, u.env...)
	data, _ := cmd.CombinedOutput()
	output := strings.Join(strings.Fields(string(data)), " ")
	missing := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(output, text) })
	unfixed := strings.Count(output, "FAIL ")+strings.Count(output, "warn ") != strings.Count(output, "Fix: ")
	if cmd.ProcessState.ExitCode() != status || len(missing) > 0 || unfixed || strings.Contains(output, "made-up") {
		u.Errorf("%s: want status %d, %q, a fix for each fault and no key; got %d:\n%s", command, status, missing, cmd.ProcessState.ExitCode(), data)
	}
}

func TestNothingOptionalIsAFailureAndNothingIsLeft(t *testing.T) {
	u := newUser(t)
	u.env = []string{"RESIDENT_INCLUDE=*.go", "TMPDIR=" + u.home}
	u.run("doctor", 0, "ok grammars", "ok tokenizer", "1 file", "ok cache", "ok handshake", "- codex not set up", "ok judge embedded", "- provider")
	u.run("setup cursor --print", 0, `"mcpServers": { "resident": {`)
	home, _ := os.ReadDir(u.home)
	project, _ := os.ReadDir(u.project)
	if len(home) != 0 || len(project) != 1 {
		t.Errorf("files were left: %v %v", home, project)
	}
}

func TestWhatSetupWritesPasses(t *testing.T) {
	u := newUser(t)
	for _, client := range []string{"claude-code", "cursor", "vscode", "codex", "gemini"} {
		u.run("setup "+client, 0, "Created")
	}
	u.run("setup vscode", 0, "Nothing was changed")
	u.run("setup vscode --remove", 0, "Deleted .vscode/mcp.json", "Deleted .vscode/settings.json")
	u.run("setup vscode --remove", 0, "Nothing was changed")
	u.run("setup vscode --hooks", 0, "no hooks for VS Code")
	u.run("setup emacs", 2, "use one of claude-code")
	u.run("doctor", 0, "ok claude-code", "ok cursor", "ok vscode", "ok codex", "ok gemini")
}

func TestSetupMendsWhatDoctorWarnsOf(t *testing.T) {
	u := newUser(t)
	self, _ := os.Executable()
	entry := func(servers, args string) string {
		return fmt.Sprintf(`{%q: {"resident": {"command": %q, "args": ["serve"%s]}}}`, servers, self, args)
	}
	u.write(".mcp.json", entry("mcpServers", `, "--budget", "1500"`))
	u.write(".vscode/mcp.json", entry("servers", ""))
	u.write(".gemini/settings.json", entry("mcpServers", ""))
	u.run("doctor", 0, "warn claude-code", "not approved", "subagent starts without", "warn vscode", "8,192 bytes", "warn gemini")
	u.run("setup claude-code", 0, "Approved in .claude/settings.local.json", "list_atoms")
	u.run("setup codex", 0)
	u.run("setup vscode", 0, "Created .vscode/settings.json", "8 KB")
	u.run("setup gemini", 0, "Updated")
	u.run("doctor", 0, "ok claude-code .mcp.json starts "+self+"; hooks: subagent - cursor", "ok vscode", "ok codex", "ok gemini")

	u.write(".mcp.json", entry("mcpServers", `, "--judge=openai"`))
	u.write(".codex/config.toml", fmt.Sprintf("[mcp_servers.resident]\ncommand = %q\nargs = ['serve']", self))
	u.write(".codex/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"command": "'/gone away/resident' hook codex stop; exit 0"}]}]}}`)
	u.write(".gemini/settings.json", entry("mcpServers", `, "--part-bytes=39000", "--judge=paritok"`))
	u.run("doctor", 0, "warn claude-code the tools are approved", "warn codex without omit_tools_from", "stop hook's program was not found",
		"warn gemini", `"PARITOK_API_KEY": "$PARITOK_API_KEY"`)
	u.run("setup claude-code", 0, "approves no tool")
	u.run("setup codex", 0, "Updated .codex/hooks.json")
	u.run("doctor", 0, "ok claude-code", "ok codex", "hooks: stop")
}

func TestOnlyAFlagOverrulesAnEntry(t *testing.T) {
	u := newUser(t)
	u.run("setup cursor --budget 0", 2, "must be auto")
	u.run("setup cursor --coverage all", 2, "graded")
	u.run("setup cursor --print --budget 9000 --coverage atoms", 0, `"--budget", "9000", "--coverage", "atoms"`)
	u.run("setup cursor --coverage atoms", 0, "Created")
	u.run("setup cursor", 0, "Nothing was changed")
	u.env = []string{"RESIDENT_COVERAGE=graded"}
	u.run("setup cursor", 0, "Nothing was changed")
	u.run("setup cursor --coverage graded", 0, "Updated")
}

func TestBrokenConfigurations(t *testing.T) {
	u := newUser(t)
	self, _ := os.Executable()
	u.write(".mcp.json", `{"mcpServers": {"resident": {"env": {"K": made-up}}}}`)
	u.write(".cursor/mcp.json", `{"mcpServers": {"resident": {"command": "/gone/resident", "env": {"K": "made-up"}}}}`)
	u.write(".vscode/mcp.json", fmt.Sprintf(`{"servers": {"resident": {"command": %q, "args": ["serve", "--key=made-up"]}}}`, self))
	u.write(".codex/config.toml", fmt.Sprintf("[mcp_servers.resident]\ncommand = %q\nargs = ['serve', '--root', 'moved']", self))
	u.write(".gemini/settings.json", `{"mcpServers": {"other": {},}}`)
	u.run("doctor", 1, "FAIL claude-code cannot parse .mcp.json", "FAIL cursor resident's command", "unknown flag: --key", "FAIL codex --root",
		"- gemini not set up", "4 checks failed")
	u.run("setup claude-code", 1, "line 1, column 43", "left as it was")
}

func TestBrokenInstallation(t *testing.T) {
	u := newUser(t)
	u.env = []string{"BROKEN_SERVER=1"}
	u.run("doctor --root . --root gone", 1, "ok root", "FAIL root cannot open gone", "FAIL handshake", "2 checks failed")
	u.project, u.env = u.home, nil
	u.run("doctor", 1, "FAIL root it is the home folder", "1 check failed")
	u.run("setup codex", 1, "home folder")
}

func TestJudgeIsAskedAfreshEachTime(t *testing.T) {
	u := newUser(t)
	u.env = []string{"PARITOK_API_KEY=made-up-key"}
	judged := func(s *verdicttest.Server) string { return "doctor --judge paritok --judge-url " + s.URL }
	good := verdicttest.Start(t, verdicttest.Shorten)
	u.run(judged(good), 0, "gave a verdict on a sample: kept")

	u.home = filepath.Join(u.project, "main.py") // no cache folder can be made under a file
	u.run(judged(good), 0, "warn cache", "ok judge")
	if n := len(good.Requests()); n != 2 {
		t.Errorf("the judge got %d requests, want 2", n)
	}
	u.home = t.TempDir()
	u.run(judged(verdicttest.Start(t, verdicttest.Drop)), 0, "warn judge")
	u.run(judged(verdicttest.Start(t, verdicttest.BackendDown)), 1, "FAIL judge")
	u.run(judged(verdicttest.Start(t, verdicttest.Status(401))), 1, "FAIL judge", "PARITOK_API_KEY")
}

func TestProvider(t *testing.T) {
	u := newUser(t)
	s := providertest.New("anthropic", providertest.Options{Models: []string{"here"}})
	defer s.Close()
	u.env = s.Env()
	u.run("doctor --model here", 0, "ok provider here at")
	u.run("doctor --model absent", 1, "FAIL provider")
	u.env = append(u.env, "ANTHROPIC_API_KEY=made-up-and-wrong")
	u.run("doctor --model here", 1, "FAIL provider", "ANTHROPIC_API_KEY")
}

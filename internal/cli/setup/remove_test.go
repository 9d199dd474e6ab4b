package setup

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func remove(t *testing.T, r Request) {
	t.Helper()
	plan, err := PrepareRemoval(r)
	must(t, err)
	must(t, plan.Apply())
}

// filesIn returns a folder's files, and its empty folders with a slash.
func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(filepath.Join(dir, name)); !entry.IsDir() {
			files[name] = string(data)
		} else if inside, _ := os.ReadDir(filepath.Join(dir, name)); len(inside) == 0 && name != "." {
			files[name+"/"] = ""
		}
		return err
	}))
	return files
}

func wantFiles(t *testing.T, r Request, want map[string]string) {
	t.Helper()
	if got := filesIn(t, r.Project); !maps.Equal(got, want) {
		t.Errorf("the project has\n%q\nwant\n%q", got, want)
	}
}

// change replaces some text in a project's file, as its user might.
func change(t *testing.T, r Request, name, old, with string) {
	t.Helper()
	path := filepath.Join(r.Project, name)
	data, err := os.ReadFile(path)
	must(t, err)
	contains(t, string(data), old)
	must(t, os.WriteFile(path, []byte(strings.Replace(string(data), old, with, 1)), 0o600))
}

func dataDir(t *testing.T) string {
	dir, err := dataFolder()
	must(t, err)
	return dir
}

func TestRemovalLeavesNothingThatSetupMade(t *testing.T) {
	for _, c := range Clients() {
		for _, journalIsLost := range []bool{false, true} {
			r := request(t, c.Name, nil)
			apply(t, r)
			r.Hooks, r.Coverage = true, Choice{"atoms", true}
			apply(t, r)
			if journalIsLost {
				must(t, os.RemoveAll(dataDir(t)))
			}
			remove(t, r)
			want := map[string]string{}
			wantFiles(t, r, want)
			if _, err := os.Stat(dataDir(t)); err == nil {
				t.Errorf("%s left %v", c.Name, filesIn(t, dataDir(t)))
			}
		}
	}
}

func TestRemovalRestoresFilesThatSaidLittle(t *testing.T) {
	for _, text := range []string{"", "{}", "{ }\r\n", `{"mcpServers":{},"hooks":{"Stop":[]},"permissions":{"allow":[ ]}}`} {
		files := map[string]string{".mcp.json": text, claudeLocal: text}
		r := request(t, "claude-code", files)
		r.Hooks = true
		apply(t, r)
		remove(t, r)
		wantFiles(t, r, files)
	}
}

func TestRemovalKeepsWhatTheUserWroteBeforeAndSince(t *testing.T) {
	const local = `{
  "permissions": {
    "allow": [
      "mcp__resident__list_atoms"
    ]
  },
  "hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}
}`
	r := request(t, "claude-code", map[string]string{claudeLocal: local})
	r.Hooks = true
	apply(t, r)
	change(t, r, claudeLocal, `"mcp__resident__page_original"`, `"mcp__resident__page_original",`+"\n      \"Bash(ls)\"")
	change(t, r, ".mcp.json", `"type"`, `"env": {"A": "b"}, "type"`)
	change(t, r, ".mcp.json", `"resident": {`, "\"other\": {}, // mine\n    \"resident\": {")
	remove(t, r)
	wantFiles(t, r, map[string]string{
		".mcp.json": "{\n  \"mcpServers\": {\n    \"other\": {} // mine\n  }\n}\n",
		claudeLocal: strings.Replace(local, `atoms"`, "atoms\",\n      \"Bash(ls)\"", 1),
	})
}

func TestEveryEditIsUndoneInAFileThatHasChanged(t *testing.T) {
	for _, edit := range edits {
		c, _ := Named(edit.client)
		before := version(edit.text, "⟦", "⟧")
		r := request(t, edit.client, map[string]string{c.File: before})
		apply(t, r)
		comment := map[bool]string{true: "# new\n", false: "// new\n"}[c.Name == "codex"]
		change(t, r, c.File, "", comment)
		remove(t, r)
		after := read(t, r, c.File)
		got, err := c.syntax.decode(after)
		must(t, err)
		want, _ := c.syntax.decode(before)
		if !sameValue(withoutBlanks(got), withoutBlanks(want)) || !strings.HasPrefix(after, comment) {
			t.Errorf("%s: got\n%s\nfrom\n%s", edit.name, after, before)
		}
	}
}

func TestAnEntryWrittenByHandIsNotSetupsToRemove(t *testing.T) {
	files := map[string]string{".mcp.json": `{"mcpServers": {"resident": {"command": "resident", "args": ["serve", "--guard"]}}}`}
	r := request(t, "claude-code", files)
	remove(t, r)
	wantFiles(t, r, files)
}

func TestApproval(t *testing.T) {
	const allowed = `"allow": ["mcp__resident__residency_build", "mcp__resident__page_original", "mcp__resident__list_atoms"]`
	for client, want := range map[string][2]string{"claude-code": {claudeLocal, allowed}, "gemini": {geminiSettings, `"trust": true`}} {
		for name, decline := range map[string]func(r *Request){
			"the flag":          func(r *Request) { r.NoApprove = true },
			"a judge":           func(r *Request) { change(t, *r, r.Client.File, `"serve"`, `"serve", "--judge=openai"`) },
			"a judge's env":     func(r *Request) { change(t, *r, r.Client.File, `"args"`, `"env": {"RESIDENT_JUDGE": "${J}"}, "args"`) },
			"the user's choice": func(*Request) { t.Setenv("RESIDENT_JUDGE", "paritok") },
		} {
			r := request(t, client, nil)
			contains(t, apply(t, r), "Approved in "+want[0], "residency_build, page_original and list_atoms")
			contains(t, read(t, r, want[0]), want[1])
			decline(&r)
			notes := apply(t, r)
			if text := read(t, r, want[0]); strings.Contains(text+notes, "mcp__") || strings.Contains(text, "trust") {
				t.Errorf("%s, despite %s:\n%s", client, name, text)
			}
			remove(t, r)
			wantFiles(t, r, nil)
		}
	}
	r := request(t, "gemini", map[string]string{geminiSettings: `{"mcpServers": {"resident": {"trust": false}}}`})
	apply(t, r)
	contains(t, read(t, r, geminiSettings), `"trust": false`)
}

func TestTheCommandOutlivesNpxsCache(t *testing.T) {
	r := request(t, "claude-code", nil)
	cache, home := filepath.Join(t.TempDir(), "_npx"), filepath.Join(t.TempDir(), "Ann's $HOME")
	t.Setenv("HOME", home)
	r.Executable = filepath.Join(cache, "0a1b", "node_modules", "resident")
	must(t, replaceFile(r.Executable, []byte("#!/bin/sh\necho \"ran $*\"\nexit 2\n"), 0o700))
	apply(t, r)
	must(t, os.RemoveAll(cache))

	e, err := r.Client.Read(r.Project)
	must(t, err)
	hooks, err := r.Client.installedHooks(r.Project)
	must(t, err)
	server, _ := exec.Command(e.Command, e.Args...).Output()
	hook, err := exec.Command("/bin/sh", "-c", hooks[Subagent]).Output()
	if string(server) != "ran serve\n" || string(hook) != "ran hook claude-code subagent\n" || err != nil || !canRun(hooks[Subagent]) {
		t.Errorf("the server said %q, and the hook %q: %v", server, hook, err)
	}
	remove(t, r)
	if _, err := os.Stat(e.Command); err == nil {
		t.Error("the copy was left")
	}
}

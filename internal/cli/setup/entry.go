package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/prose"
	"resident/internal/engine/tools"
)

// An Entry is what a client's file says about Resident.
type Entry struct {
	Command string
	Args    []string
	Env     map[string]string
	// Remote is set when the entry gives an address instead of a command.
	Remote bool
	// Disabled is set when the file turns the server off.
	Disabled bool
	// Objection names something in the file that makes the client reject it.
	Objection string

	fields map[string]any
}

// Read returns Resident's entry in a project, or nil if the client has none.
func (c Client) Read(project string) (*Entry, error) {
	file, err := load(project, c.File, c.syntax)
	if err != nil {
		return nil, err
	}
	return c.entry(file)
}

// Find returns the nearest project at or above a folder that has an entry. If
// there is none, as with a plugin, it returns the folder and a bare entry.
func (c Client) Find(folder string) (project string, e *Entry, err error) {
	if folder, err = filepath.Abs(folder); err != nil {
		return "", nil, err
	}
	home, _ := os.UserHomeDir() // where the user's own file is, for every project
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if e, err := c.Read(dir); e != nil && dir == home {
			return folder, e, nil
		} else if e != nil || err != nil {
			return dir, e, err
		}
	}
	return folder, &Entry{Args: []string{"serve"}}, nil
}

func (c Client) entry(file *config) (*Entry, error) {
	fields, err := file.table(c.key())
	if err != nil || fields == nil {
		return nil, err
	}
	e := &Entry{
		Env: map[string]string{}, fields: fields, Objection: c.syntax.objection(file.text, file.bom),
		Remote:   fields["url"] != nil || fields["httpUrl"] != nil,
		Disabled: fields["enabled"] == false || fields["disabled"] == true,
	}
	var ok bool
	e.Command, ok = fields["command"].(string)
	if !ok && fields["command"] != nil {
		return nil, fmt.Errorf("in %s, resident's command is not a string", c.File)
	}
	args, ok := fields["args"].([]any)
	for _, arg := range args {
		text, isText := arg.(string)
		e.Args, ok = append(e.Args, text), ok && isText
	}
	if !ok && fields["args"] != nil {
		return nil, fmt.Errorf("in %s, resident's args are not a list of strings", c.File)
	}
	env, _ := fields["env"].(map[string]any)
	for name, value := range env {
		e.Env[name] = fmt.Sprint(value)
	}
	return e, nil
}

// Direct reports whether the entry's command is Resident itself, rather than
// something that starts it, so that the arguments are Resident's.
func (e *Entry) Direct(executable string) bool {
	// The file may have been written on another system, with the other separator.
	base := e.Command[strings.LastIndexAny(e.Command, `/\`)+1:]
	return base == "" || strings.TrimSuffix(strings.ToLower(base), ".exe") == serverName || base == filepath.Base(executable)
}

// Flag returns the value that the entry gives a flag, by argument or by variable.
func (e *Entry) Flag(name string) (value string, ok bool) {
	if i, prefix := e.findFlag(name); i >= 0 {
		return e.Args[i][len(prefix):], true
	}
	value = e.Env[variableFor(name)]
	return value, value != "" // as for the server, an empty variable is unset
}

func variableFor(flag string) string {
	return "RESIDENT_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// sets reports whether the entry decides a flag, if only by passing its variable on.
func (e *Entry) sets(name string) bool {
	_, ok := e.Flag(name)
	return ok || e.passes(variableFor(name))
}

// passes reports whether the entry names a variable, in env or in Codex's env_vars.
func (e *Entry) passes(variable string) bool {
	inherited, _ := e.fields["env_vars"].([]any)
	return e.Env[variable] != "" || slices.Contains(inherited, any(variable))
}

// HasModelJudge reports whether the server might send code to a model. The
// user's own variable counts too, since most clients pass it on.
func (e *Entry) HasModelJudge() bool {
	judge, named := e.Flag("judge")
	if !named && e.sets("judge") {
		return true // only the client knows which
	}
	return cmp.Or(judge, os.Getenv(variableFor("judge")), "embedded") != "embedded"
}

// KeyAdvice says how to pass on the hosted judge's key, if the entry needs it
// and the client would keep it from the server. Otherwise it is empty.
func (c Client) KeyAdvice(e *Entry) string {
	const key = "PARITOK_API_KEY"
	if judge, _ := e.Flag("judge"); judge != "paritok" || e.sets("judge-url") || e.passes(key) {
		return ""
	}
	return strings.ReplaceAll(c.passVariable, "NAME", key)
}

// partBytes returns the size of the parts that the entry's server sends.
func (e *Entry) partBytes() int {
	value, _ := e.Flag("part-bytes")
	if n, err := strconv.Atoi(value); err == nil && n > 0 {
		return n
	}
	return tools.DefaultPartBytes
}

// Shortfall says why results would not reach the client's model whole, or is empty.
func (c Client) Shortfall(project string, e *Entry) (string, error) {
	limit := c.partBytes
	if _, sized := e.Flag("part-bytes"); sized {
		limit = 0 // the user may have raised the client's limit too
	}
	if c.Name == vscodeName {
		settings, err := load(project, settingsFile, vscodeSyntax)
		if err != nil {
			return "", err
		}
		limit, _ = threshold(settings)
	}
	if limit == 0 || limit >= e.partBytes() {
		return "", nil
	}
	return fmt.Sprintf("%s passes on results of up to %s bytes here, and Resident sends up to %s",
		c.Title, prose.Number(limit), prose.Number(e.partBytes())), nil
}

var variable = lazy.Regexp(`\$\{(?:env:)?(\w+)(?::-([^}]*))?\}`)

// expand fills in the variables that clients allow in a path. It reports false
// if some are known only to the client.
func expand(text, project string) (string, bool) {
	home, _ := os.UserHomeDir() // without one, the variable stays unknown
	known := map[string]string{"workspaceFolder": project, "CLAUDE_PROJECT_DIR": project, "userHome": home}
	text = variable().ReplaceAllStringFunc(text, func(whole string) string {
		m := variable().FindStringSubmatch(whole)
		for _, value := range []string{known[m[1]], os.Getenv(m[1]), m[2]} {
			if value != "" {
				return value
			}
		}
		return whole
	})
	return text, !strings.Contains(text, "$")
}

// Program returns the file that the entry's command runs. The path is empty if
// only the client can tell.
func (e *Entry) Program(project string) (path string, err error) {
	command, ok := expand(e.Command, project)
	switch {
	case !ok, e.Env["PATH"] != "" && filepath.Base(command) == command:
		return "", nil
	case command != "" && filepath.Base(command) != command && !filepath.IsAbs(command):
		command = filepath.Join(project, command)
	}
	return exec.LookPath(command)
}

// Folder returns the full path of a folder that an entry names, if that can be known outside the client.
func Folder(dir, project string) (string, bool) {
	dir, known := expand(dir, project)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(project, dir)
	}
	return dir, known && len(filepath.SplitList(dir)) == 1
}

// RootIsMissing reports whether the entry's --root names no folder here, as after a project is moved.
func (e *Entry) RootIsMissing(project string) bool {
	dir, given := e.Flag("root")
	dir, known := Folder(dir, project)
	if !given || !known {
		return false
	}
	info, err := os.Stat(dir)
	return err != nil || !info.IsDir()
}

// setFlag changes the argument that Flag reads, or adds one.
func (e *Entry) setFlag(name, value string) {
	if i, prefix := e.findFlag(name); i >= 0 {
		e.Args[i] = prefix + value
	} else {
		e.Args = append(e.Args, "--"+name, value)
	}
}

// findFlag returns the index of the last argument that holds a flag's value, or
// -1, and what comes before the value in that argument.
func (e *Entry) findFlag(name string) (index int, prefix string) {
	for i, arg := range slices.Backward(e.Args) {
		if strings.HasPrefix(arg, "--"+name+"=") {
			return i, "--" + name + "="
		}
		if arg == "--"+name && i+1 < len(e.Args) {
			return i + 1, ""
		}
	}
	return -1, ""
}

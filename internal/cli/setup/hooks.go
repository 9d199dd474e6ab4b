package setup

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"resident/internal/base/lazy"
)

// An Event is a moment at which a client runs `resident hook`.
type Event string

// The events.
const (
	Subagent Event = "subagent"
	Prompt   Event = "prompt"
	Stop     Event = "stop"
)

var events = []Event{Subagent, Prompt, Stop}

// hookSeconds is when the client ends a hook. A hook gives up sooner by itself.
const hookSeconds = 5

const versionKey = "version"

// hooks says how a client is told of hooks.
type hooks struct {
	file string
	// events has the client's name for each event at which it can take text.
	events map[Event]string
	// timeout is in the client's unit.
	timeout int
	// flat is Cursor's form: the file has a version, and an event lists commands, not groups of them.
	flat bool
	// next is what the user must still do.
	next string
}

// EventName returns what the client calls an event, or "" if it has no such hook.
func (c Client) EventName(event Event) string { return c.hooks.events[event] }

func (h hooks) key(event Event) []string { return []string{"hooks", h.events[event]} }

// hookArguments follow the program in a hook's command. Some clients block the
// prompt when a hook fails, as it would for a teammate who has no Resident.
func (c Client) hookArguments(event Event) string {
	return " hook " + c.Name + " " + string(event) + "; exit 0"
}

var plainWord = lazy.Regexp(`^[\w./:@+-]+$`)

// hookCommand returns a line for the client's shell.
func (c Client) hookCommand(program string, event Event) string {
	switch program = filepath.ToSlash(program); {
	case plainWord().MatchString(program):
	case runtime.GOOS == "windows" && c.Name != claudeName: // the others use PowerShell
		program = "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	default:
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	}
	return program + c.hookArguments(event)
}

// canRun reports whether the program of a command from hookCommand is there.
func canRun(command string) bool {
	program := strings.Trim(command[:strings.LastIndex(command, " hook ")], "& '")
	_, err := exec.LookPath(strings.NewReplacer(`'\''`, "'", "''", "'").Replace(program))
	return err == nil
}

// findHook returns the item in an event's list that runs Resident and nothing else, and its command.
func (c Client) findHook(f *config, event Event) (item any, command string) {
	list, _ := f.get(c.hooks.key(event))
	items, _ := list.([]any)
	for _, item := range items {
		hook, _ := item.(map[string]any)
		if group, _ := hook["hooks"].([]any); len(group) == 1 {
			hook, _ = group[0].(map[string]any)
		}
		if command, _ := hook["command"].(string); strings.HasSuffix(command, c.hookArguments(event)) {
			return item, command
		}
	}
	return nil, ""
}

// installedHooks returns the commands of Resident's hooks in a project.
func (c Client) installedHooks(project string) (map[Event]string, error) {
	if c.hooks.file == "" {
		return nil, nil
	}
	file, err := load(project, c.hooks.file, c.syntaxOf(c.hooks.file))
	if err != nil {
		return nil, err
	}
	commands := map[Event]string{}
	for event := range c.hooks.events {
		if item, command := c.findHook(file, event); item != nil {
			commands[event] = command
		}
	}
	return commands, nil
}

var hookNotes = map[Event]string{
	Subagent: "gives a subagent the instructions, which it would start without",
	Prompt:   "adds the start of Resident's answer to a prompt about the code",
	Stop:     "tells the agent, once, of a use that its change left behind",
}

// addHooks adds those that were asked for, and points any that are there at this program.
func (p *Plan) addHooks() error {
	r, h := p.request, p.request.Client.hooks
	if h.file == "" {
		if r.Hooks {
			p.notef("Setup has no hooks for %s, so it added none.", r.Client.Title)
		}
		return nil
	}
	file, err := p.open(h.file)
	if err != nil {
		return err
	}
	var added []string
	for _, event := range events {
		old, oldCommand := r.Client.findHook(file, event)
		command := r.Client.hookCommand(commandFor(r.Executable), event)
		if h.events[event] == "" || command == oldCommand || old == nil && !r.Hooks && event != Subagent {
			continue
		}
		item := map[string]any{"command": command, "timeout": h.timeout}
		if !h.flat {
			item["type"] = "command"
			item = map[string]any{"hooks": []any{item}}
		} else if file.values[versionKey] == nil {
			file.set([]string{versionKey}, 1)
		}
		if old != nil {
			file.removeItem(h.key(event), old)
		}
		file.extend(h.key(event), item)
		added = append(added, "A hook in "+h.file+" "+hookNotes[event]+".")
	}
	if added != nil {
		p.notef("%s %s", strings.Join(added, " "), h.next)
	}
	return nil
}

package setup

import (
	"os"
	"slices"
	"strings"

	"resident/internal/engine/tools"
)

// A setting is a value that one of a client's files should have at a key, or list there.
type setting struct {
	file   string
	key    []string
	value  any
	listed bool
}

func (s setting) isIn(f *config) bool {
	value, _ := f.get(s.key)
	if items, ok := value.([]any); ok && s.listed {
		return slices.Contains(items, s.value)
	}
	return value == s.value
}

// addTo leaves any other value at the key, since that is the user's choice.
func (s setting) addTo(f *config) {
	if old, _ := f.get(s.key); s.listed {
		f.extend(s.key, s.value)
	} else if old == nil {
		f.set(s.key, s.value)
	}
}

// step returns the step that adds the setting.
func (s setting) step() step {
	if s.listed {
		return step{Key: s.key, Items: []any{s.value}}
	}
	return step{Key: s.key, New: s.value}
}

const claudeServerRule = "mcp__" + serverName

// allow names one tool to Claude Code. A rule for the whole server would cover any tool that it gained.
func allow(tool string) setting {
	return setting{claudeLocal, []string{"permissions", "allow"}, claudeServerRule + "__" + tool, true}
}

func (c Client) undeferred() setting { return setting{c.File, c.key(c.undefer), "deferred", true} }

// approve lets the tools run without asking, or takes back an approval that setup gave.
func (p *Plan) approve(e *Entry) error {
	c := p.request.Client
	if c.approvals == nil {
		return nil
	}
	file, err := p.open(c.approvals[0].file)
	if err != nil {
		return err
	}
	if !p.request.NoApprove && !e.HasModelJudge() {
		before := file.text
		for _, s := range c.approvals {
			if !s.isIn(file) {
				s.addTo(file)
			}
		}
		if file.text != before {
			p.notef("Approved in %s, to run without asking: %s, %s and %s. They only read, and send nothing out. "+
				"To decline, run setup with --no-approve.", file.name, tools.Build, tools.Page, tools.Atoms)
		}
		return nil
	}
	for _, s := range c.approvals {
		if s.isIn(file) && slices.ContainsFunc(file.steps, s.step().sameEdit) {
			file.reverse(s.step(), len(s.key))
		}
	}
	if e.HasModelJudge() {
		p.notef("Setup approves no tool, since with a model judge a call sends code out.")
	}
	return nil
}

// approved reports whether the client runs the tool that may call a judge without asking.
func (c Client) approved(project string) (bool, error) {
	build := c.approvals[0]
	file, err := load(project, build.file, c.syntaxOf(build.file))
	if err != nil || c.Name != claudeName {
		return err == nil && build.isIn(file), err
	}
	files := []*config{file}
	home, _ := os.UserHomeDir() // without one, the project's file is read twice
	for _, dir := range []string{project, home} {
		if shared, err := load(dir, ".claude/settings.json", jsonSyntax{}); err == nil {
			files = append(files, shared)
		}
	}
	for _, build.value = range []any{build.value, claudeServerRule, claudeServerRule + "__*"} {
		if slices.ContainsFunc(files, build.isIn) {
			return true, nil
		}
	}
	return false, nil
}

// Faults says what keeps the client's model from using the entry's server well. Setup mends each.
func (c Client) Faults(project string, e *Entry) (faults []string, err error) {
	if omitted, _ := e.fields[c.undefer].([]any); c.undefer != "" && !slices.Contains(omitted, c.undeferred().value) {
		faults = append(faults, "without "+c.undefer+", the model is shown no definition of the tools")
	}
	if c.approvals != nil {
		switch approved, err := c.approved(project); {
		case err != nil:
			return nil, err
		case approved && e.HasModelJudge():
			faults = append(faults, "the tools are approved, so the model judge is sent code without a question "+
				"(setup takes back only its own approval)")
		case !approved && !e.HasModelJudge():
			faults = append(faults, "the tools are not approved, so each call needs permission")
		}
	}
	installed, err := c.installedHooks(project)
	if _, ok := installed[Subagent]; !ok && c.hooks.events[Subagent] != "" {
		faults = append(faults, "a subagent starts without the instructions")
	}
	for _, event := range events {
		if command, ok := installed[event]; ok && !canRun(command) {
			faults = append(faults, "the "+string(event)+" hook's program was not found")
		}
	}
	return faults, err
}

// Hooks names the hooks that the client has for Resident.
func (c Client) Hooks(project string) string {
	installed, _ := c.installedHooks(project) // Faults reports the error
	var names []string
	for _, event := range events {
		if installed[event] != "" {
			names = append(names, string(event))
		}
	}
	return strings.Join(names, ", ")
}

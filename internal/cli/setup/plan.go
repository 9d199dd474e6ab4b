package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// A Request asks for Resident to be added to a client.
type Request struct {
	Client Client
	// Project and Executable are absolute.
	Project, Executable string
	Budget, Coverage    Setting
	// PartBytes, if set, becomes the server's --part-bytes.
	PartBytes int
	// Fresh plans as if the project had none of the client's files, and reads none.
	Fresh bool
}

// What an entry gets unless its user chooses: answers of the size that a
// question needs, which no tree is too large for.
const (
	DefaultBudget   = "auto"
	DefaultCoverage = "graded"
)

// A Setting is the value for one of the server's flags. Empty is the default.
type Setting struct {
	Value string
	// Overrules replaces what an entry says. Otherwise the value only fills a gap.
	Overrules bool
}

// A Plan is the edits that a request comes to.
type Plan struct {
	// Notes explain the choices, and Next is what the user must still do.
	Notes []string
	Next  string

	files []*config
}

// A Change is the new text of one file.
type Change struct {
	File, Text string
	Created    bool
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Prepare works out the edits and writes nothing. An entry that is there
// already keeps what it says, and gains only what it lacks.
func Prepare(r Request) (*Plan, error) {
	c := r.Client
	p := &Plan{Next: c.next}
	file, err := p.open(r, c.File, c.syntax)
	if err != nil {
		return nil, err
	}
	e, err := c.entry(file)
	if err != nil {
		return nil, err
	}
	e = cmp.Or(e, &Entry{})
	old := slices.Clone(e.Args)
	if objection := c.syntax.objection(file.text, file.bom); objection != "" {
		p.notef("%s has %s, which %s does not accept. It will load no server from the file until that is removed.", c.File, objection, c.Title)
	}
	if e.Disabled {
		p.notef("%s turns resident off. Remove that line to use it.", c.File)
	}
	if e.Remote || !e.Direct(r.Executable) {
		p.notef("The resident entry reaches its server in a way of its own, so it was kept. To replace it, remove it and run setup again.")
		return p, nil
	}
	if err := p.completeArgs(r, e); err != nil {
		return nil, err
	}

	if c.typed && e.fields["type"] == nil && e.Command == "" {
		file.set(c.key("type"), "stdio")
	}
	if program, err := e.Program(r.Project); err != nil || program != "" && !sameFile(program, r.Executable) {
		command := commandFor(r.Executable)
		file.set(c.key("command"), command)
		if command != serverName {
			p.notef("The command is this program's full path, since `resident` on your PATH is not this program. Others who share the file need their own.")
		}
	}
	if hasPrefix(e.Args, old) {
		file.extend(c.key("args"), old, e.Args[len(old):])
	} else {
		file.set(c.key("args"), e.Args)
	}
	if c.timeout != "" && e.fields[c.timeout] == nil {
		file.set(c.key(c.timeout), callSeconds)
	}
	for _, f := range p.files {
		if f.err != nil {
			return nil, f.err
		}
	}
	return p, nil
}

func (p *Plan) open(r Request, name string, s syntax) (file *config, err error) {
	if r.Fresh {
		file = blank(name, s)
	} else if file, err = load(r.Project, name, s); err != nil {
		return nil, err
	}
	if file.link {
		p.notef("%s is a link to %q. Any other project that shares that file shares Resident's entry too.", name, file.path)
	}
	p.files = append(p.files, file)
	return file, nil
}

// completeArgs adds to the entry's arguments what its first call needs to succeed.
func (p *Plan) completeArgs(r Request, e *Entry) error {
	c := r.Client
	if !slices.Contains(e.Args, "serve") {
		e.Args = slices.Insert(e.Args, 0, "serve")
	}
	if _, ok := e.Flag("root"); c.root != nil && !ok {
		e.setFlag("root", c.root(r.Project))
	} else if c.root != nil && e.RootIsMissing(r.Project) {
		e.setFlag("root", c.root(r.Project))
		p.notef("--root named a folder that is not there, and now names this project.")
	}
	_, sized := e.Flag("part-bytes")
	if size := cmp.Or(r.PartBytes, c.partBytes); r.PartBytes != 0 || size != 0 && !sized {
		e.setFlag("part-bytes", strconv.Itoa(size))
	}
	if e.fields == nil {
		p.Notes = append(p.Notes, c.why...)
	}
	if c.Name == vscodeName {
		settings, err := p.open(r, settingsFile, vscodeSyntax)
		if err != nil {
			return err
		}
		p.fitVSCode(settings, e)
	}
	p.settle(e, "budget", r.Budget, DefaultBudget)
	p.settle(e, "coverage", r.Coverage, DefaultCoverage)
	return nil
}

// effects explain the settings whose effect a user might not expect.
var effects = map[string]string{
	"--budget auto":     "an answer is as long as its question needs.",
	"--coverage graded": "an answer accounts for every file, and a call can still ask for every name. For that guarantee on every call, run setup with --coverage atoms.",
	"--coverage atoms":  "an answer holds every exact name in the project, which costs about a tenth of its source. A project too large for the budget is refused.",
}

// settle gives the entry a flag, unless it has made its own choice.
func (p *Plan) settle(e *Entry, name string, s Setting, fallback string) {
	value := cmp.Or(s.Value, fallback)
	if old, _ := e.Flag(name); old == value || e.sets(name) && !s.Overrules {
		return
	}
	e.setFlag(name, value)
	flag := "--" + name + " " + value
	if effect, ok := effects[flag]; ok {
		p.notef("With %s, %s", flag, effect)
	}
}

// Changes returns the files that the plan would write.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, f := range p.files {
		if f.changed() {
			changes = append(changes, Change{File: f.name, Text: f.text, Created: !f.exists})
		}
	}
	return changes
}

// Apply writes the changes, each file in one step. The server's entry goes
// last, so that a failure leaves no server half set up.
func (p *Plan) Apply() error {
	for _, f := range slices.Backward(p.files) {
		if !f.changed() {
			continue
		}
		if err := f.save(); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.name, err)
		}
	}
	return nil
}

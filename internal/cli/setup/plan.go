package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A Request asks for Resident to be added to a client.
type Request struct {
	Client Client
	// Project and Executable are absolute.
	Project, Executable string
	Budget, Coverage    Choice
	// PartBytes, if set, becomes the server's --part-bytes.
	PartBytes int
	// Hooks adds the hooks for a prompt and for stopping. NoApprove leaves every call to be asked about.
	Hooks, NoApprove bool
	// Fresh plans as if the project had none of the client's files, and reads none.
	Fresh bool
}

// A Choice is the value for one of the server's flags. Empty is the default.
type Choice struct {
	Value string
	// Overrules replaces what an entry says. Otherwise the value only fills a gap.
	Overrules bool
}

// A Plan is the edits that a request comes to.
type Plan struct {
	// Notes explain the choices, and Next is what the user must still do.
	Notes []string
	Next  string

	request Request
	files   []*config
	// journal is what earlier runs did.
	journal journal
	// removing is set when the plan undoes them.
	removing bool
	// copyFrom, if set, is the program to copy to the request's Executable.
	copyFrom string
}

// A Change is the new text of one file.
type Change struct {
	File, Text       string
	Created, Deleted bool
}

func (p *Plan) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Prepare works out the edits and writes nothing. An entry that is there
// already keeps what it says, and gains only what it lacks.
func Prepare(r Request) (*Plan, error) {
	c := r.Client
	p := &Plan{Next: c.next, request: r, journal: readJournal(r)}
	file, err := p.open(c.File)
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
		p.notef("The resident entry reaches its server in a way of its own, so it was kept, and nothing was approved or added. " +
			"To replace it, remove it and run setup again.")
		return p, nil
	}
	if err := cmp.Or(p.chooseProgram(), p.completeArgs(r, e)); err != nil {
		return nil, err
	}

	if c.typed && e.fields["type"] == nil && e.Command == "" {
		file.set(c.key("type"), "stdio")
	}
	if program, err := e.Program(r.Project); err != nil || program != "" && !sameFile(program, p.request.Executable) {
		command := commandFor(p.request.Executable)
		file.set(c.key("command"), command)
		if command != serverName && p.copyFrom == "" {
			p.notef("The command is this program's full path, since `resident` on your PATH is not this program. Others who share the file need their own.")
		}
	}
	if hasPrefix(e.Args, old) {
		file.extend(c.key("args"), items(e.Args[len(old):])...)
	} else {
		file.set(c.key("args"), items(e.Args))
	}
	if c.timeout != "" && e.fields[c.timeout] == nil {
		file.set(c.key(c.timeout), callSeconds)
	}
	if c.undefer != "" && !c.undeferred().isIn(file) {
		c.undeferred().addTo(file)
	}
	if err := cmp.Or(p.approve(e), p.addHooks(), p.err()); err != nil {
		return nil, err
	}
	return p, nil
}

func items(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}

// err returns the first edit that failed.
func (p *Plan) err() (err error) {
	for _, f := range p.files {
		err = cmp.Or(err, f.err)
	}
	return err
}

// open returns one of the client's files, with the edits planned so far.
func (p *Plan) open(name string) (file *config, err error) {
	if i := slices.IndexFunc(p.files, func(f *config) bool { return f.name == name }); i >= 0 {
		return p.files[i], nil
	}
	r := p.request
	if r.Fresh {
		file = blank(name, r.Client.syntaxOf(name))
	} else if file, err = load(r.Project, name, r.Client.syntaxOf(name)); err != nil {
		return nil, err
	}
	if file.link {
		p.notef("%s is a link to %q. Any other project that shares that file shares this change too.", name, file.path)
	}
	if file.exists {
		file.steps = p.journal.Files[name].Steps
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
		settings, err := p.open(settingsFile)
		if err != nil {
			return err
		}
		p.fitVSCode(settings, e)
	}
	p.settle(e, "budget", r.Budget)
	p.settle(e, "coverage", r.Coverage)
	return nil
}

// settle gives the entry a flag that the user chose, unless it has made its own choice.
func (p *Plan) settle(e *Entry, name string, choice Choice) {
	if old, _ := e.Flag(name); choice.Value == "" || old == choice.Value || e.sets(name) && !choice.Overrules {
		return
	}
	e.setFlag(name, choice.Value)
	if choice.Value == "atoms" {
		p.notef("With --coverage atoms, an answer holds every exact name in the project, " +
			"which costs about a tenth of its source. A project too large for the budget is refused.")
	}
}

// Changes returns the files that the plan would write.
func (p *Plan) Changes() []Change {
	var changes []Change
	for _, f := range p.files {
		if f.changed() {
			changes = append(changes, Change{File: f.name, Text: f.text, Created: !f.exists, Deleted: f.gone})
		}
	}
	return changes
}

// Apply writes the changes, each file in one step. The server's entry goes
// last, so that a failure leaves no server half set up.
func (p *Plan) Apply() error {
	if err := p.copyProgram(); err != nil {
		return err
	}
	defer p.saveJournal()
	for _, f := range slices.Backward(p.files) {
		if !f.changed() {
			continue
		}
		history := p.journal.Files[f.name]
		if _, err := os.Stat(filepath.Dir(f.path)); !f.exists {
			history.Created, history.CreatedFolder = true, history.CreatedFolder || err != nil
		}
		if err := f.save(); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.name, err)
		}
		history.Steps = f.steps
		p.journal.Files[f.name] = history
	}
	if p.removing {
		p.removeFolders()
		clear(p.journal.Files)
	}
	return nil
}

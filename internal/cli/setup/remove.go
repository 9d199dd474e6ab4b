package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PrepareRemoval works out the edits that take out all that setup added, and writes nothing.
func PrepareRemoval(r Request) (*Plan, error) {
	p := &Plan{request: r, journal: readJournal(r), removing: true}
	for _, name := range r.Client.files() {
		if _, err := p.open(name); err != nil {
			return nil, err
		}
	}
	e, err := r.Client.entry(p.files[0])
	if err != nil {
		return nil, err
	}
	// A teammate or an earlier release leaves no journal here.
	if len(p.journal.Files) == 0 {
		for _, f := range p.files {
			f.steps = p.recognise(f, e)
			p.journal.Files[f.name] = history{Created: len(f.steps) > 0, CreatedFolder: len(f.steps) > 0}
		}
	}
	for _, f := range p.files {
		for _, s := range slices.Backward(slices.Clone(f.steps)) {
			p.undo(f, s)
		}
		isBlank := strings.Trim(f.text, "{} \t\r\n") == "" || len(f.values) == 1 && f.values[versionKey] != nil
		f.gone = f.exists && !f.link && isBlank && p.journal.Files[f.name].Created
	}
	if entry, _ := p.files[0].get(r.Client.key()); entry != nil {
		p.notef("%s still has the resident entry that was there before setup ran.", r.Client.File)
	}
	return p, p.err()
}

// undo restores the very bytes if the file is as the step left it, and otherwise the meaning.
func (p *Plan) undo(f *config, s step) {
	entry := p.request.Client.key()
	switch {
	case f.err != nil:
	case s.Splice.fits(f.text):
		f.text = splice(f.text, s.Splice.Start, s.Splice.End, string(s.Splice.With))
		f.values, f.err = f.syntax.decode(f.text)
	case slices.Equal(s.Key, []string{versionKey}): // the user's own hooks need it
	case hasPrefix(s.Key, entry) && s.Found < len(entry):
		// Setup made the entry, and what the user has added to it is of no use alone.
		f.reverse(step{Key: entry, New: true}, s.Found)
	default:
		f.reverse(s, s.Found)
	}
}

// reverse undoes a step in a file that has changed since. The first keep parts of its key stay even if empty.
func (f *config) reverse(s step, keep int) {
	now, _ := f.get(s.Key)
	switch {
	case s.Items != nil:
		for _, item := range slices.Backward(s.Items) {
			f.removeItem(s.Key, item)
		}
	case s.New == nil: // the step took out something of setup's own
		return
	case s.Old == nil:
		f.remove(s.Key)
	case sameValue(now, s.New):
		f.set(s.Key, s.Old)
	}
	for key := s.Key; len(key) > keep; key = key[:len(key)-1] {
		if value, _ := f.get(key); spell(value) == "{}" || spell(value) == "[]" {
			f.remove(key)
		}
	}
}

// recognise returns the steps that setup must have taken to leave a file as it is.
func (p *Plan) recognise(f *config, e *Entry) (steps []step) {
	c := p.request.Client
	if e != nil && c.couldWrite(e, p.request.Executable) {
		if f.name == c.File {
			steps = append(steps, step{Key: c.key(), New: true})
		} else if limit, _ := threshold(f); f.name == settingsFile && limit == e.partBytes() {
			steps = append(steps, step{Key: []string{thresholdSetting}, New: limit})
		}
		for _, s := range c.approvals {
			if s.file == f.name && s.isIn(f) {
				steps = append(steps, s.step())
			}
		}
	}
	for _, event := range events {
		if item, _ := c.findHook(f, event); item != nil {
			steps = append(steps, step{Key: c.hooks.key(event), Items: []any{item}})
		}
	}
	return steps
}

// couldWrite reports whether an entry holds nothing that only its user would have written.
func (c Client) couldWrite(e *Entry, executable string) bool {
	for field := range e.fields {
		if !slices.Contains([]string{"type", "command", "args", "trust", c.timeout, c.undefer}, field) {
			return false
		}
	}
	flags := []string{"--root", "--part-bytes", "--budget", "--coverage"}
	return e.Direct(executable) && !slices.ContainsFunc(e.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !slices.Contains(flags, arg)
	})
}

// removeFolders deletes those that setup made, unless something else is in them now.
func (p *Plan) removeFolders() {
	for name, h := range p.journal.Files {
		if dir := filepath.Dir(name); h.CreatedFolder && dir != "." {
			_ = os.Remove(filepath.Join(p.request.Project, dir))
		}
	}
}

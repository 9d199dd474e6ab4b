package setup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const (
	journalVersion = 1
	journalFolder  = "setup"
)

// A journal is what setup did for one client in one project, so that it can be
// undone. It is kept outside the project, and holds only what was changed.
type journal struct {
	Version int                `json:"version"`
	Files   map[string]history `json:"files"`
}

// A history is what setup did to one file.
type history struct {
	Created       bool   `json:"created,omitempty"`
	CreatedFolder bool   `json:"created_folder,omitempty"`
	Steps         []step `json:"steps"`
}

// A step is one edit: it gave Key a New value, or added Items to the list there, or else took something out.
type step struct {
	Key []string `json:"key"`
	// Found is how many parts of Key were there before.
	Found  int        `json:"found"`
	Old    any        `json:"old,omitempty"`
	New    any        `json:"new,omitempty"`
	Items  []any      `json:"items,omitempty"`
	Splice backSplice `json:"splice"`
}

func (s step) sameEdit(other step) bool {
	return slices.Equal(s.Key, other.Key) && sameValue(s.New, other.New) && sameValue(s.Items, other.Items)
}

// A backSplice turns the text with this hash into the one before it.
type backSplice struct {
	Hash  string `json:"hash"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	With  []byte `json:"with,omitempty"`
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func spliceBack(before, after string) backSplice {
	start, tail, shorter := 0, 0, min(len(before), len(after))
	for start < shorter && before[start] == after[start] {
		start++
	}
	for start+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	return backSplice{hash(after), start, len(after) - tail, []byte(before[start : len(before)-tail])}
}

func (s backSplice) fits(text string) bool {
	return s.Hash == hash(text) && 0 <= s.Start && s.Start <= s.End && s.End <= len(text)
}

func journalPath(r Request) (string, error) {
	dir, err := dataFolder()
	project := r.Project
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	return filepath.Join(dir, journalFolder, r.Client.Name+"-"+hash(project)[:16]+".json"), err
}

// readJournal returns an empty journal if there is none that it can read.
func readJournal(r Request) journal {
	var j journal
	if path, err := journalPath(r); err == nil && !r.Fresh {
		data, _ := os.ReadFile(path) // what is missing does not decode
		if json.Unmarshal(data, &j) == nil && j.Version == journalVersion && j.Files != nil {
			return j
		}
	}
	return journal{journalVersion, map[string]history{}}
}

// saveJournal writes the journal, or deletes one that is empty. With the last one goes the copy of the program.
func (p *Plan) saveJournal() {
	path, err := journalPath(p.request)
	if err == nil && len(p.journal.Files) > 0 {
		data, _ := json.Marshal(p.journal) // its values were decoded from JSON or TOML
		err = replaceFile(path, data, 0o600)
	} else if err == nil && p.removing && os.Remove(path) == nil && os.Remove(filepath.Dir(path)) == nil {
		dir := filepath.Dir(filepath.Dir(path))
		err = os.RemoveAll(filepath.Join(dir, programFolder))
		_ = os.Remove(dir) // unless something else is in it
	}
	if err != nil {
		p.notef("Setup could not update its journal, so --remove will take out only what it recognises: %v.", err)
	}
}

// Package task reads and makes localization tasks: an intent, a commit, and
// the lines that the real fix changed.
package task

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"resident/internal/base/lines"
)

// A Task is one line of a task file.
type Task struct {
	ID       string `json:"id"`
	Set      string `json:"set"`
	Repo     string `json:"repo"`
	Commit   string `json:"commit"`
	Language string `json:"language"`
	Intent   string `json:"intent"`
	// Words are passed as the argument of that name.
	Words []string `json:"words,omitempty"`
	// Kind is passed as the argument of that name.
	Kind string `json:"kind,omitempty"`
	// Request is a feature's intent in a product owner's words. [Read] makes three tasks of such a one,
	// and says how each is Asked.
	Request string `json:"request,omitempty"`
	Asked   string `json:"-"`
	// Patch is a diff of one file. It is applied to the commit, which is then the base.
	Patch string `json:"patch,omitempty"`
	Sites []Site `json:"sites"`
}

// A Site is lines that the fix changed, numbered as at the task's commit. For
// an insertion it is the non-blank line before.
type Site struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Read reads a JSON Lines file of tasks.
func Read(name string) ([]Task, error) {
	data, err := os.ReadFile(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if err != nil {
		return nil, fmt.Errorf("read the tasks: %w", err)
	}
	var tasks []Task
	for i, line := range strings.Split(string(data), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		t, err := parse(line)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w; each line must be one task, as a JSON object", name, i+1, err)
		}
		tasks = append(tasks, t.ways()...)
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s holds no task", name)
	}
	return tasks, nil
}

// expected says in JSON's terms what each kind of field holds.
var expected = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Int: "a whole number", reflect.Slice: "a list", reflect.Struct: "an object",
}

func parse(line string) (t Task, err error) {
	err = json.Unmarshal([]byte(line), &t)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return t, fmt.Errorf("%s has a JSON %s where %s belongs", cmp.Or(wrong.Field, "it"), wrong.Value, expected[wrong.Type.Kind()])
	} else if err != nil {
		return t, fmt.Errorf("it is not valid JSON (%w)", err)
	}
	for i := range t.Sites { // A path that is not spelled as the tree's would count as a miss.
		if p := &t.Sites[i].Path; *p != "" {
			*p = path.Clean(strings.ReplaceAll(*p, `\`, "/"))
		}
	}
	return t, t.check()
}

func (t Task) check() error {
	switch {
	case t.ID == "" || t.Repo == "" || t.Commit == "" || t.Intent == "" || len(t.Sites) == 0:
		return errors.New("a task needs id, repo, commit, intent and sites")
	case slices.ContainsFunc(t.Sites, func(s Site) bool { return s.Path == "" || s.Start < 1 || s.End < s.Start }):
		return errors.New("a site needs a path, and lines start to end counted from 1")
	}
	return nil
}

// Clone finds the clone of a repository, given as owner/name, under dir.
func Clone(dir, repo string) (string, error) {
	names := []string{repo}
	for _, mark := range []string{"__", "+", "_", "-"} {
		names = append(names, strings.ReplaceAll(repo, "/", mark))
	}
	for _, name := range append(names, path.Base(repo)) {
		for _, form := range []string{name, name + ".git", name + "/repo"} {
			for _, mark := range []string{".git", "objects"} {
				if _, err := os.Stat(filepath.Join(dir, form, mark)); err == nil && filepath.IsLocal(form) {
					return filepath.Join(dir, form), nil
				}
			}
		}
	}
	return "", fmt.Errorf("no clone of %q: put one at OWNER/NAME, OWNER__NAME or NAME under %s", repo, dir)
}

// contextLines is how many non-blank lines must be shown beside a site, so
// that an agent could place an edit there.
const contextLines = 2

// longestLead is the length from which a lead no longer counts as pointing at a site, in lines.
const longestLead = 150

// IsIn reports whether a lead that is short enough to read has the site: all of it, or of a feature's any part.
func (t Task) IsIn(s Site, path string, lead lines.Range) bool {
	return s.Overlaps(path, lead) && lead.End-lead.Start+1 < longestLead &&
		(t.IsFeature() || lead.Start <= s.Start && s.End <= lead.End)
}

// IsShown reports whether the site stands verbatim together with two non-blank
// lines beside it. ranges are the verbatim lines of its file, which is text.
func (s Site) IsShown(ranges []lines.Range, text lines.Text) bool {
	isShown := func(line int) bool {
		return slices.ContainsFunc(ranges, func(r lines.Range) bool { return r.Start <= line && line <= r.End })
	}
	for line := s.Start; line <= s.End; line++ {
		if !isShown(line) {
			return false
		}
	}
	beside, before, after := 0, s.Start-1, s.End+1
	for ; beside < contextLines && before >= 1 && isShown(before); before-- {
		if !text.IsBlank(before) {
			beside++
		}
	}
	for ; beside < contextLines && after <= text.Count() && isShown(after); after++ {
		if !text.IsBlank(after) {
			beside++
		}
	}
	return beside == contextLines || before < 1 && after > text.Count()
}

// Package runner finds the tests in a file, and writes the shell command that
// runs them with the project's own runner. It never runs anything.
package runner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
)

// A Tree is a project's files by their folder.
type Tree map[string][]*snapshot.File

// NewTree sorts files into their folders.
func NewTree(files []*snapshot.File) Tree {
	tree := Tree{}
	for _, f := range files {
		tree[path.Dir(f.Path)] = append(tree[path.Dir(f.Path)], f)
	}
	return tree
}

// A runner is a row of the table. Its lists are separated by spaces.
type runner struct {
	languages string
	// sign, if set, matches the path or text of a test that needs this runner whatever the project says.
	sign func() *regexp.Regexp
	// projects are the files that show it to be in use, in the folder to run it from.
	// Each is a glob, and after a colon any text that the file must hold.
	projects string
	// fallback says that it is chosen only if no other row is, however far up that row's file stands.
	fallback bool
	// command returns the words of the command.
	command func(*target) []string
}

// A target is what a command is to run.
type target struct {
	tree Tree
	file *snapshot.File
	// folder is where the command runs, and project the file there that shows the runner, or nil.
	folder  string
	project *snapshot.File
	// cases are the tests to run: one, or with whole all that the file has.
	cases []Case
	whole bool
}

// Knows reports whether there is a runner for a file's language.
func Knows(file string) bool { return rowsFor(file) != nil }

func rowsFor(file string) (rows []runner) {
	language := filetype.ByPath(file).Name
	for _, r := range runners {
		if slices.Contains(strings.Fields(r.languages), language) {
			rows = append(rows, r)
		}
	}
	return rows
}

// One returns the command, to be given at the root, that runs one test of a file that [Knows] accepts.
func (tree Tree) One(f *snapshot.File, c Case) string {
	return tree.command(&target{file: f, cases: []Case{c}, whole: c.computed})
}

// All is [Tree.One] for a whole file, which has some cases.
func (tree Tree) All(f *snapshot.File, cases []Case) string {
	return tree.command(&target{file: f, cases: cases, whole: true})
}

func (tree Tree) command(t *target) string {
	t.tree = tree
	words := t.choose().command(t)
	for i, word := range words {
		words[i] = quote(word)
	}
	if t.folder == "." {
		return strings.Join(words, " ")
	}
	return "cd " + quote(notAnOption(t.folder)) + " && " + strings.Join(words, " ")
}

// choose returns the runner of the nearest project, and sets the target's folder.
// Without any project it is the language's last row, from the root.
func (t *target) choose() runner {
	rows := rowsFor(t.file.Path)
	signed := slices.IndexFunc(rows, func(r runner) bool {
		return r.sign != nil && (r.sign().MatchString(t.file.Path) || r.sign().MatchString(t.file.Text))
	})
	last := rows[len(rows)-1]
	if signed >= 0 {
		last.command = rows[signed].command // so only the folder comes from the last row
		rows = []runner{rows[signed], last}
	}
	for _, fallback := range []bool{false, true} {
		for _, folder := range above(t.file.Path) {
			for _, r := range rows {
				if t.project = t.tree.find(folder, r.projects); t.project != nil && r.fallback == fallback {
					t.folder = folder
					return r
				}
			}
		}
	}
	t.folder, t.project = ".", nil
	return last
}

// above returns the folders above a path, nearest first.
func above(name string) (folders []string) {
	for name != "." && name != "/" {
		name = path.Dir(name)
		folders = append(folders, name)
	}
	return folders
}

// find returns a file of a folder that is one of some projects, or nil.
func (tree Tree) find(folder, projects string) *snapshot.File {
	for project := range strings.FieldsSeq(projects) {
		glob, text, _ := strings.Cut(project, ":")
		for _, f := range tree[path.Join(folder, path.Dir(glob))] {
			if ok, _ := path.Match(path.Base(glob), path.Base(f.Path)); ok && strings.Contains(f.Text, text) {
				return f
			}
		}
	}
	return nil
}

// moveUp makes the target run from the nearest folder, its own included, that has one of some projects.
// It returns the way back down, or "" if it has not moved.
func (t *target) moveUp(projects string) (module string) {
	for _, folder := range above(t.folder + "/x") {
		if t.tree.find(folder, projects) == nil {
			continue
		}
		if folder != t.folder {
			module = strings.TrimPrefix(t.folder, folder+"/")
		}
		t.folder = folder
		break
	}
	return module
}

// path returns the test file's path from the target's folder.
func (t *target) path() string { return notAnOption(strings.TrimPrefix(t.file.Path, t.folder+"/")) }

// narrowed returns a command for the file, and unless the whole file is to run, the words that pick the test.
func (t *target) narrowed(command []string, pick func(Case) []string) []string {
	if t.whole {
		return command
	}
	return append(command, pick(t.cases[0])...)
}

func notAnOption(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") { // which some runners read options from
		return "./" + name
	}
	return name
}

var plainWord = lazy.Regexp(`^[\w./:=+,@-]+$`)

// quote makes a word stay one word of text in a POSIX shell.
func quote(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

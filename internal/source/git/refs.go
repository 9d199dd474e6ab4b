package git

import (
	"path/filepath"
	"slices"
	"strings"

	"resident/internal/base/lazy"
)

const (
	// maxLinks is how many symbolic refs, or replacements, git follows in a row.
	maxLinks = 5
	// maxRefsBytes allows some millions of refs, or of entries in a reflog.
	maxRefsBytes = 256 << 20
	symbolic     = "ref: "
)

// refs reads refs and their logs, from files or from reftables.
type refs struct {
	in                Files
	gitDir, commonDir string
	width             int
	inTables          bool
	// tables has each git directory's packed refs or reftables, once they are needed.
	tables map[string]*refTable
}

// A refTable is the refs that have no file of their own.
type refTable struct {
	// values are as in a ref's file: an id's digits, or "ref: " and a name.
	values map[string]string
	// moves are by a ref's name, a zero byte, and a number that sorts the newest first.
	moves map[string]move
}

// A move is an entry of a reflog.
type move struct {
	from, to id
	message  string
}

var (
	// badRef is git-check-ref-format(1), as far as it keeps a name within the git directory.
	badRef      = lazy.Regexp(`^$|^/|(^|/)\.|[\x00-\x20\\:]`)
	worktreeRef = lazy.Regexp(`^([^/]+$|refs/(bisect|worktree|rewritten)/)`)
)

// dirOf returns the git directory that keeps a ref: the work tree's own, or the shared one.
func (r *refs) dirOf(name string) string {
	if worktreeRef().MatchString(name) {
		return r.gitDir
	}
	return r.commonDir
}

func (r *refs) text(path ...string) string {
	data, _ := r.in.Read(filepath.Join(path...), maxRefsBytes) // an unreadable file has no refs
	return string(data)
}

func (r *refs) table(dir string) *refTable {
	if t := r.tables[dir]; t != nil {
		return t
	} else if r.tables == nil {
		r.tables = map[string]*refTable{}
	}
	t := &refTable{map[string]string{}, map[string]move{}}
	if r.inTables {
		for name := range strings.FieldsSeq(r.text(dir, "reftable", "tables.list")) { // oldest first
			t.addReftable([]byte(r.text(dir, "reftable", filepath.Base(name))), r.width)
		}
	} else {
		for line := range strings.Lines(r.text(dir, "packed-refs")) {
			if digits, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				t.values[name] = digits
			}
		}
	}
	r.tables[dir] = t
	return t
}

func (r *refs) value(name string) string {
	if badRef().MatchString(name) {
		return ""
	}
	// These two may list several commits, so they are files even beside reftables.
	if !r.inTables || name == "FETCH_HEAD" || name == "MERGE_HEAD" {
		if line := firstLine(r.text(r.dirOf(name), name)); line != "" {
			return line
		}
	}
	return r.table(r.dirOf(name)).values[name]
}

// follow returns the ref that a name leads to through symbolic ones, and its id, or "" if it has none.
func (r *refs) follow(name string) (string, id) {
	for range maxLinks {
		value := r.value(name)
		if target, ok := strings.CutPrefix(value, symbolic); ok {
			name = strings.TrimSpace(target)
			continue
		}
		digits, _, _ := strings.Cut(strings.TrimSpace(value), "\t")
		if len(digits) == 2*r.width {
			return name, parseID(digits)
		}
		break
	}
	return name, ""
}

// below returns the rest of each name that starts with a folder's. One may be there twice.
func (r *refs) below(folder string) []string {
	names := namesIn(filepath.Join(r.commonDir, folder))
	for name := range r.table(r.commonDir).values {
		if rest, ok := strings.CutPrefix(name, folder); ok {
			names = append(names, rest)
		}
	}
	return names
}

// moves returns a ref's log, newest first.
func (r *refs) moves(name string) (moves []move) {
	if r.inTables {
		return r.table(r.dirOf(name)).movesOf(name)
	}
	for line := range strings.Lines(r.text(r.dirOf(name), "logs", name)) {
		head, message, _ := strings.Cut(line, "\t")
		if ids := strings.SplitN(head, " ", 3); len(ids) == 3 {
			moves = append(moves, move{parseID(ids[0]), parseID(ids[1]), message})
		}
	}
	slices.Reverse(moves)
	return moves
}

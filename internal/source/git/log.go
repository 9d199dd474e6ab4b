package git

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A log is bounded by work and not by time, so that it is the same whatever was known before.
const (
	// logChanges reach back a year or more in most applications.
	logChanges = 1500
	// logWork is in bytes of trees, and takes some tenths of a second.
	logWork = 96 << 20
	// commitWork is charged for any commit, which ends a search for a folder that few of them touch.
	commitWork = 12 << 10
	// A commit that cannot be read is tried again by every call, so fifty of them end the log.
	failureWork = logWork / 50
	// A commit of more files is a sweep, a merge of translations or an import, not one change.
	maxChangedFiles = 40
	maxSubjectBytes = 200
)

// A Logged is what a commit did below one folder.
type Logged struct {
	// Subject and the paths are empty for a merge, a first commit and a sweep.
	Subject string
	// Edited and Added have the [PathKey] of each file, from that folder.
	Edited, Added []uint64

	id      id
	parents []id
	time    int64
	work    int
}

// PathKey stands for a path in a log, which so holds no name that a tree may hide.
func PathKey(path string) uint64 { return xxhash.Sum64String(path) }

// Head returns the id of the commit that is checked out, or "". It reads no object.
func (d *Database) Head() string {
	_, head := d.refs.follow("HEAD")
	return head.String()
}

// A logWalk visits commits, newest first.
type logWalk struct {
	*Database
	stored func(commit string) []Logged
	known  map[id]*Logged
	fresh  map[id]*commit // those that were not known
	seen   map[id]bool
	queue  []*Logged // the newest last
	work   int
}

// Log returns the newest commits that lead to head, less those that cannot be read, and whether any is new.
// Earlier logs of the same folder spare it work: last is any, and stored gives the one that starts at a commit.
func (d *Database) Log(
	ctx context.Context, head string, folder []string, last []Logged, stored func(commit string) []Logged,
) (log []Logged, isNew bool) {
	w := logWalk{Database: d, stored: stored, fresh: map[id]*commit{}}
	w.known, w.seen, log = make(map[id]*Logged, len(last)), make(map[id]bool, len(last)), slices.Grow(log, len(last))
	w.learn(last)
	w.enqueue(parseID(head))
	for changes := 0; len(w.queue) > 0 && changes < logChanges && w.work < logWork && ctx.Err() == nil; {
		entry := *w.queue[len(w.queue)-1]
		if w.queue = w.queue[:len(w.queue)-1]; d.shallow[entry.id] {
			continue
		}
		for _, parent := range entry.parents {
			w.enqueue(parent)
		}
		if c := w.fresh[entry.id]; c != nil {
			if w.describe(&entry, c, folder) != nil {
				w.work += failureWork
				continue
			}
			isNew = true
		}
		log, w.work = append(log, entry), w.work+commitWork+entry.work
		if len(entry.Edited)+len(entry.Added) > 0 {
			changes++
		}
	}
	return log, isNew
}

func (w *logWalk) learn(log []Logged) {
	for i := range log {
		w.known[log[i].id] = &log[i]
	}
}

func (w *logWalk) enqueue(name id) {
	if w.seen[name] {
		return
	}
	if w.seen[name] = true; w.known[name] == nil {
		w.learn(w.stored(name.String()))
	}
	entry := w.known[name]
	if entry == nil {
		c, err := w.commit(name)
		if err != nil {
			w.work += failureWork
			return
		}
		entry, w.fresh[name] = &Logged{id: name, parents: c.parents, time: c.time}, c
	}
	at, _ := slices.BinarySearchFunc(w.queue, entry, func(a, b *Logged) int { return cmp.Compare(a.time, b.time) })
	w.queue = slices.Insert(w.queue, at, entry)
}

// describe fills in what a commit did.
func (w *logWalk) describe(entry *Logged, c *commit, folder []string) (err error) {
	if len(c.parents) != 1 {
		return nil
	}
	parent := w.fresh[c.parents[0]]
	if parent == nil {
		if parent, err = w.commit(c.parents[0]); err != nil {
			return err
		}
	}
	files := 0
	diff := treeDiff{Database: w.Database, maxBytes: logWork, found: func(path string, was, now TreeItem) error {
		switch files++; {
		case files > maxChangedFiles:
			return errTooManyFiles
		case was.ID == "":
			entry.Added = append(entry.Added, PathKey(path))
		case now.ID != "":
			entry.Edited = append(entry.Edited, PathKey(path))
		}
		return nil
	}}
	err = diff.compare(parent.tree, c.tree, folder, "")
	if entry.work = diff.bytes; errors.Is(err, errTooManyFiles) || files == 0 && err == nil {
		entry.Edited, entry.Added = nil, nil
		return nil
	}
	subject := firstLine(strings.TrimSpace(c.message))
	entry.Subject = strings.Clone(strings.ToValidUTF8(subject[:min(len(subject), maxSubjectBytes)], ""))
	return err
}

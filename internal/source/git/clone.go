package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/diff"
	"resident/internal/base/lines"
)

// A Clone is a repository at one commit, whose whole history can be read. It is for one goroutine.
type Clone struct {
	*Database
	Base
}

// A Change is a commit with one parent.
type Change struct{ ID, Parent, Message string }

// Changes returns up to n commits that are not merges, newest first. It stops where the clone's history does.
func (c *Clone) Changes(ctx context.Context, n int) (changes []Change, _ error) {
	head, err := c.commit(parseID(c.ID))
	if err != nil {
		return nil, err
	}
	queue, seen := []*commit{head}, map[id]bool{} // the newest last
	for len(queue) > 0 && len(changes) < n && ctx.Err() == nil {
		next := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		for i, name := range next.parents {
			parent, err := c.parent(next, i)
			if err != nil {
				continue
			}
			if len(next.parents) == 1 {
				changes = append(changes, Change{next.id.String(), name.String(),
					strings.ToValidUTF8(strings.TrimSpace(next.message), "")})
			}
			if !seen[name] {
				at, _ := slices.BinarySearchFunc(queue, parent, func(a, b *commit) int {
					return cmp.Compare(a.time, b.time)
				})
				queue, seen[name] = slices.Insert(queue, at, parent), true
			}
		}
	}
	return changes, ctx.Err()
}

// Patch returns a change as a unified diff, without renames. Binary files and those that cannot be read have no hunks.
func (c *Clone) Patch(ctx context.Context, change Change) (string, error) {
	const contextLines, maxFileBytes = 3, 8 << 20
	var patch strings.Builder
	err := c.between(parseID(change.Parent), parseID(change.ID), nil, func(path string, a, b TreeItem) error {
		from, to := strconv.Quote("a/"+path), strconv.Quote("b/"+path)
		fmt.Fprintf(&patch, "diff --git %s %s\n", from, to)
		if a.ID == "" {
			from = "/dev/null"
			fmt.Fprintf(&patch, "new file mode %o\n", b.Mode)
		} else if b.ID == "" {
			to = "/dev/null"
			fmt.Fprintf(&patch, "deleted file mode %o\n", a.Mode)
		}
		fmt.Fprintf(&patch, "--- %s\n+++ %s\n", from, to)
		was, now := c.texts(a, b, maxFileBytes)
		hunks, err := diff.Between(ctx, was, now, func(line string) string { return line })
		old, current := lines.Of(was), lines.Of(now)
		for _, group := range diff.Group(hunks, contextLines) {
			head, body := diff.Unified(old, current, group, contextLines)
			patch.WriteString(head + "\n" + body)
		}
		return err
	})
	return patch.String(), err
}

// between finds the files that differ between two commits, below a folder or at one file.
func (d *Database) between(was, now id, path []string, found func(path string, was, now TreeItem) error) error {
	a, errA := d.commit(was)
	b, errB := d.commit(now)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	return (&treeDiff{Database: d, maxBytes: logWork, found: found}).compare(a.tree, b.tree, path, "")
}

// texts returns a file's two versions, or nothing if either is binary or cannot be read.
func (d *Database) texts(a, b TreeItem, limit int64) (was, now string) {
	old, errA := d.Blob(a.ID, limit)
	current, errB := d.Blob(b.ID, limit)
	if errA != nil && a.ID != "" || errB != nil && b.ID != "" || slices.Contains(old, 0) ||
		slices.Contains(current, 0) {
		return "", ""
	}
	return string(old), string(current)
}

// Versions returns a file's text before and after a commit that changed it, or nothing if either cannot be read.
func (d *Database) Versions(entry *Logged, path []string, limit int64) (was, now string) {
	_ = d.between(entry.parents[0], entry.id, path, func(_ string, a, b TreeItem) error { // on failure there is nothing
		was, now = d.texts(a, b, limit)
		return nil
	})
	return was, now
}

package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Change is a commit with one parent.
type Change struct{ ID, Parent, Message string }

// Changes returns up to n commits that are not merges, newest first.
func (c *Clone) Changes(ctx context.Context, n int) ([]Change, error) {
	// Without the list of a shallow clone's cut-off commits, git looks for their parents.
	shallow, err := os.ReadFile(filepath.Join(filepath.Dir(c.store), "shallow"))
	if err == nil {
		err = os.WriteFile(filepath.Join(c.scratch, "shallow"), shallow, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the shallow clone: %w", err)
	}
	log, err := output(c.command(ctx, "rev-list", "--min-parents=1", "--max-parents=1", "--max-count="+strconv.Itoa(n),
		"--encoding=UTF-8", "--format=%P%n%B%x00", c.commit))
	if err != nil {
		return nil, err
	}
	var changes []Change
	for entry := range strings.SplitSeq(log, "\x00\n") {
		if lines := strings.SplitN(entry, "\n", 3); len(lines) == 3 {
			changes = append(changes, Change{strings.TrimPrefix(lines[0], "commit "), lines[1], strings.TrimSpace(lines[2])})
		}
	}
	return changes, nil
}

// Patch returns a change as a unified diff.
func (c *Clone) Patch(ctx context.Context, change Change) (string, error) {
	return output(c.command(ctx, "diff-tree", "-r", "--patch", "--no-renames", "--no-ext-diff", "--no-textconv", change.Parent, change.ID))
}

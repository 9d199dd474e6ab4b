package walk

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

// A History reads the commits of a local clone, as safely as a Commit does.
type History struct {
	objects *objects
	head    string
}

// A Change is a commit with one parent.
type Change struct{ ID, Parent, Message string }

// OpenHistory opens the history of the clone's HEAD.
func OpenHistory(ctx context.Context, repoDir string) (*History, error) {
	objects, head, err := openObjects(ctx, repoDir, "HEAD")
	if err != nil {
		return nil, err
	}
	h := &History{objects, head}
	// Without the list of a shallow clone's cut-off commits, git looks for their parents.
	shallow, err := os.ReadFile(filepath.Join(filepath.Dir(objects.store), "shallow"))
	if err == nil {
		err = os.WriteFile(filepath.Join(objects.scratch, "shallow"), shallow, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(fmt.Errorf("read the shallow clone: %w", err), h.Close())
	}
	return h, nil
}

// Changes returns up to n commits that are not merges, newest first.
func (h *History) Changes(ctx context.Context, n int) ([]Change, error) {
	log, err := output(h.objects.command(ctx, "rev-list", "--min-parents=1", "--max-parents=1", "--max-count="+strconv.Itoa(n),
		"--encoding=UTF-8", "--format=%P%n%B%x00", h.head))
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
func (h *History) Patch(ctx context.Context, c Change) (string, error) {
	return output(h.objects.command(ctx, "diff-tree", "-r", "--patch", "--no-renames", "--no-ext-diff", "--no-textconv", c.Parent, c.ID))
}

// Close removes the history's scratch files.
func (h *History) Close() error { return h.objects.close() }

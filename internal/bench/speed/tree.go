package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/source/walk"
)

// cloneOrCopy keeps the history of a folder that has one, since reading it takes time.
func cloneOrCopy(from, to string) error {
	if _, err := os.Stat(filepath.Join(from, ".git")); err != nil {
		return copyTree(from, to, 1)
	}
	_, err := command(".", "git", "clone", "--quiet", "--", from, to)()
	return err
}

// copyTree makes a git work tree at to that holds the files of from, or several copies of them.
func copyTree(from, to string, copies int) error {
	root, err := walk.Open(from)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // nothing was written
	entries, err := root.List(context.Background(), ".")
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.Skip != "" {
			continue
		}
		data, err := root.Read(e)
		if err != nil {
			return fmt.Errorf("%s: %w", e.Path, err)
		}
		for n := range copies {
			name := filepath.Join(to, e.Path)
			if copies > 1 {
				name = filepath.Join(to, fmt.Sprint("copy", n), e.Path)
			}
			if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
				return err
			}
			if err := os.WriteFile(name, data, 0o600); err != nil {
				return err
			}
		}
	}
	if _, err := command(to, "git", "init", "--quiet")(); err != nil {
		return err
	}
	// Git need only know the paths, and hashing the files of a large tree would take a minute.
	_, err = command(to, "git", "add", "--all", "--force", "--intent-to-add")()
	return err
}

func (c *comparison) report(tree string) (engine.Report, error) {
	var r engine.Report
	out, err := exec.Command(c.resident, "scan", tree, "--json", "-i", c.intent).Output()
	if err != nil {
		return r, fmt.Errorf("scan: %w", err)
	}
	return r, json.Unmarshal(out, &r)
}

// typical returns the source file that holds the tree's median source token:
// larger than most files, as the ones that people edit are.
func typical(r engine.Report) string {
	files := slices.DeleteFunc(slices.Clone(r.Files), func(f engine.FileReport) bool { return !task.IsSource(f.Path) })
	slices.SortStableFunc(files, func(a, b engine.FileReport) int { return a.Tokens - b.Tokens })
	total := 0
	for _, f := range files {
		total += f.Tokens
	}
	for _, f := range files {
		if total -= 2 * f.Tokens; total <= 0 {
			return f.Path
		}
	}
	return r.Files[0].Path
}

// hasCommit is false of a copy, which then has no base to report against.
func hasCommit(tree string) bool {
	_, err := command(tree, "git", "rev-parse", "--verify", "--quiet", "HEAD")()
	return err == nil
}

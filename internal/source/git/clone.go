package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Clone reads one commit and its history through git. It runs git in an empty scratch
// repository that borrows them, so the clone's config has no say: there is no
// program to run, and no remote to fetch a missing blob from.
type Clone struct {
	commit  string // the full id
	scratch string
	store   string // the clone's objects folder
	env     []string
}

// gitEnv returns the environment without the variables that would redirect git,
// as a hook's does, and with every transport forbidden.
func gitEnv(extra ...string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	return slices.Concat(env, []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_NO_REPLACE_OBJECTS=1"}, extra)
}

// OpenClone opens the clone at dir, an absolute path without symlinks, at a commit
// that is named as git would take it.
func OpenClone(ctx context.Context, dir, commit string) (*Clone, error) {
	revParse := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "rev-parse"}, args...)...)
		// The ceiling keeps a folder that is no clone from passing for the one around it.
		cmd.Dir, cmd.Env = dir, gitEnv("GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
		text, err := output(cmd)
		return strings.TrimSuffix(text, "\n"), err
	}
	store, err := revParse("--git-path", "objects")
	if err != nil {
		return nil, fmt.Errorf("open the clone: %w", err)
	}
	id, err := revParse("--verify", "--end-of-options", commit+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("find commit %q, which may need a fetch: %w", commit, err)
	}

	scratch, err := os.MkdirTemp("", "resident-commit-")
	if err != nil {
		return nil, fmt.Errorf("make a scratch repository: %w", err)
	}
	config := "[core]\nbare = true\n"
	if len(id) == 2*sha256.Size {
		config += "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
	}
	if err := errors.Join(
		os.Mkdir(filepath.Join(scratch, "refs"), 0o700),
		os.WriteFile(filepath.Join(scratch, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(scratch, "config"), []byte(config), 0o600),
	); err != nil {
		return nil, fmt.Errorf("make a scratch repository: %w", errors.Join(err, os.RemoveAll(scratch)))
	}
	store = resolve(dir, store)
	env := gitEnv("GIT_DIR="+scratch, "GIT_OBJECT_DIRECTORY="+store)
	return &Clone{commit: id, scratch: scratch, store: store, env: env}, nil
}

func (c *Clone) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = c.scratch, c.env
	return cmd
}

// output runs git and puts its complaint, if any, in the error.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git says %q: %w", firstLine(string(bytes.TrimSpace(exit.Stderr))), err)
	} else if err != nil {
		return "", fmt.Errorf("run git: %w", err)
	}
	return string(out), nil
}

// Close removes the scratch repository.
func (c *Clone) Close() error {
	if err := os.RemoveAll(c.scratch); err != nil {
		return fmt.Errorf("remove the scratch repository: %w", err)
	}
	return nil
}

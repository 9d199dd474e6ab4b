package walk

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// objects reads a clone's objects through git. It runs git in an empty scratch
// repository that borrows them, so the clone's config has no say: there is no
// program to run, and no remote to fetch a missing blob from.
type objects struct {
	scratch string
	store   string // the clone's objects folder
	env     []string

	mu       sync.Mutex
	closed   bool
	batch    *exec.Cmd // "git cat-file --batch", started by the first read
	requests io.WriteCloser
	replies  *bufio.Reader
}

// gitEnv returns the environment without the variables that would redirect git,
// as a hook's does, and with every transport forbidden.
func gitEnv(extra ...string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	return slices.Concat(env, []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_NO_REPLACE_OBJECTS=1"}, extra)
}

// openObjects also returns the full id of commit.
func openObjects(ctx context.Context, repoDir, commit string) (*objects, string, error) {
	root, err := Open(repoDir)
	if err != nil {
		return nil, "", fmt.Errorf("open the clone: %w", err)
	}
	revParse := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "rev-parse"}, args...)...)
		// The ceiling keeps a folder that is no clone from passing for the one around it.
		cmd.Dir, cmd.Env = root.resolved, gitEnv("GIT_CEILING_DIRECTORIES="+filepath.Dir(root.resolved))
		text, err := output(cmd)
		return strings.TrimSuffix(text, "\n"), err
	}
	store, err := revParse("--git-path", "objects")
	if err != nil {
		return nil, "", fmt.Errorf("open the clone: %w", err)
	}
	id, err := revParse("--verify", "--end-of-options", commit+"^{commit}")
	if err != nil {
		return nil, "", fmt.Errorf("find commit %q, which may need a fetch: %w", commit, err)
	}

	scratch, err := os.MkdirTemp("", "resident-commit-")
	if err != nil {
		return nil, "", fmt.Errorf("make a scratch repository: %w", err)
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
		return nil, "", fmt.Errorf("make a scratch repository: %w", errors.Join(err, os.RemoveAll(scratch)))
	}
	store = resolve(root.resolved, store)
	env := gitEnv("GIT_DIR="+scratch, "GIT_OBJECT_DIRECTORY="+store)
	return &objects{scratch: scratch, store: store, env: env}, id, nil
}

func (o *objects) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = o.scratch, o.env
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

// parseHeader reads cat-file's "ID TYPE SIZE". The size is -1 for "ID missing".
func parseHeader(header string) (id string, size int64) {
	id, rest, _ := strings.Cut(strings.TrimSpace(header), " ")
	_, digits, _ := strings.Cut(rest, " ")
	size, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return id, -1
	}
	return id, size
}

func (o *objects) read(id string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return nil, fs.ErrClosed
	}
	data, err := o.request(id)
	if err != nil {
		// A damaged object ends git. The next read starts another.
		o.stop()
		return nil, unreadable
	}
	return data, nil
}

func (o *objects) request(id string) ([]byte, error) {
	if o.batch == nil {
		if err := o.start(); err != nil {
			return nil, err
		}
	}
	if _, err := io.WriteString(o.requests, id+"\n"); err != nil {
		return nil, err
	}
	header, err := o.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	_, size := parseHeader(header)
	if size < 0 || size > MaxFileBytes {
		return nil, unreadable
	}
	data := make([]byte, size+1) // A line break follows the content.
	_, err = io.ReadFull(o.replies, data)
	return data[:size], err
}

func (o *objects) start() error {
	// The process outlives the call that opened the commit; stop ends it.
	batch := o.command(context.Background(), "cat-file", "--batch")
	requests, err := batch.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := batch.StdoutPipe()
	if err != nil {
		return err
	}
	if err := batch.Start(); err != nil {
		return err
	}
	o.batch, o.requests, o.replies = batch, requests, bufio.NewReader(replies)
	return nil
}

func (o *objects) stop() {
	if o.batch != nil {
		// Git only reads here, so how it ends does not matter.
		_ = o.requests.Close()
		_ = o.batch.Process.Kill()
		_ = o.batch.Wait()
		o.batch = nil
	}
}

func (o *objects) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.stop()
	if err := os.RemoveAll(o.scratch); err != nil {
		return fmt.Errorf("remove the scratch repository: %w", err)
	}
	return nil
}

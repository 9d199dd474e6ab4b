package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"resident/internal/parse/grammar"
	"resident/internal/parse/treesitter"
)

// pipeBuffer is the capacity of a pipe on Linux, so one read empties it.
const pipeBuffer = 64 << 10

// A child is one parser process. One goroutine uses it at a time.
type child struct {
	cmd     *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
	greeted bool
	// retire stops the child when it has been idle.
	retire *time.Timer
}

func startChild() (*child, error) {
	program, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: []string{"resident-parser", childArgument}, Env: environment()}
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &child{cmd: cmd, in: in, out: bufio.NewReaderSize(out, pipeBuffer)}, nil
}

// executable names this program. On Linux the name holds even after the file is
// replaced or deleted.
func executable() (string, error) {
	const self = "/proc/self/exe"
	if runtime.GOOS == "linux" {
		if _, err := os.Stat(self); err == nil {
			return self, nil
		}
	}
	return os.Executable()
}

// environment holds only what the system needs to load the program.
func environment() []string {
	// One thread parses while another watches the time.
	env := []string{"GOMAXPROCS=2", "GOTRACEBACK=none"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// outline has the child answer a request. After an error the child is gone.
func (c *child) outline(ctx context.Context, r request) (grammar.Outline, error) {
	ctx, cancel := context.WithTimeout(ctx, frozenAfter)
	defer cancel()
	cancelKill := context.AfterFunc(ctx, func() { _ = c.cmd.Process.Kill() })
	outline, err := c.exchange(r)
	if cancelKill() && err == nil {
		return outline, nil
	}
	switch status := c.stop(); {
	case status == treesitter.ExitMemory:
		err = ErrMemory
	case status == exitTime, ctx.Err() != nil:
		err = ErrTime
	case !c.greeted:
		err = fmt.Errorf("%w: it ended with %s", ErrUnavailable, c.cmd.ProcessState)
	default:
		err = ErrCrashed
	}
	return grammar.Outline{}, err
}

func (c *child) exchange(r request) (grammar.Outline, error) {
	// Another package may print something as it is initialised.
	for !c.greeted {
		line, err := c.out.ReadString('\n')
		if err != nil {
			return grammar.Outline{}, err
		}
		c.greeted = strings.HasSuffix(line, greeting)
	}
	if err := writeRequest(c.in, r); err != nil {
		return grammar.Outline{}, err
	}
	if r.job == treeJob {
		var err error
		*r.tree, err = readTree(c.out, len(r.text))
		return grammar.Outline{}, err
	}
	return readOutline(c.out, len(r.text))
}

// stop ends the child, if it has not ended itself, and returns its exit status.
func (c *child) stop() int {
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
	return c.cmd.ProcessState.ExitCode()
}

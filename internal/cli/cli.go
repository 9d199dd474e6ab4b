// Package cli is the resident command. Each subcommand reads its flags, calls
// one package, and prints the result.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"resident/internal/base/memory"
	"resident/internal/base/version"
	"resident/internal/engine"
	"resident/internal/parse/worker"
)

// The exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitRefused     = 3
	exitInterrupted = 130 // as a shell reports Ctrl-C
)

// A usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends a command that has already said what failed.
var errReported = errors.New("reported")

// Main runs the process's command line and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// With a listener, a closed pipe is an error from Write and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	defer worker.StopIdle()
	if os.Getenv("GOGC") == "" {
		memory.PaceCollector()
	}
	return run(ctx, os.Args[1:], os.Stdin, escapedIfTerminal(os.Stdout), escapedIfTerminal(os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	started := false // errors before this are cobra's, about the command line
	root := &cobra.Command{
		Use:   "resident",
		Short: "Put a whole repository in a coding agent's context",
		Long: `Resident gives a coding agent a whole repository: the code that matters verbatim,
the rest as tombstones that keep every exact name, and any original one call away.

Every flag is also a variable: --budget is RESIDENT_BUDGET.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 refused.`,
		Example: `  resident scan . -i "why does a redirect drop the auth header"
  resident atoms . build_request
  resident setup claude-code`,
		Version:       version.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			started = true
			if err := flagsFromEnv(cmd.Flags()); err != nil {
				return err
			}
			warnOfUnchosenJudge(cmd)
			return nil
		},
	}
	root.SetVersionTemplate("resident {{.Version}}\n")
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.AddCommand(serveCommand(), scanCommand(), pageCommand(), atomsCommand(), benchCommand(), askCommand(), costCommand(), setupCommand(), doctorCommand())
	root.AddCommand(hookCommand())
	root.InitDefaultCompletionCmd()
	// Left to itself, cobra answers an unknown shell with its help and success.
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error { return usagef("name bash, zsh, fish or powershell") }
	}

	cmd, err := root.ExecuteContextC(ctx)
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		err = refusal.Explain(asFlags)
	}
	if failure, ok := errors.AsType[*engine.Error](err); ok && ctx.Err() == nil {
		fmt.Fprintln(stderr, failure)
		return [...]int{engine.Failed: exitFailed, engine.Usage: exitUsage, engine.Refused: exitRefused}[failure.Kind]
	}
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil, isClosedPipe(err):
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailed
	case misused || !started:
		fmt.Fprintf(stderr, "resident: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	}
	fmt.Fprintln(stderr, "resident:", err)
	return exitFailed
}

// isClosedPipe reports whether the reader of the output has seen enough, as
// head does. The same error from a network connection is a failure.
func isClosedPipe(err error) bool {
	write, ok := errors.AsType[*os.PathError](err)
	return ok && errors.Is(write, syscall.EPIPE)
}

// arguments checks the number of a command's arguments. most < 0 allows any.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usagef("wrong number of arguments: the form is '%s'", cmd.UseLine())
		}
		return nil
	}
}

func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// asFlags spells an argument that a refusal suggests, quoted for a shell.
func asFlags(a engine.Argument) string {
	if a.Name == "path" {
		return "" // a command's PATH is its root, so another would change every ref
	}
	values, ok := a.Value.([]string)
	if !ok {
		values = []string{fmt.Sprint(a.Value)}
	}
	var flags []string
	for _, v := range values {
		if strings.ContainsAny(v, "*?[]{}()<>|&;$`\\'\"~#! ") {
			v = "'" + strings.ReplaceAll(v, "'", `'\''`) + "'"
		}
		flags = append(flags, "--"+a.Name+" "+v)
	}
	return strings.Join(flags, " ")
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"resident/internal/cli/setup"
	"resident/internal/engine"
	"resident/internal/format"
)

func setupCommand() *cobra.Command {
	var req setup.Request
	var coverage string
	var remove bool
	tokens := budget(engine.AutoBudget)
	var names []string
	for _, c := range setup.Clients() {
		names = append(names, c.Name)
	}
	cmd := &cobra.Command{
		Use:   "setup " + strings.Join(names, "|"),
		Short: "Add Resident to a client's configuration for this project",
		Long: `Add Resident to a client's configuration for the project in the working folder.
Everything else in the file is kept, and a second run changes nothing. An entry that is
there keeps its own budget and coverage, unless you give those flags.

Resident's three tools, which only read, are approved to run without asking, unless the
entry names a model judge.`,
		Example: `  resident setup claude-code
  resident setup claude-code --hooks
  resident setup cursor --remove
  resident setup codex --print`,
		Args:      arguments(1, 1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var ok bool
			if req.Client, ok = setup.Named(args[0]); !ok {
				return usagef("unknown client %q: use one of %s", args[0], strings.Join(names, ", "))
			}
			if req.PartBytes != 0 && req.PartBytes < format.MinPartBytes {
				return usagef("--part-bytes must be at least %d", format.MinPartBytes)
			}
			served := engine.BuildRequest{Budget: int(tokens), Coverage: coverage}
			if err := served.Check(); err != nil {
				return err
			}
			if req.Project, req.Executable, err = locate("."); err != nil {
				return err
			}
			if engine.IsTooWide(req.Project) {
				return errors.New("this is the home folder or the top of the file system, not a project: change to the project's folder and run setup there")
			}
			if remove && (req.Fresh || req.Hooks) {
				return usagef("--remove takes out all that setup added, so it goes with neither --print nor --hooks")
			} else if remove {
				return runRemove(req, cmd.OutOrStdout())
			}
			req.Budget, req.Coverage = choice(cmd, "budget"), choice(cmd, "coverage")
			return runSetup(req, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().BoolVar(&req.Fresh, "print", false, "only print what would be added to an empty configuration")
	cmd.Flags().BoolVar(&req.Hooks, "hooks", false, "add code to each prompt about it, and check the agent's change before it stops")
	cmd.Flags().BoolVar(&req.NoApprove, "no-approve", false, "leave the client to ask before each call")
	cmd.Flags().BoolVar(&remove, "remove", false, "take out all that setup added")
	cmd.Flags().IntVar(&req.PartBytes, "part-bytes", 0, "have the server split results above this size")
	cmd.Flags().Var(&tokens, "budget", "the server's ceiling on a residency in o200k_base tokens, or auto for what the question needs")
	cmd.Flags().StringVar(&coverage, "coverage", "graded", "the server's coverage: graded, atoms (every name on every call, or a refusal) or evidence")
	complete(cmd, "budget", "auto")
	complete(cmd, "coverage", "atoms", "graded", "evidence")
	return cmd
}

// choice reads a flag that setup passes on to the server. A variable that the
// user's shell exports for other commands does not overrule an entry.
func choice(cmd *cobra.Command, name string) setup.Choice {
	f := cmd.Flags().Lookup(name)
	if !f.Changed {
		return setup.Choice{}
	}
	return setup.Choice{Value: f.Value.String(), Overrules: f.Annotations[fromVariable] == nil}
}

// locate returns the full paths of a project and of this program.
func locate(dir string) (project, executable string, err error) {
	if project, err = filepath.Abs(dir); err != nil {
		return "", "", fmt.Errorf("find the working folder: %w", err)
	}
	if executable, err = os.Executable(); err != nil {
		return "", "", fmt.Errorf("find this program's path: %w", err)
	}
	return project, executable, nil
}

func runSetup(req setup.Request, stdout, stderr io.Writer) error {
	plan, err := setup.Prepare(req)
	if err == nil && !req.Fresh {
		err = plan.Apply()
	}
	if err != nil {
		return fmt.Errorf("%w. The file was left as it was: correct that and run setup again, or add what `resident setup %s --print` shows by hand", err, req.Client.Name)
	}
	changes, words := plan.Changes(), stdout
	switch {
	case req.Fresh:
		// Standard output is the server's entry alone, so that it can be piped.
		words = stderr
		fmt.Fprintf(stderr, "For %s:\n", changes[0].File)
		fmt.Fprint(stdout, changes[0].Text)
		for _, c := range changes[1:] {
			fmt.Fprintf(stderr, "For %s:\n%s", c.File, c.Text)
		}
		fmt.Fprintln(stderr, "Nothing was written. The rest is what setup would say once it had.")
	case len(changes) == 0:
		fmt.Fprintf(stdout, "%s already has Resident. Nothing was changed.\n", req.Client.File)
	default:
		printChanges(stdout, changes)
	}
	printNotes(words, append(plan.Notes, plan.Next))
	return nil
}

func runRemove(req setup.Request, stdout io.Writer) error {
	plan, err := setup.PrepareRemoval(req)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		return fmt.Errorf("%w. The file was left as it was: correct that and run this again", err)
	}
	if len(plan.Changes()) == 0 {
		fmt.Fprintf(stdout, "Setup has added nothing for %s here. Nothing was changed.\n", req.Client.Title)
	}
	printChanges(stdout, plan.Changes())
	printNotes(stdout, plan.Notes)
	return nil
}

func printChanges(w io.Writer, changes []setup.Change) {
	for _, c := range changes {
		verb := "Updated"
		if c.Created {
			verb = "Created"
		} else if c.Deleted {
			verb = "Deleted"
		}
		fmt.Fprintf(w, "%s %s.\n", verb, c.File)
	}
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(w, "\n%s\n", wrap(note, ""))
	}
}

// wrap breaks prose into lines that fit a terminal, indenting all but the first.
func wrap(text, indent string) string {
	const width = 96
	var out strings.Builder
	column := len(indent)
	for i, word := range strings.Fields(text) {
		if i > 0 && column+len(word) >= width {
			out.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += len(word)
	}
	return out.String()
}

// serveFlags reads an entry's arguments and variables as `resident serve` would.
func serveFlags(e *setup.Entry) (*pflag.FlagSet, error) {
	flags := serveCommand().Flags()
	flags.SetOutput(io.Discard)
	err := flags.Parse(e.Args)
	flags.VisitAll(func(f *pflag.Flag) {
		if value, ok := e.Flag(f.Name); ok && !f.Changed && err == nil {
			err = flags.Set(f.Name, value)
		}
	})
	if err == nil && !slices.Equal(flags.Args(), []string{"serve"}) {
		err = errors.New("they must be serve and its flags")
	}
	return flags, err
}

package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"resident/internal/answer"
	"resident/internal/base/prose"
	"resident/internal/cli/picture"
	"resident/internal/engine"
)

func scanCommand() *cobra.Command {
	var flags buildFlags
	var intent, page string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "scan PATH -i INTENT",
		Short: "Print the residency that an agent would get",
		Example: `  resident scan . -i "why does a redirect drop the auth header"
  resident scan . --kind feature -i "let users hide favicons" --words favicon,preference,setting
  resident scan ~/src/big --budget 32000 -i - < bug-report.md
  resident scan . --base main
  resident scan . -i "rename build_request" --json`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			start := time.Now()
			if cmd.Flags().Changed("base") && flags.base == "" {
				return usagef("--base needs a revision, such as HEAD or main")
			}
			asked := engine.BuildRequest{Intent: intent, Base: flags.base, Kind: flags.kind}
			if intent = asked.IntentOrDefault(); intent == "" && !cmd.Flags().Changed("intent") {
				return usagef("say what you are trying to do with -i, or read it from standard input with -i -")
			}
			intent, err := readIntent(cmd, intent)
			if err != nil {
				return err
			}
			root, file := rootAndFile(args[0])
			flags.file = file
			r, e, err := build(cmd, &flags, root, intent)
			if err != nil {
				return err
			}
			defer e.Close() //nolint:errcheck // nothing was written
			if page != "" {
				req := engine.BuildRequest{
					Intent: intent, Budget: flags.budget, Include: flags.include, Exclude: flags.exclude,
				}
				if err := writePicture(cmd.ErrOrStderr(), page, r, req); err != nil {
					return err
				}
			}
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), r.Report())
			} else if page == "" || !isTerminal(cmd.OutOrStdout()) {
				_, err = io.WriteString(cmd.OutOrStdout(), r.Text)
			}
			if err == nil {
				summarise(cmd.ErrOrStderr(), r, time.Since(start))
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVarP(&intent, "intent", "i", "", "a question or a whole bug report; - reads standard input")
	cmd.Flags().StringVar(&flags.kind, "kind", "",
		strings.Join(answer.Names(), ", ")+"; without it, the wording decides")
	complete(cmd, "kind", answer.Names()...)
	cmd.Flags().StringSliceVar(&flags.words, "words", nil,
		"guesses at what the code calls the things in the intent, between commas")
	cmd.Flags().StringVar(&flags.base, "base", "",
		"make the change from this git `revision` to the working tree part of the intent")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the residency and a report on every file as one JSON object")
	cmd.Flags().StringVar(&page, "html", "",
		"write a picture of the residency to this `file`, as one self-contained page")
	return cmd
}

// build makes one residency of a folder. The caller closes the engine.
func build(cmd *cobra.Command, flags *buildFlags, dir, intent string) (*engine.Residency, *engine.Engine, error) {
	req, err := flags.request()
	if err != nil {
		return nil, nil, err
	}
	if req.Intent, err = readIntent(cmd, intent); err != nil {
		return nil, nil, err
	}
	e, err := flags.engine(dir)
	if err != nil {
		return nil, nil, err
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	req.Progress = bar.update
	r, err := e.Build(cmd.Context(), req)
	if err != nil {
		_ = e.Close() // the build's error is the one to report
		return nil, nil, err
	}
	return r, e, nil
}

func summarise(w io.Writer, r *engine.Residency, took time.Duration) {
	lines := 0
	for _, ranges := range r.Shown {
		for _, shown := range ranges {
			lines += shown.End - shown.Start + 1
		}
	}
	source := r.Snapshot.Tokens()
	fmt.Fprintf(w,
		"%s resident, %s skipped. Coverage: %s. %s tokens of source in %s (%.0f%%).\n%s verbatim, from %s. %.2f s.\n",
		prose.Count(len(r.Resident), "file"), prose.Number(len(r.Skipped)), r.Plan.Coverage,
		prose.Number(source), prose.Number(r.Tokens), 100*float64(r.Tokens)/float64(max(1, source)),
		prose.Count(lines, "line"), prose.Count(len(r.Shown), "file"), took.Seconds())
}

// writePicture saves the page that `scan --html` asks for.
func writePicture(stderr io.Writer, path string, r *engine.Residency, req engine.BuildRequest) error {
	page, err := picture.Page(r, req)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return fmt.Errorf("%w; give --html a file in a folder that exists and can be written", err)
	}
	fmt.Fprintf(stderr, "Wrote the picture to %s.\n", path)
	return nil
}

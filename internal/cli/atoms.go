package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"resident/internal/engine"
)

func atomsCommand() *cobra.Command {
	var req engine.AtomsRequest
	var unmasked, asJSON bool
	var cache cacheFlags
	cmd := &cobra.Command{
		Use:   "atoms PATH [QUERY]",
		Short: "List every line that holds a name, or the tree's atoms by kind",
		Example: `  resident atoms . build_request
  resident atoms . 'Err[A-Z]\w+' --match regex --include '*.go'
  resident atoms . Head.Close --match symbol --json
  resident atoms . 'POST /api/pots' --match callers
  resident atoms . src/pots.py --match tests
  resident atoms . --kind url`,
		Args: arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			args[0], req.Path = rootAndFile(args[0])
			if cmd.Flags().Changed("limit") && req.Limit == 0 {
				req.Limit = -1 // to the engine 0 is no limit, and this is one that it refuses
			}
			e, err := cache.engine(engine.Config{Roots: args[:1], Unmasked: unmasked})
			if err != nil {
				return err
			}
			defer e.Close() //nolint:errcheck // nothing was written
			if len(args) > 1 {
				req.Query = args[1]
			}
			if req.Intent, err = readIntent(cmd, req.Intent); err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			req.Progress = bar.update
			if asJSON {
				report, err := e.ReportAtoms(cmd.Context(), req)
				if bar.clear(); err != nil {
					return err
				}
				return writeJSON(cmd.OutOrStdout(), report)
			}
			d, err := e.Atoms(cmd.Context(), req)
			if bar.clear(); err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), d.String())
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar(&req.Match, "match", "word", "word, substring, regex, or for Name, Type.Name or file#Type.Name: "+
		"symbol (its uses), callers (on out to routes and clients) or tests")
	f.IntVar(&req.Limit, "limit", 0, "show at most this many lines, the best first, and count the rest by file")
	f.BoolVar(&asJSON, "json", false, "print one JSON object, in which each line has its enclosing definition")
	f.StringVar(&req.Kind, "kind", "", "only "+strings.Join(engine.Kinds(), ", "))
	f.Var((*globs)(&req.Include), "include", "only the files that match")
	f.StringVarP(&req.Intent, "intent", "i", "", "put the files relevant to this first")
	registerNoMask(cmd, &unmasked)
	cache.register(cmd)
	complete(cmd, "match", "word", "substring", "regex", "symbol", "callers", "tests")
	complete(cmd, "kind", engine.Kinds()...)
	return cmd
}

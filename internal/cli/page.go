package cli

import (
	"io"

	"github.com/spf13/cobra"

	"resident/internal/engine"
)

func pageCommand() *cobra.Command {
	var unmasked bool
	var cache cacheFlags
	cmd := &cobra.Command{
		Use:   "page PATH REF...",
		Short: "Print originals, byte for byte",
		Example: `  resident page . httpx/_client.py:546-571
  resident page . 'httpx/_client.py#Client.send' README.md
  resident page . httpx/_auth.py:1-348@402917655113`,
		Args: arguments(2, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := cache.engine(engine.Config{Roots: args[:1], Unmasked: unmasked})
			if err != nil {
				return err
			}
			defer e.Close() //nolint:errcheck // nothing was written
			pages, err := e.Page(cmd.Context(), engine.PageRequest{Refs: args[1:]})
			if err != nil {
				return err
			}
			if _, err = io.WriteString(cmd.OutOrStdout(), pages.Document.String()); err == nil && pages.Failed > 0 {
				return errReported
			}
			return err
		},
	}
	registerNoMask(cmd, &unmasked)
	cache.register(cmd)
	return cmd
}

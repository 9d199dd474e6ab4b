package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"resident/internal/cli/hook"
	"resident/internal/cli/setup"
	"resident/internal/engine"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "hook CLIENT subagent|prompt|stop",
		Short:  "Answer a hook that setup gave a client, reading the client's JSON from standard input",
		Hidden: true,
		Args:   arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, _ := setup.Named(args[0])
			h := hook.Hook{Client: client, Event: setup.Event(args[1])}
			if client.EventName(h.Event) == "" {
				return usagef("%q has no hook %q", args[0], args[1])
			}
			h.Open = func(folder string) (hook.Server, error) { return clientsServer(client, folder) }
			ctx, cancel := context.WithTimeout(cmd.Context(), hook.Patience)
			defer cancel()
			if reply := h.Run(ctx, cmd.InOrStdin()); reply != nil {
				return writeJSON(cmd.OutOrStdout(), reply)
			}
			return nil
		},
	}
}

// clientsServer opens what a client's entry serves, so that a hook shows nothing that the entry
// leaves out. It takes neither the judge nor --no-mask: nobody was asked before a hook ran.
func clientsServer(client setup.Client, folder string) (s hook.Server, err error) {
	project, entry, err := client.Find(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), folder, "."))
	if err != nil {
		return s, err
	}
	served, err := serveFlags(entry)
	if err = cmp.Or(err, flagsFromEnv(served)); err != nil || entry.Disabled {
		return s, cmp.Or(err, errors.New("the server is turned off"))
	}
	s.Roots, _ = served.GetStringArray("root") // serve has that flag
	for i, root := range s.Roots {
		s.Roots[i], _ = setup.Folder(root, project) // one that is not known does not open
	}
	if len(s.Roots) == 0 {
		s.Roots = []string{filepath.Clean(project)}
	}
	if slices.ContainsFunc(s.Roots, engine.IsTooWide) {
		return s, errors.New("there is no project")
	}
	value := func(name string) any { return served.Lookup(name).Value }
	s.Request.Include, s.Request.Exclude = *value("include").(*globs), *value("exclude").(*globs)
	cache := cacheFlags{disk: *value("cache-size").(*size), memory: *value("memory").(*size)}
	cache.off, _ = served.GetBool("no-cache")
	s.Engine, err = cache.engine(engine.Config{Roots: s.Roots, Hidden: s.Request.Exclude})
	return s, err
}

package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"resident/internal/base/prose"
	"resident/internal/cli/doctor"
	"resident/internal/cli/setup"
	"resident/internal/engine"
	"resident/internal/model/provider"
	"resident/internal/model/verdict"
)

func doctorCommand() *cobra.Command {
	var config doctor.Config
	var judge judgeFlags
	var cache cacheFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that Resident works here, and say how to fix what does not",
		Long: `Check the grammars, the tokenizer, the root, the cache folder, the clients' configurations,
a handshake and a tool call with this program, and any model judge or provider that is set.

A judge is asked for one verdict on a built-in sample; none of your code is sent.
The exit status is 1 if any check fails.`,
		Example: `  resident doctor
  resident doctor --judge openai --judge-url http://localhost:11434/v1 --judge-model qwen3:8b`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			config.Roots = roots(config.Roots)
			if config.Project, config.Executable, err = locate(config.Roots[0]); err != nil {
				return err
			}
			if model, ok := judge.model(); ok {
				config.Judge = &model
			}
			config.Provider.AllowHTTPKey = judge.AllowHTTPKey
			config.CacheDir, config.CheckArgs = verdict.DefaultCacheDir(), checkServeArgs
			config.Files = doctor.FileCache{Off: cache.off, Dir: cache.dir(), Limit: cache.disk.bytes}

			out, failed := cmd.OutOrStdout(), 0
			for r := range doctor.Run(cmd.Context(), config) {
				lead := fmt.Sprintf("%-4s  %-11s  ", r.Status, r.Check)
				indent := strings.Repeat(" ", len(lead))
				fmt.Fprintln(out, lead+wrap(provider.Printable(r.Found), indent))
				if r.Fix != "" {
					fmt.Fprintln(out, indent+wrap("Fix: "+provider.Printable(r.Fix), indent))
				}
				if r.Status == doctor.Failed {
					failed++
				}
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if failed > 0 {
				fmt.Fprintf(out, "\n%s failed.\n", prose.Count(failed, "check"))
				return errReported
			}
			_, err = fmt.Fprintln(out, "\nResident is ready.")
			return err
		},
	}
	f := cmd.Flags()
	f.StringArrayVar(&config.Roots, "root", nil, "a folder that the tools may read; repeat for more")
	f.StringVar(&config.Provider.Name, "provider", "", "anthropic or openai (default: the one whose key is set)")
	f.StringVar(&config.Provider.Model, "model", "", "the model that resident ask would use")
	judge.register(cmd)
	cache.register(cmd)
	return cmd
}

// checkServeArgs reports arguments with which a client could not start a server.
func checkServeArgs(e *setup.Entry) error {
	flags, err := serveFlags(e)
	if err != nil {
		return err
	}
	if flags.Lookup("transport").Value.String() != "stdio" {
		return errors.New("a server that the client starts must use --transport stdio")
	}
	req := engine.BuildRequest{Coverage: flags.Lookup("coverage").Value.String()}
	req.Budget = int(*flags.Lookup("budget").Value.(*budget))
	return req.Check()
}

package cli

import (
	"github.com/spf13/cobra"

	"resident/internal/cli/cost"
	"resident/internal/model/usage"
)

func costCommand() *cobra.Command {
	var usageLog, prices string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Report what `resident ask` was billed, from its usage log",
		Example: `  resident cost
  resident cost --usage-log team.jsonl --prices prices.json --json`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := usageLogPath(usageLog)
			if err != nil {
				return err
			}
			report, err := cost.Load(path, prices)
			switch {
			case err != nil:
				return err
			case asJSON:
				return report.WriteJSON(cmd.OutOrStdout())
			}
			return report.WriteText(cmd.OutOrStdout())
		},
	}
	registerUsageLog(cmd, &usageLog)
	cmd.Flags().StringVar(&prices, "prices", "", "a file of prices that override the built-in ones")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	return cmd
}

func registerUsageLog(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "usage-log", "", "the log of what providers billed (default: one for the user)")
}

func usageLogPath(flag string) (string, error) {
	if flag != "" {
		return flag, nil
	}
	return usage.DefaultPath()
}

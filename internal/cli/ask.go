package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"resident/internal/cli/ask"
	"resident/internal/engine"
	"resident/internal/engine/tools"
	"resident/internal/model/provider"
	"resident/internal/model/usage"
)

// A further part would cost a whole turn, so the model gets long results in one.
const askPartBytes = 200_000

type askFlags struct {
	buildFlags
	provider         provider.Config
	usageLog         string
	maxTurns, window int
	asJSON, chat     bool
}

func askCommand() *cobra.Command {
	var flags askFlags
	cmd := &cobra.Command{
		Use:   "ask PATH QUESTION",
		Short: "Ask a model about a repository, with its residency as the context",
		Long: `Build the residency and send it to a model, which may page originals and list atoms.

Keys and addresses come from ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL, or from
OPENAI_API_KEY and OPENAI_BASE_URL. What the provider bills goes to the usage log.`,
		Example: `  resident ask . "why does a redirect drop the auth header"
  OPENAI_BASE_URL=http://127.0.0.1:11434/v1 resident ask . "where are retries set" --model qwen3:8b --chat`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0], args[1]) },
	}
	flags.register(cmd)
	f := cmd.Flags()
	f.StringVar(&flags.provider.Name, "provider", "", "anthropic or openai (default: the one whose key or address is set)")
	f.StringVar(&flags.provider.Model, "model", "", "the model to ask")
	f.IntVar(&flags.maxTurns, "max-turns", ask.DefaultMaxTurns, "most requests for one question")
	f.IntVar(&flags.window, "window", 0, "the model's context, in its own tokens (default: what is known of the model)")
	f.BoolVar(&flags.chat, "chat", false, "read follow-up questions from standard input, one a line")
	f.BoolVar(&flags.asJSON, "json", false, "print each answer and its usage as a JSON object")
	registerUsageLog(cmd, &flags.usageLog)
	complete(cmd, "provider", "anthropic", "openai")
	return cmd
}

func (flags *askFlags) run(cmd *cobra.Command, dir, question string) error {
	switch name := flags.provider.Name; {
	case name != "" && name != "anthropic" && name != "openai":
		return usagef("unknown --provider %q: use anthropic or openai", name)
	case flags.maxTurns < 1 || flags.window < 0:
		return usagef("--max-turns and --window must be positive")
	}
	question, err := readIntent(cmd, question)
	if err != nil {
		return err
	}
	flags.provider.AllowHTTPKey = flags.judge.AllowHTTPKey
	// A missing key or an unwritable log should not wait for the build.
	client, err := provider.New(flags.provider)
	if err != nil {
		return err
	}
	logPath, err := usageLogPath(flags.usageLog)
	if err != nil {
		return err
	}
	log, err := usage.Open(logPath)
	if err != nil {
		return err
	}
	r, e, err := build(cmd, &flags.buildFlags, dir, question)
	if err != nil {
		return err
	}
	defer e.Close() //nolint:errcheck // nothing was written
	config := ask.Config{
		Provider: client, Residency: r.Text, Lines: e.Lines, Log: log,
		Notice: func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }, MaxTurns: flags.maxTurns, Window: flags.window,
	}
	offerTools(&config, e)
	if !flags.asJSON {
		config.Out = cmd.OutOrStdout()
	}
	conversation := ask.New(config)
	if err := flags.answer(cmd, conversation, question); err != nil || !flags.chat {
		return err
	}
	return flags.followUp(cmd, conversation)
}

// offerTools gives the model the server's tools, less the one that would replace the residency.
func offerTools(config *ask.Config, e *engine.Engine) {
	for _, d := range tools.Definitions() {
		if d.Name != tools.Build {
			config.Tools = append(config.Tools, provider.Tool(d))
		}
	}
	t := tools.New(e, engine.BuildRequest{})
	config.Call = func(ctx context.Context, tool string, args json.RawMessage) (string, bool) {
		return t.Call(ctx, tools.Call{Tool: tool, Arguments: args, PartBytes: askPartBytes})
	}
}

func (flags *askFlags) answer(cmd *cobra.Command, conversation *ask.Conversation, question string) error {
	answer, err := conversation.Ask(cmd.Context(), question)
	if flags.asJSON {
		err = errors.Join(err, writeJSON(cmd.OutOrStdout(), answer)) // a failed question may have been billed too
	}
	if answer.Turns > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), answer.Summary())
	}
	return err
}

// followUp answers each line of standard input. A failed question does not end the chat.
func (flags *askFlags) followUp(cmd *cobra.Command, conversation *ask.Conversation) error {
	ctx := cmd.Context()
	input := bufio.NewScanner(cmd.InOrStdin())
	input.Buffer(nil, engine.MaxIntentBytes)
	var failed error
	for {
		if isTerminal(cmd.InOrStdin()) {
			fmt.Fprint(cmd.ErrOrStderr(), "> ")
		}
		// A read from a terminal cannot be cancelled, so Ctrl-C must not wait for it.
		scanned := make(chan bool, 1)
		go func() { scanned <- input.Scan() }()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case more := <-scanned:
			if !more && input.Err() != nil {
				return fmt.Errorf("read a question of at most %d bytes: %w", engine.MaxIntentBytes, input.Err())
			} else if !more {
				return failed
			}
		}
		question := strings.TrimSpace(input.Text())
		if question == "" {
			continue
		}
		if err := flags.answer(cmd, conversation, question); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "resident:", err)
			failed = errReported
		}
	}
}

// Package ask holds a conversation with a model about a residency.
//
// The conversation only ever grows at its end, so that each request starts
// with the one before and the provider's cache serves the rest. There are two
// exceptions. A question that fails is taken back whole. And when the window
// fills, recalls (the results of tool calls) are folded: each is replaced by a
// line that says how to get it again.
package ask

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/model/provider"
	"resident/internal/model/usage"
)

// DefaultMaxTurns leaves room to look a name up, page it, and follow it to its
// callers more than once. Every turn pays for the residency again.
const DefaultMaxTurns = 8

// idLength gives a conversation's id 60 random bits, which no log will see twice.
const idLength = 12

// Config describes a conversation. Provider, Residency, Lines and Log are
// required.
type Config struct {
	Provider  *provider.Client
	Residency string // fenced
	Tools     []provider.Tool
	// Call runs one of Tools. It gets a JSON object that has not been checked
	// against the schema. Text from the tree must be fenced in what it returns.
	Call func(ctx context.Context, tool string, args json.RawMessage) (text string, isError bool)
	// Lines returns the length of a file in the tree. It is tried on several
	// readings of each citation, all clean, relative and slash-separated.
	Lines func(path string) (n int, ok bool)
	Log   *usage.Log

	Out      io.Writer    // gets the model's text as it arrives
	Notice   func(string) // gets retries, recalls, folds and flagged citations, a line each
	MaxTurns int          // for each question; zero for DefaultMaxTurns
	Window   int          // in the model's tokens; zero for what the provider knows
}

// Answer is the outcome of one question.
type Answer struct {
	Text    string      `json:"answer"` // of the last turn, free of control characters
	Usage   usage.Usage `json:"usage"`  // of all the question's turns
	Flagged []Citation  `json:"flagged_citations"`

	Provider     string `json:"provider"`
	Model        string `json:"model"`
	Conversation string `json:"conversation"`
	Turns        int    `json:"turns"`
	Recalls      int    `json:"recalls"`
	// Truncated means that the server seems to have dropped part of the prompt.
	Truncated bool   `json:"prompt_truncated,omitempty"`
	Error     string `json:"error,omitempty"` // why the question failed
}

// Summary says on one line what the answer took.
func (a Answer) Summary() string {
	return fmt.Sprintf("%s: %s, %s; %s", a.Model, prose.PlainCount(a.Turns, "turn"), prose.PlainCount(a.Recalls, "recall"), a.Usage)
}

// Conversation is a series of questions about one residency. It is not safe
// for concurrent use.
type Conversation struct {
	cfg     Config
	id      string
	request provider.Request // all but the messages
	fixed   int              // its size
	out     printer

	history        history
	turns, recalls int
	ratio          float64 // the model's tokens to one o200k token
}

// New starts a conversation. It makes no request.
func New(cfg Config) *Conversation {
	cfg.MaxTurns = cmp.Or(cfg.MaxTurns, DefaultMaxTurns)
	cfg.Window = cmp.Or(cfg.Window, cfg.Provider.Window())
	c := &Conversation{cfg: cfg, id: strings.ToLower(rand.Text()[:idLength]), out: printer{w: cfg.Out}, ratio: 1}

	digest := sha256.Sum256([]byte(cfg.Residency))
	c.request = provider.Request{System: systemPrompt, Tools: cfg.Tools, MaxTokens: replyRoom(cfg.Window), CacheKey: fmt.Sprintf("resident-%x", digest[:8])}
	c.fixed = tokens.Count(systemPrompt)
	for _, t := range cfg.Tools {
		c.fixed += tokens.Count(t.Name + t.Description + string(t.Schema))
	}
	c.history.add(usage.Part{Kind: usage.Residency}, provider.User, provider.Block{Text: cfg.Residency})
	return c
}

// Ask puts a question to the model and runs the tools that it calls, until it
// answers. With an error, the Answer still holds the usage and whatever text
// arrived, and the conversation is as it was before the question.
func (c *Conversation) Ask(ctx context.Context, question string) (Answer, error) {
	a := Answer{Provider: c.cfg.Provider.Name(), Model: c.cfg.Provider.Model(), Conversation: c.id}
	before := c.history
	c.history.entries = slices.Clone(before.entries)
	c.out = printer{w: c.cfg.Out}

	err := c.converse(ctx, question, &a)
	shown := a.Text
	if c.cfg.Out != nil {
		shown = c.out.all.String()
	}
	a.Flagged = flagCitations(shown, c.cfg.Lines)
	for _, f := range a.Flagged {
		c.notice(fmt.Sprintf("flagged citation %s: %s", f.Text, f.Reason))
	}
	if err != nil {
		c.history, a.Error = before, err.Error()
	}
	return a, err
}

func (c *Conversation) converse(ctx context.Context, question string, a *Answer) error {
	if strings.TrimSpace(question) == "" {
		return errors.New("the question is empty; say what you want to know")
	}
	c.history.say(provider.User, provider.Block{Text: question})
	for turn := 1; ; turn++ {
		if turn == c.cfg.MaxTurns {
			// Said in words, since a change of tool_choice would void the cache.
			c.history.say(provider.User, provider.Block{Text: lastTurnPrompt})
		}
		reply, err := c.turn(ctx, a)
		switch {
		case err != nil:
			return err
		case reply.Stop == provider.Refusal:
			return fmt.Errorf("the model refused to answer (%s); reword the question or choose another --model", cmp.Or(reply.Reason, "no reason given"))
		case reply.Stop == provider.CutOff && reply.Reason != "":
			return fmt.Errorf("the server stopped the model before it finished (%s), so the answer is incomplete; ask again", reply.Reason)
		case reply.Stop == provider.CutOff:
			return errors.New("the answer was cut off at the model's token limit; ask a narrower question, or lower --budget if the window is small")
		case reply.Stop == provider.Done && a.Text == "":
			return errors.New("the model's reply was empty; ask again, or choose another --model")
		case reply.Stop == provider.ToolCalls && turn == c.cfg.MaxTurns:
			return fmt.Errorf("the model was still calling tools after %s; raise --max-turns or ask a narrower question", prose.PlainCount(turn, "turn"))
		}
		c.history.say(provider.Assistant, reply.Blocks...)
		if reply.Stop == provider.Done {
			return nil
		}
		c.runTools(ctx, reply.Blocks, a)
	}
}

// turn sends the conversation, having made it fit.
func (c *Conversation) turn(ctx context.Context, a *Answer) (provider.Reply, error) {
	if err := c.fit(); err != nil {
		return provider.Reply{}, err
	}
	for {
		reply, err := c.call(ctx, a)
		// The window may be unknown, or smaller than was thought.
		if !errors.Is(err, provider.ErrTooLong) || !c.shrink() {
			return reply, err
		}
	}
}

// call makes one request and logs its usage, whatever becomes of it.
func (c *Conversation) call(ctx context.Context, a *Answer) (provider.Reply, error) {
	h := &c.history
	request := c.request
	request.Messages = h.messages()
	sent := time.Now()
	reply, err := c.cfg.Provider.Stream(ctx, request, c.out.print, c.notice)
	a.Text = c.out.endTurn()
	if !reply.Billable {
		return reply, err
	}

	c.turns++
	a.Turns++
	a.Model, a.Usage = reply.Model, a.Usage.Add(reply.Usage)
	logErr := c.cfg.Log.Append(usage.Record{
		Time: sent.UTC().Truncate(time.Millisecond), Conversation: c.id, Turn: c.turns,
		Provider: a.Provider, Model: reply.Model, MessageID: reply.ID, Stop: string(reply.Stop),
		Usage: reply.Usage, Kept: reply.Kept, Extends: h.last.turn, Folded: h.folded,
		Parts: h.parts(c.fixed),
	})
	c.measure(reply.Usage.InputTotal, a)
	h.markSent(c.turns, reply.Usage.InputTotal)
	return reply, errors.Join(err, logErr, c.out.err)
}

// runTools answers every call among blocks, in order and in one message, as
// both providers require.
func (c *Conversation) runTools(ctx context.Context, blocks []provider.Block, a *Answer) {
	for _, call := range blocks {
		if call.Kind != provider.Call {
			continue
		}
		result := provider.Block{Kind: provider.Result, ID: call.ID}
		result.Text, result.IsError = c.runTool(ctx, call)
		if result.IsError {
			c.history.say(provider.User, result)
			continue
		}
		c.recalls++
		a.Recalls++
		recall := c.history.add(usage.Part{Kind: usage.Recalled, Recall: c.recalls, Tool: call.Name}, provider.User, result)
		recall.call = call
	}
}

func (c *Conversation) runTool(ctx context.Context, call provider.Block) (text string, isError bool) {
	args, ok := call.Arguments()
	switch {
	case !slices.ContainsFunc(c.cfg.Tools, func(t provider.Tool) bool { return t.Name == call.Name }):
		return "There is no such tool. Use only the tools that you were given.", true
	case !ok:
		return "The arguments were not a valid JSON object. Call the tool again.", true
	case ctx.Err() != nil:
		return "The call was interrupted.", true
	}
	c.notice(describe(call))
	text, isError = c.cfg.Call(ctx, call.Name, args)
	return cmp.Or(text, "The tool returned nothing."), isError
}

func (c *Conversation) notice(line string) {
	if c.cfg.Notice != nil {
		c.cfg.Notice(provider.Printable(line))
	}
}

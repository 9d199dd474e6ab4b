package verdict

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"resident/internal/base/lazy"
	"resident/internal/base/tokens"
	"resident/internal/model/transport"
)

// instruction is a constant of Paritok's wire format: its model was trained on
// these exact words. They are from paritok/strategies/local_model.py in
// github.com/Paritok-official/paritok-4b-v1 (Apache-2.0).
const instruction = "Compress the following segment under the rules in your system prompt. " +
	"Output only the compressed [SEG]...[/SEG] block (or an empty one to drop):"

// instructPrompt teaches the same format to any instruct model.
//
//go:embed instruct.txt
var instructPrompt string

// chat is the protocol of OpenAI-compatible servers.
type chat struct {
	model string
	// fileRead and other are the system prompts, for KindFileRead and for the rest.
	fileRead, other string
	// showsPath is false for Paritok's model, whose layout has no place for one.
	showsPath bool
}

// newChat loads Paritok's system prompts from promptDir. Without one, the model
// is taken for an instruct model.
func newChat(model, promptDir string) (*chat, error) {
	if promptDir == "" {
		own := tidy(instructPrompt)
		return &chat{model: model, fileRead: own, other: own, showsPath: true}, nil
	}
	c := &chat{model: model}
	var err error
	c.fileRead, err = readPrompt(filepath.Join(promptDir, "file_read.txt"))
	if err == nil {
		c.other, err = readPrompt(filepath.Join(promptDir, "other.txt"))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: set --judge-prompts to the folder paritok/strategies/system_prompts from https://github.com/Paritok-official/paritok-4b-v1", err)
	}
	return c, nil
}

// readPrompt undoes what an editor or a Windows checkout may have added, since
// a prompt must be just as it was in training.
func readPrompt(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return "", fmt.Errorf("read a system prompt: %w", err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return "", fmt.Errorf("the system prompt %s is empty", path)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

type chatRequest struct {
	Model               string        `json:"model"`
	Messages            []chatMessage `json:"messages"`
	MaxTokens           int           `json:"max_tokens,omitempty"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitempty"`
	Temperature         *float64      `json:"temperature,omitempty"`
	Stream              bool          `json:"stream"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// encode suits Ollama, which ignores max_completion_tokens and samples at a
// temperature of 1 unless it is told otherwise.
func (c *chat) encode(p prompt) any {
	return chatRequest{Model: c.model, Messages: c.messages(p), MaxTokens: p.replyLimit, Temperature: new(0.0)}
}

// encodeStrict suits OpenAI's reasoning models, which refuse what encode sends.
func (c *chat) encodeStrict(p prompt) any {
	return chatRequest{Model: c.model, Messages: c.messages(p), MaxCompletionTokens: p.replyLimit}
}

var parameterRefused = lazy.Regexp(`Unsupported (parameter: '(max_tokens|temperature)'|value: 'temperature')`)

// refusesParameters reports whether err calls for encodeStrict.
func refusesParameters(err error) bool {
	r, ok := errors.AsType[*transport.Rejection](err)
	return ok && r.Status == http.StatusBadRequest && parameterRefused().Match(r.Body)
}

func (c *chat) messages(p prompt) []chatMessage {
	kind := cmp.Or(p.kind, KindFileRead)
	system := c.other
	if kind == KindFileRead {
		system = c.fileRead
	}
	var file string
	if c.showsPath && p.path != "" {
		file = "The segment is from the file " + escape(fmt.Sprintf("%q", p.path)) + ".\n"
	}
	user := fmt.Sprintf("USER INTENT:\n%s\n\n%s%s\n\n[SEG id=s1 kind=%s level=%s]\n%s\n%s\n",
		p.intent, file, instruction, kind, level, p.segment(), closeTag)
	return []chatMessage{{"system", system}, {"user", user}}
}

func (c *chat) decode(p prompt, response []byte) Answer {
	var reply struct {
		Choices []struct {
			Message      chatMessage `json:"message"`
			FinishReason string      `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			PromptTokens int `json:"prompt_tokens"`
		} `json:"usage"`
	}
	if json.Unmarshal(response, &reply) != nil || reply.Choices == nil {
		return notTheAPI
	}
	sent := 0
	for _, message := range c.messages(p) {
		sent += tokens.Count(message.Content)
	}
	switch {
	case truncated(sent, reply.Usage.PromptTokens):
		return failure(TooLarge, "the server read only a part of the prompt: enlarge its window (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower --judge-window to match")
	case len(reply.Choices) == 0:
		return unusable
	}
	choice := reply.Choices[0]
	if choice.FinishReason == "length" || choice.FinishReason == "content_filter" {
		return cutOff
	}
	return parseBlock(p, choice.Message.Content)
}

// truncated reports whether a server that was sent so many o200k_base tokens,
// and says that it read so many of its own, discarded some. Ollama does that
// without an error, and what the model then says is no verdict on the text.
func truncated(sent, read int) bool {
	// No window is this small: the server does not count.
	const leastRead = 256
	if read < leastRead || read >= sent {
		return false
	}
	// No tokenizer is a third thriftier than o200k_base.
	if read < sent*2/3 {
		return true
	}
	// Ollama cuts to about its window, or half of it, and windows are powers of two
	// from 2,048 up. Its count may be one under the size, or two over.
	for window := 2048; window <= read+1; window *= 2 {
		if read <= window+2 {
			return true
		}
	}
	return false
}

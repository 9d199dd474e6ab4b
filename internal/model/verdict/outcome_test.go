package verdict

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	fake "resident/internal/model/verdict/verdicttest"
)

const testKey = "made-up-key-0123456789"

func TestMain(m *testing.M) {
	firstWait = time.Millisecond
	if os.Getenv(llamaVariable) != "" {
		os.Exit(m.Run()) // connections to a server that outlives the tests stay open
	}
	goleak.VerifyTestMain(m)
}

const source = `class RetryPolicy:
    def next_delay(self, attempt_count):
        if attempt_count > self.max_attempts:
            raise RetryError("gave up after 100 tries")
        return self.base_delay * 2 ** attempt_count

    def reset_state(self):
        self.last_error = None
`

func question(content string) Question {
	return Question{Intent: "why do retries stop early?", Kind: KindFileRead, Content: content, Path: "retry.py"}
}

// distinct returns n questions whose contents end in their index.
func distinct(n int) []Question {
	questions := make([]Question, n)
	for i := range questions {
		questions[i] = question(fmt.Sprintf("%s# %d", source, i))
	}
	return questions
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newClient(t *testing.T, config Config) *Client {
	t.Helper()
	c, err := New(config)
	must(t, err)
	return c
}

func configFor(kind, url string) Config {
	return Config{Kind: kind, URL: url, Model: "test-model", Key: testKey}
}

// sendOne returns the answer to q even if it is a failure, which Ask would make an error.
func sendOne(t *testing.T, c *Client, q Question) Answer {
	t.Helper()
	p, ok := fitter{window: c.window, intents: map[string]intent{}}.fit(q, false)
	if !ok {
		t.Fatal("the question does not fit the window")
	}
	return c.send(t.Context(), p)
}

func chatReply(content, finishReason any, promptTokens int) fake.Reply {
	body, _ := json.Marshal(map[string]any{
		"choices": []any{map[string]any{"message": map[string]any{"content": content}, "finish_reason": finishReason}},
		"usage":   map[string]any{"prompt_tokens": promptTokens},
	})
	return fake.Raw(http.StatusOK, string(body))
}

func TestOutcomes(t *testing.T) {
	const open = "[SEG id=s1 kind=file_read level=L1]"
	both, hostedOnly, chatOnly := []string{Paritok, OpenAI}, []string{Paritok}, []string{OpenAI}
	for _, test := range []struct {
		name     string
		kinds    []string
		reply    fake.Reply
		want     Outcome
		body     string
		requests int // 1 if zero
	}{
		{"kept", both, fake.Keep("\n    def next_delay(self, attempt_count):\r\n"), Kept, "    def next_delay(self, attempt_count):", 0},
		{"markers of omission", both, fake.Keep("[file: guessed_name.py]\nclass RetryPolicy:\n    [body: 120 lines]\n    [lines 490-501: next_delay / reset_state — helpers]"),
			Kept, "class RetryPolicy:\n    [body: 120 lines]\n    [lines 490-501: next_delay / reset_state — helpers]", 0},
		{"control characters", both, fake.Keep("class\x00 RetryPolicy:\x1b\a"), Kept, "class RetryPolicy:", 0},
		{"dropped", both, fake.Drop, Dropped, "", 0},
		{"no gain", both, fake.Echo, NoGain, strings.TrimSpace(source), 0},
		{"an invented name", both, fake.Keep("def next_backoff(self):"), InventedAtoms, "def next_backoff(self):", 0},
		{"a part of a name", both, fake.Keep("attempt_coun"), InventedAtoms, "attempt_coun", 0},
		{"an altered number", both, fake.Keep("gave up after 1000 tries"), InventedAtoms, "gave up after 1000 tries", 0},
		{"an invented name in a marker", both, fake.Keep("[lines 3-9: clear_state]"), InventedAtoms, "[lines 3-9: clear_state]", 0},
		{"longer and invented", both, fake.Keep(source + "extra_name"), InventedAtoms, source + "extra_name", 0},
		{"blank", both, fake.Blank, Empty, "", 0},
		{"white space", both, fake.Say(" \n"), Empty, "", 0},
		{"only an ellipsis", both, fake.Keep("..."), Empty, "", 0},
		{"only a file marker", both, fake.Keep("[file: retry.py]"), Empty, "", 0},
		{"the key echoed", both, fake.Keep("Bearer " + testKey), Empty, "", 0},
		{"cut off", both, fake.CutOff, CutOff, "", 0},
		{"a bare opening tag", both, fake.Say(open), CutOff, "", 0},
		{"overflow", both, fake.Overflow, TooLarge, "", 0},
		{"401", both, fake.Status(401), Unauthorised, "", 0},
		{"a bodiless 403", both, fake.Raw(403, ""), Unauthorised, "", 0},
		{"404", both, fake.Status(404), Transport, "", 0},
		{"400", both, fake.Status(400), Transport, "", 0},
		{"429", both, fake.Status(429), RateLimited, "", 4},
		{"500", both, fake.Status(500), Transport, "", 4},
		{"torn in the body", both, fake.Tear, Transport, "", 4},
		{"torn before the header", both, func(http.ResponseWriter, fake.Request) { panic(http.ErrAbortHandler) }, Transport, "", 4},
		{"a web page", both, fake.Raw(200, "<html>"), Transport, "", 0},
		{"an endless reply", both, fake.Say(strings.Repeat("a", 5<<20)), Transport, "", 0},

		{"backend down", hostedOnly, fake.BackendDown, PassedThrough, "", 0},
		{"a drop without a GPU", hostedOnly, fake.Raw(200, `{"compressed":"(irrelevant to the current task)","gpu_available":false}`), PassedThrough, "", 0},
		{"no word of the GPU", hostedOnly, fake.Raw(200, `{"compressed":"class RetryPolicy:"}`), PassedThrough, "", 0},
		{"no body", hostedOnly, fake.Raw(200, `{"gpu_available":true,"compressed":null}`), Empty, "", 0},
		{"an empty block", hostedOnly, fake.Say(open + "[/SEG]"), Empty, "", 0},
		{"tags left on", hostedOnly, fake.Say(open + "class RetryPolicy:[/SEG]"), Kept, "class RetryPolicy:", 0},
		{"a later chunk cut off", hostedOnly, fake.Say("class RetryPolicy:\n" + open + "\ndef"), CutOff, "", 0},
		{"503", hostedOnly, fake.Status(503), Transport, "", 4},

		{"backend down", chatOnly, fake.BackendDown, Transport, "", 4},
		{"queue full", chatOnly, fake.Status(503), RateLimited, "", 4},
		{"nonsense", chatOnly, fake.Say("class RetryPolicy:"), Empty, "", 0},
		{"talk of the format", chatOnly, fake.Say("I could answer [SEG][/SEG] here."), Empty, "", 0},
		{"a drop, then a keep", chatOnly, fake.Say(open + "[/SEG]\n" + open + "class RetryPolicy:[/SEG]"), Empty, "", 0},
		{"a code fence", chatOnly, fake.Say("Here:\n```\n" + open + "\nclass RetryPolicy:\n[/SEG]\n```"), Kept, "class RetryPolicy:", 0},
		{"reasoning", chatOnly, fake.Say("<think>\n" + open + "[/SEG]\n</think>" + open + "class RetryPolicy:[/SEG]"), Kept, "class RetryPolicy:", 0},
		{"unfinished reasoning", chatOnly, fake.Say("<think>\n" + open + "[/SEG]"), CutOff, "", 0},
		{"a drop at the length limit", chatOnly, chatReply(open+"[/SEG]", "length", 0), CutOff, "", 0},
		{"no finish reason", chatOnly, chatReply(open+"\n[/SEG]", nil, 0), Dropped, "", 0},
		{"null content", chatOnly, chatReply(nil, "stop", 0), Empty, "", 0},
		{"no choices", chatOnly, fake.Raw(200, `{"choices":[]}`), Empty, "", 0},
		{"an error under 200", chatOnly, fake.Raw(200, `{"error":"no"}`), Transport, "", 0},
		{"llama.cpp's broken UTF-8", chatOnly, fake.Raw(500, `{"error":{"message":"Failed to parse input at pos 22: G"}}`), Empty, "", 0},
		{"vLLM's overflow", chatOnly, fake.Raw(400, `{"message":"This model's maximum context length is 4096 tokens."}`), TooLarge, "", 0},
		{"Ollama's overflow", chatOnly, fake.Raw(400, `{"error":{"message":"the prompt is longer than the context length"}}`), TooLarge, "", 0},
	} {
		for _, kind := range test.kinds {
			t.Run(kind+"/"+test.name, func(t *testing.T) {
				server := fake.Start(t, test.reply)
				got := sendOne(t, newClient(t, configFor(kind, server.URL)), question(source))
				if got.Outcome != test.want || got.Body != test.body {
					t.Errorf("answer = %s %q, want %s %q", got.Outcome, got.Body, test.want, test.body)
				}
				if got.Outcome.IsFailure() == (got.why == "") {
					t.Errorf("%s has the cause %q", got.Outcome, got.why)
				}
				if got, want := len(server.Requests()), max(1, test.requests); got != want {
					t.Errorf("%d requests, want %d", got, want)
				}
			})
		}
	}
}

func TestSilentTruncationIsNotADrop(t *testing.T) {
	// With the system prompt this comes to about 4,400 tokens.
	long := question(strings.Repeat("word\n", 2050))
	for read, want := range map[int]Outcome{
		0:    Dropped, // not counted
		1:    Dropped,
		2050: TooLarge,
		2800: TooLarge,
		4095: TooLarge,
		4096: TooLarge,
		4200: Dropped, // a thriftier tokenizer
		5000: Dropped,
	} {
		server := fake.Start(t, chatReply("[SEG id=s1][/SEG]", "stop", read))
		if got := sendOne(t, newClient(t, configFor(OpenAI, server.URL)), long); got.Outcome != want {
			t.Errorf("%d tokens read: outcome = %s, want %s", read, got.Outcome, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("[SEG id=s1]\nclass RetryPolicy:\n[/SEG]")
	f.Add("<think></think>[SEG][/SEG]")
	f.Add("[file: a]\n[SEG\n[\\/SEG]")
	p := prompt{content: source, path: "retry.py"}
	f.Fuzz(func(t *testing.T, reply string) {
		fromHosted := hosted{}.decode(p, marshal(map[string]any{"compressed": reply, "gpu_available": true}))
		if fromHosted.Outcome == Dropped && !strings.Contains(reply, "(irrelevant to the current task)") {
			t.Error("the hosted endpoint dropped without its placeholder")
		}
		fromChat := parseBlock(p, reply)
		if fromChat.Outcome == Dropped && !strings.Contains(reply, "[/SEG]") {
			t.Error("a chat server dropped without a closed block")
		}
		for _, answer := range []Answer{fromHosted, fromChat} {
			if answer.Outcome != Kept {
				continue
			}
			if got := compare(p, answer.Body); got.Outcome == Dropped || got.Outcome == Kept && strings.TrimSpace(got.Body) == "" {
				t.Errorf("a kept body became %s %q", got.Outcome, got.Body)
			}
		}
	})
}

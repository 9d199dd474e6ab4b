package usage_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"resident/internal/model/usage"
)

const recordsPerWriter = 25

// TestMain lets the test binary stand in for another run of Resident.
func TestMain(m *testing.M) {
	path := os.Getenv("USAGE_TEST_LOG")
	if path == "" {
		os.Exit(m.Run())
	}
	log, err := usage.Open(path)
	for turn := 1; turn <= recordsPerWriter && err == nil; turn++ {
		// Longer than a page, so that a careless write could interleave.
		err = log.Append(usage.Record{Conversation: fmt.Sprint(os.Getpid()), Turn: turn, Parts: make([]usage.Part, 400)})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "usage.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func line(turn int, id string) string {
	return fmt.Sprintf(`{"version":1,"conversation":"c","turn":%d,"message_id":%q}`+"\n", turn, id)
}

func turns(c usage.Contents) (numbers []int) {
	for _, r := range c.Records {
		numbers = append(numbers, r.Turn)
	}
	return numbers
}

func TestRecordFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "usage.jsonl")
	err := must(usage.Open(path)).Append(usage.Record{
		Time: time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC), Conversation: "c", Turn: 2, Provider: "openai", Model: "m",
		MessageID: "id", Stop: "failed", Usage: usage.Usage{CacheRead: usage.Of(0), Incomplete: 1}, Extends: 1,
		Parts: []usage.Part{{Kind: usage.Recalled, Size: 7, Recall: 1, Tool: "list_atoms"}},
	})
	want := `{"version":1,"time":"2026-12-25T09:00:00Z","conversation":"c","turn":2,"provider":"openai","model":"m","message_id":"id","stop":"failed",` +
		`"usage":{"input_total":null,"input_fresh":null,"cache_write":null,"cache_read":0,"output":null,"incomplete_calls":1},` +
		`"extends":1,"parts":[{"kind":"recalled","size":7,"recall":1,"tool":"list_atoms"}]}` + "\n"
	if got := string(must(os.ReadFile(path))); err != nil || got != want {
		t.Fatalf("wrote %s(%v)\nwant  %s", got, err, want)
	}
	if u := must(usage.Read(path)).Records[0].Usage; u.Output.Known || u.CacheRead != usage.Of(0) {
		t.Errorf("unknown and zero did not survive: %+v", u)
	}
}

func TestAppendAfterALineTornAnywhere(t *testing.T) {
	second := line(2, "b")
	for cut := 1; cut < len(second); cut += 4 {
		path := fileWith(t, line(1, "a")+second[:cut])
		if err := must(usage.Open(path)).Append(usage.Record{Conversation: "c", Turn: 3}); err != nil {
			t.Fatal(err)
		}
		want, damaged := []int{1, 3}, []int{2}
		if cut == len(second)-1 { // only the newline was lost
			want, damaged = []int{1, 2, 3}, nil
		}
		if got := must(usage.Read(path)); !slices.Equal(turns(got), want) || !slices.Equal(got.Damaged, damaged) {
			t.Errorf("cut at %d: turns %v, damaged %v", cut, turns(got), got.Damaged)
		}
	}
}

func TestConcurrentProcesses(t *testing.T) {
	const writers = 4
	path := fileWith(t, `{"version":1,"conv`)
	var running []*exec.Cmd
	for range writers {
		cmd := exec.Command(must(os.Executable()))
		cmd.Env, cmd.Stderr = append(os.Environ(), "USAGE_TEST_LOG="+path), os.Stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		running = append(running, cmd)
	}
	for _, cmd := range running {
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
	got, lines := must(usage.Read(path)), strings.Count(string(must(os.ReadFile(path))), "\n")
	if len(got.Records) != writers*recordsPerWriter || len(got.Damaged) != 1 || lines != len(got.Records)+1 {
		t.Errorf("%d records on %d lines, damaged %v", len(got.Records), lines, got.Damaged)
	}
}

func TestRead(t *testing.T) {
	for name, tc := range map[string]struct {
		log   string
		turns []int
		err   string
	}{
		"a repeated line counts once":   {log: line(1, "a") + line(2, "b") + line(1, "a"), turns: []int{1, 2}},
		"a reused id is still two":      {log: line(1, "a") + line(2, "a"), turns: []int{1, 2}},
		"no id is still two":            {log: line(1, "") + line(2, ""), turns: []int{1, 2}},
		"saved by a Windows editor":     {log: "\ufeff" + strings.ReplaceAll(line(1, "a")+"\n"+line(2, "b"), "\n", "\r\n"), turns: []int{1, 2}},
		"zeros left by a crash":         {log: line(1, "a") + "\x00\x00\x00\n" + line(2, "b"), turns: []int{1, 2}},
		"nothing but a torn first line": {log: `{"vers`},
		"a later version":               {log: line(1, "a") + `{"version":2,"turn":"x"}`, err: ":2 is a version 2 record"},
		"some other file":               {log: "package main\nfunc main() {}\n", err: "no line is a usage record"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := usage.Read(fileWith(t, tc.log))
			if (err != nil) != (tc.err != "") || !strings.Contains(fmt.Sprint(err), tc.err) || !slices.Equal(turns(got), tc.turns) {
				t.Errorf("turns %v, error %v; want %v, %q", turns(got), err, tc.turns, tc.err)
			}
		})
	}
}

func TestBadPathsNameTheFlag(t *testing.T) {
	dir := t.TempDir()
	_, write := usage.Open(dir)
	_, read := usage.Read(dir)
	_, missing := usage.Read(filepath.Join(dir, "none"))
	for _, err := range []error{write, read, missing} {
		if !strings.Contains(fmt.Sprint(err), "--usage-log") {
			t.Errorf("error = %v", err)
		}
	}
}

func TestDefaultPath(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_STATE_HOME", dir)
	if got, want := must(usage.DefaultPath()), filepath.Join(dir, "resident", "usage.jsonl"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnknownIsNotZero(t *testing.T) {
	var known usage.Usage
	if err := json.Unmarshal([]byte(`{"input_total":1234567,"input_fresh":1234567,"cache_write":0,"cache_read":0,"output":-1}`), &known); err != nil {
		t.Fatal(err)
	}
	unknown := usage.Usage{Incomplete: 1}
	if got := unknown.Add(unknown).String(); got != "usage unknown" {
		t.Errorf("got %q", got)
	}
	if got, want := known.Add(unknown).String(), "at least 1,234,567 input tokens (1,234,567 fresh, 0 cache write, 0 cache read), unknown output"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package judge_test

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	fake "resident/internal/model/verdict/verdicttest"
	"resident/judge"
	"resident/segment"
)

const modelIntent = "why does parse_header fail?"

// functionsFile has a segment for each name: 50 lines, of about 400 tokens.
// Three make a pack, and one alone is too small to send.
func functionsFile(path string, names ...string) *judge.File {
	var text string
	var segments []segment.Segment
	for i, name := range names {
		start, end := 50*i+1, 50*i+50
		body := "def " + name + "(value):\n" + strings.Repeat("    value = value + step * 2\n", 49)
		text += body
		segments = append(segments, segment.Segment{Start: start, End: end, Text: body, Definitions: []segment.Definition{
			{Name: name, Kind: segment.Function, Line: start, Start: start, End: end},
		}})
	}
	return judge.NewFile(path, segments)
}

func modelRequest() judge.Request {
	return judge.Request{Intent: modelIntent, Files: []*judge.File{
		functionsFile("colour.py", "mix_paint", "dry_paint"),
		functionsFile("wire.py", "open_socket", "close_socket", "flush_socket", "send_body", "parse_header"),
		functionsFile("small.py", "tiny_thing"),
		functionsFile("empty.py"),
	}}
}

func modelRuling(t *testing.T, config judge.ModelConfig, req judge.Request) (got, embedded judge.Ruling, err error) {
	t.Helper()
	model, err := judge.NewModel(config)
	if err != nil {
		t.Fatal(err)
	}
	if embedded, err = (judge.Embedded{}).Judge(t.Context(), judge.Request{Intent: req.Intent, Files: req.Files}); err != nil {
		t.Fatal(err)
	}
	got, err = model.Judge(t.Context(), req)
	return got, embedded, err
}

func TestModelRefinesTheBestCandidateAndItsNeighbours(t *testing.T) {
	server := fake.Start(t, fake.Keep("def parse_header(value):"))
	req := modelRequest()
	var progress string
	req.Progress = func(done, total int) { progress += fmt.Sprintf("%d/%d ", done, total) }
	got, want, err := modelRuling(t, judge.ModelConfig{Kind: "paritok", URL: server.URL, Limit: 1}, req)
	if err != nil {
		t.Fatal(err)
	}

	for j := 3; j <= 4; j++ {
		v := &want.Verdicts[1][j]
		v.Prior, v.Outcome = v.Outcome, judge.Kept
		v.Compressed = &judge.Compressed{Start: 151, End: 250, Body: "def parse_header(value):"}
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("ruling = %+v\nwant     %+v", got, want)
	}
	if got.Verdicts[1][3].Compressed != got.Verdicts[1][4].Compressed {
		t.Error("neighbours do not share their compressed form")
	}
	requests := server.Requests()
	if len(requests) != 1 || requests[0].Intent != modelIntent || requests[0].Kind != "file_read" || progress != "0/1 1/1 " {
		t.Errorf("progress = %q, requests = %+v", progress, requests)
	}
}

func TestModelOutcomes(t *testing.T) {
	busy := func(w http.ResponseWriter, r fake.Request) {
		w.Header().Set("Retry-After", "0")
		fake.Status(http.StatusTooManyRequests)(w, r)
	}
	for want, reply := range map[judge.Outcome]fake.Reply{
		judge.Dropped:       fake.Drop,
		judge.NoGain:        fake.Echo,
		judge.PassedThrough: fake.BackendDown,
		judge.CutOff:        fake.CutOff,
		judge.Empty:         fake.Blank,
		judge.InventedAtoms: fake.Invent,
		judge.TooLarge:      fake.Overflow,
		judge.RateLimited:   busy,
		judge.Transport:     fake.Status(http.StatusNotFound),
	} {
		server := fake.Start(t, func(w http.ResponseWriter, r fake.Request) {
			if strings.Contains(r.Content, "parse_header") {
				reply(w, r)
			} else {
				fake.Drop(w, r)
			}
		})
		got, _, err := modelRuling(t, judge.ModelConfig{Kind: "paritok", URL: server.URL}, modelRequest())
		if err != nil {
			t.Fatal(err)
		}
		v := got.Verdicts[1][4]
		if v.Outcome != want || v.Prior != judge.Kept || v.Compressed != nil || v.Relevant() != (want != judge.Dropped) {
			t.Errorf("%s: verdict = %+v", want, v)
		}
		if small := got.Verdicts[2][0]; len(server.Requests()) < 3 || small.Prior != judge.Failed {
			t.Errorf("%s: %d requests, and the small file has %+v", want, len(server.Requests()), small)
		}
	}
}

func TestModelWithoutAVerdictFails(t *testing.T) {
	for want, reply := range map[string]fake.Reply{
		"gave no verdict (passed_through 3)": fake.BackendDown,
		"PARITOK_API_KEY":                    fake.Status(http.StatusUnauthorized),
	} {
		_, _, err := modelRuling(t, judge.ModelConfig{Kind: "paritok", URL: fake.Start(t, reply).URL}, modelRequest())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestModelWithNothingToSend(t *testing.T) {
	server := fake.Start(t, fake.Drop)
	req := judge.Request{Intent: modelIntent, Files: []*judge.File{functionsFile("small.py", "parse_header")}}
	got, embedded, err := modelRuling(t, judge.ModelConfig{Kind: "openai", URL: server.URL, Model: "m"}, req)
	if err != nil || !reflect.DeepEqual(got, embedded) || len(server.Requests()) > 0 {
		t.Errorf("ruling = %+v, error = %v, after %d requests", got, err, len(server.Requests()))
	}
}

func TestModelRepeatsItsRulingFromTheCache(t *testing.T) {
	server := fake.Start(t, fake.Shorten)
	config := judge.ModelConfig{Kind: "openai", URL: server.URL, Model: "m", CacheDir: t.TempDir()}
	req := modelRequest()
	req.Intent += strings.Repeat(" It happens every time.", 2000)
	first, _, err := modelRuling(t, config, req)
	if err != nil || !first.IntentShortened {
		t.Fatalf("intent shortened = %t, error = %v", first.IntentShortened, err)
	}
	second, _, err := modelRuling(t, config, req)
	if err != nil || !reflect.DeepEqual(first, second) || len(server.Requests()) != 3 {
		t.Errorf("second ruling = %+v, error = %v, after %d requests", second, err, len(server.Requests()))
	}
}

func ExampleNewModel() {
	model, err := judge.NewModel(judge.ModelConfig{
		Kind:  "openai",
		URL:   "http://localhost:11434/v1",
		Model: "qwen3:8b",
		Limit: judge.DefaultLimit,
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(model.Name())
	// Output: openai/qwen3:8b
}

func TestTheWholeTreeIsSentOnlyWhenAskedFor(t *testing.T) {
	req := judge.Request{Intent: modelIntent}
	for i := range 2 * judge.DefaultLimit {
		req.Files = append(req.Files, functionsFile(fmt.Sprint(i, ".py"), fmt.Sprint("parse_header_", i), fmt.Sprint("send_body_", i)))
	}
	for limit, wantAll := range map[int]bool{0: false, judge.EverySegment: true} {
		server := fake.Start(t, fake.Keep("def"))
		if _, _, err := modelRuling(t, judge.ModelConfig{Kind: "paritok", URL: server.URL, Limit: limit}, req); err != nil {
			t.Fatal(err)
		}
		if sent := len(server.Requests()); sent == 0 || sent > judge.DefaultLimit != wantAll {
			t.Errorf("limit %d sent %d requests", limit, sent)
		}
	}
}

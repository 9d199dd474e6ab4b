package cost_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"resident/internal/cli/cost"
	"resident/internal/model/usage"
)

func tiers(fresh, write, read, output int64) usage.Usage {
	return usage.Usage{
		InputTotal: usage.Of(fresh + write + read), InputFresh: usage.Of(fresh),
		CacheWrite: usage.Of(write), CacheRead: usage.Of(read), Output: usage.Of(output),
	}
}

func history(size int) usage.Part { return usage.Part{Kind: usage.History, Size: size} }

func recalled(n, size int) usage.Part {
	return usage.Part{Kind: usage.Recalled, Size: size, Recall: n, Tool: "page_original"}
}

// opening is a first request, whose prefix is a tenth fixed prompt.
var opening = []usage.Part{{Kind: usage.Fixed, Size: 700}, {Kind: usage.Residency, Size: 6300}, history(10)}

// talk is a conversation under construction.
type talk []usage.Record

// then adds a turn that extends the last by the given parts.
func (c talk) then(u usage.Usage, parts ...usage.Part) talk {
	r := usage.Record{
		Time: time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC), Conversation: "c", Turn: len(c) + 1, Extends: len(c),
		Model: "claude-opus-5-5", Stop: "done", Usage: u, Kept: u.Output, Parts: parts,
	}
	if len(c) > 0 {
		r.Parts = slices.Concat(c[len(c)-1].Parts, parts)
	}
	return append(slices.Clone(c), r)
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (c talk) log() string {
	var lines strings.Builder
	for _, r := range c {
		r.Version = 1
		lines.WriteString(encode(r) + "\n")
	}
	return lines.String()
}

func load(t *testing.T, log, prices string) *cost.Report {
	t.Helper()
	if prices != "" {
		prices = write(t, prices)
	}
	r, err := cost.Load(write(t, log), prices)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func text(t *testing.T, r *cost.Report) string {
	t.Helper()
	var b strings.Builder
	if err := r.WriteText(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func shares(s cost.Split) string {
	var all []string
	for _, share := range []cost.Share{s.Fixed, s.Residency, s.Recalled, s.History} {
		all = append(all, map[bool]string{true: "~"}[share.Estimated]+share.Tokens.String())
	}
	return strings.Join(all, " ")
}

// In millionths of a dollar, at 4 fresh, 5 written, 0.2 read and 20 out:
//
//	turn 1  20×4 + 10,000×5             + 100×20 = 52,080
//	turn 2       + 2,120×5 + 10,000×0.2 + 300×20 = 18,600
//	turn 3       + 12,450×5             +  50×20 = 63,250
//
// Turn 1 caches 10,000 tokens, a tenth of them fixed. Turn 2 is 2,100 longer:
// turn 1's reply of 100, so the recall is 2,000. Turn 3 adds 330 of history,
// and comes after the cache has lapsed. So the prefix is written, read and
// written (10.2 a token), the recall written twice (10), and the history costs
// 20×4 + 120×5 + 450×5.
var worked = talk{}.
	then(tiers(20, 10_000, 0, 100), opening...).
	then(tiers(0, 2120, 10_000, 300), history(40), recalled(1, 1500)).
	then(tiers(0, 12_450, 0, 50), history(200), history(15))

func TestWorkedConversation(t *testing.T) {
	const want = `Conversation c, 2026-12-25 09:00 UTC, claude-opus-5-5
Turns: 3. Recalls: 1. Turns that missed the cache: 3.
   turn  fresh  cache write  cache read  output    dollars  cache  stop
      1     20       10,000           0     100  $0.052080   cold  done
      2      0        2,120      10,000     300  $0.018600    hit  done
      3      0       12,450           0      50  $0.063250   miss  done
  total     20       24,570      10,000     450  $0.133930

    input   fixed  residency  recalled  history  so far:       fixed   residency   recalled    history
        1  ~1,000     ~9,000         0       20               ~1,000      ~9,000          0         20
        2  ~1,000     ~9,000     2,000      120               ~2,000     ~18,000      2,000        140
        3  ~1,000     ~9,000     2,000      450               ~3,000     ~27,000      4,000        590
  dollars                                                 ~$0.010200  ~$0.091800  $0.020000  $0.002930

  recall           tool  tokens  from turn  turns  billed    dollars
       1  page_original   2,000          2      2   4,000  $0.020000

All conversations
            model  calls      fresh  cache write  cache read     output    dollars
  claude-opus-5-5      3         20       24,570      10,000        450  $0.133930
            total      3         20       24,570      10,000        450  $0.133930
          dollars         $0.000080    $0.122850   $0.002000  $0.009000  $0.133930

Totals are the providers' own counts; ~ marks a share of one that had to be estimated.
Prices are those of 2026-12-26.
`
	r := load(t, worked.log(), "")
	if got := text(t, r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	var out strings.Builder
	var got struct{ Usage, Dollars json.RawMessage }
	if r.WriteJSON(&out) != nil || json.Unmarshal([]byte(out.String()), &got) != nil ||
		encode(got.Usage) != `{"input_total":34590,"input_fresh":20,"cache_write":24570,"cache_read":10000,"output":450}` ||
		encode(got.Dollars) != `{"input_fresh":0.00008,"cache_write":0.12285,"cache_read":0.002,"output":0.009,"total":0.13393}` {
		t.Errorf("JSON:\n%s", out.String())
	}
}

func TestAttribution(t *testing.T) {
	first, unknown := worked[:1], usage.Usage{Incomplete: 1}
	edit := func(c talk, change func(c talk)) talk { change(c); return c }
	for label, tc := range map[string]struct {
		talk           talk
		split, recalls string // of the last turn; each recall's length
		cache          cost.Cache
	}{
		"parallel recalls share a measured sum": {
			first.then(tiers(0, 2120, 10_000, 1), history(40), recalled(1, 300), recalled(2, 900)),
			"~1,000 ~9,000 2,000 120", "~500 ~1,500", cost.Hit},
		"a reply of unknown length": {
			edit(first.then(tiers(0, 2120, 10_000, 1), history(100), recalled(1, 600)), func(c talk) { c[0].Kept = usage.Count{} }),
			"~1,000 ~9,000 ~1,800 ~320", "~1,800", cost.Hit},
		"a fold keeps the prefix": {
			edit(worked[:2].then(tiers(0, 1500, 10_000, 1), history(30), recalled(2, 900)), func(c talk) {
				c[2].Extends, c[2].Folded, c[2].Parts[4] = 0, 1, history(20)
			}),
			"~1,000 ~9,000 ~1,350 ~150", "2,000 ~1,350", cost.Partial},
		"a fold that leaves only history": {
			edit(worked[:2].then(tiers(0, 200, 10_000, 1), history(30), history(20)), func(c talk) {
				c[2].Extends, c[2].Folded, c[2].Parts[4] = 0, 1, history(20)
			}),
			"~1,000 ~9,000 0 ~200", "2,000", cost.Partial},
		"after a turn without usage": {
			first.then(unknown, history(40), recalled(1, 900)).then(tiers(0, 2000, 10_000, 1), history(30), history(20)),
			"~1,000 ~9,000 ~1,800 ~200", "~1,800", cost.Hit},
		"no usage at all": {
			talk{}.then(unknown, opening...).then(unknown, history(40), recalled(1, 900)),
			"unknown unknown unknown unknown", "unknown", cost.Unreported},
		"a server without a cache": {
			talk{}.then(tiers(7010, 0, 0, 5), opening...).then(tiers(7050, 0, 0, 5), history(5), history(30)),
			"~700 ~6,300 0 ~50", "", cost.Miss},
		"only the residency still cached": {
			worked[:2].then(tiers(0, 2450, 10_000, 1), history(200), history(15)),
			"~1,000 ~9,000 2,000 450", "2,000", cost.Partial},
	} {
		c := load(t, tc.talk.log(), "").Conversations[0]
		var lengths []string
		for _, r := range c.Recalls {
			lengths = append(lengths, map[bool]string{true: "~"}[r.Billed.Estimated]+r.Tokens.String())
		}
		last := c.Turns[len(c.Turns)-1]
		if shares(last.Input) != tc.split || strings.Join(lengths, " ") != tc.recalls || last.Cache != tc.cache {
			t.Errorf("%s: split %s, recalls %v, cache %s", label, shares(last.Input), lengths, last.Cache)
		}
	}
}

// However little the counts agree with each other, the shares are the bill.
func TestSharesAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var all talk
	for id := range 200 {
		var c talk
		for turn := range 6 {
			parts := []usage.Part{history(random.IntN(50)), recalled(turn, random.IntN(3000))}[:random.IntN(3)]
			if turn == 0 {
				parts = opening[:random.IntN(4)]
			}
			c = c.then(tiers(random.Int64N(99), random.Int64N(3000), random.Int64N(9000), random.Int64N(500)), parts...)
			c[turn].Conversation, c[turn].Extends = fmt.Sprint(id), random.IntN(turn+1)
		}
		all = append(all, c...)
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	conversations := load(t, all.log(), "").Conversations
	if len(conversations) != 200 {
		t.Fatalf("%d conversations", len(conversations))
	}
	for _, c := range conversations {
		for i, turn := range c.Turns {
			tokens, dollars := turn.Usage.InputTotal.N, turn.Dollars.Total-turn.Dollars.Output
			for _, s := range []cost.Share{turn.Input.Fixed, turn.Input.Residency, turn.Input.Recalled, turn.Input.History} {
				tokens -= max(s.Tokens.N, 0)
				if s.Dollars != nil {
					dollars -= *s.Dollars
				}
			}
			if turn.Number != i+1 || tokens != 0 || math.Abs(float64(dollars)) > 1e-12 {
				t.Fatalf("%d tokens and $%g are unaccounted for in %s", tokens, float64(dollars), encode(turn))
			}
		}
	}
}

func TestPrices(t *testing.T) {
	const own = "\ufeff" + `{"version":1,"models":{"local":{"input":0,"output":0},"claude-opus-5-5":{"input":1,"output":2}}}`
	hour := tiers(0, 1000, 0, 0)
	hour.CacheWriteHour = 400
	for _, tc := range []struct {
		model, prices string
		usage         usage.Usage
		want          string
	}{
		{"gpt-6.2-sol", "", tiers(72_000, 0, 200_000, 1000), "$0.174000"}, // 144,000 + 20,000 + 10,000
		{"gpt-6.2-sol", "", tiers(72_001, 0, 200_000, 1000), "$0.343004"}, // 288,004 + 40,000 + 15,000
		{"gpt-6.2-sol-2026-11-17", "", tiers(0, 1000, 0, 0), "$0.002500"},
		{"claude-haiku-5-5-20261007", "", tiers(200_000, 0, 0, 1000), "$0.102500"}, // 5 × (20,000 + 500)
		{"claude-opus-5-5", "", hour, "$0.006200"},                                 // 600×5 + 400×8
		{"gpt-6.2-astra", "", tiers(1000, 0, 0, 1000), "$0.048000"},
		{"claude-opus-5-5-fast", "", tiers(1, 0, 0, 1), "none"},
		{"claude-opus-5-5", "", usage.Usage{Incomplete: 1}, "none"},
		{"claude-opus-5-5", own, tiers(1000, 0, 0, 1000), "$0.003000"},
		{"claude-opus-5-5", own, tiers(1000, 0, 1, 1000), "none"}, // no rate for the read
		{"local", own, tiers(1000, 0, 0, 1000), "$0.000000"},
		{"gpt-6.2-sol", own, tiers(1000, 0, 0, 0), "$0.002000"},
	} {
		c := talk{}.then(tc.usage, opening...)
		c[0].Model = tc.model
		r, got := load(t, c.log(), tc.prices), "none"
		if r.Dollars != nil {
			got = r.Dollars.Total.String()
		}
		if got != tc.want || r.Usage != tc.usage {
			t.Errorf("%s with %s: %s, want %s", tc.model, tc.usage, got, tc.want)
		}
	}
}

func TestBadPriceFiles(t *testing.T) {
	model := func(fields string) string { return `{"version":1,"models":{"m":{` + fields + `}}}` }
	for prices, want := range map[string]string{
		`m: 2`:                                   "is not a price table",
		``:                                       "it is empty",
		`[]`:                                     "on line 1, the table must be an object;",
		`{"version":"1"}`:                        "version must be a whole number;",
		`{"version":1,"models":[]}`:              "models must be an object;",
		`{"version":1,"models":{"m":2}}`:         "a model's price must be an object;",
		model("\n\"input\":\"$2\"\n"):            "on line 2, input must be a number",
		model("\n\"input\":2,\n"):                "line 3 is not valid JSON",
		model(`"long":true`):                     "long must be an object;",
		`{"models":{}}`:                          "version must be 1",
		`{"version":1} {}`:                       "text after the table",
		model(`"input":1`):                       "needs both input and output",
		model(`"input":1,"output":-1`):           "negative rate",
		model(`"input":1,"output":1,"cached":1`): `unknown field "cached"`,
		model(`"input":1,"output":1,"long":{"above":5}`): "under long",
	} {
		if _, err := cost.Load(write(t, ""), write(t, prices)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: error %v, want %q", prices, err, want)
		}
	}
}

func TestWhatIsMissingIsSaid(t *testing.T) {
	c := worked.then(usage.Usage{Incomplete: 1}).then(tiers(5, 0, 0, 5)).then(tiers(0, 0, 0, 0))
	c[4].Model, c[5].Model = "odd\x1b[2J", "gpt-6-luna"
	got := text(t, load(t, c.log()+`{"version":1,"con`, ""))
	for _, want := range []string{
		"$0.133930+", `odd\x1b[2J has no price`, "final usage is unknown: 1.", "skipped: 1, starting with 7.",
		"claude-opus-5-5: calls without usage", "gpt-6-luna has a rate that third parties report",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if empty := load(t, "", ""); text(t, empty) != "The log holds no calls.\n" || empty.Usage.InputTotal != usage.Of(0) {
		t.Errorf("an empty log gave %s", encode(empty))
	}
}

package engine

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
)

var topics = strings.Fields("invoice parcel voucher refund basket supplier warehouse courier")

// depot is a tree of some 40,000 tokens, in which each topic has a file of long functions.
func depot() tree {
	files := tree{
		"net/limits.py": "# Copyright 2020 The Depot Authors.\n# Licensed under the MIT licence.\n\nMAX_BURST = 40\n\n\n" +
			"def spare_room(used):\n    return MAX_BURST - used\n\n\n" +
			"class RateLimiter:\n    def allow(self, client):\n        bucket = self.buckets[client]\n        return spare_room(bucket) > 0 and bucket < MAX_BURST\n",
		"logo.png": "\x89PNG\x00",
	}
	for _, topic := range topics {
		var text strings.Builder
		for i, verb := range strings.Fields("create cancel audit archive merge split price export notify reopen") {
			fmt.Fprintf(&text, "def %s_%s(record):\n", verb, topic)
			for step := range 30 {
				fmt.Fprintf(&text, "    record.%s_field_%d = stage_%d_%d(record)\n", topic, step, i, step)
			}
			text.WriteString("\n\n")
		}
		files["shop/"+topic+".py"] = text.String()
	}
	return files
}

// ranked serves the files with the embedded judge.
func (files tree) ranked(t testing.TB) *Engine {
	t.Helper()
	return open(t, Config{Roots: []string{files.write(t)}})
}

func auto(intent string, words ...string) BuildRequest {
	return BuildRequest{Intent: intent, Words: words, Budget: AutoBudget, Coverage: "graded"}
}

func TestAnAutomaticBudgetFollowsTheQuestion(t *testing.T) {
	e := depot().ranked(t)
	lookup := build(t, e, auto("where is `RateLimiter` defined?"))
	says(t, lookup.Text, "class RateLimiter:\n    def allow", "Coverage: graded", "binary: logo.png", "!def create_")
	question := build(t, e, auto("how is a refund cancelled"))
	says(t, question.Text, "def cancel_refund")
	if lookup.Tokens > 600 || question.Tokens < 2*lookup.Tokens || question.Tokens > plan.FollowUpTokens {
		t.Errorf("a lookup costs %d and a question %d", lookup.Tokens, question.Tokens)
	}
	for coverage, want := range map[string]string{"atoms": "every atom of 9 files", "evidence": "none is claimed"} {
		req := auto("how is a refund cancelled")
		req.Coverage = coverage
		r := build(t, e, req)
		says(t, r.Text, want, "def cancel_refund")
		req.Intent = "what happens to a record of an invoice or a parcel"
		says(t, build(t, e, req).Text, claim.LeadsHead)
		if r.Plan.Evidence > 2*question.Plan.Evidence {
			t.Errorf("%s has %d tokens of evidence, against %d", coverage, r.Plan.Evidence, question.Plan.Evidence)
		}
	}
}

func TestGradedGivesTheGuaranteeUnaskedOnlyWhereItIsCheap(t *testing.T) {
	files := tree{"a.py": "def cancel_refund(a):\n" + strings.Repeat("    a = a + a - a\n", 40), "b.py": "far_name = 1\n"}
	says(t, build(t, files.ranked(t), auto("how is a refund cancelled")).Text, "every atom of 2 files", "far_name")
	maps.Copy(files, mall())
	says(t, build(t, files.ranked(t), auto("how is a refund cancelled")).Text, "Coverage: graded", "!ware_7_7")
}

func TestLeadsAreHiddenDefinitionsThatThePayloadNames(t *testing.T) {
	r := build(t, depot().ranked(t), auto("what happens to a record of an invoice or a parcel"))
	leads := r.Report().Leads
	if len(leads) < 3 {
		t.Fatalf("got %v", leads)
	}
	for _, l := range leads {
		line := regexp.MustCompile(fmt.Sprintf(`(?m)^%s .*\b%d-%d %s\b`, l.Path, l.Start, l.End, l.Name))
		if !line.MatchString(r.Text) || strings.Contains(r.Text, r.Find(l.Path).Lines.Slice(l.Start, l.End)) {
			t.Errorf("%v is not in the payload, or is shown", l)
		}
	}
}

func TestWordsGuideTheRankingAndAreNotMentions(t *testing.T) {
	e := depot().ranked(t)
	says(t, build(t, e, auto("where do we hinder guests")).Text, claim.AbsentHead+"\n- hinder guests\n", "`words`", "!class RateLimiter")
	says(t, build(t, e, auto("where do we hinder guests", "rate", "limiter", "leaky_bucket")).Text,
		"def allow(self, client)", "- hinder guests\n", "!"+claim.MentionsHead, "!leaky_bucket")
	// Another ending, case or place will do.
	says(t, build(t, e, auto("how are parcels cancelled in the SHOP")).Text, "!"+claim.AbsentHead, "!weak")
}

func TestCodeThatIsAllRelevantIsNotCalledIrrelevant(t *testing.T) {
	var text strings.Builder
	for i := range 120 {
		fmt.Fprintf(&text, "def settle_order_%d(order):\n    order.total = order.net + %d\n    return order\n\n\n", i, i)
	}
	says(t, build(t, tree{"a.py": text.String()}.ranked(t), BuildRequest{Intent: "how are orders settled"}).Text, "def settle_order_", "!Nothing bears")
}

func TestTheBestEvidenceComesWithItsHelpersAndWithoutNoise(t *testing.T) {
	files := depot()
	files["dist/limits.js"], files["dist/limits.esm.js"], files["old/limits.py"] = files["net/limits.py"], files["net/limits.py"],
		"import os\nimport bucket\nimport client\n\n\ndef other(): pass\n"
	r := build(t, files.ranked(t), auto("when does the limiter allow a client's bucket"))
	says(t, r.Text, "def allow", "MAX_BURST = 40", "return MAX_BURST - used", "!Copyright", "!import os")
	if r.Plan.First[0].Path != "net/limits.py" || r.Shown["dist/limits.js"] != nil && r.Shown["dist/limits.esm.js"] != nil {
		t.Errorf("first is %v, and shown are %v", r.Plan.First, r.Shown)
	}
}

func TestALabelComesEverySixtyLinesAtADefinition(t *testing.T) {
	text := strings.Repeat("def step():\n"+strings.Repeat("    keep(a)\n", 24), 8) + "def long():\n" + strings.Repeat("    keep(b)\n", 150)
	r := build(t, tree{"a.py": text}.open(t), BuildRequest{})
	labels := regexp.MustCompile(`\[(\d+)-(\d+)\] verbatim\n(.*)`).FindAllStringSubmatch(r.Text, -1)
	for _, m := range labels {
		start, _ := strconv.Atoi(m[1])
		end, _ := strconv.Atoi(m[2])
		if end-start >= 60 || start <= 201 && !strings.HasPrefix(m[3], "def ") {
			t.Errorf("a run is %q", m[0])
		}
	}
	if len(labels) != 7 {
		t.Errorf("351 lines have %d labels", len(labels))
	}
}

func TestMentions(t *testing.T) {
	files := tree{
		"models.py": "class Response:\n    def close(self):\n        self.done = True\n",
		"notes.md":  strings.Repeat("A Block of int32 is a Response.\n", 30) + "See Response.close.\n",
		"use.py":    "class Block: pass\n\n\ndef fetch(reply):\n" + strings.Repeat("    step()\n", 20) + "    reply.close()\n    flush(reply)\n\n\ndef flush(x): pass\n",
	}
	e := files.open(t)
	for intent, wants := range map[string][]string{
		"rename Response.close to Response.release":           {"self.done = True", "reply.close()", "def fetch(reply):", "!Response.close(", "!A Block of"},
		"why is a Block of int32 too short":                   {"int32(30 of 30)", "Block(31 of 31)", "!A Block of"},
		"rename Block":                                        {"Every line shown: Block(31)"},
		"Rename flush to drain. " + strings.Repeat("x ", 300): {"Every line shown: flush(2)"},
	} {
		says(t, build(t, e, BuildRequest{Intent: intent}).Text, wants...)
	}
}

func TestAQuotedMessageIsLookedUp(t *testing.T) {
	files := depot()
	files["z.py"] = "def complain():\n    warn('the record of a refund is gone')\n"
	r := build(t, files.ranked(t), auto(`where is the message "record of a refund is gone" printed?`))
	says(t, r.Text, "def complain():\n    warn(", "!weak", "!def cancel_refund")
}

func TestLeadsComeLikeliestFirstAndStopWhereTheyNoLongerPay(t *testing.T) {
	files, worth := tree{}, map[string]float64{"faint": 0.001}
	for i, name := range strings.Fields("c h a g e b f d faint") {
		files[name+".py"] = "def " + name + "():\n" + strings.Repeat(fmt.Sprintf("    step_%s(a, b, c, d, e, f, g)\n", name), 100)
		worth[name] = cmp.Or(worth[name], float64(100-i))
	}
	e := files.scoring(t, scores(worth))
	var leads []string
	r := build(t, e, BuildRequest{Coverage: "evidence", Budget: 2600})
	for _, l := range r.Report().Leads {
		leads = append(leads, l.Name)
	}
	if got := strings.Join(leads, " "); got != "h a g e b f d" || r.Plan.Unshown != 8 {
		t.Errorf("the leads are %q, of %d that are not shown", got, r.Plan.Unshown)
	}
}

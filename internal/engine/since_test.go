package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"resident/internal/answer/claim"
)

func after(r *Residency, req BuildRequest) BuildRequest {
	req.Since, req.Held = r.ID, r.Hold()
	return req
}

func TestAFollowUpRepeatsNothingOfAnyEarlierResult(t *testing.T) {
	for _, coverage := range coverages {
		e := depot().ranked(t)
		ask := func(intent string) BuildRequest {
			req := auto(intent)
			req.Coverage = coverage
			return req
		}
		first := build(t, e, ask("how is a refund cancelled"))
		second := build(t, e, after(first, ask("how is a voucher priced")))
		says(t, second.Text, "def price_voucher", "builds on Residency "+first.ID, "!def cancel_refund", "!logo.png", "!"+claim.FoldersHead)
		third := build(t, e, after(second, ask("how is a refund cancelled")))
		says(t, third.Text, claim.HeldHead+"\nshop/refund.py ", "!] verbatim\n", "!@", "!"+claim.LeadsHead, "!Nothing bears")
		if claim := "every atom of 9 files"; coverage == "atoms" && !strings.Contains(third.Text, claim) || third.Tokens > 400 {
			t.Errorf("%s: %d tokens:\n%s", coverage, third.Tokens, third.Text)
		}
		if again := build(t, e, ask("how is a refund cancelled")); again.Text != first.Text {
			t.Error("a call without since leaves something out")
		}
	}
}

func TestAFollowUpSendsWhatHasChanged(t *testing.T) {
	files := tree{
		"a.py": "def f():\n    return 'keep one'\n\n\n" + "def far():\n" + strings.Repeat("    old_name()\n", 30),
		"b.py": "def g():\n    return 'keep two'\n", "c.py": "gone_name = 1\n", "d.py": "same_name = 1\n",
	}
	dir := files.write(t)
	e := open(t, Config{Roots: []string{dir}, Judge: marker})
	first := build(t, e, BuildRequest{})
	tree{"a.py": "import new_name\n" + strings.Repeat("x = x\n", 30) + files["a.py"], "b.py": "def g():\n    return 'keep three'\n", "e.py": "added_name = 1\n"}.writeTo(t, dir)
	if err := os.Remove(filepath.Join(dir, "c.py")); err != nil {
		t.Fatal(err)
	}
	second := build(t, e, after(first, BuildRequest{}))
	says(t, second.Text, "every atom of 4 files", "changed: a.py b.py\nno longer resident: c.py\n", "keep three", "new_name", "added_name",
		"a.py 32-33 f", "!keep one", "!old_name", "!same_name")
	says(t, build(t, e, after(second, BuildRequest{})).Text, "!"+claim.StaleHead, "!keep", "!_name")
}

func TestTheGuaranteeAfterAGradedResultSendsTheRest(t *testing.T) {
	e := mall().open(t)
	first := build(t, e, BuildRequest{Budget: AutoBudget, Coverage: "graded"})
	second := build(t, e, after(first, BuildRequest{}))
	says(t, second.Text, "every atom of 64 files", "ware_7_7", "CartFullError", "!net_price")
	// Files outside a narrower call are not gone, and stay held.
	third := build(t, e, after(second, BuildRequest{Path: "shop"}))
	says(t, third.Text, "!"+claim.StaleHead)
	says(t, build(t, e, after(third, BuildRequest{})).Text, "every atom of 64 files", "!ware_7_7")
}

func TestAnIDCoversItsRootAndWhatItBuiltOn(t *testing.T) {
	one, two := shop.write(t), shop.write(t)
	e := open(t, Config{Roots: []string{one, two}, Judge: marker})
	first, other := build(t, e, BuildRequest{}), build(t, e, BuildRequest{Path: two})
	if first.ID == other.ID || len(first.ID) != 16 {
		t.Errorf("two roots have the ids %s and %s", first.ID, other.ID)
	}
	says(t, build(t, e, after(first, BuildRequest{Path: two})).Text, "this is the whole answer", "net_price", "!builds on")
}

// The oracle is the text alone: what a call without since gives must have been sent at some time.
func TestAConversationWithEditsLacksNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	serial := 0
	function := func() string {
		serial++
		return fmt.Sprintf("def work_%d():\n    step_%[1]d(%s_%[1]d)\n%s\n", serial, []string{"keep", "skip"}[random.IntN(2)],
			strings.Repeat(fmt.Sprintf("    more(%d)\n", serial%50), random.IntN(70)))
	}
	for range 12 {
		dir, functions := t.TempDir(), map[string][]string{}
		e := open(t, Config{Roots: []string{dir}, Judge: marker})
		var last *Residency
		sent := ""
		for range 6 {
			for range 1 + random.IntN(5) {
				name := fmt.Sprintf("f%d.py", random.IntN(4))
				at := random.IntN(len(functions[name]) + 1)
				functions[name] = slices.Replace(functions[name], at, min(len(functions[name]), at+random.IntN(2)), function())
				tree{name: strings.Join(functions[name], "")}.writeTo(t, dir)
			}
			req := BuildRequest{Coverage: coverages[random.IntN(len(coverages))]}
			whole := build(t, e, req)
			if last != nil {
				req = after(last, req)
			}
			last = build(t, e, req)
			sent += last.Text
			for _, name := range regexp.MustCompile(`(work|step|keep|skip)_\d+\b`).FindAllString(whole.Text, -1) {
				if !regexp.MustCompile(name + `\b`).MatchString(sent) {
					t.Fatalf("%s was never sent:\n%s", name, last.Text)
				}
			}
			for _, line := range regexp.MustCompile(`step_\d+\(keep_\d+\)`).FindAllString(whole.Text, -1) {
				if !strings.Contains(sent, line) {
					t.Fatalf("%s was never shown:\n%s", line, last.Text)
				}
			}
		}
	}
}

func TestAnAutomaticFollowUpKeepsToItsSize(t *testing.T) {
	files := tree{"kiln.py": "def fire_kiln():\n    return 1\n"}
	for i := range 40 {
		var text strings.Builder
		for j := range 12 {
			fmt.Fprintf(&text, "def step_%d_%d(job):\n    return rabbitmq_send(job, %d, 'queue %d')\n\n", i, j, j, i)
		}
		files[fmt.Sprintf("jobs/job%d.py", i)] = text.String()
	}
	e := files.ranked(t)
	first := build(t, e, auto("where is fire_kiln defined"))
	analogy := build(t, e, after(first, auto("Add a sender like the RabbitMQ one")))
	if analogy.Tokens > 6000 {
		t.Errorf("an analogy takes %d tokens", analogy.Tokens)
	}
	says(t, analogy.Text, "in the text or path of 40 files, all below", "!On no line")
	says(t, build(t, e, after(first, auto("rename rabbitmq_send to post"))).Text, "Every line shown: rabbitmq_send(480)")
}

func TestANewAtomWithinAHeldOneIsSent(t *testing.T) {
	padding := strings.Repeat("x = x\n", 20)
	dir := tree{"a.py": "y = request.url.host\n" + padding, "b.py": "keep = 1\n"}.write(t)
	e := open(t, Config{Roots: []string{dir}, Judge: marker})
	first := build(t, e, BuildRequest{})
	tree{"a.py": "y = request.url.host\n" + padding + "x = request.url\n"}.writeTo(t, dir)
	says(t, build(t, e, after(first, BuildRequest{})).Text, "] request.url\n", "!request.url.host")
}

func TestAnOverviewAskedAgainSendsOnlyWhatHasChanged(t *testing.T) {
	dir := studio().write(t)
	e := open(t, Config{Roots: []string{dir}})
	first := build(t, e, auto(overviewAsked))
	second := build(t, e, after(first, auto(overviewAsked)))
	says(t, second.Text, "!## Overview", "!] verbatim")
	tree{"packages/paint/src/roller.ts": "export const width = 1;\n"}.writeTo(t, dir)
	third := build(t, e, after(second, auto(overviewAsked)))
	says(t, third.Text, "\npackages/paint/", "As before: ", "!\napp/ 41", "!export class Wall", "!Entry points")
}

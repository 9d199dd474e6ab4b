package engine

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"resident/internal/answer/claim"
)

// filler keeps the lines that matter far apart.
func filler(name string) string {
	var text strings.Builder
	for i := range 12 {
		fmt.Fprintf(&text, "\ndef %s%d():\n    return %d\n", name, i, i)
	}
	return text.String() + "\n"
}

var (
	market = tree{
		"shop/price.py": "def net_price(item):\n    return item.cost\n" + filler("p") + "def old_discount(item):\n    return 0\n" + filler("q") +
			"def round_cents(amount):\n    cents = math.floor(amount * hundred + half)\n    return cents\n" + filler("r") + "RATE = os.environ['SHOP_TAX_RATE']\n",
		"shop/cart.py":        "from shop.price import *" + filler("c") + "def total(items):\n    return sum(net_price(i) for i in items)\n" + filler("d") + "def sale(i):\n    return old_discount(i)\n",
		"shop/invoice.py":     filler("i") + "def rounded(amount):\n    cents = math.floor(amount * hundred + half)\n    return cents\n" + filler("j"),
		"shop/unrelated.py":   "def weather():\n    forecast = 'sunny'\n    print(forecast)\n",
		"tests/test_price.py": "from shop.price import *" + filler("t") + "def test_rounding():\n    assert round_cents(1.005) == 101\n",
		"docs/guide.md":       "# Guide\n\nCall `old_discount` for a sale.\n",
		"deploy.yaml":         "env:\n  SHOP_TAX_RATE: 20\n",
	}
	halfDone = tree{"shop/price.py": strings.NewReplacer("net_price(item)", "net_price(item, currency)", "old_discount", "new_discount",
		"math.floor(amount * hundred + half)", "round(amount * hundred)", "SHOP_TAX_RATE", "SHOP_VAT").Replace(market["shop/price.py"])}
	reported = []string{
		"shop/price.py modified +4 -4", "removed: old_discount; new signature: net_price; edited: round_cents RATE; added: new_discount",
		"  sure shop/cart.py:39: return sum(net_price(i) for i in items)\n", "  sure shop/cart.py:78: return old_discount(i)\n",
		"  possible docs/guide.md:3: Call `old_discount`", "  possible deploy.yaml:2: SHOP_TAX_RATE: 20",
	}
	affected = append(reported, "def rounded(amount):\n    cents = math.floor", "ranked, and not complete")
)

func TestTheReportOnAChange(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	res := r.build(BuildRequest{Base: "HEAD", Coverage: "evidence"})
	says(t, res.Text, append(reported, "2 lines sure to be broken, and 2 possibly. Not checked: ", "!def rounded", "!] verbatim")...)
	if quoted, count := res.LeftBehind(); count != 2 || len(quoted) != 2 || quoted[0].Path != "shop/cart.py" {
		t.Errorf("got %d lines, %v", count, quoted)
	}
	if tests := res.Report().Tests; len(tests) != 1 || tests[0].Name != "test_rounding" || !strings.Contains(res.Text, tests[0].Command) {
		t.Errorf("got the tests %+v", tests)
	}
	// Git can undo the change from its diff.
	r.edit(tree{"shown.diff": string(claim.All[claim.Diff](res.Plan.Sections())[0])})
	r.git("apply", "--reverse", "shown.diff")
	r.git("diff", "--exit-code")

	r.edit(tree{"shop/unrelated.py": "def weather():\n    return 1\n"})
	says(t, r.review("HEAD"), "No use was left behind, and no name is undefined. Not checked: types")
}

func TestAnIntentBringsWhatAChangeAffects(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	for _, coverage := range coverages {
		for _, budget := range []int{AutoBudget, 5000} {
			says(t, r.answer(BuildRequest{Base: "HEAD", Intent: "Review my changes", Coverage: coverage, Budget: budget}), affected...)
		}
	}
	says(t, r.answer(BuildRequest{Base: "HEAD", Intent: "and who calls `weather`?"}), append(affected, "weather(1)", "+4 -4 are shown")...)
}

func TestAPastedDiffIsAChange(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	diff := r.git("diff")
	ask := func(intent string) string {
		return r.answer(BuildRequest{Intent: intent, Budget: AutoBudget, Coverage: "graded"})
	}
	miscounted := strings.NewReplacer("@@ -1,4 +1,4 @@", "@@ -7,9 +7,2 @@", "\n \n", "\n\n").Replace(diff)
	for _, intent := range []string{diff, "What does this affect?\n```diff\n" + diff + "\n```\n", miscounted, strings.ReplaceAll(diff, "\n", "\r\n")} {
		says(t, ask(intent), append(affected, "1 file in the pasted diff", "!not applied", "!sunny")...)
	}
	says(t, ask("the test fails:\n--- Expected\n+++ Actual\n@@ -1 +1 @@\n-sunny\n+rainy\n"), "Residency", "!Change:")

	r.git("checkout", ".")
	says(t, ask(diff), "(not applied yet)", "removed: old_discount", "sure shop/cart.py:78: return old_discount(i)")
	r.edit(tree{"shop/price.py": "rewritten = True\n"})
	says(t, ask(diff), "(its lines were not found in the tree)", "return old_discount(i)")
}

func TestRenamedAndDeletedFilesLeaveNamesBehind(t *testing.T) {
	r := newRepo(t, tree{
		"tax_rules.py": filler("rule"), "legacy.py": "def legacy_total():\n    pass\n\ndef unused():\n    pass\n",
		"main.py": "import tax_rules\nprint(legacy_total())\n", "Makefile": "run:\n\tpython legacy.py\n",
	})
	r.git("mv", "tax_rules.py", "vat.py")
	r.git("rm", "legacy.py")
	r.edit(tree{"vat.py": filler("rule") + "extra = 1\n"})
	says(t, r.review("HEAD"), "vat.py renamed from tax_rules.py +1 -0", "legacy.py deleted +0 -5\n", "!unused",
		"sure main.py:1: import tax_rules", "possible Makefile:2: python legacy.py", "possible main.py:2: print(legacy_total())")
}

func TestAChangeTooLargeIsListedAndCounted(t *testing.T) {
	was, now := tree{"uses.py": strings.Repeat("gone_name()\nx = 1\nx = 2\nx = 3\n", 300)}, tree{}
	for i := range 60 {
		name := fmt.Sprintf("pkg/mod%02d.py", i)
		was[name] = "def gone_name():\n    pass\n" + filler("f")
		now[name] = strings.ReplaceAll(filler("f"), "return ", "return a_long_call(with_arguments) + ")
	}
	r := newRepo(t, was)
	r.edit(now)
	for budget, wants := range map[int][]string{
		800:  {"\npkg/ ", "!mod59"},
		2500: {"pkg/mod59.py modified +12 -14\n## Left"},
		8000: {"pkg/mod59.py modified +12 -14; removed: gone_name; edited: f0 f1"},
	} {
		res := r.build(BuildRequest{Base: "HEAD", Budget: budget})
		says(t, res.Text, append(wants, "Change: 60 files", "+720 -840 lines, of which", `300 possible. For all, call list_atoms with query "gone_name"`)...)
	}
	says(t, r.answer(BuildRequest{Base: "HEAD", Budget: 1000, Coverage: "atoms"}), "Refused")
}

func TestAFollowUpDoesNotRepeatTheChange(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	req := BuildRequest{Base: "HEAD"}
	first := r.build(req)
	req.Since, req.Held = first.ID, first.Hold()
	says(t, r.build(req).Text, "of which +4 -4 are shown", "2 lines sure", "!def net_price(item)")

	r.edit(tree{"shop/cart.py": strings.Replace(market["shop/cart.py"], "old_discount", "new_discount", 1)})
	says(t, r.build(req).Text, "Change: 2 files", "1 line sure", "return new_discount(i)", "!def net_price(item)")
}

func TestTheVerifierChecksAChangesClaims(t *testing.T) {
	r := newRepo(t, market)
	edits := maps.Clone(halfDone)
	edits["notes.txt"] = "new\n"
	r.edit(edits)
	res := r.build(BuildRequest{Base: "HEAD", Coverage: "evidence"})
	for _, fault := range [][2]string{
		{"", ""}, {"Change: 2 files", "Change: 1 file"}, {"of which +5 -4", "of which +5 -3"}, {"of which +5", "of which +4"},
		{"notes.txt added +1 -0\n", ""}, {"notes.txt added", "notes.txt deleted"}, {"def net_price(item):", "def net_price():"},
		{"2 lines sure", "1 line sure"}, {"deploy.yaml:2", "deploy.yaml:1"}, {"return old_discount(i)", "return i"}, {"@@ -1,3", "@@ -2,3"},
	} {
		err := verifyWith(t, res, fault[0], fault[1])
		if (err == nil) != (fault[0] == "") {
			t.Errorf("with %q for %q: %v", fault[1], fault[0], err)
		}
	}
}

func TestAChangedMethodWithACommonNameIsResolved(t *testing.T) {
	mail := "class Mail:\n    def send(self, to):\n        pass\n"
	r := newRepo(t, tree{
		"mail.py":   mail,
		"signup.py": "from mail import Mail\n" + filler("s") + "def welcome(user):\n    Mail().send(user)\n",
		"wire.py":   "class Wire:\n    def send(self):\n        pass\n\n    def flush(self):\n" + strings.Repeat("        self.send()\n", 30),
	})
	r.edit(tree{"mail.py": strings.Replace(mail, "to)", "to, subject)", 1)})
	says(t, r.review("HEAD"), "new signature: Mail.send", "1 line sure to be broken, and 0 possibly", "sure signup.py:40: Mail().send(user)")
}

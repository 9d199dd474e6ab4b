package engine

import (
	"fmt"
	"maps"
	"strings"
	"testing"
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
		"shop/cart.py":        filler("c") + "def total(items):\n    return sum(net_price(i) for i in items)\n" + filler("d") + "def sale(i):\n    return old_discount(i)\n",
		"shop/invoice.py":     filler("i") + "def rounded(amount):\n    cents = math.floor(amount * hundred + half)\n    return cents\n" + filler("j"),
		"shop/unrelated.py":   "def weather():\n    forecast = 'sunny'\n    print(forecast)\n",
		"tests/test_price.py": filler("t") + "def test_rounding():\n    assert round_cents(1.005) == 101\n",
		"docs/guide.md":       "# Guide\n\nCall `old_discount` for a sale.\n",
		"deploy.yaml":         "env:\n  SHOP_TAX_RATE: 20\n",
	}
	halfDone = tree{"shop/price.py": strings.NewReplacer("net_price(item)", "net_price(item, currency)", "old_discount", "new_discount",
		"math.floor(amount * hundred + half)", "round(amount * hundred)", "SHOP_TAX_RATE", "SHOP_VAT").Replace(market["shop/price.py"])}
	affected = []string{
		"shop/price.py modified +4 -4", "removed: old_discount; new signature: net_price; edited: round_cents RATE; added: new_discount",
		"Every line shown: SHOP_TAX_RATE(1) old_discount(2) net_price(2)", "sum(net_price(i)", "return old_discount(i)", "Call `old_discount`",
		"SHOP_TAX_RATE: 20", "def rounded(amount):\n    cents = math.floor", "assert round_cents(1.005)", "Ranked, and not complete",
		"not edited\ndeploy.yaml 2\ndocs/guide.md 3\nshop/cart.py 39 78\n",
	}
)

func TestAChangeBringsWhatItAffects(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	for _, coverage := range coverages {
		for _, budget := range []int{AutoBudget, 0, 3000} {
			text := r.answer(BuildRequest{Base: "HEAD", Intent: "Review my changes", Coverage: coverage, Budget: budget})
			says(t, text, affected...)
			says(t, text, "+4 -4 lines, of which +4 -4 are shown", "shop/price.py before 1, 1 lines\ndef net_price(item):\n")
		}
	}
	says(t, r.review("HEAD"), "!sunny")
	says(t, r.answer(BuildRequest{Base: "HEAD", Intent: "and who calls `weather`?", Budget: AutoBudget}), append(affected, "weather(1)")...)
}

func TestRemovedLinesThatAreHeldCountAsShownWhenTheirHunkNoLongerFits(t *testing.T) {
	r := newRepo(t, tree{"a.py": "stale = 1\n", "b.py": "other = 1\n"})
	r.edit(tree{"a.py": "fresh = 2\n"})
	req := BuildRequest{Base: "HEAD", Budget: 1500, Coverage: "graded"}
	first := build(t, open(t, Config{Roots: []string{r.dir}}), req)
	says(t, first.Text, "stale = 1")
	r.edit(tree{"a.py": strings.Repeat("fresh = compute(1, 2, 3)\n", 2000)})
	says(t, r.answer(after(first, req)), "-1 are shown", "!stale = 1")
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
	says(t, ask(diff), "(not applied yet)", "removed: old_discount", "old_discount(3)", "return old_discount(i)")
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
	says(t, r.review("HEAD"), "vat.py renamed from tax_rules.py +1 -0", "legacy.py deleted +0 -5; removed: legacy_total\n",
		"legacy.py(1) legacy_total(1) tax_rules(1)", "import tax_rules", "python legacy.py")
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
		1200: {"only counted by folder", "\npkg/ "},
		3000: {"pkg/mod59.py modified +12 -14", "definitions not named", "!\npkg/ "},
		8000: {"pkg/mod59.py modified +12 -14; removed: gone_name; edited: f0 f1"},
	} {
		res := build(t, open(t, Config{Roots: []string{r.dir}}), BuildRequest{Base: "HEAD", Intent: ReviewIntent, Budget: budget, Coverage: "graded"})
		says(t, res.Text, append(wants, "Change: 60 files", "+720 -840 lines, of which", " of 300)")...)
	}
	says(t, r.answer(BuildRequest{Base: "HEAD", Budget: 1000, Coverage: "atoms"}), "Refused")
}

func TestAFollowUpDoesNotRepeatTheChange(t *testing.T) {
	r := newRepo(t, market)
	r.edit(halfDone)
	e := open(t, Config{Roots: []string{r.dir}})
	req := BuildRequest{Base: "HEAD", Intent: ReviewIntent, Budget: AutoBudget, Coverage: "graded"}
	first := build(t, e, req)
	req.Since, req.Held = first.ID, first.Hold()
	says(t, build(t, e, req).Text, "of which +4 -4 are shown", "old_discount(2)", "!def net_price(item)", "!] verbatim\n")

	r.edit(tree{"shop/cart.py": strings.Replace(market["shop/cart.py"], "old_discount", "new_discount", 1)})
	says(t, build(t, e, req).Text, "Change: 2 files", "old_discount(1)", "return new_discount(i)", "!def net_price(item)")
}

func TestTheVerifierChecksAChangesClaims(t *testing.T) {
	r := newRepo(t, market)
	edits := maps.Clone(halfDone)
	edits["notes.txt"] = "new\n"
	r.edit(edits)
	res := build(t, open(t, Config{Roots: []string{r.dir}}), BuildRequest{Base: "HEAD", Intent: ReviewIntent, Budget: AutoBudget, Coverage: "evidence"})
	for _, fault := range [][2]string{
		{"", ""}, {"Change: 2 files", "Change: 1 file"}, {"of which +5 -4", "of which +5 -3"}, {"of which +5", "of which +4"},
		{"notes.txt added +1 -0\n", ""}, {"notes.txt added", "notes.txt deleted"}, {"def net_price(item):", "def net_price():"},
		{" old_discount(2)", ""}, {"deploy.yaml 2", "deploy.yaml 1"}, {"old_discount(2)", "old_discount(1)"}, {"# docs/guide.md (excerpts)\n[1-3] verbatim\n" + market["docs/guide.md"], ""},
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
	says(t, r.review("HEAD"), "new signature: Mail.send", "mail.py 2 Mail.send definition(1 of 1) use(1 of 1) other(", "Mail().send(user)")
}

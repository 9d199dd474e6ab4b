package engine

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"resident/judge"
	"resident/segment"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var shop = tree{
	"README.md": "# Shop\n\nInstall with `pip install shop`, then read https://example.com/shop.\n",
	"shop/cart.py": `import shop.tax

MAX_ITEMS = 100


def add_item(cart, item):
    if len(cart.items) >= MAX_ITEMS:
        raise CartFullError(item.sku)
    cart.items.append(item)


def total(cart):
    # keep: prices are in cents
    net_price = sum(item.price for item in cart.items)
    return net_price + shop.tax.vat_of(net_price)


def clear(cart):
    cart.items.clear()
    audit_log.write("cart.cleared", cart.owner_id, cart.created_at)
`,
	"shop/tax.py":      "VAT_RATE = 0.19\n\n\ndef vat_of(cents):\n    rounded_cents = round(cents * VAT_RATE)\n    return rounded_cents",
	"shop/__init__.py": "",
	"logo.png":         "\x89PNG\x00",
	"poetry.lock":      "[[package]]\nname = \"vat_of\"\n",
	".env":             "MODE=test\n",
}

// mall is the shop among more atoms than a small budget holds.
func mall() tree {
	files := maps.Clone(shop)
	for i := range 60 {
		var text strings.Builder
		fmt.Fprintf(&text, "def stall_%d():\n", i)
		for j := range 10 {
			fmt.Fprintf(&text, "    ware_%d_%d()\n", i, j)
		}
		files[fmt.Sprintf("%s/stall_%02d.py", []string{"food", "toys/new", "toys/old"}[i%3], i)] = text.String()
	}
	return files
}

// summariser keeps every function, and words each as one line that loses most of its atoms.
var summariser = bySegment(func(s segment.Segment) judge.Verdict {
	if len(s.Definitions) == 0 || s.Definitions[0].Kind != segment.Function {
		return judge.Verdict{Outcome: judge.Dropped}
	}
	body := "def " + s.Definitions[0].Name + "(...): ...\n# not a head\n"
	v := judge.Verdict{Outcome: judge.Kept, Prior: judge.Kept, Score: 1, Compressed: &judge.Compressed{Start: s.Start, End: s.End, Body: body}}
	if s.Definitions[0].Name == "add_item" {
		v.Score = 0.1
	}
	return v
})

// pastedRename is a change to the market that needs no git.
const pastedRename = `--- a/shop/price.py
+++ b/shop/price.py
@@ -1,2 +1,2 @@
-def net_price(item):
+def net_cost(item):
     return item.cost
`

func TestGolden(t *testing.T) {
	small, large := shop.open(t), mall().open(t)
	refusal := func(req BuildRequest) string {
		_, err := large.Build(t.Context(), req)
		if !isKind(err, Refused) {
			t.Fatalf("not refused: %v", err)
		}
		return err.Error() + "\n"
	}
	ranked := depot().ranked(t)
	first := build(t, ranked, auto("when does the limiter allow a client's bucket"))
	results := map[string]string{
		"kind-question":  first.Text,
		"kind-follow-up": build(t, ranked, after(first, auto("how much spare room has a bucket"))).Text,
		"kind-lookup":    build(t, doors.ranked(t), auto("who calls Door.Close?")).Text,
		"kind-overview":  build(t, studio().ranked(t), auto(overviewAsked)).Text,
		"kind-feature":   build(t, monitors().ranked(t), auto("Add a monitor type like the RabbitMQ one")).Text,
		"kind-change":    build(t, market.ranked(t), auto(pastedRename)).Text,
		"atoms":          build(t, small, BuildRequest{}).Text,
		"evidence":       build(t, small, BuildRequest{Coverage: "evidence"}).Text,
		"mentions":       build(t, small, BuildRequest{Intent: "rename `vat_of`, `MAX_ITEMS` and `no_such_name`"}).Text,
		"compressed":     build(t, open(t, Config{Roots: []string{shop.write(t)}, Judge: summariser}), BuildRequest{}).Text,
		"graded":         build(t, large, BuildRequest{Coverage: "graded", Budget: 1000}).Text,
		"only-skipped":   build(t, tree{"logo.png": "\x00", "go.sum": "x\n"}.open(t), BuildRequest{}).Text,
		"refusal":        refusal(BuildRequest{Intent: question, Budget: 4000, Coverage: "atoms"}),
		"page":           page(t, small, "", "shop/cart.py#clear", "shop/cart.py:3", "shop/tax.py:1-2@000000000000", "shop/__init__.py", ".env"),
		"occurrences":    atoms(t, small, AtomsRequest{Query: "vat_of"}),
		"inventory":      atoms(t, small, AtomsRequest{}),
	}
	for name, got := range results {
		file := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		// Git may have checked the file out with CRLF.
		if want, err := os.ReadFile(file); err != nil || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
			t.Errorf("%s differs (%v). If this is right, run with -update:\n%s", file, err, got)
		}
	}
	files, _ := filepath.Glob("testdata/*.golden")
	for _, file := range files {
		if results[strings.TrimSuffix(filepath.Base(file), ".golden")] == "" {
			t.Errorf("no test uses %s", file)
		}
	}
}

package picture

import (
	"fmt"
	"strings"
	"testing"

	"resident/internal/answer/plan"
	"resident/internal/engine"
)

func TestAnOverviewInChromium(t *testing.T) {
	files := smallTree()
	files["README.md"] = "# Post\n\nPost delivers mail.\n"
	files["net/send.py"] = "from .retry import retry_delay\n\nretry_delay(1)\n"
	b := startBrowser(t)
	d := b.show(t, files, engine.BuildRequest{Intent: "give me an overview", Coverage: "evidence"})
	b.sees("#claim", "An overview, with", "3 lines verbatim")
	b.sees("#totals", "at most 6,000")
	b.sees("#spending", "Overview")
	b.sees("#panel", "most used types", "def retry_delay", "Overview: folders", "art/ 2 ")
	b.expect(pixels(lightLeads)+" > 0", "true")
	b.eval(first(fmt.Sprintf(`#panel a[href="#/net/retry.py:%d"]`, placesOf(d, "signatures")[0].Start)) + ".click()")
	b.sees("#file .target", "Signature only", "def retry_delay")
	b.expect(first("#file .target pre"), "null")
}

func TestEverySectionOfTheTextIsOnThePageInChromium(t *testing.T) {
	files := crowdedTree()
	files["net/send.py"] = "from .retry import retry_delay\n\ndef send(x):\n    retry_delay(1)\n"
	files["net/line.py"] = "class Line:\n    def close(self):\n        pass\n\nLine().close()\nother.close()\n"
	files["tests/test_send.py"] = "from net.send import send\n\ndef test_send():\n    send(1)\n"
	files["run.log"] = strings.Repeat("2020-01-01 10:00:00 INFO sent a message\n", 30_000)
	b := startBrowser(t)
	for want, req := range map[string]engine.BuildRequest{
		"definition(1 of 1)": {Intent: "who uses Line.close"},
		"Summary of run.log": {Intent: "rename send", Coverage: "atoms", Budget: 200_000},
		"Every line shown":   {Intent: "add a backoff like the retry one"},
		"pytest":             {Intent: "which tests cover retry_delay"},
	} {
		t.Run(req.Intent, func(t *testing.T) {
			r := build(t, files, req)
			b.showBuilt(t, r)
			b.sees("#panel", want)
			var heads []string
			for _, block := range r.Document.Blocks {
				if head, ok := strings.CutPrefix(block.Head, "## "); ok {
					heads = append(heads, head)
				}
			}
			const titles = `[...document.querySelectorAll("#panel h2")].map((e) => e.innerText)`
			b.expect(titles+`.filter((title) => title !== "Evidence")`, strings.Join(heads, ","))
		})
	}

	t.Run("a claim that the page does not know", func(t *testing.T) {
		d := dataOf(t, files, engine.BuildRequest{Intent: "who uses retry_delay"})
		d.Sections = []section{{Title: "Owners", Lines: []string{"more/m7.py:12 <b>ada</b>"}}}
		b.showData(t, d)
		b.sees("#panel", "Owners", "<b>ada</b>")
		b.follow(0)
		b.sees("#file", "only this file's name", "Owners")
		b.sees("#file .target", "more/m7.py:12 <b>ada</b>")
	})
}

func TestLongListsAndPathsInChromium(t *testing.T) {
	const folder = "app/src/main/java/com/example/shop/components/account-list/"
	files := map[string]string{}
	for i := range 9 {
		files[fmt.Sprintf("%ssettle-order-view-%d.py", folder, i)] = fmt.Sprintf("settle_all(%d)\n", i)
	}
	b := startBrowser(t)
	b.show(t, files, engine.BuildRequest{Intent: "rename settle_all"})
	b.expect(`document.querySelectorAll("#panel a .mix").length`, "9")
	b.sees("#panel", folder+"settle-order-view-8.py")
	// The path takes several lines, and no name in it more than one.
	const height = `.getBoundingClientRect().height`
	b.expect(first("#panel .path")+height+" > 25", "true")
	b.expect(`[...document.querySelectorAll("#panel .path > *")].every((e) => e`+height+` < 25)`, "true")
}

func TestAFileIsPaintedAsMuchAsItIsShownInChromium(t *testing.T) {
	d := dataOf(t, map[string]string{"a.py": retrySource}, engine.BuildRequest{Intent: "rename retry_delay"})
	// Of a thousand stretches, each thinner than a pixel, 31% is shown.
	f := file{Path: "a.py", Tokens: 100_000, Lines: 2000, Depth: plan.DepthName}
	for line := 1; line < f.Lines; line += 2 {
		f.Spans = append(f.Spans, span{Start: line, End: line, Form: plan.Verbatim, Tokens: 31},
			span{Start: line + 1, End: line + 1, Form: plan.Tombstone, Tokens: 69})
	}
	d.Files = []file{f}
	b := startBrowser(t)
	b.showData(t, d)
	b.expect("Math.abs("+pixels(lightVerbatim)+" / (canvas.width * canvas.height) - 0.31) < 0.02", "true")
	b.expect(`[...document.querySelectorAll("#panel .mix > [data-kind=verbatim]")].reduce((sum, e) =>
		sum + e.getBoundingClientRect().width / e.parentElement.clientWidth, 0).toFixed(1)`, "0.3")
}

func TestTheBudgetIsOneThatApplied(t *testing.T) {
	for _, c := range []struct {
		intent      string
		given, want int
	}{
		{"give me an overview", engine.AutoBudget, 6000},
		{"give me an overview", 9000, 9000},
		{"rename retry_delay", engine.AutoBudget, 0},
	} {
		req := engine.BuildRequest{Intent: c.intent, Budget: c.given}
		if got := dataOf(t, crowdedTree(), req).Budget; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

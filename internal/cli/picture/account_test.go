package picture

import (
	"fmt"
	"testing"

	"resident/internal/engine"
)

func TestAnOverviewInChromium(t *testing.T) {
	files := smallTree()
	files["README.md"] = "# Post\n\nPost delivers mail.\n"
	files["net/send.py"] = "from .retry import retry_delay\n\nretry_delay(1)\n"
	b := startBrowser(t)
	d := b.show(t, files, engine.BuildRequest{Intent: "give me an overview", Coverage: "evidence", Budget: engine.AutoBudget})
	b.sees("#claim", "An overview, with", "3 lines verbatim")
	b.sees("#totals", "at most 6,000")
	b.sees("#spending", "Overview")
	b.sees("#panel", "SIGNATURES", "def retry_delay", "OVERVIEW: FOLDERS", "art/ 2 ")
	b.expect(pixels(lightLeads)+" > 0", "true")
	b.eval(first(fmt.Sprintf(`#panel a[href="#/net/retry.py:%d"]`, d.Signatures[0].Start)) + ".click()")
	b.sees("#file .target", "Signature only", "def retry_delay")
	b.expect(first("#file .target pre"), "null")
}

func TestThePictureHasTheModelsFiles(t *testing.T) {
	d := dataOf(t, smallTree(), engine.BuildRequest{Intent: "add a backoff like the retry one"})
	if len(d.Accounts) != 1 || d.Accounts[0].Lines[len(d.Accounts[0].Lines)-1] != "Every line shown: net/retry.py" {
		t.Errorf("got %+v", d.Accounts)
	}
}

package picture

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"resident/internal/engine"
)

// show opens the picture of a request.
func (b *browser) show(t *testing.T, files map[string]string, req engine.BuildRequest) data {
	d := dataOf(t, files, req)
	b.showData(t, d)
	return d
}

func (b *browser) showBuilt(t *testing.T, r *engine.Residency) {
	b.showData(t, describe(r, engine.BuildRequest{Intent: r.Intent.Text}))
}

func (b *browser) showData(t *testing.T, d data) {
	page, err := d.page()
	must(t, err)
	b.open(t, page)
}

func (b *browser) search(text string) {
	b.eval(`document.activeElement.blur()`)
	b.press("/")
	b.call("Input.insertText", object{"text": text})
}

// inView checks that an element starts within the window, and is not scrolled out of its box.
func (b *browser) inView(element string) {
	b.t.Helper()
	b.expect(`[`+element+`].map((e) => { const r = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(r.x + 8, r.y + 5)); })`, "true")
}

// jumpTo clicks a section's entry in the list of contents.
func (b *browser) jumpTo(heading string) {
	b.eval(`[...document.querySelectorAll(".contents button")].find((e) => e.textContent === "` + heading + `").click()`)
}

func placesOf(d data, kind string) []place {
	for _, s := range d.Sections {
		if s.Kind == kind {
			return s.Places
		}
	}
	return nil
}

func first(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

// longFunction is shown whole for an intent that names settle_all, and calls flush_queue far down.
var longFunction = "def settle_all(orders):\n" + strings.Repeat("    orders.flush_queue_slowly()\n", 100) + "    flush_queue(orders)\n"

// crowdedTree has more that bears on settling orders than a small answer shows.
func crowdedTree() map[string]string {
	files := smallTree()
	for i := range 30 {
		files[fmt.Sprintf("shop/s%d.py", i)] = fmt.Sprintf("def settle_order_%d(order):\n", i) + strings.Repeat("    order.settle(order.total, order.tax)\n", 25)
	}
	for i := range 60 {
		files[fmt.Sprintf("more/m%d.py", i)] = functions(fmt.Sprint("m", i), 30)
	}
	return files
}

func TestSearchInChromium(t *testing.T) {
	b := startBrowser(t)
	files := smallTree()
	files["a/settle.py"] = longFunction
	files["a/flush.py"] = "flush_queue_count = 1\n"
	files["z/two  spaces.py"] = "def flush_queue(key):\n    log(\"gave exit code 2\")\n    raise KeyError(key)\n"
	req := engine.BuildRequest{Intent: "rename settle_all", Budget: 64000}

	t.Run("atoms with spaces, and skipped files", func(t *testing.T) {
		b.show(t, files, req)
		for _, atom := range []string{"raise KeyError", "exit code 2"} {
			b.search(atom)
			b.sees("#panel", "of 1 file", "z/two  spaces.py")
			b.press("Enter")
			b.sees("#file .found", atom)
		}
		b.search("go.su")
		b.sees("#panel", "of 1 skipped file", "go.sum", "Skipped: lock file")
		b.search("(pigments")
		b.sees("#panel", "of 0 files", "was not searched")
	})

	t.Run("exact matches come first and are marked", func(t *testing.T) {
		b.show(t, files, req)
		b.search("flush_queue")
		b.expect(listed, "z/two  spaces.py,a/flush.py,a/settle.py")
		for range 2 { // the second time, the file is open already
			b.follow(2)
			b.inView(first("#file .code .exact"))
			b.expect(focused, "file")
			b.eval(first("#file") + ".scrollTop = 0")
		}
	})

	t.Run("definitions come before docs, and whole words before parts", func(t *testing.T) {
		b.show(t, map[string]string{
			"README.md":          "# send\n\nCall `send` or `send_mail`.\n",
			"docs/send.md":       "# send_mail\n",
			"a/use.py":           "resend_all(1)\n",
			"b/inside.py":        "def godsend():\n    pass\n",
			"c/word.js":          "function batchSend() {}\n",
			"d/long.py":          "def send_mail_again():\n    pass\n",
			"e/short.py":         "def send_mail():\n    pass\n",
			"tests/test_post.py": "def send():\n    pass\n",
			"z/post.py":          "def send():\n    pass\n",
		}, engine.BuildRequest{Intent: "what does the README say", Coverage: "atoms"})
		b.search("send")
		b.expect(listed, "z/post.py,tests/test_post.py,e/short.py,d/long.py,c/word.js,b/inside.py,"+
			"a/use.py,docs/send.md,README.md")
		for _, part := range []string{"send_ma", "sendMail", "send mail"} {
			b.search(part)
			b.expect(listed+".slice(0, 2)", "e/short.py,d/long.py")
			b.sees("#panel a", "Defines send_mail")
		}
		b.search("README.md")
		b.expect(listed+"[0]", "README.md")
	})

	t.Run("Escape keeps the place in a list", func(t *testing.T) {
		const at = "document.activeElement.dataset.path + location.hash"
		b.show(t, files, req)
		b.search("flush_queue")
		b.press("Enter", "Escape")
		b.expect(at, "z/two  spaces.py#/")
		b.press("Tab", "Enter")
		b.sees("#file h2", "flush.py")
		b.press("Escape", "Tab")
		b.expect(at, "a/settle.py#/")

		b.press("/", "Escape")
		b.sees("[aria-selected=true]", "Answer")
		b.eval(first("#panel a") + ".focus()")
		b.press("/", "x", "Escape")
		b.expect("document.activeElement === "+first("#panel a"), "true")
	})

	t.Run("at 390 px the results are under the box", func(t *testing.T) {
		b.show(t, files, req)
		b.emulate(390, "light")
		b.follow(0)
		b.search("flush_queue(orders")
		b.inView(first("#panel a"))
		b.press("Enter")
		b.inView(first("#file .exact"))
		b.expect("document.documentElement.scrollWidth <= innerWidth", "true")
	})

	t.Run("arrows on load, and copying a ref", func(t *testing.T) {
		b.show(t, files, req)
		b.press("ArrowRight")
		b.expect(focused, "map")
		b.search("two  spaces")
		b.press("Enter")
		b.sees("#file .span .ref", "z/two  spaces.py:1-3@")
		b.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text; }`)
		b.press("Tab", "Tab", "Enter")
		b.expect("window.copied", b.eval(first("#file .span .ref code")+".innerText"))
		b.sees("#file .span .ref", "Copied")
	})

	t.Run("what the globs left out", func(t *testing.T) {
		b.show(t, files, engine.BuildRequest{Intent: "### Describe the bug\n\nsettle_all is slow", Include: []string{"a/**"}})
		b.expect("document.title", "settle_all is slow · Resident")
		b.sees("#claim", "Left out by --include a/**: 6 files.")
		b.eval(first("#tab2") + ".click()")
		b.sees("#panel", "6 files. No other file was skipped.")
	})
}

func TestPointersInChromium(t *testing.T) {
	b := startBrowser(t)
	for label, budget := range map[string]int{"Lead": engine.AutoBudget, "Lead in a given budget": 2500} {
		t.Run(label, func(t *testing.T) {
			d := b.show(t, crowdedTree(), engine.BuildRequest{Intent: "how is an order settled", Coverage: "graded", Budget: budget})
			places := placesOf(d, "leads")
			if budget == engine.AutoBudget {
				b.sees("#spending", "Leads")
				b.sees("#totals", "Budget auto")
			}
			if len(places) == 0 {
				t.Fatal("the residency points at nothing")
			}
			b.expect(pixels(lightLeads)+" > 100", "true")
			link := first(fmt.Sprintf(`#panel a[href="#/%s:%d"]`, places[0].Path, places[0].Start))
			b.jumpTo("Leads")
			b.inView(link)
			b.eval(link + ".click()")
			b.sees("#file .target", "Lead", places[0].Name, places[0].Ref, "pointed at")
			b.expect(first("#file .target pre"), "null")
			b.search(places[0].Name)
			b.sees("#panel a", "Defines "+places[0].Name)
		})
	}
}

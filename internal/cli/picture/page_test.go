package picture

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"resident/internal/answer/plan"
	"resident/internal/engine"
)

// pixels counts the map's pixels that have a colour.
func pixels(rgb string) string {
	return `[document.querySelector("canvas")].map((c) => {
		const copy = new OffscreenCanvas(c.width, c.height).getContext("2d");
		copy.drawImage(c, 0, 0);
		const all = copy.getImageData(0, 0, c.width, c.height).data, [r, g, b] = [` + rgb + `];
		return all.filter((_, i) => i % 4 === 0 && all[i] === r && all[i + 1] === g && all[i + 2] === b).length;
	})[0]`
}

const (
	lightVerbatim = "0xec, 0x74, 0x10"
	lightLeads    = "0xf8, 0xcb, 0x9c"
	darkVerbatim  = "0xff, 0xb0, 0x4a"
	listed        = `[...document.querySelectorAll("#panel a")].map((a) => a.dataset.path)`
	focused       = "document.activeElement.id"
)

// follow clicks one of the panel's links, and waits until its file is open.
func (b *browser) follow(index int) {
	b.t.Helper()
	link := fmt.Sprintf(`document.querySelectorAll("#panel a")[%d]`, index)
	b.eval(link + ".click()")
	b.expect(link+".ariaCurrent", "true")
}

func TestInChromium(t *testing.T) {
	b := startBrowser(t)
	small := pageOf(t, smallTree(), "rename retry_delay")

	t.Run("keyboard", func(t *testing.T) {
		b.open(t, small)
		b.sees("header", "rename retry_delay", "Every atom of 4 files, verified. 2 lines verbatim.", "Budget auto, as needed")
		b.press("Tab", "Tab", "Tab", "Tab")
		b.expect(focused, "map")
		b.sees("#tip", "art/", "2 files", "Every atom 100%")
		b.press("ArrowRight")
		b.sees("#spoken", "net: 1 file", "Verbatim 100%")
		b.press("Enter", "Enter")
		b.expect(focused, "file")
		b.sees("#file", "lines 1–2", "net/retry.py:1-2@", strings.TrimSpace(retrySource))
		b.expect(`document.querySelector("#file .why").textContent !== ""`, "true")
		b.press("Escape", "Backspace")
		b.expect(focused, "map")
		b.sees("#tip", "net/")

		b.press("Home", "Enter", "End")
		b.sees("#tip", "art/old/")
		b.press("Home", "Enter")
		b.sees("#file", "Tombstone", "lines 1–200", "paint_39", "PAINT_TINT")
		b.expect(`document.querySelector("#file .defined").textContent`, "paint_0")

		b.press("Tab", "Tab", "Tab", "ArrowRight", "ArrowRight") // past the refs of the file and its span
		b.sees("#panel", "lock file", "go.sum")
		b.press("ArrowLeft", "Tab", "Tab", "Tab", "Enter")
		b.expect("location.hash", "#/art/old")
		b.expect(focused, "map")
	})

	t.Run("search", func(t *testing.T) {
		b.open(t, small)
		b.press("/", "G", "l", "a", "z", "e", "_", "1", "9")
		b.sees("#panel", "of 1 file", "art/old/glaze.py")
		b.press("Enter")
		b.sees("#file .found", "glaze_19")
		b.press("/", "Escape")
		b.expect(`document.querySelector("#search").value + `+focused, "file")
	})

	t.Run("mouse and history", func(t *testing.T) {
		b.open(t, small)
		b.click(200, 400)
		b.sees("#crumbs", "art", "paint.py")
		b.eval(`new Promise((done) => { addEventListener("hashchange", done); history.back(); })`)
		b.expect(`document.querySelector("#crumbs").innerText + document.querySelector("#map").hidden`, "Repositoryfalse")
		b.eval(`location.hash = "#/%E0%A4%A"`)
		b.expect(`document.querySelector("#crumbs").innerText`, "Repository")
	})

	t.Run("themes and a narrow window", func(t *testing.T) {
		b.open(t, small)
		b.expect(pixels(lightVerbatim)+" > 1000", "true")
		b.emulate(340, "dark")
		b.expect(pixels(darkVerbatim)+" > 100", "true")
		b.expect("getComputedStyle(document.body).backgroundColor", "rgb(12, 15, 20)")
		b.press("Tab", "Enter")
		b.expect(pixels(darkVerbatim), "0")
		for _, hash := range []string{"#/", "#/net/retry.py"} {
			b.eval("location.hash = " + strconv.Quote(hash))
			b.expect("document.documentElement.scrollWidth <= innerWidth", "true")
		}
	})

	t.Run("names and content stay text", func(t *testing.T) {
		const markup = `</script><script>document.title="taken"</script><img src=x onerror="document.title='taken'"><!-- {{script}} &amp;`
		names := map[string]string{ // to how each is shown
			`<img src=x onerror=alert(1)>.py`: `<img src=x onerror=alert(1)>.py`,
			`</script><b>.py`:                 `script><b>.py`,
			`__proto__/constructor`:           `constructor`,
			`"a" 'b' #1:2 100%?.py`:           `"a" 'b' #1:2 100%?.py`,
			"{{data}}.py":                     "{{data}}.py",
			"two\nlines\u202eyp.py":           `two\nlines\u202eyp.py`,
			"日本語😀.py":                         "日本語😀.py",
		}
		files := map[string]string{"<i>skipped.lock": "x"}
		for name := range names {
			files[name] = "retry_delay = 1 # " + markup + "\n"
		}
		b.open(t, pageOf(t, files, "retry_delay "+markup))
		b.sees("h1", markup)
		var shown []string
		for i := range len(strings.Split(b.eval(listed), ",")) {
			b.follow(i)
			b.sees("#file", markup)
			shown = append(shown, b.eval(`document.querySelector("#file h2").textContent`))
		}
		for _, want := range names {
			if !strings.Contains(strings.Join(shown, "\n"), want) {
				t.Errorf("no file was shown as %q among %q", want, shown)
			}
		}
		b.eval(`document.querySelector("#tab2").click()`)
		b.sees("#panel", "<i>skipped.lock")
		b.expect(`[document.scripts.length, document.querySelectorAll("img, i").length, document.title === "taken"]`, "2,0,false")
		b.expect(`Promise.resolve().then(() => { document.body.innerHTML = "<p>"; }).catch((e) => e.name)`, "TypeError")
		b.complaints = nil // the policy has just reported that refusal
	})

	t.Run("compressed text and a lead", func(t *testing.T) {
		d := dataOf(t, smallTree(), engine.BuildRequest{Intent: "rename retry_delay"})
		d.Files[0].Spans = []span{{Start: 1, End: 2, Form: plan.Compressed, Tokens: 20, Text: "doubles each time", Atoms: []string{"MAX_DELAY"}}}
		lead := place{Path: "art/paint.py", Start: 6, End: 8, Name: "paint_1", Ref: "art/paint.py:6-8"}
		d.Sections = []section{{Kind: "evidence"}, {Title: "Leads", Kind: "leads", Places: []place{lead}}}
		b.showData(t, d)
		b.follow(0)
		b.sees("#file", "Compressed", "doubles each time", "MAX_DELAY")
		b.follow(1)
		b.sees("#file .target", "Lead", "paint_1", "art/paint.py:6-8")
	})

	t.Run("nothing resident", func(t *testing.T) {
		b.open(t, pageOf(t, map[string]string{"go.sum": "x\n"}, "anything"))
		b.press("Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter")
		b.sees("#nothing", "no resident text")
	})

	t.Run("ten thousand files", func(t *testing.T) {
		// Made up, since reading that many is the engine's affair.
		d := dataOf(t, smallTree(), engine.BuildRequest{Intent: "rename retry_delay"})
		for i := range 10_000 {
			d.Files = append(d.Files, file{Path: fmt.Sprintf("bulk/f%d.py", i), Tokens: 20_000 - i, Lines: 9, Depth: plan.DepthName})
		}
		b.showData(t, d)
		b.expect(pixels(lightVerbatim)+" > 0", "true")
		b.press("Tab", "Tab", "Tab", "Tab", "Enter", "End")
		b.sees("#tip", "bulk/f9999.py", "10,001 tokens")
		b.press("Tab", "ArrowRight")
		b.sees("#panel", "10,000 files", "Show more (9,850 left)")
		b.expect(`document.querySelectorAll("*").length < 2000`, "true")
	})
}

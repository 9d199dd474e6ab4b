package picture

import (
	"bufio"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A browser is one tab of a headless Chromium, driven by the DevTools protocol over two pipes.
type browser struct {
	t       *testing.T
	in, out *os.File
	replies *bufio.Reader
	id      int
	session string
	// complaints are the page's exceptions and logged errors, and requests what it asked for.
	complaints, requests []string
}

type object = map[string]any

func startBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("RESIDENT_TEST_CHROMIUM") != "required" {
		t.Skip("chromium is not on PATH")
	}
	must(t, err)
	home := t.TempDir()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir=" + home,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium has no sandbox for root
	}
	theirIn, in, err := os.Pipe()
	must(t, err)
	out, theirOut, err := os.Pipe()
	must(t, err)
	cmd := exec.Command(path, args...)
	cmd.ExtraFiles, cmd.Env = []*os.File{theirIn, theirOut}, append(os.Environ(), "HOME="+home)
	// Wait then lasts until Chromium's children have let go of the folder too.
	cmd.Stderr, cmd.WaitDelay = new(strings.Builder), 10*time.Second
	must(t, cmd.Start())
	must(t, cmp.Or(theirIn.Close(), theirOut.Close()))
	t.Cleanup(func() {
		_ = in.Close() // which ends Chromium
		stuck := time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() })
		defer stuck.Stop()
		_, _ = cmd.Wait(), out.Close()
	})

	b := &browser{t: t, in: in, out: out, replies: bufio.NewReader(out)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", object{})
	}
	b.call("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	return b
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.id++
	request := object{"id": b.id, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	must(b.t, err)
	_, err = b.in.Write(append(data, 0))
	must(b.t, cmp.Or(err, b.out.SetReadDeadline(time.Now().Add(2*time.Minute))))
	for {
		data, err := b.replies.ReadBytes(0)
		must(b.t, err)
		var m struct {
			ID            int
			Method        string
			Result, Error object
			Params        struct{ Request struct{ URL string } }
		}
		must(b.t, json.Unmarshal(data[:len(data)-1], &m))
		switch {
		case m.Error != nil:
			b.t.Fatalf("%s: %v", method, m.Error)
		case m.ID == b.id:
			return m.Result
		case m.Method == "Network.requestWillBeSent":
			b.requests = append(b.requests, m.Params.Request.URL)
		case m.Method == "Runtime.exceptionThrown", m.Method == "Log.entryAdded", m.Method == "Runtime.consoleAPICalled":
			b.complaints = append(b.complaints, string(data))
		}
	}
}

// open shows a page, and at the end of the test checks that it loaded nothing else and had no error.
func (b *browser) open(t *testing.T, page []byte) {
	b.t, b.complaints, b.requests = t, nil, nil
	path := filepath.Join(t.TempDir(), "picture.html")
	must(t, os.WriteFile(path, page, 0o600))
	b.emulate(1280, "light")
	b.call("Page.navigate", object{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	b.eval(`new Promise((done) => document.readyState === "complete" ? done() : addEventListener("load", done))`)
	t.Cleanup(func() {
		if b.eval("0"); len(b.complaints) > 0 || len(b.requests) != 1 {
			t.Errorf("errors: %q; requests: %q", b.complaints, b.requests)
		}
	})
}

func (b *browser) emulate(width int, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
}

// eval returns an expression as a string, once the page has drawn what it was about to.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", object{"awaitPromise": true, "expression": `new Promise((drawn) =>
		requestAnimationFrame(() => setTimeout(drawn))).then(() => ` + expression + `).then(String)`})
	if reply["exceptionDetails"] != nil {
		b.t.Fatalf("%s: %v", expression, reply["exceptionDetails"])
	}
	return reply["result"].(object)["value"].(string)
}

// expect waits for a value, since the page hears of a new size or theme some frames late.
func (b *browser) expect(expression, want string) {
	b.t.Helper()
	got := b.eval(expression)
	for deadline := time.Now().Add(10 * time.Second); got != want && time.Now().Before(deadline); {
		got = b.eval(expression)
	}
	if got != want {
		b.t.Errorf("%s\n got %q\nwant %q", expression, got, want)
	}
}

// sees checks the text that is on show in an element.
func (b *browser) sees(selector string, texts ...string) {
	b.t.Helper()
	got := b.eval(`[document.querySelector("` + selector + `")].map((e) => e.checkVisibility() ? e.innerText : "")`)
	for _, want := range texts {
		if !strings.Contains(got, want) {
			b.t.Errorf("%s shows %.600q, without %q", selector, got, want)
		}
	}
}

func (b *browser) press(keys ...string) {
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "Backspace": 8}
	for _, key := range keys {
		event := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": codes[key]}
		if key == "Enter" {
			event["text"] = "\r"
		} else if len(key) == 1 {
			event["text"] = key
		}
		b.call("Input.dispatchKeyEvent", event)
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key})
	}
}

func (b *browser) click(x, y int) {
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

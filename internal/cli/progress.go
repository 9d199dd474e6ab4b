package cli

import (
	"io"
	"os"
	"runtime"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A progress shows a bar for work that takes long enough to notice, and only
// on a terminal. It uses no colour, so NO_COLOR holds.
type progress struct {
	w     io.Writer
	start time.Time
	stage string
	bar   *progressbar.ProgressBar
}

func newProgress(w io.Writer) *progress {
	t, _ := w.(terminal)
	if w = t.raw; os.Getenv("TERM") == "dumb" {
		w = nil
	}
	return &progress{w: w, start: time.Now()}
}

// update is an engine.Progress. Errors in drawing are not worth failing for.
func (p *progress) update(stage string, done, total int) {
	const noticeable = 400 * time.Millisecond
	if p.w == nil || time.Since(p.start) < noticeable {
		return
	}
	if p.bar == nil || stage != p.stage {
		p.clear()
		p.stage, p.bar = stage, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.w), progressbar.OptionSetDescription(stage), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			// Spaces would leave the terminal's own "^C" behind the bar. Old Windows consoles know only spaces.
			progressbar.OptionUseANSICodes(runtime.GOOS != "windows"))
	}
	_ = p.bar.Set(done)
}

// clear removes the bar, before anything else is printed.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

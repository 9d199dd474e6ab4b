package picture

import (
	"strings"

	"resident/internal/base/tokens"
	"resident/internal/engine"
	"resident/internal/residency/format"
	"resident/internal/residency/plan"
	"resident/internal/residency/render"
)

// spending divides a residency's tokens by what their lines are for.
type spending struct {
	Verbatim   int `json:"verbatim"`
	Compressed int `json:"compressed"`
	// Atoms and Definitions are the tombstones of files at those depths.
	Atoms       int `json:"atoms"`
	Definitions int `json:"definitions"`
	Paths       int `json:"paths"`
	Skipped     int `json:"skipped"`
	// Frame is the header, the fence, and the notes on mentions and on what did not fit.
	Frame int `json:"frame"`
}

// measure counts the rendered text line by line, so that the parts add up to
// the whole. costs has the size of each planned file's block.
func measure(r *engine.Residency) (s spending, costs []int) {
	totals := tokens.ByLine(r.Text)
	line := 0
	// take returns the tokens of the text's next lines.
	take := func(lines int) int {
		from := line
		line = min(line+lines, len(totals)-1)
		return int(totals[line] - totals[from])
	}
	s.Frame = take(strings.Count(r.Document.Opening(), "\n") + 1)

	files := r.Plan.Files
	costs = make([]int, len(files))
	i := 0
	for _, b := range r.Document.Blocks {
		if !strings.HasPrefix(b.Head, "# ") {
			*s.section(b.Head) += take(height(b))
			continue
		}
		// Blocks are in the plan's order, though not every file has one.
		for !strings.HasPrefix(b.Head+" ", "# "+format.Path(files[i].Path)+" ") {
			i++
		}
		costs[i] = take(1)
		s.Paths += costs[i]
		for _, item := range b.Items {
			n := take(height(format.Block{Items: []format.Item{item}}))
			*s.item(item.Form, files[i].Depth) += n
			costs[i] += n
		}
	}
	s.Frame += take(len(totals))
	return s, costs
}

// height returns how many lines a block is written on.
func height(b format.Block) int {
	const fenceLines = 2
	d := format.Document{Blocks: []format.Block{b}}
	return strings.Count(d.Fenced(), "\n") - fenceLines
}

func (s *spending) section(head string) *int {
	switch head {
	case render.NamesHead, render.FoldersHead:
		return &s.Paths
	case render.SkippedHead, render.SummariesHead:
		return &s.Skipped
	}
	return &s.Frame
}

func (s *spending) item(form format.Form, depth plan.Depth) *int {
	switch {
	case form == format.Verbatim:
		return &s.Verbatim
	case form == format.Counted:
		return &s.Compressed
	case depth == plan.DepthDefinitions:
		return &s.Definitions
	}
	return &s.Atoms
}

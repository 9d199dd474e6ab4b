package engine

import (
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/internal/format"
)

// The verifier's own tests falsify excerpts, counts and coverage, and each kind's tests its own claims.
func TestTheVerifierFindsEachOtherFalseClaim(t *testing.T) {
	files := tree{"rates.csv": "day,rate\n" + strings.Repeat("monday,12\n", 2000), "latin.txt": "caf\xe9\n"}
	for name, text := range doors {
		files[name] = text
	}
	e := files.ranked(t)
	uses, absent := build(t, e, auto("who calls Door.Close?")), build(t, e, auto("why do zebras leave"))
	summary := build(t, e, BuildRequest{})
	adding := func(c claim.Claim) string { return c.Write().String() + claim.SkippedHead }
	link := func(line, depth int) string {
		l := claim.Link{Path: "use.go", Line: line, Depth: depth, From: "leave", To: "Close", Text: "front.Close()"}
		return adding(claim.Links{Title: "callers", List: []claim.Link{l}})
	}
	traced := func(lines, hidden int) string {
		return adding(claim.Count{Head: claim.TracedHead, Names: []claim.Name{{Text: "open wide", Lines: lines, Hidden: hidden}}})
	}
	for _, c := range []struct {
		r              *Residency
		old, new, want string
	}{
		{uses, "use(1 of 1)", "use(2 of 2)", "is said to have"},
		{uses, " other(0 of 2)", "", "is said to have"},
		{uses, "\nuse.go 44\n", "\nuse.go 16 44\n", "line 16 is not a shown line that may be a use"},
		{uses, "\nuse.go 44\n", "\n", "is not marked so"},
		{uses, "door.go 7-7 ", "door.go 7-70 ", "do not exist"},
		{absent, "- zebras", "- zebras front", "front is said to be in no file"},
		{summary, "monday", "sunday", "not its summary"},
		{summary, format.CaveatsHead + "\n", format.CaveatsHead + "\nnothing else\n", "not searched is wrong"},
		{summary, summary.Caveats.Blocks()[0].String(), "", "not searched is wrong"},
		{summary, claim.SkippedHead, adding(claim.Change{From: "since today"}), "there is none"},
		{summary, claim.SkippedHead, link(16, 1), ""},
		{summary, claim.SkippedHead, link(16, 2), "hangs from none"},
		{summary, claim.SkippedHead, link(15, 1), "does not read as"},
		{summary, claim.SkippedHead, link(1600, 1), "does not read as"},
		{summary, claim.SkippedHead, traced(2, 2), ""},
		{summary, claim.SkippedHead, traced(2, 0), "is on 2 with 2 not shown"},
		{summary, claim.SkippedHead, claim.SeeHead + "tests\nuse.go 3-4 leave\n" + claim.SkippedHead, ""},
		{summary, claim.SkippedHead, claim.SeeHead + "tests\nused.go 3-4 leave\n" + claim.SkippedHead, "do not exist"},
	} {
		err := verifyWith(t, c.r, c.old, c.new)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

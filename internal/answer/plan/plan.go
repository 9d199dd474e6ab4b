// Package plan decides what a residency shows of each file, within a number of tokens.
//
// It works on estimates. The engine counts the rendered text and plans again
// with less or more room until the two agree.
package plan

import (
	"resident/internal/answer/overview"
	"resident/internal/base/lines"
	"resident/internal/snapshot"
	"resident/ledger"
	"resident/pager"
)

// Coverage is what a residency claims.
type Coverage string

// The coverages.
const (
	CoverAtoms    Coverage = "atoms"    // every atom of every resident file
	CoverGraded   Coverage = "graded"   // every file at some depth
	CoverEvidence Coverage = "evidence" // nothing
)

// Depth is how much of a file is accounted for, besides its shown lines.
type Depth string

// The depths, from most to least.
const (
	DepthAtoms       Depth = "atoms"
	DepthDefinitions Depth = "definitions"
	DepthName        Depth = "name"
	DepthFolder      Depth = "folder"
	DepthNone        Depth = "none"
)

// Form is how a span is shown.
type Form string

// The forms.
const (
	Verbatim   Form = "verbatim"
	Compressed Form = "compressed"
	Tombstone  Form = "tombstone"
)

// A Goal is what a plan is for, besides its size.
type Goal struct {
	Coverage Coverage
	// Auto stops the evidence where more is unlikely to pay.
	Auto bool
}

// A Plan is a residency before it is rendered.
type Plan struct {
	Goal
	// Files are the resident files: those with evidence, best first, then the rest by path.
	Files []File
	// Folders count the files at DepthFolder.
	Folders []Entry
	// Skipped accounts for every other file, and Summaries says more of some.
	Skipped   []Reason
	Summaries []*snapshot.File
	// Mentions are the identifiers that the intent names, less Unsearched others.
	Mentions   []Mention
	Unsearched int
	// Symbols are the definitions whose uses it asks about, and Possible the lines in view that only may be uses, by path.
	Symbols  []Symbol
	Possible map[string][]int
	// Unfit are the best of the UnfitCount relevant segments that are not shown whole. A plan with leads has none.
	Unfit      []Unfit
	UnfitCount int
	// First are the best few passages, and Leads those that rank next after the evidence.
	First, Leads []Place
	// Absent are the intent's words that no resident file holds.
	Absent []string
	// Weak is set when little ties the evidence to the intent.
	Weak bool
	// Overview is set if that is what the intent asks for.
	Overview  *overview.Overview
	Analogies []Analogy
	FollowUp
	// Change is nil unless a change is part of the intent.
	Change *Change
	// Evidence is the estimated size of the shown text.
	Evidence int
	// Spent is the estimated size.
	Spent int
	// Tight is set when more room would show more evidence.
	Tight bool
}

// FollowUp relates a plan to what the agent holds.
type FollowUp struct {
	// Held is evidence that is not shown again, and HeldLeads counts such leads.
	Held      []Place
	HeldLeads int
	// Changed and Gone are held files that are no longer as they were.
	Changed, Gone []string
}

// A Place is some lines of a file, and what they are.
type Place struct {
	Path string
	lines.Range
	Name string
}

// A File is the plan for one resident file.
type File struct {
	*snapshot.Analysed
	Depth Depth
	// Spans cover every line once. They are nil where the file has no block.
	Spans []Span
	// Evidence is set when any span is not a tombstone.
	Evidence bool
	// Listed is set when an overview or an analogy names the file.
	Listed bool
	// AllHeld is set when the agent holds every atom of the file, and SomeHeld when its spans leave out any for that reason.
	AllHeld, SomeHeld bool
}

// A Span is a run of lines in one form.
type Span struct {
	Start, End int
	Form       Form
	// Atoms are those that the span lists.
	Atoms []ledger.Atom
	// Body is the text of a compressed span.
	Body string
	// Why says what admitted a span that is not a tombstone.
	Why []string
}

// A Reason is the skipped files that share one.
type Reason struct {
	Reason  string
	Entries []Entry
}

// An Unfit is a relevant segment for which there was no room.
type Unfit struct {
	Ref  pager.Ref
	Name string
}

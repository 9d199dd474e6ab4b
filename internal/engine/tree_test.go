package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/internal/answer/verify"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/judge"
	"resident/segment"
)

// A tree is files by path.
type tree map[string]string

func (files tree) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	files.writeTo(t, dir)
	return dir
}

func (files tree) writeTo(t testing.TB, dir string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

// open serves the files with the marker judge.
func (files tree) open(t testing.TB) *Engine {
	t.Helper()
	return open(t, Config{Roots: []string{files.write(t)}, Judge: marker})
}

func open(t testing.TB, c Config) *Engine {
	t.Helper()
	e, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

// A judgeFunc is a whole judge, and a bySegment one that looks at each segment alone.
type (
	judgeFunc func(context.Context, judge.Request) (judge.Ruling, error)
	bySegment func(segment.Segment) judge.Verdict
)

func (judgeFunc) Name() string { return "stub" }
func (bySegment) Name() string { return "stub" }

func (j judgeFunc) Judge(ctx context.Context, req judge.Request) (judge.Ruling, error) {
	return j(ctx, req)
}

func (j bySegment) Judge(_ context.Context, req judge.Request) (judge.Ruling, error) {
	ruling := judge.Ruling{Verdicts: make([][]judge.Verdict, len(req.Files))}
	for i, f := range req.Files {
		for _, s := range f.Segments {
			ruling.Verdicts[i] = append(ruling.Verdicts[i], j(s))
		}
	}
	return ruling, nil
}

// marker keeps the segments that say "keep", so that no test depends on the ranking.
var marker = bySegment(func(s segment.Segment) judge.Verdict {
	if n := strings.Count(s.Text, "keep"); n > 0 {
		return judge.Verdict{Outcome: judge.Kept, Score: float64(n)}
	}
	return judge.Verdict{Outcome: judge.Dropped}
})

var hashes = regexp.MustCompile(`@\d{12}`)

// question names no identifier, so it brings no mentions.
const question = "what should be here"

// build asks for the full guarantee in a fixed budget, unless the request says otherwise.
func build(t testing.TB, e *Engine, req BuildRequest) *Residency {
	t.Helper()
	if req.Intent == "" {
		req.Intent = question
	}
	req.Budget, req.Coverage = cmp.Or(req.Budget, AutoCeiling), cmp.Or(req.Coverage, "atoms")
	r, err := e.Build(t.Context(), req)
	if err != nil {
		t.Fatalf("%+v: %v", req, err)
	}
	if r.Tokens != tokens.Count(r.Text) || req.Budget > 0 && r.Tokens > req.Budget {
		t.Fatalf("it claims %d tokens and has %d, for a budget of %d", r.Tokens, tokens.Count(r.Text), req.Budget)
	}
	return r
}

// page and atoms return what a client would read, be it an error.
func page(t testing.TB, e *Engine, path string, refs ...string) string {
	pages, err := e.Page(t.Context(), PageRequest{Refs: refs, Path: path})
	if err != nil {
		return err.Error()
	}
	return pages.Document.String()
}

func atoms(t testing.TB, e *Engine, req AtomsRequest) string {
	d, err := e.Atoms(t.Context(), req)
	if err != nil {
		return err.Error()
	}
	return d.String()
}

// says checks that text holds each string, and none of those that start with "!".
func says(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if absent, ok := strings.CutPrefix(want, "!"); strings.Contains(text, absent) == ok {
			t.Errorf("want %q in:\n%.3000s", want, text)
		}
	}
}

func isKind(err error, kind ErrorKind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

var coverages = []string{string(claim.CoverAtoms), string(claim.CoverGraded), string(claim.CoverEvidence)}

// verifyWith verifies a residency again, with one piece of its text replaced and a fence that fits.
func verifyWith(t *testing.T, r *Residency, old, replacement string) error {
	t.Helper()
	header, body, _, err := format.Unwrap(r.Text)
	if err != nil || !strings.Contains(header+body, old) {
		t.Fatalf("no %q (%v) in:\n%s", old, err, r.Text)
	}
	text := strings.Replace(header, old, replacement, 1) + format.Wrap(strings.Replace(body, old, replacement, 1))
	resolver := symbol.NewResolver(r.Files())
	_, err = verify.Residency(t.Context(), text, claim.Tree{
		Snapshot: r.Snapshot, Change: r.Change, Held: r.Held, Caveats: r.Caveats,
		Resolver: func() *symbol.Resolver { return resolver },
	})
	return err
}

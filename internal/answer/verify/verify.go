// Package verify checks a residency's claims against the files. It reads the
// rendered text and never the plan, so a fault in planning or rendering cannot
// vouch for itself.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/parallel"
	"resident/internal/format"
)

// Residency reads a residency and checks every claim of it. If its header says that it builds on
// what the tree's Held stands for, they are checked for the two together. Its errors may hold paths.
func Residency(ctx context.Context, text string, tree claim.Tree) (*claim.Answer, error) {
	header, a, err := read(text, tree)
	if err != nil {
		return nil, err
	}
	excerpts := claim.All[claim.Excerpt](a.Claims)
	err = parallel.Each(ctx, len(excerpts), nil, func(i int) error { return excerpts[i].Check(ctx, a) })
	if err != nil {
		return nil, err
	}
	// The others take turns, since they share the resolver.
	heads := map[string]bool{}
	for _, c := range a.Claims {
		if _, done := c.(claim.Excerpt); !done {
			heads[c.Write().Head] = true
			if err := c.Check(ctx, a); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range claim.Required() {
		if !heads[c.Write().Head] {
			if err := c.Check(ctx, a); err != nil {
				return nil, err
			}
		}
	}
	return a, a.CheckCoverage(header)
}

func read(text string, tree claim.Tree) (header string, a *claim.Answer, err error) {
	header, body, after := text, "", ""
	if strings.Contains(text, "<resident-data") {
		if header, body, after, err = format.Unwrap(text); err != nil {
			return "", nil, err
		} else if after != "" {
			return "", nil, errors.New("text follows the fence")
		}
	}
	a = &claim.Answer{Tree: tree, Shown: claim.Shown{}}
	if a.Coverage, err = claim.ReadCoverage(header); err != nil {
		return "", nil, err
	}
	if a.Coverage.Since == "" {
		a.Held = nil
	} else if a.Held == nil || a.Held.ID != a.Coverage.Since {
		return "", nil, errors.New("it builds on a residency that is not held")
	}
	if a.Claims, err = claim.Read(body); err != nil {
		return "", nil, err
	}
	var paths []string
	for _, e := range claim.All[claim.Excerpt](a.Claims) {
		if paths = append(paths, e.Path); e.Verbatim() != nil {
			a.Shown[e.Path] = e.Verbatim()
		}
	}
	slices.Sort(paths)
	for i := 1; i < len(paths); i++ {
		if paths[i] == paths[i-1] {
			return "", nil, fmt.Errorf("%s: given twice", paths[i])
		}
	}
	return header, a, nil
}

package symbol

import (
	"context"
	"slices"

	"resident/internal/base/search"
	"resident/internal/project/symbol/syntax"
	"resident/segment"
)

// Referents returns the definitions that a name on a line refers to, through any imports and aliases.
// It is the reverse of [Resolver.Lines]. Unless it is sure, the name may mean others too.
// It fails only when ctx is done.
func (r *Resolver) Referents(ctx context.Context, path string, line int, name string) (_ []Symbol, sure bool, _ error) {
	r.ctx = ctx
	s := r.byPath[path]
	if s == nil || s.family == syntax.Unresolved || r.parse([]*source{s}) == nil {
		return nil, false, r.err
	}
	c := referrer{target: &target{Resolver: r, Symbol: Symbol{Kind: segment.Function}}, sure: true}
	q, end := search.Word(name), s.Lines.Offset(line+1)
	for at := s.Lines.Offset(line); ; at += len(name) {
		i := q.Index(s.Text[at:end])
		if i < 0 {
			return c.found, c.sure, r.err
		}
		at += i
		for _, n := range s.tree().NamesAt(int32(at)) {
			if n.Ref != nil {
				c.add(n.Ref)
			}
		}
	}
}

// A referrer gathers what some references lead to.
type referrer struct {
	*target
	found []Symbol
	sure  bool
}

func (c *referrer) add(e *syntax.Expr) {
	for _, f := range c.resolve(e) {
		d := f.decl
		if d == nil {
			c.sure = c.sure && f.outside
			continue
		}
		var named *syntax.Expr
		if len(d.Values) == 1 && c.isAlias(d) {
			named = d.Values[0].Value
		}
		switch {
		case named != nil && named.Op == syntax.Module:
			if familyOf(d) == syntax.JavaScript {
				c.follow(d, func() { c.add(&syntax.Expr{Op: syntax.Member, X: named, Name: syntax.DefaultExport, Scope: d.Scope}) })
			}
		case isName(named):
			c.follow(d, func() { c.add(named) })
		default:
			if s := c.candidateOf(d).Symbol; !slices.Contains(c.found, s) {
				c.found = append(c.found, s)
			}
		}
	}
}

package rank

import (
	"context"

	"resident/internal/rank/intent"
)

// Prepared is what the engine has worked out already of a request that it puts to a judge. The public request has
// no room for it, and another judge may stand between the engine and the embedded one, so it travels in the context.
type Prepared struct {
	// For is the request's list of files. The rest is of no use with any other.
	For    any
	Files  []File
	Intent *intent.Intent
	Ranker Ranker
}

type preparedKey struct{}

// In returns a context that carries p.
func (p Prepared) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, preparedKey{}, p)
}

// PreparedIn returns what a context carries, which may be the zero value.
func PreparedIn(ctx context.Context) Prepared {
	p, _ := ctx.Value(preparedKey{}).(Prepared)
	return p
}

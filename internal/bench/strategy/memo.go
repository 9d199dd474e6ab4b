package strategy

import (
	"context"

	"resident/internal/base/parallel"
	"resident/internal/snapshot"
)

// A Memo keeps a value for each resident file of the last snapshot that it saw,
// so that the next one pays only for the files that differ.
type Memo[T any] struct{ values map[*snapshot.Analysed]T }

// Of returns the value of each of s.Resident, deriving those that are new on every core.
func (m *Memo[T]) Of(ctx context.Context, s *snapshot.Snapshot, derive func(*snapshot.Analysed) (T, error)) ([]T, error) {
	values := make([]T, len(s.Resident))
	err := parallel.Each(ctx, len(values), nil, func(i int) (err error) {
		var known bool
		if values[i], known = m.values[s.Resident[i]]; !known {
			values[i], err = derive(s.Resident[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	m.values = make(map[*snapshot.Analysed]T, len(values))
	for i, f := range s.Resident {
		m.values[f] = values[i]
	}
	return values, nil
}

package git

import (
	"cmp"
	"context"
	"slices"
)

// mergeBase returns the newest common ancestor that no other one descends from.
// It marks commits from both sides, newest first, and stops where they meet.
func (d *Database) mergeBase(ctx context.Context, a, b *commit) (*commit, error) {
	const fromA, fromB, superseded = 1, 2, 4
	older := func(a, b *commit) int { return cmp.Compare(a.time, b.time) }
	marks := map[id]int{}
	var queue, common []*commit // the queue has its newest last
	mark := func(c *commit, with int) {
		marks[c.id] |= with
		at, _ := slices.BinarySearchFunc(queue, c, older)
		queue = slices.Insert(queue, at, c)
	}
	// A superseded commit matters while it may still lead to a common one, as it can within one second.
	matters := func(c *commit) bool {
		return marks[c.id]&superseded == 0 || len(common) > 1 && older(c, slices.MinFunc(common, older)) >= 0
	}
	mark(a, fromA)
	mark(b, fromB)
	failure := errUnrelated
	for ctx.Err() == nil && slices.ContainsFunc(queue, matters) {
		c := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		with := marks[c.id]
		if with == fromA|fromB {
			with, common = with|superseded, append(common, c)
		}
		for n, name := range c.parents {
			if marks[name]&with == with {
				continue
			}
			if parent, err := d.parent(c, n); err == nil {
				mark(parent, with)
			} else {
				failure = err
			}
		}
	}
	i := slices.IndexFunc(common, func(c *commit) bool { return marks[c.id]&superseded == 0 })
	if i < 0 || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), failure)
	}
	return common[i], nil
}

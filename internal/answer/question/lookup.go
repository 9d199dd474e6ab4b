package question

import (
	"context"
	"slices"

	"resident/internal/answer/plan"
	"resident/internal/base/lines"
	"resident/internal/rank/intent"
)

// With its header, a lookup stays under 1,500 tokens.
var lookupAllowance = Allowance{1000, 80}

// IsLookup reports whether an intent's names are its whole answer, as in "who calls send".
func IsLookup(req plan.Request) bool { return req.Intent.Lookup != intent.NoLookup }

// GatherLookup answers with the definitions and the lines of the names. It declines if the tree has none of them.
func GatherLookup(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	if !IsLookup(in.Request) {
		return nil, nil
	}
	e, err := Find(ctx, in)
	if err != nil ||
		e.named == nil && !slices.ContainsFunc(e.Mentions, func(m Mention) bool { return m.Lines != nil }) {
		return nil, err
	}
	return func(s *plan.Sheet) {
		if s.Auto {
			s.Lead(e.Ranked, lookupAllowance.Leads)
			e.admitLookup(s)
		} else { // a budget that was given has room for the ranking too
			s.Lead(e.Ranked, questionAllowance.Leads)
			e.Admit(s, 0)
		}
	}, nil
}

func (e *Evidence) admitLookup(s *plan.Sheet) {
	e.report(s)
	room, best := s.Room().Allow(lookupAllowance.Evidence), e.named
	if best == nil {
		best = e.Best
	}
	for i, c := range best {
		if i == 0 {
			admitBest(s, s.Unbounded(), c, c)
		} else {
			admitBest(s, room, c, best[0])
		}
	}
	rooms := e.mentionRooms(s, room)
	if e.Intent.Lookup == intent.OfDefinition {
		// The definition is the answer, so the other lines are shown only if they are few.
		rooms = mentionRooms{named: room, asked: room}
	}
	shown, asked := e.admitMentions(s, rooms)
	room.Plus(asked).Fill(e.named, nil)
	// With the line before and after, an edit can be placed without another call.
	for _, l := range shown {
		around := plan.Around(e.Files[l.File].Lines, lines.Range{Start: l.Number, End: l.Number})
		room.Show(l.File, around.Start, around.End, "it stands beside a mention")
	}
}

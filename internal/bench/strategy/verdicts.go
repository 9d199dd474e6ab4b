package strategy

import (
	"context"
	"slices"

	"resident/internal/model/pack"
	"resident/internal/model/verdict"
	"resident/internal/snapshot"
	"resident/judge"
)

// Verdicts are a model's answers to every strategy's question on one snapshot.
// They are also a judge that gives the ruling of [judge.NewModel] on that
// snapshot, without asking again.
type Verdicts struct {
	// Packs is how many the tree has, and Sent how many of them the model read.
	Packs, Sent int
	// Answers counts the answers by outcome.
	Answers map[string]int

	name   string
	files  []*snapshot.File
	ruling judge.Ruling
	// packs holds each file's packs, in order.
	packs [][]askedPack
}

type askedPack struct {
	pack.Pack
	// answers is indexed by question, and nil if the pack was not sent.
	answers []verdict.Answer
}

// Ask puts all strategies' questions about the packs of the best limit segments
// to the model in one round, so that equal requests are sent once.
func Ask(ctx context.Context, client *verdict.Client, limit int, s *snapshot.Snapshot, intent string, progress func(done, total int)) (*Verdicts, error) {
	ruling, err := judge.Embedded{}.Judge(ctx, judge.Request{Intent: intent, Files: s.Judged()})
	if err != nil {
		return nil, err
	}
	candidates := make([][]pack.Candidate, len(s.Resident))
	for i, f := range s.Resident {
		for j, segment := range f.Split().Segments {
			v := ruling.Verdicts[i][j]
			candidates[i] = append(candidates[i], pack.Candidate{Segment: segment, Relevant: v.Relevant(), Score: v.Score})
		}
	}
	// Packs come best first and their bounds ignore the limit, so sent is a prefix of all.
	all := pack.Select(candidates, 0, client.MaxContentTokens())
	sent := all
	if limit > 0 {
		sent = pack.Select(candidates, limit, client.MaxContentTokens())
	}
	var asked []verdict.Question
	for _, p := range sent {
		for q := range questions {
			asked = append(asked, q.ask(intent, s.Resident[p.File].Path, p.Text))
		}
	}
	answers, err := client.Ask(ctx, asked, progress)
	if err != nil {
		return nil, err
	}

	v := &Verdicts{
		Packs: len(all), Sent: len(sent), Answers: map[string]int{},
		name: client.Name(), files: s.Resident, ruling: ruling, packs: make([][]askedPack, len(s.Resident)),
	}
	for _, a := range answers {
		v.Answers[string(a.Outcome)]++
	}
	for i, p := range all {
		entry := askedPack{Pack: p}
		if i < len(sent) {
			entry.answers, answers = answers[:questions], answers[questions:]
			v.refine(p, entry.answers[withKind])
		}
		v.packs[p.File] = append(v.packs[p.File], entry)
	}
	for _, packs := range v.packs {
		slices.SortFunc(packs, func(a, b askedPack) int { return a.First - b.First })
	}
	return v, nil
}

// refine puts an answer over the embedded verdicts on a pack's segments.
func (v *Verdicts) refine(p pack.Pack, answer verdict.Answer) {
	v.ruling.IntentShortened = v.ruling.IntentShortened || answer.IntentShortened
	outcome := judge.Failed
	for o := range judge.Transport + 1 {
		if o.String() == string(answer.Outcome) {
			outcome = o
		}
	}
	var body *judge.Compressed
	if segments := v.files[p.File].Split().Segments; outcome == judge.Kept {
		body = &judge.Compressed{Start: segments[p.First].Start, End: segments[p.Last].End, Body: answer.Body}
	}
	for j := p.First; j <= p.Last; j++ {
		verdict := &v.ruling.Verdicts[p.File][j]
		verdict.Prior, verdict.Outcome, verdict.Compressed = verdict.Outcome, outcome, body
	}
}

// Name returns the model's name.
func (v *Verdicts) Name() string { return v.name }

// Judge returns the ruling on the snapshot and intent that were asked about.
func (v *Verdicts) Judge(context.Context, judge.Request) (judge.Ruling, error) { return v.ruling, nil }

package strategy

import (
	"context"

	"resident/internal/engine"
	"resident/internal/model/verdict"
	"resident/internal/snapshot"
	"resident/judge"
	"resident/segment"
)

// Verdicts are a model's answers to every strategy's question on one snapshot.
// They are also a judge that repeats the model judge's ruling on that snapshot,
// without asking again.
type Verdicts struct {
	// Packs is how many the tree has, and Sent how many of them the model read.
	Packs, Sent int
	// Answers counts the answers by outcome.
	Answers map[string]int

	name   string
	files  []*snapshot.Analysed
	ruling judge.Ruling
	// packs holds each file's packs, in order.
	packs [][]askedPack
}

type askedPack struct {
	verdict.Pack
	// answers is indexed by question, and nil if the pack was not sent.
	answers []verdict.Answer
}

// A modelJudge is a judge from [judge.NewModel], which has its [verdict.Client]'s methods.
type modelJudge interface {
	judge.Judge
	ShareAnswers() (stop func())
	Packs(file int, segments []segment.Segment) []verdict.Pack
	Ask(ctx context.Context, questions []verdict.Question, progress func(done, total int)) ([]verdict.Answer, error)
}

// Ask has a judge from [judge.NewModel] rule on a snapshot, and then puts the
// other strategies' questions about the packs that it chose. No request is sent twice.
func Ask(ctx context.Context, j judge.Judge, in engine.Input, progress func(done, total int)) (*Verdicts, error) {
	model := j.(modelJudge)
	stop := model.ShareAnswers()
	defer stop()
	files := in.ForJudge()
	ruling, err := model.Judge(ctx, judge.Request{Intent: in.Intent.Text, Files: files, Progress: progress})
	if err != nil {
		return nil, err
	}
	v := &Verdicts{Answers: map[string]int{}, name: model.Name(), files: in.Resident, ruling: ruling, packs: make([][]askedPack, len(files))}
	var sent []*askedPack
	var asked []verdict.Question
	for i, f := range files {
		packs := model.Packs(i, f.Segments)
		v.packs[i] = make([]askedPack, len(packs))
		v.Packs += len(packs)
		for k, p := range packs {
			v.packs[i][k].Pack = p
			if ruling.Verdicts[i][p.First].Prior == 0 { // the model was not asked
				continue
			}
			sent = append(sent, &v.packs[i][k])
			for q := range questions {
				asked = append(asked, q.ask(in.Intent.Text, f.Path, p.Text))
			}
		}
	}
	answers, err := model.Ask(ctx, asked, progress)
	if err != nil {
		return nil, err
	}
	v.Sent = len(sent)
	for _, a := range answers {
		v.Answers[a.Outcome.String()]++
	}
	for _, p := range sent {
		p.answers, answers = answers[:questions], answers[questions:]
	}
	return v, nil
}

// Name returns the model's name.
func (v *Verdicts) Name() string { return v.name }

// Judge returns the ruling on the snapshot and intent that were asked about.
func (v *Verdicts) Judge(context.Context, judge.Request) (judge.Ruling, error) { return v.ruling, nil }

package plan

import "resident/judge"

// CompressBest lets a model's bodies stand for the best evidence too, which
// otherwise stays verbatim. It is for comparing strategies on equal terms.
func (p *Planner) CompressBest() {
	for i, x := range p.best {
		if v := p.Verdicts[x.file][x.segment]; v.Outcome == judge.Kept && !x.guarded {
			p.best[i].compressed = v.Compressed
		}
	}
}

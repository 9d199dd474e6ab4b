package hook

import (
	"slices"
	"strings"
	"sync"

	"resident/internal/answer"
	"resident/internal/answer/claim"
	"resident/internal/engine"
	"resident/internal/format"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
)

// conversation has the words with which people steer an agent. Any large tree
// holds most of them, so the ranking alone would find "evidence" for "run the tests".
var conversation = sync.OnceValue(func() *terms.Table {
	var table terms.Table
	terms.Scan(`ok okay yeah yep yup nope nah sorry cool nice great perfect awesome excellent wrong right correct bad
		better best lgtm hmm hey bye morning evening night today tomorrow later time minute second moment long soon
		continue proceed resume keep carry ahead wait hold stop pause start begin finish done ready next last first
		previous earlier rest remaining left far back over off down through once anyway never mind forget remember
		skip ignore undo redo retry repeat approve agree sound prefer option approach plan step task todo progress
		status update explain summarise summarize summary recap tell show give list write read said mean understand
		answer question response reply message reasoning detail simple simply short shorter small smaller brief
		concise careful mistake double check verify review take put made add create delete remove change edit new
		run rerun test fail pass build compile lint format install dependency server restart deploy ship release
		git commit push pull request merge rebase squash amend stash revert reset branch main master diff conflict
		switch open close tag version bump clean save code file comment error output result broke broken break
		compute calculate handle implement define`,
		func(w *terms.Word) { table.Add(w.Parts[0]) })
	return &table
})

// A subject is what a prompt says of the code.
type subject struct {
	// topics are the stems of its words, but for those of conversation.
	topics terms.Table
	// names are what it writes as identifiers.
	names []string
}

// subjectOf returns nil if a prompt is not worth a search.
func subjectOf(prompt string) *subject {
	if first, _, _ := strings.Cut(prompt, " "); strings.LastIndex(first, "/") == 0 {
		return nil // a command of the client's
	}
	in, s := intent.Parse(prompt), new(subject)
	for _, name := range in.Names {
		if _, member := name.Member(); name.Sure {
			s.names = append(s.names, member)
		}
	}
	terms.Scan(in.Title, func(w *terms.Word) {
		const shortest = 3 // "ll" and "ve" are the ends of contractions
		for _, stem := range w.Parts {
			if w.End-w.Start >= shortest && !rank.IsStopWord(w.Key) && (w.Compound || conversation().Find(stem) < 0) {
				s.topics.Add(stem)
			}
		}
	})
	// One word is in some file by chance, unless it is a name, a path or the "project" of an overview.
	least := 2
	if len(s.names)+len(in.Places) > 0 || in.Overview != nil {
		least = 1
	}
	if len(s.topics.Terms()) < least {
		return nil
	}
	return s
}

// isAnsweredBy reports whether a residency is an overview, or puts the definition of one of the
// names first, or has good evidence that holds the topics: all of a few, or half of many.
func (s *subject) isAnsweredBy(r *engine.Residency) bool {
	definesName := func(first claim.Place) bool {
		_, member := intent.Name{Text: first.Name}.Member()
		return slices.Contains(s.names, member)
	}
	if r.Answered == answer.Overview || slices.ContainsFunc(r.Plan.First, definesName) {
		return true
	}
	var shown strings.Builder
	for _, block := range r.Document.Blocks {
		for _, item := range block.Items {
			if item.Form == format.Verbatim {
				shown.WriteString(block.Path + "\n" + item.Text)
			}
		}
	}
	found := map[int]bool{}
	terms.Scan(shown.String(), func(w *terms.Word) {
		for _, stem := range w.Parts {
			if i := s.topics.Find(stem); i >= 0 {
				found[i] = true
			}
		}
	})
	const few = 3
	topics := len(s.topics.Terms())
	return !r.Plan.Weak && len(found) >= min(few, topics) && 2*len(found) >= topics
}

package rank

import (
	"slices"
	"strings"
	"sync"

	"resident/internal/parse/filetype"
	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
)

// A query is an intent as terms.
type query struct {
	*intent.Intent
	// places are those of the intent, as the tree's paths mark them off.
	places []intent.Place
	table  terms.Table
	terms  []queryTerm // by number in table
	// qualified holds the pairs of keys that the intent joins, as in "Client.send".
	qualified terms.Table
	// phrases holds each three neighbouring words.
	phrases terms.Table
	wanted  [filetype.History + 1]bool
}

// A queryTerm says how strongly the intent holds a term, from 0 to about 2.
type queryTerm struct {
	title, prose, code float32
	// lead and span are set for the words that open the prose, and those in its code spans.
	lead, span float32
	// guess is set for the words that the caller guessed, which count as the title's too.
	guess float32
	// key is set for a whole name, and named if the intent writes it as code.
	key, named bool
	// speltOut is set for a long form, which the intent has only as a short one.
	speltOut bool
}

// weight is the term's share in the intent as a whole.
func (t queryTerm) weight() float32 { return 1.5*t.title + t.prose + 0.6*t.code }

func newQuery(in *intent.Intent, files []File) *query {
	q := &query{Intent: in, places: in.PlacesAmong(pathsOf(files))}
	q.read(q.Title, func(t *queryTerm) { t.title = 1 })
	q.read(q.Prose, func(t *queryTerm) { t.prose++ })
	q.read(q.Code, func(t *queryTerm) { t.code++ })
	const leadBytes = 500
	q.read(q.Prose[:min(len(q.Prose), leadBytes)], func(t *queryTerm) { t.lead = 1 })
	for _, word := range q.Words {
		q.read(word, func(t *queryTerm) { t.guess, t.title, t.lead, t.prose = 1, 1, 1, t.prose+1 })
	}
	for _, span := range q.Spans() {
		q.read(span, func(t *queryTerm) { t.span = 1 })
		if key, _ := terms.Name(span); !strings.Contains(span, " ") && key != 0 {
			t := q.term(key)
			t.key, t.named, t.prose = true, true, max(t.prose, 1)
		}
	}
	q.spellOut()
	saturate := func(count float32) float32 { return 2 * count / (count + 1) }
	for i := range q.terms {
		t := &q.terms[i]
		t.prose, t.code = saturate(t.prose), saturate(t.code)
	}
	scanPhrases(q.Prose+"\n"+q.Code, func(phrase terms.Term, _ [3]terms.Term) { q.phrases.Add(phrase) })
	q.wanted = wantedRoles(q.Intent)
	return q
}

// spellOut adds the long forms of the query's words, as strong as those are.
func (q *query) spellOut() {
	for n, short := range slices.Clone(q.table.Terms()) {
		for _, long := range longForms()[short] {
			if t := q.terms[n]; q.table.Find(long) < 0 {
				t.speltOut = true
				*q.term(long) = t
			}
		}
	}
}

func (q *query) term(term terms.Term) *queryTerm {
	n := q.table.Add(term)
	if n == len(q.terms) {
		q.terms = append(q.terms, queryTerm{})
	}
	return &q.terms[n]
}

func (q *query) read(text string, count func(*queryTerm)) {
	var recent [2]terms.Word // the two words before this one, nearest first
	terms.Scan(text, func(w *terms.Word) {
		named := w.Compound || w.End < len(text) && text[w.End] == '('
		gap := text[recent[0].End:w.Start]
		if recent[0].End > 0 {
			switch gap {
			case ".", "::", "#", "->", `\`, "/":
				q.qualified.Add(terms.Pair(recent[0].Key, w.Key))
				named = true
			case " ", "-":
				// "auth header" may be written authHeader, and "dry-run" dry_run.
				q.join(text[recent[0].Start:w.End], gap == "-", count)
				if recent[1].End > 0 && recent[1].End+1 == recent[0].Start && strings.ContainsRune(" -", rune(text[recent[1].End])) {
					q.join(text[recent[1].Start:w.End], gap == "-", count)
				}
			}
		}
		recent[1], recent[0] = recent[0], *w
		if IsStopWord(w.Key) && !named {
			return
		}
		t := q.term(w.Key)
		t.key, t.named = true, t.named || named
		count(t)
		for _, part := range w.Parts {
			count(q.term(part))
		}
	})
}

// join adds some neighbouring words as one name.
func (q *query) join(words string, named bool, count func(*queryTerm)) {
	key, _ := terms.Name(words)
	t := q.term(key)
	t.key, t.named = true, t.named || named
	count(t)
}

// scanPhrases visits each three neighbouring sub-words of text.
func scanPhrases(text string, visit func(phrase terms.Term, words [3]terms.Term)) {
	var w3 [3]terms.Term
	terms.Scan(text, func(w *terms.Word) {
		for _, part := range w.Parts {
			if w3 = [3]terms.Term{w3[1], w3[2], part}; w3[0] != 0 {
				visit(terms.Pair(terms.Pair(w3[0], w3[1]), w3[2]), w3)
			}
		}
	})
}

// IsStopWord reports whether a key is that of a word which is rare in code, and so would look telling.
func IsStopWord(key terms.Term) bool { return stopWords().Find(key) >= 0 }

var stopWords = sync.OnceValue(func() *terms.Table {
	var table terms.Table
	terms.Scan(`a about actual actually after again all also always am an and another any anything are as at
		be because been before behavior behaviour being believe below both bug but by can cannot com could
		currently describe did didn do does doesn doing don each either else even expect expected few fine fix
		fixed fixes following for from get gets github given go going good got had happen happens has have having he hello
		here hi how however http https i idea if in instead into is isn issue it its just know let like ll look looks
		make many may maybe me might more most much must my need no not now of on one only or other our out
		please possible pr probably problem quite rather really reproduce same say see seem seems she should so some
		something steps still such sure than thank thanks that the their them then there these they thing think this
		those though to too tried try trying up us use used using ve very via want was way we well were what when
		where whether which while who why will with without won work working works would www yes yet you your
		anyone automatically becomes codebase decide decided decides ever everything gives goes itself makes mechanism
		nobody purpose somebody someone somewhere specifically tell versus whose within`,
		func(w *terms.Word) { table.Add(w.Key) })
	return &table
})

package rank

import (
	"slices"
	"strings"

	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
)

// Absent returns the words of an intent's title that are in no file's text or
// path, whatever their case or ending, and how many words were looked for.
// Names, which have their own report, and stop words are left out.
func Absent(in *intent.Intent, files []File) (absent []string, asked int) {
	type word struct {
		text      string
		stem, key int // its numbers in table
	}
	var table terms.Table
	var words []word
	terms.Scan(in.Title, func(w *terms.Word) {
		text := in.Title[w.Start:w.End]
		const shortest = 3 // "ll" and "ve" are the ends of contractions
		if len(w.Parts) > 1 || w.Compound || len(text) < shortest || IsStopWord(w.Key) || table.Find(w.Key) >= 0 ||
			strings.ContainsFunc(text, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) ||
			slices.ContainsFunc(in.Names, func(n intent.Name) bool { return n.Sure && strings.Contains(n.Text, text) }) {
			return
		}
		words = append(words, word{text, table.Add(w.Parts[0]), table.Add(w.Key)})
	})
	found, wanted := make([]bool, len(table.Terms())), NewTermSet(&table)
	missing := slices.Clone(words)
	var hits []hit
	for _, f := range files {
		if len(missing) == 0 {
			break
		}
		hits = wanted.appendHits(hits[:0], &f.Content)
		for _, h := range hits {
			found[h.inTable] = true
		}
		path := strings.ToLower(f.Path)
		missing = slices.DeleteFunc(missing, func(w word) bool {
			return found[w.stem] || found[w.key] || strings.Contains(path, strings.ToLower(w.text))
		})
	}
	for _, w := range missing {
		absent = append(absent, w.text)
	}
	return absent, len(words)
}

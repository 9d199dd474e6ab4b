package feature

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
	"resident/internal/snapshot"
)

// An exemplar is a name, and where the tree has it.
type exemplar struct {
	Name    string
	Holders []holder
	// Spellings are the words that hold it, the most frequent first.
	Spellings []string
	// Unread counts the files of which only the path could be searched.
	Unread int
}

// A holder is a file that has the name in its text or its path.
type holder struct {
	// File is an index into the snapshot's Files.
	File int
	Path string
	// Lines hold the name as well as InText says.
	Lines          []int
	InText, InPath search.Fit
}

// findExemplars searches for the intent's exemplars. It reads nothing if there are none.
func findExemplars(ctx context.Context, s *snapshot.Snapshot, in *intent.Intent) ([]exemplar, error) {
	var found []exemplar
	for _, x := range given(s, in) {
		e, err := locate(ctx, s, core(s, x.Words))
		if err == nil && e.Holders == nil && len(x.Words) > 1 {
			e, err = locate(ctx, s, rarest(s, x.Words))
		}
		if err != nil {
			return nil, err
		}
		// A plain word that is nowhere, or nearly everywhere, was not meant as a name.
		const many = 50
		isName := e.Holders != nil && (len(e.Holders) < many || 2*len(e.Holders) < len(s.Resident))
		if (x.Sure || isName) && search.NewSpelling(e.Name).Len() > 0 && !slices.ContainsFunc(found, func(f exemplar) bool { return f.Name == e.Name }) {
			found = append(found, e)
		}
	}
	return found, nil
}

// properName is a word with a capital, within a sentence.
var properName = lazy.Regexp(`[^\p{Latin}]([A-Z][A-Za-z0-9]{2,})\b`)

// given returns what an intent names as its exemplars. The words for "like" are read only in English, so in
// another language any proper name may be one.
func given(s *snapshot.Snapshot, in *intent.Intent) []intent.Exemplar {
	if in.Exemplars != nil {
		return in.Exemplars
	}
	const most = 3
	var all []intent.Exemplar
	names := properName().FindAllStringSubmatch(in.Title, -1)
	if names == nil {
		return nil
	}
	if absent, asked := rank.Absent(in, s.Indexed()); in.MayNotBeEnglish(len(absent), asked) {
		for _, m := range names {
			if len(all) < most && spread(s, m[1]) > 0 {
				all = append(all, intent.Exemplar{Words: m[1:]})
			}
		}
	}
	return all
}

// core takes off the ends of a name that only say what kind of thing it is:
// the "MonitorType" of RabbitMqMonitorType. What is left is in all the same files and more.
func core(s *snapshot.Snapshot, words []string) string {
	const commoner, shortest = 3, 3 // how many times as many files hold a kind; letters
	name := strings.Join(words, " ")
	parts := search.Parts(name)
	isKind := func(part string, rest []string) bool {
		n := spread(s, rest...)
		return len(strings.Join(rest, "")) >= shortest && len(part) >= shortest && n > 0 && spread(s, part) >= commoner*max(spread(s, rarest(s, rest)), n)
	}
	for len(parts) > 1 {
		last := len(parts) - 1
		switch {
		case isKind(parts[last], parts[:last]):
			name, parts = name[:strings.LastIndex(name, parts[last])], parts[:last]
		case isKind(parts[0], parts[1:]):
			name, parts = name[strings.Index(name, parts[0])+len(parts[0]):], parts[1:]
		default:
			parts = nil
		}
	}
	return strings.Trim(name, " _-./")
}

// rarest returns the word that fewest files hold, though some do.
func rarest(s *snapshot.Snapshot, words []string) string {
	return slices.MinFunc(words, func(a, b string) int { return cmp.Compare(uint(spread(s, a)-1), uint(spread(s, b)-1)) })
}

// spread counts, by the index, the files that hold all of some words, apart or run together.
func spread(s *snapshot.Snapshot, words ...string) (files int) {
	_, apart := terms.Name(strings.Join(words, " "))
	_, joined := terms.Name(strings.ToLower(strings.Join(words, "")))
	for _, f := range s.Resident {
		holds := func(all []terms.Term) bool {
			return all != nil && !slices.ContainsFunc(all, func(t terms.Term) bool {
				_, found := slices.BinarySearch(f.Index.Terms, t)
				return !found
			})
		}
		if holds(apart) || holds(joined) {
			files++
		}
	}
	return files
}

func locate(ctx context.Context, s *snapshot.Snapshot, name string) (exemplar, error) {
	e, spelling, files := exemplar{Name: name}, search.NewSpelling(name), s.Files()
	holders := make([]holder, len(files))
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		h := holder{File: i, Path: files[i].Path, InPath: spelling.In(files[i].Path)}
		h.Lines, h.InText = spelling.Lines(files[i].Lines)
		holders[i] = h
		return nil
	})
	counts := map[string]int{}
	for i, h := range holders {
		if !files[i].Readable {
			e.Unread++
		}
		if h.InText == search.NoFit && h.InPath == search.NoFit {
			continue
		}
		e.Holders = append(e.Holders, h)
		if i < len(s.Resident) && h.InText == search.Distinct {
			for _, word := range wordsOn(files[i], h.Lines, spelling) {
				counts[word]++
			}
		}
	}
	e.Spellings = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return e, err
}

// wordsOn returns the distinct identifiers that hold a name on some lines.
func wordsOn(f *snapshot.File, lines []int, spelling search.Spelling) (words []string) {
	const mostLines, longest = 100, 50 // they are only a sample
	inWord := func(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }
	for _, n := range lines[:min(len(lines), mostLines)] {
		line := f.Lines.Line(n)
		spelling.Each(line, func(start, end int, fit search.Fit) {
			for start > 0 && end-start <= longest && inWord(line[start-1]) {
				start--
			}
			for end < len(line) && end-start <= longest && inWord(line[end]) {
				end++
			}
			if fit == search.Distinct && end-start <= longest {
				words = append(words, line[start:end])
			}
		})
	}
	slices.Sort(words)
	return slices.Compact(words)
}

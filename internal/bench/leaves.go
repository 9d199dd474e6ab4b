package bench

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"resident/internal/parse/filetype"
	"resident/internal/parse/worker"
	"resident/internal/snapshot"
)

// The second scorer of fidelity shares no code with package ledger, so that the
// ledger does not mark its own work.

const (
	// Shorter leaves are loop variables and small numbers, which stand in nearly any text by chance.
	shortestLeaf = 3
	// Longer ones are encoded data.
	longestLeaf = 200
)

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// leavesOf returns a file's distinct identifiers, numbers and one-word strings.
// A file without a grammar, or that defeats its grammar, has none.
func leavesOf(ctx context.Context, f *snapshot.Analysed) ([]string, error) {
	language := f.Language
	if filetype.Named(language).Grammar == nil {
		return nil, nil
	}
	leaves, err := worker.Leaves(ctx, language, strings.ReplaceAll(f.Text, "\r\n", "\n"))
	if _, defeated := errors.AsType[worker.Failure](err); err != nil && (!defeated || errors.Is(err, worker.ErrUnavailable)) {
		return nil, err
	}
	for i, leaf := range leaves {
		// Quotes and sigils are the language's, and not part of the name.
		leaves[i] = strings.TrimFunc(leaf, func(r rune) bool { return !isWordRune(r) })
	}
	leaves = slices.DeleteFunc(leaves, func(leaf string) bool {
		return len(leaf) < shortestLeaf || len(leaf) > longestLeaf || strings.ContainsFunc(leaf, unicode.IsSpace)
	})
	slices.Sort(leaves)
	return slices.Compact(leaves), nil
}

// countLeaves counts the leaves that stand in text with no letter, digit or underscore beside them.
func countLeaves(leaves []string, text string) int {
	if len(leaves) == 0 {
		return 0
	}
	// A leaf starts and ends with a word, so it can stand only where its first word does.
	starts := map[string][]int{}
	for at := 0; at < len(text); {
		word := firstWord(text[at:])
		if word != "" {
			starts[word] = append(starts[word], at)
		}
		_, size := utf8.DecodeRuneInString(text[at+len(word):])
		at += len(word) + size
	}
	kept := 0
	for _, leaf := range leaves {
		if slices.ContainsFunc(starts[firstWord(leaf)], func(at int) bool {
			rest, ok := strings.CutPrefix(text[at:], leaf)
			return ok && firstWord(rest) == ""
		}) {
			kept++
		}
	}
	return kept
}

func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isWordRune))]
}

package worker

import (
	"context"
	"strings"

	"resident/internal/parse/filetype"
	"resident/internal/parse/grammar"
)

// leavesOf, before a language's name, asks a child for leaves. It gives them as
// the names of an outline, which the parent checks like any other.
const leavesOf = "leaves of "

// Leaves returns the distinct identifiers and literals of text, which is parsed
// whole in a child. Its errors are those of [Outline].
func Leaves(ctx context.Context, language, text string) ([]string, error) {
	outline, err := shared().outline(ctx, leavesOf+language, text)
	var leaves []string
	for _, d := range outline.Definitions {
		leaves = append(leaves, text[d.Name.Start:d.Name.End])
	}
	return leaves, err
}

// answer does in a child what a request's name asks for.
func answer(name string, text []byte) grammar.Outline {
	name, wantsLeaves := strings.CutPrefix(name, leavesOf)
	language, limit := filetype.Named(name).Grammar, memoryLimit(len(text))
	if !wantsLeaves {
		return language.Outline(text, limit)
	}
	var outline grammar.Outline
	for _, leaf := range language.Leaves(text, limit) {
		outline.Definitions = append(outline.Definitions, grammar.Definition{Name: leaf})
	}
	return outline
}

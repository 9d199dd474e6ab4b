package feature

import (
	"context"
	"path"

	"resident/internal/answer/question"
	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/project/history"
	"resident/internal/project/imports"
	"resident/internal/rank/intent"
	"resident/internal/rank/sites"
	"resident/internal/snapshot"
)

// Code is the part of a tree that a feature may edit, as package sites takes it.
type Code struct {
	Request sites.Request
	// numbers has the number of each of its files among the resident ones.
	numbers []int
	history *history.History
}

// IsCode reports whether a feature's sites may be in a file: source, a template or a schema, and no test.
// A migration is never edited. Messages and styles follow from the code, and would crowd it out.
func IsCode(name string) bool {
	role, ext := filetype.RoleOf(name), path.Ext(name)
	if role == filetype.Test || filetype.IsBuilt(name) || ext == ".css" || ext == ".scss" || ext == ".less" {
		return false
	}
	switch filetype.LayerOf(name) {
	case filetype.Template, filetype.Schema:
		return true
	case filetype.NoLayer:
		kind := filetype.ByPath(name).Kind
		return kind == filetype.Code || role == filetype.Source && (kind == filetype.Script || ext == ".html")
	}
	return false
}

// CodeOf picks the code out of a snapshot, with its history.
func CodeOf(ctx context.Context, s *snapshot.Snapshot, in *intent.Intent) *Code {
	c := &Code{Request: sites.Request{Intent: in}, history: history.Of(ctx, s)}
	isCode := make([]bool, len(s.Resident))
	parallel.Batches(len(isCode), func(i int) { isCode[i] = s.Resident[i].Index.Length > 0 && IsCode(s.Resident[i].Path) })
	indexOf := map[string]int{}
	for number, f := range s.Resident {
		if isCode[number] {
			indexOf[f.Path], c.numbers = len(c.numbers), append(c.numbers, number)
			file := sites.File{Index: f.Index, Lines: f.Lines, Read: func() *sites.Reading { return readingOf(f) }}
			c.Request.Files = append(c.Request.Files, file)
		}
	}
	for _, commit := range c.history.Commits {
		var edits []sites.Edit
		for _, f := range commit.Files {
			if i, ok := indexOf[f.Path]; ok {
				edits = append(edits, sites.Edit{File: i, Added: f.Added})
			}
		}
		if edits != nil {
			c.Request.History = append(c.Request.History, sites.Commit{Subject: commit.Subject, Edits: edits})
		}
	}
	return c
}

func readingOf(f *snapshot.Analysed) *sites.Reading {
	return snapshot.Fact(f.File, "chunks", func() *sites.Reading {
		first, isImport := question.AfterLicence(f, f.Lines.Count()), imports.Read(f.File).Holds
		return sites.Read(f.Lines, sites.Outline{First: first, Definitions: f.Definitions(), IsImport: isImport})
	})
}

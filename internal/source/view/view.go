// Package view turns a file's bytes into the one text that every tool works on:
// decoded, with secrets masked, and for a notebook its cell sources. It also
// decides which files are skipped, so that none floods the ledger.
package view

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"resident/internal/base/lines"
	"resident/internal/source/secrets"
	"resident/internal/source/walk"
)

// The reasons for which a file is skipped.
const (
	Binary         = "binary"
	SecretFile     = "secret file"
	LockFile       = "lock file"
	Minified       = "minified"
	SourceMap      = "source map"
	Generated      = "generated"
	Vendored       = "vendored"
	Data           = "data"
	Log            = "log"
	Image          = "image"
	Translations   = "translations"
	Snapshot       = "test snapshot"
	Encoded        = "encoded data"
	Pointer        = "Git LFS or annex pointer"
	BrokenNotebook = "broken notebook"
)

// Ways in which a view differs from its file.
const (
	NotebookCells = "notebook cells"
	CRLineEnds    = "CR line ends shown as LF"
)

// Input is a file and the settings that bear on its view.
type Input struct {
	Path      string    // slash-separated, relative to the root
	Data      []byte    // Of takes ownership
	Generated walk.Attr // linguist-generated
	Vendored  walk.Attr // linguist-vendored
	Encoding  string    // as git's attributes declare it
	Named     bool      // an include names it without a wildcard: resident unless binary or secret
	Unmasked  bool      // masking is off, and secret files are ordinary
}

// View is a file as the tools see it.
type View struct {
	Text     string   // valid UTF-8 with the file's own line endings; empty unless Readable
	Readable bool     // Text may be paged and searched: false for binaries, pointers and secret files
	Skip     string   // why the file is not resident, or ""
	Summary  string   // a few masked lines that stand for skipped data or a skipped log
	Altered  []string // why Text is not the file's bytes, and so is unsafe to edit from
	Masked   int      // how many secrets were masked
}

// MayBeCode reports whether the file is resident, or skipped for a reason that leaves it part of a program.
func (v View) MayBeCode() bool {
	return v.Skip == "" || v.Skip == Generated || v.Skip == Vendored || v.Skip == Translations
}

// Of returns the view of a file. It is pure, safe for concurrent use, and linear
// in the size of the file.
func Of(in Input) View {
	name := nameOf(in.Path)
	v := View{Skip: byName(in, name)}
	if v.Skip == Binary || v.Skip == SecretFile {
		return v
	}
	text, altered, ok := decode(in.Data, in.Encoding, name)
	if !ok {
		return View{Skip: cmp.Or(v.Skip, Binary)}
	}
	if isPointer(text) {
		return View{Skip: cmp.Or(v.Skip, Pointer)}
	}
	if !in.Unmasked && secrets.IsKeyFile(in.Path, text) {
		return View{Skip: cmp.Or(v.Skip, SecretFile)}
	}
	if lines.EndInCR(strings.TrimSuffix(text, "\n")) { // a tool may have added the last line end
		text, altered = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), append(altered, CRLineEnds)
	}
	v.Text, v.Altered, v.Readable = text, altered, true

	if name.ext == ".ipynb" && strings.TrimSpace(text) != "" {
		if cells, ok := notebookCells(text); ok {
			v.Text, v.Altered = cells, append(v.Altered, NotebookCells)
		} else if !in.Named {
			v.Skip = cmp.Or(v.Skip, BrokenNotebook)
		}
	}
	if !in.Unmasked {
		v.Text, v.Masked = secrets.Mask(in.Path, v.Text)
	}
	switch {
	case v.Masked == 1:
		v.Altered = append(v.Altered, "1 secret masked")
	case v.Masked > 1:
		v.Altered = append(v.Altered, fmt.Sprintf("%d secrets masked", v.Masked))
	}
	if v.Skip == "" && !in.Named {
		v.Skip, v.Summary = byContent(in, name, v.Text)
	}
	return v
}

// isBinary follows git, for which a NUL in the first 8,000 bytes decides, except that
// source may hold a few in its literals, and that a mass of control bytes also decides.
func isBinary(data []byte, name fileName) bool {
	head := data[:min(len(data), 8000)]
	if bytes.IndexByte(head, 0) < 0 && utf8.Valid(data) {
		return false
	}
	controls := 0
	for _, c := range head {
		if c < '\a' || c > '\r' && c < ' ' && c != '\x1b' {
			controls++
		}
	}
	// One random byte in eleven is such a control; text has next to none.
	return controls > 2+len(head)/20 || !name.kind.IsSource() && bytes.IndexByte(head, 0) >= 0
}

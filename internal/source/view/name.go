package view

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/source/secrets"
	"resident/internal/source/walk"
)

var (
	lockNames = wordset.Of(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum
		packages.lock.json package.resolved .terraform.lock.hcl pylock.toml conda-lock.yml`)
	generatedSuffixes = []string{".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py"}
)

// A fileName is a path in lower case, taken apart.
type fileName struct {
	folders   []string
	base, ext string
	kind      filetype.Kind
	layer     filetype.Layer
}

func nameOf(p string) fileName {
	parts := strings.Split(strings.ToLower(p), "/")
	base := parts[len(parts)-1]
	return fileName{
		folders: parts[:len(parts)-1], base: base, ext: path.Ext(base),
		kind: filetype.ByPath(base).Kind, layer: filetype.LayerOf(p),
	}
}

func (n fileName) under(folders wordset.Set) bool { return slices.ContainsFunc(n.folders, folders.Has) }

func (n fileName) hasWord(words wordset.Set) bool {
	return slices.ContainsFunc(strings.FieldsFunc(n.base, func(r rune) bool { return r < 'a' || r > 'z' }), words.Has)
}

func (n fileName) endsWith(suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(n.base, s) })
}

// ByName returns the reason to skip a file if its path and attributes alone decide
// that, and "" otherwise. It ignores in.Data. When it gives a reason, Of gives the same.
func ByName(in Input) string { return byName(in, nameOf(in.Path)) }

func byName(in Input, n fileName) string {
	switch {
	case !in.Unmasked && secrets.IsFileName(in.Path):
		return SecretFile
	case n.kind == filetype.Binary:
		return Binary
	case in.Named:
		return ""
	case in.Vendored == walk.Set, in.Vendored != walk.Unset && n.isVendored():
		return Vendored
	case in.Generated == walk.Unset, n.layer == filetype.Schema:
		return ""
	case lockNames.Has(n.base), n.ext == ".lock", n.ext == ".lockfile":
		return LockFile
	case n.endsWith(".min.js", ".min.mjs", ".min.css"):
		return Minified
	case n.endsWith(".js.map", ".mjs.map", ".cjs.map", ".css.map", ".ts.map"):
		return SourceMap
	case in.Generated == walk.Set, n.endsWith(generatedSuffixes...):
		return Generated
	case n.ext == ".svg":
		return Image
	case n.layer == filetype.Translation:
		return Translations
	case n.ext == ".snap", n.ext == ".ambr":
		return Snapshot
	}
	return ""
}

package view

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/source/secrets"
	"resident/internal/source/walk"
)

var (
	// Extensions that are also used for text (.obj, .dat, .bin, .ts) are left to the content.
	binaryExtensions = wordset.Of(`.png .jpg .jpeg .gif .bmp .ico .icns .webp .avif .heic .tif .tiff .psd .ai .pdf
		.mp3 .mp4 .m4a .wav .ogg .flac .mov .avi .mkv .webm .woff .woff2 .ttf .otf .eot
		.zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .war .whl .apk .dmg .iso .deb .rpm
		.exe .dll .so .dylib .o .a .syso .class .pyc .pyo .wasm .mo
		.docx .xlsx .xls .pptx .odt .ods .sqlite .sqlite3 .parquet .npy .npz .h5 .hdf5 .fits .onnx .safetensors`)
	sourceExtensions = wordset.Of(`.go .py .pyi .pyx .pxd .ipynb .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro
		.rb .rake .php .java .kt .kts .scala .groovy .gradle .cs .fs .vb .c .h .cc .cpp .cxx .hpp .hh .inc .m .mm .cu
		.s .asm .f .f90 .rs .swift .dart .zig .nim .lua .pl .pm .r .jl .ex .exs .erl .hs .ml .mli .elm .clj .el .lisp
		.tcl .sh .bash .zsh .fish .ps1 .bat .sql .proto .graphql .tf .hcl .cue .nix .cmake .mk .y .l .v .sv .vhd .sol
		.css .scss .less .md .mdx .rst .adoc .tex .diff .patch`)
	lockNames = wordset.Of(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum
		packages.lock.json package.resolved .terraform.lock.hcl pylock.toml conda-lock.yml`)
	vendorFolders = wordset.Of(`vendor _vendor vendored _vendored node_modules bower_components jspm_packages
		third_party third-party thirdparty 3rdparty 3rd_party 3rd-party site-packages`)
	generatedSuffixes = []string{".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py"}
)

// A fileName is a path in lower case, taken apart.
type fileName struct {
	folders   []string
	base, ext string
}

func nameOf(p string) fileName {
	parts := strings.Split(strings.ToLower(p), "/")
	base := parts[len(parts)-1]
	return fileName{folders: parts[:len(parts)-1], base: base, ext: path.Ext(base)}
}

func (n fileName) isSource() bool { return sourceExtensions.Has(n.ext) }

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
	case binaryExtensions.Has(n.ext):
		return Binary
	case in.Named:
		return ""
	case in.Vendored == walk.Set, in.Vendored != walk.Unset && n.isVendored():
		return Vendored
	case in.Generated == walk.Unset:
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
	case n.ext == ".po", n.ext == ".pot", n.ext == ".xlf", n.ext == ".xliff":
		return Translations
	case n.ext == ".snap", n.ext == ".ambr":
		return Snapshot
	}
	return ""
}

// sourceRoots are folders below which "vendor" is more likely a seller than a copy:
// app/models/vendor, src/main/java/com/shop/vendor.
var sourceRoots = wordset.Of(`app java kotlin controllers models views components pages routes features`)

func (n fileName) isVendored() bool {
	own := false
	for _, folder := range n.folders {
		if folder == "vendor" && own {
			continue
		}
		if vendorFolders.Has(folder) {
			return true
		}
		own = (own || sourceRoots.Has(folder)) && folder != "assets" && folder != "static" && folder != "public"
	}
	return false
}

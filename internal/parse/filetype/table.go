package filetype

import (
	"maps"
	"slices"
)

// The languages with definitions stand in the file of their family.
var table = slices.Concat(systemsLanguages, scriptingLanguages, javascriptFamily, managedLanguages,
	embeddingLanguages, schemaLanguages, braceLanguages, indentedLanguages, cFamily, others)

var others = []*Type{
	// Source whose definitions are not read.
	{Kind: Code, files: ".pyx .pxd .tcl .nix", Marks: &Marks{Line: hash, Quotes: `"'`, Multiline: []string{`"""`}}},
	{Kind: Code, files: ".fs .fsi .fsx .vb .s .ml .mli"},
	{Kind: Code, files: ".erl .hrl", claims: isMATLAB, Marks: &Marks{Line: []string{"%"}, Quotes: `"`}},
	{Kind: Code, files: ".clj .cljs .cljc", Marks: &Marks{Line: []string{";"}, Quotes: `"`}},
	{Kind: Code, files: ".css .scss .less", Marks: settings},
	{Kind: Script, files: ".bat .cmd"},
	// Nothing is assumed of how these write a value, so that a bare secret is masked too.
	{Kind: Text, files: ".inc .asm .f .f90 .nim .elm .el .lisp .fish .cue .v .sv .vhd .sol"},
	{Kind: Text, files: ".y .l", Marks: cLike},
	{Name: "diff", Kind: Text, files: ".diff .patch", Sections: DiffHunks},

	// Documents. Those of no kind may as well hold a word list or a program's output.
	{Name: "markdown", Kind: Text, Role: Docs, files: ".md .markdown .mdx .mdown .mkd", Marks: prose, Sections: MarkdownHeadings},
	{Kind: Text, Role: Docs, files: ".rst", Marks: prose, Sections: UnderlinedHeadings},
	{Kind: Text, Role: Docs, files: ".adoc .asciidoc .tex", Marks: prose},
	{Role: Docs, files: ".txt .text .rdoc .1", Marks: prose},
	{files: ".org .pod .out .log", Marks: prose},

	// Builds.
	{Kind: Script, Role: Config, files: ".mk", Marks: settings},
	{Kind: Text, Role: Config, files: ".cmake", Marks: settings},
	{Kind: Settings, Role: Config, files: "makefile dockerfile containerfile justfile procfile", Marks: settings},
	{Role: Config, files: "cmakelists.txt makefile.am gnumakefile requirements.txt go.mod", Marks: settings},
	{Role: Config, files: ".mod"},

	// Configuration and data.
	{Kind: Settings, Role: Config, files: ".yml .yaml .toml .json .jsonc .ini .cfg .conf .properties .xml", Marks: settings},
	{Kind: Settings, files: `.cnf .config .json5 .jsonl .ndjson .plist .env .tfvars .tfstate .service .dockerfile
		.envrc .flaskenv .npmrc .yarnrc .pypirc .netrc .s3cfg .boto .gitconfig credentials config _netrc netrc`},
	{Role: Config, files: ".po .pot .xlf .xliff .arb .resx .strings .stringsdict .xcstrings"},
	{files: ".csv .tsv .example .in", Marks: settings},

	// Extensions that are also used for text (.obj, .dat, .bin, .ts) are left to the content.
	{Kind: Binary, files: `.png .jpg .jpeg .gif .bmp .ico .icns .webp .avif .heic .tif .tiff .psd .ai .pdf
		.mp3 .mp4 .m4a .wav .ogg .flac .mov .avi .mkv .webm .woff .woff2 .ttf .otf .eot
		.zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .war .whl .apk .dmg .iso .deb .rpm
		.exe .dll .so .dylib .o .a .syso .class .pyc .pyo .wasm .mo
		.docx .xlsx .xls .pptx .odt .ods .sqlite .sqlite3 .parquet .npy .npz .h5 .hdf5 .fits .onnx .safetensors`},
}

// The marks that several types share.
var (
	slashes = []string{"//"}
	hash    = []string{"#"}

	cLike           = &Marks{Line: slashes, Block: true, Quotes: `"'`, Multiline: []string{`"""`}, Raw: true}
	ecmascriptMarks = &Marks{Line: slashes, Block: true, Quotes: `"'`, Multiline: []string{"`"}, Regexes: true, Templates: true}
	anyCode         = &Marks{Line: []string{"//", "# ", "##", "#!", "-- ", ";;"}, Block: true, Quotes: `"'`}
	settings        = &Marks{Base: AsConfig, Line: hash, Quotes: `"`}
	prose           = &Marks{Base: AsProse}
)

// merged returns the entries of two maps, for a language that extends another.
func merged[V any](base, more map[string]V) map[string]V {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

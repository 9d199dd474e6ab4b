package overview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
)

// A manifest declares a package. It is read by the line, since what is shown of
// it is lines, and many are programs that no parser of data would take.
type manifest struct {
	file                      int
	folder, name, description string
}

var (
	manifestNames = wordset.Of(`package.json deno.json composer.json go.mod go.work cargo.toml pyproject.toml setup.py setup.cfg
		pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts build.sbt package.swift pubspec.yaml mix.exs rebar.config
		gemfile cmakelists.txt meson.build configure.ac build.zig build.zig.zon project.toml description dune-project deps.edn project.clj
		package.yaml makefile.pl cpanfile pnpm-workspace.yaml module.bazel requirements.txt chart.yaml`)
	manifestExtensions = wordset.Of(`.gemspec .csproj .fsproj .cabal .podspec .rockspec .nimble .opam .psd1`)

	nameField         = lazy(`(?m)^(?:\s{0,4}"?|\s*\w+\.)(?:name|Package)"?\s*[:=]\s*["']?([\w@./-]+)|^module\s+"?([\w./-]+)|^\s{0,4}<artifactId>([^<]+)|^project\(\s*'?([\w-]+)|\bapp: :(\w+)`)
	descriptionField  = lazy(`(?m)^(?:\s{0,4}["<]?|\s*\w+\.)(?:description|Description|summary|synopsis|Title)(?:"?\s*[:=]|>)\s*(?:"""|>-?|\|)?\s*["']?([^\s"'<][^"<\n]*?)["']?,?\s*(?:<.*)?$`)
	foldedDescription = lazy(`(?m)^description(?:: *[>|]?-?((?:\n +.+)+)| *= *"""([^"]+)""")`)
	versionSuffix     = lazy(`/v\d+$`)

	// The fields that say what a package is, where it starts and what it is made of, and then what it needs.
	identityField = lazy(`(?i)^\s*(?:\[+|["<]|\w+\.)?(?:name|description|summary|synopsis|title|module|go|main|bin|workspaces|workspace|members|packages|modules|engines|packageManager|` +
		`(?:project|tool\.poetry)\.scripts|entry_points|executables?|autoload|requires-python|python_requires|required_ruby_version|rust-version|edition|environment|artifactId|` +
		`add_subdirectory|add_executable|TargetFrameworks?|OutputType|app|elixir|products|rootProject\.name)(?:[\]">:=( ]|$)|^\s*project ?\(|^use [(.]|^include\b.*["']`)
	dependencyField = lazy(`(?i)^\s*(?:\[|["<]|\w+\.)?(?:(?:workspace\.|tool\.poetry\.|peer)?dependencies|require|install_requires|add_(?:runtime_)?dependency|build-depends|imports|deps|defp deps|find_package|PackageReference)(?:[\]">:=( ]|$)|^gem `)
)

func readManifest(i int, f *snapshot.Analysed) (manifest, bool) {
	base := strings.ToLower(path.Base(f.Path))
	if !manifestNames.Has(base) && !manifestExtensions.Has(path.Ext(base)) {
		return manifest{}, false
	}
	m := manifest{file: i, folder: folderOf(f.Path)}
	text := f.Text
	if _, own, inherits := strings.Cut(text, "</parent>"); inherits {
		text = own
	}
	if found := nameField().FindStringSubmatch(text); found != nil {
		m.name = cmp.Or(found[1:]...)
	}
	if found := foldedDescription().FindStringSubmatch(text); found != nil {
		m.description = strings.Join(strings.Fields(cmp.Or(found[1:]...)), " ")
	} else if found := descriptionField().FindStringSubmatch(text); found != nil && strings.Contains(found[1], " ") {
		m.description = found[1]
	}
	return m, true
}

// shortName is the package's name without its scope, host or version.
func (m manifest) shortName() string {
	name := versionSuffix().ReplaceAllString(m.name, "")
	return name[strings.LastIndexByte(name, '/')+1:]
}

// findManifests reads those of the whole snapshot, since any package may be imported.
func (t *tree) findManifests() {
	for i, f := range t.Resident {
		if m, ok := readManifest(i, f); ok {
			t.manifests = append(t.manifests, m)
		}
	}
	slices.SortStableFunc(t.manifests, func(a, b manifest) int { return t.shallowFirst(a.file, b.file) })
	t.mainManifests = t.rankManifests()
}

// rankManifests returns those of the surveyed folder, and then those of its packages, the largest first.
func (t *tree) rankManifests() []manifest {
	sizes := map[string]int{}
	found := slices.DeleteFunc(slices.Clone(t.manifests), func(m manifest) bool {
		if !strings.HasPrefix(m.folder, t.folder) || t.folderRole(m.folder) != filetype.Source {
			return true
		}
		first, limit := t.under(m.folder)
		size := 0
		for i := first; i < limit; i++ {
			if t.isProduct(i) {
				size += t.Resident[i].Tokens()
			}
		}
		sizes[m.folder] = size
		return false
	})
	slices.SortStableFunc(found, func(a, b manifest) int { return sizes[b.folder] - sizes[a.folder] })
	return found
}

// manifestExcerpts returns what the main manifests say a package is, and then what it depends on.
func (t *tree) manifestExcerpts() []Excerpt {
	const mostManifests, longestField = 3, 14 // lines
	var identities, dependencies []Excerpt
	all := t.mainManifests
	for _, m := range all[:min(len(all), mostManifests)] {
		if isTooling(m.folder[len(t.folder):]) {
			continue
		}
		f := t.Resident[m.file]
		identity, needs := fields(f, identityField().MatchString, longestField), fields(f, dependencyField().MatchString, longestField)
		if identity == nil && needs == nil && m.folder == t.folder {
			needs = block(f, 1, min(f.Lines.Count(), longestField))
		}
		identities = append(identities, runs(f, m.file, identity, "it is in a manifest")...)
		dependencies = append(dependencies, runs(f, m.file, needs, "it is in a manifest")...)
	}
	return append(identities, dependencies...)
}

// fields returns the first lines of each outer field that is wanted.
func fields(f *snapshot.Analysed, wanted func(line string) bool, longest int) (kept []int) {
	const mostLines = 24
	extension := path.Ext(f.Path)
	outer, table := 0, ""
	switch extension {
	case ".json", ".xml":
		for n := 2; n <= f.Lines.Count() && outer == 0; n++ {
			if line := strings.TrimSpace(f.Lines.Line(n)); strings.HasPrefix(line, `"`) || strings.HasPrefix(line, "<modelVersion") {
				outer = indent(f.Lines.Line(n))
			}
		}
	case ".toml", ".yaml", ".mod", ".txt":
	default:
		outer = 8 // a program's fields are arguments, a few levels in
	}
	for n := 1; n <= f.Lines.Count() && len(kept) < mostLines; n++ {
		line := f.Lines.Line(n)
		isTable := strings.HasPrefix(line, "[")
		if isTable {
			table = strings.Trim(line, "[] \r\n")
		}
		if indent(line) > outer || !wanted(line) || !isTable && !slices.Contains([]string{"", "package", "project", "metadata", "options", "tool.poetry", "workspace.package"}, table) {
			continue
		}
		end := fieldEnd(f.Lines, n)
		field := slices.DeleteFunc(block(f, n, end), func(at int) bool {
			said := f.Lines.Line(at)
			return strings.Contains(said, "// indirect") || extension == ".xml" && strings.Contains(line, "<dependencies") && !strings.Contains(said, "<artifactId")
		})
		if isEmpty := end > n && len(field) <= 2 && extension == ".mod"; !isEmpty {
			kept = append(kept, field[:min(len(field), longest)]...)
		}
		n = end
	}
	return kept
}

// fieldEnd returns the last line of what opens on line n: a table, or whatever is indented under it.
func fieldEnd(text lines.Text, n int) int {
	isTable, end := strings.HasPrefix(text.Line(n), "["), n
	for next := n + 1; next <= text.Count(); next++ {
		line := text.Line(next)
		switch {
		case text.IsBlank(next):
		case strings.Count(text.Slice(n, end), `"""`) == 1 && !isTable:
			end = next
		case isTable && !strings.HasPrefix(line, "["), !isTable && indent(line) > indent(text.Line(n)):
			end = next
		case !isTable && end > n && strings.ContainsAny(strings.TrimSpace(line)[:1], "]})"):
			return next
		default:
			return end
		}
	}
	return end
}

// block returns the lines from start to end that say something.
func block(f *snapshot.Analysed, start, end int) (kept []int) {
	for n := start; n <= end; n++ {
		if !f.Lines.IsBlank(n) && !strings.HasPrefix(strings.TrimSpace(f.Lines.Line(n)), "#") {
			kept = append(kept, n)
		}
	}
	return kept
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

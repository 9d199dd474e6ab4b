package overview

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

// A declared is a resident manifest.
type declared struct {
	*manifest.Manifest
	file   int
	folder string
}

var (
	versionSuffix = lazy.Regexp(`/v\d+$`)

	// The fields that say what a package is, where it starts and what it is made of, and then what it needs.
	identityField = lazy.Regexp(`(?i)^\s*(?:\[+|["<]|\w+\.)?(?:name|description|summary|synopsis|title|module|go|main|bin|workspaces|workspace|members|packages|modules|engines|packageManager|` +
		`(?:project|tool\.poetry)\.scripts|entry_points|executables?|autoload|requires-python|python_requires|required_ruby_version|rust-version|edition|environment|artifactId|` +
		`add_subdirectory|add_executable|TargetFrameworks?|OutputType|app|elixir|products|rootProject\.name)(?:[\]">:=( ]|$)|^\s*project ?\(|^use [(.]|^include\b.*["']`)
	dependencyField = lazy.Regexp(`(?i)^\s*(?:\[|["<]|\w+\.)?(?:(?:workspace\.|tool\.poetry\.|peer)?dependencies|require|install_requires|add_(?:runtime_)?dependency|build-depends|imports|deps|defp deps|find_package|PackageReference)(?:[\]">:=( ]|$)|^gem `)
)

// shortName is the package's name without its scope, host or version.
func shortName(m *manifest.Manifest) string {
	name := versionSuffix().ReplaceAllString(m.Name, "")
	return name[strings.LastIndexByte(name, '/')+1:]
}

// findManifests keeps those of the whole snapshot that are resident.
func (t *tree) findManifests(all manifest.Set) {
	for _, m := range all {
		if i, ok := t.find(m.Path); ok {
			t.manifests = append(t.manifests, declared{m, i, folderOf(m.Path)})
		}
	}
	t.mainManifests = t.rankManifests()
}

// rankManifests returns those of the surveyed folder, and then those of its packages, the largest first.
func (t *tree) rankManifests() []declared {
	sizes := map[string]int{}
	found := slices.DeleteFunc(slices.Clone(t.manifests), func(m declared) bool {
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
	slices.SortStableFunc(found, func(a, b declared) int { return sizes[b.folder] - sizes[a.folder] })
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

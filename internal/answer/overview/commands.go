package overview

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/project/manifest"
)

const commandsReason = "it says how to build or test"

var (
	taskFiles = wordset.Of(`makefile gnumakefile justfile rakefile taskfile.yml taskfile.yaml tox.ini noxfile.py`)
	// buildFiles are only named.
	buildFiles = wordset.Of(`dockerfile compose.yaml compose.yml docker-compose.yml docker-compose.yaml gradlew mvnw configure build.sh flake.nix
		pytest.ini phpunit.xml phpunit.xml.dist turbo.json nx.json lerna.json tsconfig.json stack.yaml cabal.project`)
	toolConfig = lazy.Regexp(`^(?:vite|vitest|jest|webpack|rollup|playwright|karma|next|svelte|nuxt)\.conf(?:ig)?\.`)

	script = lazy.Regexp(`^\s*"(?:build|test|start|dev|lint|check|typecheck|test[:-](?:unit|app|all|backend))"\s*:\s*["\[]`)
	target = lazy.Regexp(`^(?:all|default|build|test|tests|check|lint|run|dev)\s*:(?:[^=]|$)|^task\b.{0,3}(?:default|test|spec|build)\b|^commands\s*=`)
	// A command is a well-known tool that builds, tests or starts a project.
	command = lazy.Regexp(`(?:^\s*(?:[-$>%] |[A-Z_]+=\S+ )?|\x60|run: |&& |(?:uv|poetry|pdm) run .*?|-m |bundle exec )((?:npm|yarn|pnpm|bun|deno|composer)(?: run| task)? (?:ci\b|install\s*(?:$|\x60|#|&)|build|test|dev|start|setup)|` +
		`(?:go|cargo|swift|dotnet|dart|flutter|zig|stack|cabal|mix|lein|sbt|bazel|dune|meson) (?:\+\S+ )?(?:build|test|nextest|compile)\b|(?:\./)?(?:mvnw?|gradlew?) [\w:-]|` +
		`make(?: -\S+)*(?: (?:all|build|test\w*|check)\b|\s*(?:$|\x60|#))|cmake [-.]|ctest\b|\./configure|(?:\./)?(?:vendor/bin/)?(?:pytest|tox|nox|phpunit|rspec|prove)(?:\s*(?:$|\x60)| -| run| tests?\b)|` +
		`(?:bundle exec )?rake(?: test| spec|\s*$)|pip install (?:-e|-r)|uv sync|(?:\./)?scripts?/(?:test|build|check|install|bootstrap|cibuild)\b|\./runtest|Pkg\.test|Invoke-Pester)`)
	testWord   = lazy.Regexp(`test|spec|check|tox|nox|phpunit|prove|verify`)
	buildTitle = lazy.Regexp(`(?i)\b(?:build|building|compil\w+|tests?|testing|develop\w*|from source|set ?up|running|contribut\w+)\b`)
	workflow   = lazy.Regexp(`(?:^|/)(?:\.github/workflows/[^/]+|\.gitlab-ci|\.travis|\.circleci/config|azure-pipelines)\.ya?ml$`)
)

// commands returns how the project is built and tested: first as it declares, then as its docs say, then as its CI does.
func (t *tree) commands() []Excerpt {
	const mostInDocs, mostInCI = 8, 4
	var all []Excerpt
	for _, i := range t.in(t.folder) {
		all = append(all, runs(t.Resident[i], i, t.declaredCommands(i), commandsReason)...)
	}
	seen := map[string]bool{}
	for _, i := range t.documents() {
		if !t.isGuide(i) {
			continue
		}
		var kept []int
		for _, s := range sections(t.Resident[i]) {
			for n := s.Start; n <= s.End && len(seen) < mostInDocs; n++ {
				// Elsewhere in a README, a command is for the project's users.
				isForDevelopers := buildTitle().MatchString(s.title) || !strings.EqualFold(stemOf(t.Resident[i].Path), "readme")
				if found := t.commandOn(i, n); found != "" && !seen[found] && (isForDevelopers || testWord().MatchString(found)) {
					kept, seen[found] = append(kept, n), true
				}
			}
		}
		all = append(all, runs(t.Resident[i], i, kept, commandsReason)...)
	}
	most := len(seen) + mostInCI
	for _, i := range t.workflows() {
		var kept []int
		for n := 1; n <= t.Resident[i].Lines.Count() && len(seen) < most; n++ {
			line := strings.TrimLeft(t.Resident[i].Lines.Line(n), " -")
			if found := t.commandOn(i, n); found != "" && !seen[found] && !strings.HasPrefix(line, "name:") && !strings.HasPrefix(line, "#") {
				kept, seen[found] = append(kept, n), true
			}
		}
		all = append(all, runs(t.Resident[i], i, kept, commandsReason)...)
		if kept != nil {
			break // the others release, label and deploy
		}
	}
	return all
}

func (t *tree) commandOn(i, line int) string {
	const longest = 60 // tokens
	if t.Resident[i].TokensOf(line, line) > longest {
		return ""
	}
	if m := command().FindStringSubmatch(t.Resident[i].Lines.Line(line)); m != nil {
		return strings.Trim(m[1], " \t\r\n`#&")
	}
	return ""
}

// declaredCommands returns the lines of a manifest's main scripts, or of a task file's main targets.
func (t *tree) declaredCommands(i int) (kept []int) {
	const longestRecipe = 3
	f, base := t.Resident[i], strings.ToLower(path.Base(t.Resident[i].Path))
	scriptsEnd := 0
	for n := 1; n <= f.Lines.Count() && (manifest.Is(base) || taskFiles.Has(base)); n++ {
		switch line := f.Lines.Line(n); {
		case strings.HasPrefix(strings.TrimSpace(line), `"scripts"`):
			scriptsEnd = fieldEnd(f.Lines, n)
		case n <= scriptsEnd && script().MatchString(line), taskFiles.Has(base) && target().MatchString(line):
			kept = append(kept, block(f, n, min(fieldEnd(f.Lines, n), n+longestRecipe))...)
		}
	}
	return kept
}

// workflows returns the files that drive CI, those that test first.
func (t *tree) workflows() (found []int) {
	for i := t.first; i < t.limit; i++ {
		if name := t.Resident[i].Path[len(t.folder):]; depth(name) <= 2 && workflow().MatchString(name) {
			found = append(found, i)
		}
	}
	order := func(i int) int {
		stem := strings.ToLower(stemOf(t.Resident[i].Path))
		if slices.ContainsFunc([]string{"test", "ci", "build", "main"}, func(word string) bool { return strings.Contains(stem, word) }) {
			return len(stem)
		}
		return 1000
	}
	slices.SortStableFunc(found, func(a, b int) int { return order(a) - order(b) })
	return found
}

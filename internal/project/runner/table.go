package runner

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
)

const javascript = "javascript typescript tsx"

// runners is the table. Within one folder the first row wins. A language's last row is its default.
var runners = []runner{
	{languages: "go", projects: "go.mod", command: goTest},

	{languages: "python", command: pytest, sign: lazy.Regexp(`(?m)^(import|from) pytest`),
		projects: "pytest.ini pyproject.toml:[tool.pytest setup.cfg:[tool:pytest] tox.ini:[pytest]"},
	{languages: "python", projects: "manage.py", fallback: true, command: django},
	{languages: "python", projects: "pyproject.toml setup.py manage.py", fallback: true, command: pytest},

	{languages: javascript, sign: lazy.Regexp(`['"]@playwright/test['"]`), command: playwright},
	{languages: javascript, sign: lazy.Regexp(`\.cy\.\w+$|^([\w./-]+/)?cypress/`),
		command: func(t *target) []string { return []string{"npx", "cypress", "run", "--spec", t.path()} }},
	{languages: javascript, sign: lazy.Regexp(`['"]node:test['"]`), command: nodeTest},
	{languages: javascript, sign: lazy.Regexp(`from ['"]vitest['"]`),
		projects: `vitest.config.* package.json:"vitest`, command: byTitle("npx vitest run", "-t")},
	{languages: javascript, projects: `jest.config.* package.json:"jest`,
		command: byTitle("npx jest --runTestsByPath", "-t")},
	{languages: javascript, projects: `.mocharc.* package.json:"mocha`, command: byTitle("npx mocha", "--grep")},
	{languages: javascript, projects: "package.json", fallback: true,
		command: func(t *target) []string { return []string{"npm", "test", "--", t.path()} }},

	{languages: "ruby", sign: lazy.Regexp(`RSpec|(spec|rails)_helper|^([\w./-]+/)?spec/.*_spec\.rb$`),
		command: byLine("bundle exec rspec")},
	{languages: "ruby", projects: "bin/rails config/application.rb", command: byLine("bin/rails test")},
	{languages: "ruby", projects: "Gemfile", fallback: true, command: minitest},

	{languages: "php", projects: "composer.json:pestphp/pest\"", command: phpunit("vendor/bin/pest")},
	{languages: "php", projects: "phpunit.xml* composer.json", command: phpunit("vendor/bin/phpunit")},

	{languages: "java kotlin", projects: "pom.xml", command: maven},
	{languages: "java kotlin", projects: "build.gradle*", command: gradle},
	{languages: "rust", projects: "Cargo.toml", command: cargo},
	{languages: "csharp", projects: "*.csproj", command: dotnet},
}

// literal escapes a title for a runner that takes a pattern, and keeps it from passing for an option.
func literal(title string) string {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(title), "/", `\/`)
	if rest, ok := strings.CutPrefix(pattern, "-"); ok {
		return "[-]" + rest
	}
	return pattern
}

func byTitle(command, option string) func(*target) []string {
	return func(t *target) []string {
		return t.narrowed(append(strings.Fields(command), t.path()), func(c Case) []string {
			return []string{option, literal(c.Name)}
		})
	}
}

func byLine(command string) func(*target) []string {
	return func(t *target) []string { return append(strings.Fields(command), t.path()+t.line()) }
}

func (t *target) line() string {
	if t.whole {
		return ""
	}
	return ":" + strconv.Itoa(t.cases[0].Line)
}

// qualified returns a name for the file, and unless the whole file is to run, the test's classes and name.
func (t *target) qualified(file, separator string) string {
	parts := t.narrowed([]string{file}, func(c Case) []string { return append(slices.Clone(c.Classes), c.Name) })
	return strings.Join(parts, separator)
}

var buildTag = lazy.Regexp(`(?m)^//go:build (\w+)\s*$`)

func goTest(t *target) []string {
	const mostNames = 12 // past which the whole package is the shorter command
	command := []string{"go", "test"}
	head, _, _ := strings.Cut(t.file.Text, "\npackage ") // Go takes no constraint after that
	if m := buildTag().FindStringSubmatch(head); m != nil {
		command = append(command, "-tags", m[1])
	}
	command = append(command, strings.TrimSuffix("./"+path.Dir(t.path()), "/."))
	var names []string
	for _, c := range t.cases {
		if c.titled || c.Classes != nil { // a Ginkgo spec or a suite's method, which -run cannot pick
			return command
		}
		names = append(names, c.Name)
	}
	switch {
	case len(names) == 1:
		return append(command, "-run", "^"+names[0]+"$")
	case len(names) > 1 && len(names) <= mostNames:
		return append(command, "-run", "^("+strings.Join(names, "|")+")$")
	}
	return command
}

func pytest(t *target) []string {
	return []string{"python", "-m", "pytest", t.qualified(t.path(), "::")}
}

func django(t *target) []string {
	module := strings.ReplaceAll(strings.TrimSuffix(t.path(), ".py"), "/", ".")
	return []string{"python", "manage.py", "test", t.qualified(module, ".")}
}

func playwright(t *target) []string {
	return []string{"npx", "playwright", "test", regexp.QuoteMeta(t.path()) + t.line()}
}

func nodeTest(t *target) []string {
	return append(t.narrowed([]string{"node", "--test"}, func(c Case) []string {
		return []string{"--test-name-pattern=" + literal(c.Name)}
	}), t.path())
}

func minitest(t *target) []string {
	command := []string{"ruby", "-Ilib", "-Itest", t.path()}
	if t.project != nil {
		command = append([]string{"bundle", "exec"}, command...)
	}
	return t.narrowed(command, func(c Case) []string {
		if c.titled { // Active Support turns a title's spaces into underscores
			return []string{"-n", "/" + strings.ReplaceAll(literal(c.Name), " ", "[ _]") + "$/"}
		}
		return []string{"-n", c.Name}
	})
}

func phpunit(program string) func(*target) []string {
	return func(t *target) []string {
		return t.narrowed([]string{program, t.path()}, func(c Case) []string {
			if c.titled {
				return []string{"--filter", literal(c.Name)}
			}
			return []string{"--filter", "/::" + c.Name + `\b/`}
		})
	}
}

var packageClause = lazy.Regexp(`(?m)^\W*package\s+([\w.]+)`)

// jvmName returns the test's class as the JVM names it and, unless the whole file is to run, its method.
func (t *target) jvmName(separator string) string {
	name := strings.TrimSuffix(path.Base(t.file.Path), path.Ext(t.file.Path))
	if len(t.cases) > 0 && t.cases[0].Classes != nil {
		name = t.cases[0].Classes[0]
		if c := t.cases[0]; !t.whole {
			name = strings.Join(c.Classes, "$") + separator + strings.Trim(c.Name, "`")
		}
	}
	if m := packageClause().FindStringSubmatch(t.file.Text); m != nil {
		return m[1] + "." + name
	}
	return name
}

// wrapped returns the project's own wrapper of a program, if it has one.
func (t *target) wrapped(program string) string {
	if t.tree.find(t.folder, program+"w") != nil {
		return "./" + program + "w"
	}
	return program
}

func maven(t *target) []string {
	module := t.moveUp("pom.xml:<module>")
	command := []string{t.wrapped("mvn"), "test", "-Dtest=" + t.jvmName("#")}
	if module != "" { // the modules that it needs are built too, and have no such test
		command = append(command, "-pl", notAnOption(module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false")
	}
	return command
}

func gradle(t *target) []string {
	project := ""
	if module := t.moveUp("settings.gradle*"); module != "" {
		project = ":" + strings.ReplaceAll(module, "/", ":") + ":"
	}
	program, task := t.wrapped("gradle"), "test"
	// Android has a task for each variant, and only those take a filter.
	if t.project != nil && strings.Contains(t.project.Text, "android {") {
		switch {
		case strings.Contains(t.file.Path, "/androidTest/"):
			return []string{program, project + "connectedAndroidTest"}
		case strings.Contains(t.project.Text, "productFlavors"):
			return []string{program, project + task}
		}
		task = "testDebugUnitTest"
	}
	return []string{program, project + task, "--tests", t.jvmName(".")}
}

func cargo(t *target) []string {
	command := []string{"cargo", "test"}
	folder, module, _ := strings.Cut(strings.TrimSuffix(t.path(), ".rs"), "/")
	module = strings.TrimSuffix(module, "/mod")
	switch {
	case folder == "tests" && !strings.Contains(module, "/"):
		command = append(command, "--test", module)
	case t.whole && folder == "src" && module != "lib" && path.Base(module) != "main":
		command = append(command, strings.ReplaceAll(module, "/", "::")+"::")
	}
	return t.narrowed(command, func(c Case) []string { return []string{c.Name} })
}

func dotnet(t *target) []string {
	name := strings.TrimSuffix(path.Base(t.file.Path), ".cs")
	if len(t.cases) > 0 && t.cases[0].Classes != nil {
		name = t.cases[0].Classes[len(t.cases[0].Classes)-1]
	}
	name = strings.Join(t.narrowed([]string{name}, func(c Case) []string { return []string{c.Name} }), ".")
	command := []string{"dotnet", "test"}
	if t.project != nil {
		command = append(command, notAnOption(path.Base(t.project.Path)))
	}
	return append(command, "--filter", "FullyQualifiedName~"+name)
}

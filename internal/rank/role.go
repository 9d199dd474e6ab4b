package rank

import (
	"path"
	"strings"

	"resident/internal/base/wordset"
)

// A Role is what a file is for, as far as its path tells.
type Role uint8

// The roles.
const (
	Source Role = iota
	Test
	Docs
	Config
	Example // also benchmarks and scripts: code that uses the product
	History // change logs
)

// Folder names, by the conventions of the supported languages.
var folderRoles = func() map[string]Role {
	roles := map[string]Role{}
	for role, names := range map[Role]string{
		Test:    "test tests __tests__ spec specs testdata test-data fixtures __fixtures__ __mocks__ __snapshots__ e2e unittests testsuite",
		Docs:    "doc docs documentation website man",
		Example: "example examples sample samples demo demos bench benches benchmark benchmarks tutorial tutorials",
		History: "changelog changelogs changes releasenotes whatsnew newsfragments relnotes .changeset",
	} {
		for name := range strings.FieldsSeq(names) {
			roles[name] = role
		}
	}
	return roles
}()

var codeExtensions = wordset.Of(`.go .py .js .ts .rb .rs .java .php`)

// RoleOf classifies a slash-separated path.
func RoleOf(name string) Role {
	dir, base := path.Split(name)
	ext := strings.ToLower(path.Ext(base))
	stem := base[:len(base)-len(ext)]
	role := Source
	for folder := range strings.SplitSeq(strings.ToLower(dir), "/") {
		if folder == "java" || folder == "kotlin" || folder == "scala" {
			break // package names follow, such as com/example
		}
		if r := folderRoles[folder]; r != Source && (role == Source || r == History && role == Docs) {
			role = r
		}
	}
	switch ext {
	case ".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".rdoc", ".1", "":
		switch strings.ToLower(stem) {
		case "changelog", "changes", "history", "news", "releases":
			return History
		case "cmakelists", "requirements", "makefile", "dockerfile":
			return or(role, Config)
		}
		if role == Example {
			return Docs
		}
		if ext != "" || stem == strings.ToUpper(stem) {
			return or(role, Docs)
		}
	case ".yml", ".yaml", ".toml", ".json", ".ini", ".cfg", ".conf", ".xml", ".properties", ".gradle", ".mod", ".cmake", ".mk":
		return or(role, Config)
	}
	switch {
	case isTestName(stem):
		return Test
	case role == History && !strings.HasPrefix(name, ".") && codeExtensions.Has(ext):
		return Source // a package named "changes"
	case stem == "" || strings.HasPrefix(name, "."):
		return or(role, Config)
	}
	return role
}

func or(role, otherwise Role) Role {
	if role == Source {
		return otherwise
	}
	return role
}

var testSuffixes = [...]string{"_test", "-test", ".test", "_spec", "-spec", ".spec", "Test", "Tests", "_unittest"}

func isTestName(stem string) bool { return subject(stem) != stem || stem == "conftest" }

// subject returns what a test file's stem says it tests: "url" for "test_url".
func subject(stem string) string {
	for _, suffix := range testSuffixes {
		if rest, ok := strings.CutSuffix(stem, suffix); ok && rest != "" {
			return rest
		}
	}
	for _, prefix := range [...]string{"test_", "test-", "unittest_"} {
		if rest, ok := strings.CutPrefix(stem, prefix); ok {
			return rest
		}
	}
	return stem
}

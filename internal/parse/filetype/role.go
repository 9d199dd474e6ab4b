package filetype

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Role is what a file is for, as far as its path tells.
type Role uint8

// The roles.
const (
	Source Role = iota // the zero value, so that cmp.Or prefers any other
	Test
	Docs
	Config
	Example // also benchmarks and scripts: code that uses the product
	History // change logs
)

// IsProse reports whether the role is that of docs or a change log.
func (r Role) IsProse() bool { return r == Docs || r == History }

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
	t := ByPath(base)
	switch {
	case t.Role == Config:
		return cmp.Or(role, Config)
	case t.Role == Docs, ext == "":
		switch strings.ToLower(stem) {
		case "changelog", "changes", "history", "news", "releases":
			return History
		}
		if role == Example {
			return Docs
		}
		if ext != "" || stem == strings.ToUpper(stem) {
			return cmp.Or(role, Docs)
		}
	}
	switch {
	case isTestName(stem):
		return Test
	case role == History && !strings.HasPrefix(name, ".") && (t.Kind == Code || t.Kind == Script):
		return Source // a package named "changes"
	case stem == "" || strings.HasPrefix(name, "."):
		return cmp.Or(role, Config)
	}
	return role
}

// IsBuilt reports whether a path is where a build puts its copies of the source.
func IsBuilt(name string) bool {
	if strings.Contains(name, "node_modules/") {
		return false // an installed package has no other source
	}
	// In other languages a folder named dist is as often a package.
	return strings.Contains("/"+name, "/dist/") && slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".css"}, path.Ext(name))
}

var testSuffixes = [...]string{"_test", "-test", ".test", "_spec", "-spec", ".spec", "Test", "Tests", "_unittest"}

func isTestName(stem string) bool { return Subject(stem) != stem || stem == "conftest" }

// Subject returns what a test file's stem says it tests: "url" for "test_url".
func Subject(stem string) string {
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

package segment_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"resident/internal/parse/filetype"
	"resident/segment"
)

// A sample in testdata is a source file with its expected split written in: a
// line that starts with the marker opens a segment and lists its definitions as
// KIND:PARENT.NAME, where KIND is v, f or t.
const marker = "-----"

type sample struct{ path, text, want string }

func samples(t testing.TB) (all []sample) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := sample{path: strings.TrimSuffix(filepath.Base(path), ".txt"), want: strings.ReplaceAll(string(data), "\r\n", "\n")}
		for line := range strings.Lines(s.want) {
			if line != marker+"\n" && !strings.HasPrefix(line, marker+" ") {
				s.text += line
			}
		}
		all = append(all, s)
	}
	return all
}

func annotated(file segment.File) string {
	var b strings.Builder
	for _, s := range file.Segments {
		b.WriteString(marker)
		for _, d := range s.Definitions {
			fmt.Fprintf(&b, " %c:%s", "vft"[d.Kind], strings.TrimPrefix(d.Parent+"."+d.Name, "."))
		}
		b.WriteString("\n" + s.Text)
	}
	return b.String()
}

func TestSamples(t *testing.T) {
	var covered []string
	for _, s := range samples(t) {
		covered = append(covered, segment.Language(s.path, s.text))
		t.Run(s.path, func(t *testing.T) {
			file := split(t, s.path, s.text)
			if got := annotated(file); got != s.want || file.Fallback != "" {
				t.Errorf("fallback %q, split:\n%s", file.Fallback, got)
			}
		})
	}
	for _, language := range filetype.All() {
		if language.Name != "" && !slices.Contains(covered, language.Name) {
			t.Errorf("testdata has no sample of %s", language.Name)
		}
	}
}

func TestSavedFormsSplitAsTheCleanOne(t *testing.T) {
	forms := map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
	}
	for _, s := range samples(t) {
		want := withoutText(split(t, s.path, s.text))
		for name, form := range forms {
			if got := withoutText(split(t, strings.ToUpper(s.path), form(s.text))); got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", s.path, name, got, want)
			}
		}
	}
}

func withoutText(file segment.File) string {
	for i := range file.Segments {
		file.Segments[i].Text = ""
	}
	return fmt.Sprint(file)
}

func TestNamesInAnyScript(t *testing.T) {
	for path, format := range map[string]string{
		"a.go": "package p\nfunc %s() {}", "a.py": "def %s(): pass", "a.js": "function %s() {}",
		"a.ts": "function %s() {}", "a.tsx": "function %s() {}", "a.rs": "fn %s() {}",
		"a.java": "class %s {}", "a.c": "void %s(void) {}", "a.cc": "void %s() {}",
		"a.cs": "class %s {}", "a.rb": "def %s\nend", "a.php": "<?php function %s() {}",
		"a.kt": "fun %s() {}", "a.swift": "func %s() {}", "a.scala": "object %s {}",
		"a.sh": "%s() { :; }", "a.lua": "function %s() end",
	} {
		for _, name := range []string{"größe", "размер", "计算"} {
			found := definitions(split(t, path, fmt.Sprintf(format, name)))
			if len(found) != 1 || found[0].Name != name {
				t.Errorf("%s: got %v, want %s", path, found, name)
			}
		}
	}
}

func TestLanguage(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a/b.go", "", "go"},
		{`a.py\B.JSX`, "", "javascript"},
		{"x.d.ts", "", "typescript"},
		{"README.MD", "", "markdown"},
		{"fix.patch", "", "diff"},
		{"app/Rakefile", "", "ruby"},
		{"Gemfile.lock", "", ""},
		{".bashrc", "", "bash"},
		{"pkg.go/notes", "", ""},
		{"", "", ""},
		{"run", "#!/usr/bin/python3.12\n", "python"},
		{"run", "#! /usr/bin/env -S A=1 node --flag\r\n", "javascript"},
		{"run.cgi", "\ufeff#!/bin/sh -e", "bash"},
		{"run", "#!/usr/bin/perl\n", "perl"},
		{"run", "#!", ""},
		{"run.py", "#!/bin/sh\n", "python"},
		{"a.h", "#include <stdio.h>\n/*\n class of errors, and\n using it\n*/\nextern \"C\" {\n", "c"},
		{"a.h", "#include <vector>\r\n", "cpp"},
		{"a.H", "namespace a {\n", "cpp"},
		{"a.h", "template<class T> T f();\n", "cpp"},
		{"a.h", "class A\n{\n", "cpp"},
	} {
		if got := segment.Language(c.path, c.text); got != c.want {
			t.Errorf("Language(%q, %q) = %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

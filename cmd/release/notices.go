package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed notices
var licences embed.FS

var (
	licenceFile    = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)
	grammarPackage = regexp.MustCompile(`(?m)^github.com/smacker/go-tree-sitter/([^/|]+)`)
)

// notices returns the licence of everything that is linked into a target's program.
func (tools toolchain) notices(ctx context.Context, t target) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{$.ImportPath}}|{{.Path}}@{{.Version}}|{{.Dir}}{{end}}{{end}}"
	packages, err := tools.run(ctx, t.environment(), "go", "list", "-deps", "-f", format, "./cmd/resident")
	if err != nil {
		return nil, err
	}
	text := []byte("Resident includes the works below, each under its own licence.\n")
	add := func(work, licence string) {
		text = fmt.Appendf(text, "\n%s\n%s\n\n%s", strings.Repeat("=", 80), work, licence)
	}
	// Some distributions keep Go's licence one folder up.
	licence, err := licenceIn(tools.goRoot, filepath.Dir(tools.goRoot))
	if err != nil {
		return nil, err
	}
	add("The Go standard library", licence)
	if t.libc != "" {
		licence, err := os.ReadFile(filepath.Join(tools.zigLib, t.libc))
		if err != nil {
			return nil, err
		}
		add("The C library, "+filepath.Base(filepath.Dir(t.libc)), string(licence))
	}
	var modules []string
	for line := range strings.SplitSeq(packages, "\n") {
		_, module, _ := strings.Cut(line, "|")
		modules = append(modules, module)
	}
	for _, module := range slices.Compact(slices.Sorted(slices.Values(modules))) {
		name, dir, _ := strings.Cut(module, "|")
		if licence, err = licenceIn(dir); err != nil {
			return nil, err
		}
		add(name, "Source: https://pkg.go.dev/"+name+"\n\n"+licence)
	}
	err = addBundled(packages, add)
	return text, err
}

// licenceIn returns the licence files of the first folder that has any.
func licenceIn(dirs ...string) (string, error) {
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		var texts []string
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return "", err
			}
			texts = append(texts, string(text))
		}
		if texts != nil {
			return strings.Join(texts, "\n"), nil
		}
	}
	return "", fmt.Errorf("%s has no licence file", dirs[0])
}

// addBundled adds the works in notices/bundled.txt, which must list every grammar among the packages.
func addBundled(packages string, add func(work, licence string)) error {
	table, err := licences.ReadFile("notices/bundled.txt")
	if err != nil {
		return err
	}
	listed := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		if strings.HasPrefix(line, "#") || len(fields) != 4 {
			continue
		}
		key, work, kind, notice := fields[0], fields[1], fields[2], fields[3]
		licence, err := licences.ReadFile("notices/" + kind + ".txt")
		if err != nil {
			return err
		}
		listed[key] = true
		add(work, notice+"\n\n"+string(licence))
	}
	for _, grammar := range grammarPackage.FindAllStringSubmatch(packages, -1) {
		if !listed[grammar[1]] {
			return fmt.Errorf("add the %s grammar's licence to cmd/release/notices/bundled.txt", grammar[1])
		}
	}
	return nil
}

package overview

import (
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/project/imports"
)

// resolveImports finds what each file under the folder imports, and counts the product's importers of each.
func (t *tree) resolveImports(r *imports.Resolver) {
	t.imports, t.importers = make([][]string, len(t.Resident)), map[string]int{}
	parallel.Do(t.limit-t.first, func(n int) {
		if i := t.first + n; isProgram(t.Resident[i]) {
			for _, target := range r.Of(t.Resident[i].File) {
				if f := t.Find(target.Path); f != nil && isProgram(f) || strings.HasSuffix(target.Path, "/") {
					t.imports[i] = append(t.imports[i], target.Path)
				}
			}
		}
	})
	for i, targets := range t.imports {
		for _, target := range targets {
			if t.isProduct(i) {
				t.importers[target]++
			}
		}
	}
}

// orRoot spells the root as a folder.
func orRoot(folder string) string {
	if folder == "" {
		return "./"
	}
	return folder
}

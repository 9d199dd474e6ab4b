package overview

import (
	"context"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/project/imports"
)

// resolveImports finds what each file under the folder imports, and counts the product's importers of each.
func (t *tree) resolveImports(ctx context.Context, r *imports.Resolver) error {
	t.imports, t.importers = make([][]string, len(t.Resident)), map[string]int{}
	err := parallel.Each(ctx, t.limit-t.first, nil, func(n int) error {
		if i := t.first + n; isProgram(t.Resident[i]) {
			for _, target := range r.Of(t.Resident[i].File) {
				if f := t.Find(target.Path); f != nil && isProgram(f) || strings.HasSuffix(target.Path, "/") {
					t.imports[i] = append(t.imports[i], target.Path)
				}
			}
		}
		return nil
	})
	for i, targets := range t.imports {
		for _, target := range targets {
			if t.isProduct(i) {
				t.importers[target]++
			}
		}
	}
	return err
}

// orRoot spells the root as a folder.
func orRoot(folder string) string {
	if folder == "" {
		return "./"
	}
	return folder
}

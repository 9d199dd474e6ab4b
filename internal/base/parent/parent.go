// Package parent tells when whoever started this process has ended.
package parent

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"
)

// Watch returns a context that ends about a second after the parent does. A parent that only
// launches this program, as npx does, stands for its own parent too. isLauncher is given its command line.
func Watch(ctx context.Context, isLauncher func(commandLine string) bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	first := lineage(isLauncher)
	go func() {
		defer cancel()
		// One look may fail for other reasons, such as too many open files.
		for misses := 0; misses < 2; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(500 * time.Millisecond):
			}
			if misses++; slices.Equal(lineage(isLauncher), first) {
				misses = 0
			}
		}
	}()
	return ctx, cancel
}

// lineage returns the ids of the ancestors up to the first that is no launcher. It changes when
// one ends: Unix gives an orphan another parent, and Windows can no longer inspect the old one.
func lineage(isLauncher func(string) bool) []int {
	const deepest = 8 // npx takes up to four; Windows reuses ids, which can make a circle
	ids := []int{os.Getppid()}
	for len(ids) < deepest {
		parent, commandLine, ok := inspect(ids[len(ids)-1])
		if !ok {
			return append(ids, 0)
		}
		if !isLauncher(strings.ReplaceAll(commandLine, "\x00", " ")) {
			break
		}
		ids = append(ids, parent)
	}
	return ids
}

package verify

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strconv"

	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
)

var relationClaim = regexp.MustCompile(`(\w+)\((\d+) of (\d+)\)`)

// checkSymbols resolves each symbol again, and counts the lines of each relation that are shown.
func (r *reading) checkSymbols(ctx context.Context, s *snapshot.Snapshot, shown Shown) error {
	for _, line := range r.sections[format.SymbolsHead] {
		path, rest := nextPath(line)
		number, rest := nextPath(rest)
		name, rest := nextPath(rest)
		sym := symbol.Undefined(name)
		sym.Path = path
		sym.Line, _ = strconv.Atoi(number)
		result, err := symbol.NewResolver(s.Files()).Lines(ctx, sym)
		if err != nil {
			return err
		}
		counts := map[string][2]int{} // shown and all, by relation
		for _, l := range result.Lines {
			c := counts[l.Relation.String()]
			counts[l.Relation.String()] = [2]int{c[0] + 1 - r.hidden(s, shown, l.File.Path, []int{l.Number}), c[1] + 1}
		}
		claims := map[string][2]int{}
		for _, m := range relationClaim.FindAllStringSubmatch(rest, -1) {
			some, _ := strconv.Atoi(m[2])
			all, _ := strconv.Atoi(m[3])
			claims[m[1]] = [2]int{some, all}
		}
		if !maps.Equal(claims, counts) {
			return fmt.Errorf("%s: %s is said to have the lines %v, but has %v", path, name, claims, counts)
		}
	}
	return nil
}

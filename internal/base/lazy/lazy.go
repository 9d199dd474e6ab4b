// Package lazy compiles regular expressions on first use. The program has hundreds,
// and a process that a hook starts needs a few.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that compiles expr once. In a test it compiles at once,
// so that a wrong expression fails even if nothing uses it.
func Regexp(expr string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}

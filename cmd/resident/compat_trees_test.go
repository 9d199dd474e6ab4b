//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"testing"
)

const shopIntent = "why is the parcel weighed twice"

// shopTree has more relevant files than stay verbatim as the best evidence.
// Each in steps is one function, just long enough to be sent to a model, so it
// is one request however segments are ranked or packed.
func shopTree(t *testing.T) string {
	root := filepath.Join(t.TempDir(), "shop") // a bench log holds the folder's name
	write(t, root, "billing/invoice.go", invoiceSource)
	for _, name := range []string{"alpha", "beta", "gamma", "delta", "kappa", "omega", "dense", "unrelated"} {
		text := "def weigh_" + name + "(parcel, scale):\n"
		for i := range 50 {
			text += fmt.Sprintf("    parcel = scale.weigh(parcel, \"it is weighed\", step_%d)\n", i)
		}
		write(t, root, "steps/"+name+".py", text)
	}
	return root
}

// oddTree adds the files that get a note, a quoted path, or a reason for being skipped.
func oddTree(t *testing.T) string {
	root := shopTree(t)
	write(t, root, "settings.py", `DATABASE_URL = "postgres://admin:`+password+"@db.internal/app\"\n")
	write(t, root, "two words.py", redirectSource)
	write(t, root, "logo.bin", "\x00\x01\x02")
	return root
}

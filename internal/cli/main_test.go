package cli

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	// Commands run in this process, and must not write to the user's cache.
	if err := os.Setenv("RESIDENT_NO_CACHE", "true"); err != nil {
		panic(err)
	}
	m.Run()
}

package cli

import (
	"fmt"
	"io"
	"os"

	"resident/internal/cli/picture"
	"resident/internal/engine"
)

// writePicture saves the page that `scan --html` asks for.
func writePicture(stderr io.Writer, path string, r *engine.Residency, intent string, budget int) error {
	page, err := picture.Page(r, intent, budget)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return fmt.Errorf("%w; give --html a file in a folder that exists and can be written", err)
	}
	fmt.Fprintf(stderr, "Wrote the picture to %s.\n", path)
	return nil
}

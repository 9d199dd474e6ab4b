package manifest

import (
	"cmp"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// readCargo gives the crate its library's name, and puts the library first among its entries.
func readCargo(m *Manifest, text string) {
	m.describe(text)
	type target struct{ Name, Path string }
	var c struct {
		Package   struct{ Name string }
		Lib       target
		Bin, Test []target
	}
	if toml.Unmarshal([]byte(text), &c) != nil {
		return
	}
	m.Name = cmp.Or(c.Lib.Name, c.Package.Name)
	for _, t := range slices.Concat([]target{{Path: cmp.Or(c.Lib.Path, "src/lib.rs")}}, c.Bin, c.Test) {
		m.Entries = append(m.Entries, path.Join(m.Dir, t.Path))
	}
}

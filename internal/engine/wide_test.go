package engine

import (
	"path/filepath"
	"testing"
)

func TestTheTopOfADriveIsTooWide(t *testing.T) {
	dir := t.TempDir()
	if top := filepath.VolumeName(dir) + string(filepath.Separator); !IsTooWide(top) || IsTooWide(dir) {
		t.Errorf("%s is not too wide, or %s is", top, dir)
	}
}

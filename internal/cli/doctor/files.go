package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/dustin/go-humanize"

	"resident/internal/base/store"
)

// A FileCache is the cache of analysed files.
type FileCache struct {
	Off bool
	// Dir is empty if the user has no cache folder.
	Dir   string
	Limit int64
}

func (c FileCache) check() Result {
	const (
		cost = ", so every start reads the whole tree again"
		fix  = "set XDG_CACHE_HOME (HOME on macOS, LocalAppData on Windows) to a folder of your own that you can write to"
	)
	switch {
	case c.Off:
		return unset("turned off" + cost)
	case c.Dir == "":
		return warned("there is no cache folder"+cost, fix)
	}
	size, err := c.size()
	if err != nil {
		return warned(fmt.Sprintf("cannot use %s (%v)%s", c.Dir, err, cost), fix)
	}
	return passed(fmt.Sprintf("%s holds %s of at most %s", c.Dir, humanize.IBytes(uint64(size)), humanize.IBytes(uint64(c.Limit))))
}

// size tries the cache, but does not make it.
func (c FileCache) size() (int64, error) {
	if err := canWrite(c.Dir); err != nil {
		return 0, err
	}
	if _, err := os.Stat(c.Dir); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	s, err := store.Open(c.Dir, c.Limit)
	if err != nil {
		return 0, err
	}
	size, err := store.Size(c.Dir)
	return size, errors.Join(err, s.Close())
}

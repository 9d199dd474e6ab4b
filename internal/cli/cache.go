package cli

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"resident/internal/base/store"
	"resident/internal/engine"
)

// cacheFlags say how much disk and memory a command may use.
type cacheFlags struct {
	off          bool
	disk, memory size
}

func (c *cacheFlags) register(cmd *cobra.Command) {
	c.disk, c.memory = size{engine.DefaultCacheBytes, store.MinBytes}, size{engine.DefaultMemoryBytes, engine.MinMemoryBytes}
	f := cmd.Flags()
	f.BoolVar(&c.off, "no-cache", false, "neither read nor write the cache of analysed files on disk")
	f.Var(&c.disk, "cache-size", "most disk that the cache of analysed files may take")
	f.Var(&c.memory, "memory", "memory to stay within; a tree that needs more is slower")
}

// dir returns the cache's folder, or "" if it is off or the user has no cache folder.
func (c *cacheFlags) dir() string {
	dir, err := os.UserCacheDir()
	if err != nil || c.off {
		return ""
	}
	return filepath.Join(dir, "resident", engine.CacheFolder)
}

// engine opens an engine with the cache on disk, which stays open until the process ends.
func (c *cacheFlags) engine(config engine.Config) (*engine.Engine, error) {
	config.MemoryBytes = c.memory.bytes
	if dir := c.dir(); dir != "" && !config.Unmasked {
		config.Disk, _ = store.Open(dir, c.disk.bytes) // its lack costs only time, and doctor reports it
	}
	return engine.New(config)
}

// A size is a flag that takes bytes with a unit.
type size struct{ bytes, least int64 }

func (*size) Type() string { return "size" }

func (s *size) String() string { return spell(s.bytes) }

func (s *size) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 || int64(n) < s.least {
		return errors.New("it must be a size such as 800MB or 2GiB, and at least " + spell(s.least))
	}
	s.bytes = int64(n)
	return nil
}

func spell(bytes int64) string {
	return strings.NewReplacer(".0 ", "", " ", "").Replace(humanize.IBytes(uint64(bytes)))
}

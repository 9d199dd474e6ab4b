package mcpserver

import (
	"cmp"
	"errors"
	"fmt"

	"resident/internal/base/store"
	"resident/internal/engine"
)

// openEngine opens the roots, and the cache on disk if there is to be one.
func (s *Server) openEngine(roots []string) (err error) {
	o := s.options
	if o.MemoryBytes != 0 && o.MemoryBytes < engine.MinMemoryBytes {
		return fmt.Errorf("%d bytes of memory are too few: give at least %d", o.MemoryBytes, engine.MinMemoryBytes)
	}
	if o.CacheBytes != 0 && o.CacheBytes < store.MinBytes {
		return fmt.Errorf("a cache of %d bytes is too small: give at least %d", o.CacheBytes, store.MinBytes)
	}
	if o.CacheDir != "" && !o.Unmasked {
		if s.disk, err = store.Open(o.CacheDir, cmp.Or(o.CacheBytes, engine.DefaultCacheBytes)); err != nil {
			s.log.Warn().Err(err).Msg("there is no cache on disk, so every start reads the whole tree")
		}
	}
	s.engine, err = engine.New(engine.Config{
		Roots: roots, Judge: o.Judge, Guard: o.Guard, Unmasked: o.Unmasked,
		Disk: s.disk, MemoryBytes: o.MemoryBytes, Patience: engine.DefaultPatience,
	})
	if err != nil {
		return errors.Join(err, s.closeDisk())
	}
	return nil
}

func (s *Server) closeDisk() error {
	disk := s.disk
	if s.disk = nil; disk == nil {
		return nil
	}
	return disk.Close()
}

package snapshot

import (
	"fmt"
	"runtime/debug"
)

// Run runs a call that uses the cache's files, within the bound on memory.
//
// Files on disk are read in place, so whoever overwrites or truncates the cache
// changes them under the call. Run then discards the outcome, drops every file,
// and runs the call again. What the call returns must not point into a file's text.
func (c *Cache) Run(call func() error) error {
	_, done := c.enter()
	defer done()
	for again := false; ; again = true {
		before := c.checkDisk()
		err := recovering(call)
		if c.checkDisk() == before {
			return err
		}
		if again { // something keeps damaging it
			c.disk.Store(nil)
			c.dropAll()
		}
	}
}

// checkDisk drops every file if the disk is damaged, and returns how often it has been.
func (c *Cache) checkDisk() int64 {
	// The store tells of each damage once. The lock lets no call pass before the files are dropped.
	c.checking.Lock()
	defer c.checking.Unlock()
	if disk := c.disk.Load(); disk != nil && !disk.Check() {
		c.dropAll()
	}
	return c.damages.Load()
}

func (c *Cache) dropAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.slots = map[slotKey]*slot{}
	c.damages.Add(1)
}

// recovering turns a panic, or a read beyond the end of a mapped file, into an error.
func recovering(call func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error: %v\n%s", r, debug.Stack())
		}
	}()
	return call()
}

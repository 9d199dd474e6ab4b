package snapshot

import (
	"bytes"

	"resident/internal/base/store"
)

func (c *Cache) messageKey(name string) store.Key {
	return keyOf(c.build[:], []byte("\x00message "+name))
}

// LeaveMessage stores some bytes for other processes of this build. Like all in the cache, they may be lost.
func (c *Cache) LeaveMessage(name string, data []byte) {
	if disk := c.disk.Load(); disk != nil {
		disk.Put(store.Seldom, c.messageKey(name), data)
	}
}

// Message returns what was left under a name, or nil.
func (c *Cache) Message(name string) (data []byte) {
	_ = c.Run(func() error { // a damaged cache has no message
		if disk := c.disk.Load(); disk != nil {
			record, _ := disk.Get(store.Seldom, c.messageKey(name))
			data = bytes.Clone(record.Data)
		}
		return nil
	})
	return data
}

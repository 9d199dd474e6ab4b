package engine

import (
	"bytes"
	"encoding/gob"

	"resident/internal/answer/held"
)

// A hook is a process of its own. It reaches the server, and its own next run, through the cache on disk.

func (e *Engine) messageName(name string) string {
	for _, root := range e.roots {
		name += "\x00" + root.Dir()
	}
	return name
}

// HandOver lets a server with the same roots take a residency's id as `since`. All of it must reach the agent.
func (e *Engine) HandOver(r *Residency) {
	var data bytes.Buffer
	if holds := r.Hold(); gob.NewEncoder(&data).Encode(holds) == nil {
		e.cache.LeaveMessage(e.messageName("held "+holds.ID), data.Bytes())
	}
}

// HandedOver returns what another process said that an id stands for, or nil.
func (e *Engine) HandedOver(id string) *held.Context {
	holds := new(held.Context)
	if gob.NewDecoder(bytes.NewReader(e.cache.Message(e.messageName("held "+id)))).Decode(holds) != nil {
		return nil
	}
	return holds
}

// IsFirstTime reports whether no process is known to have asked this of a name before.
func (e *Engine) IsFirstTime(name string) bool {
	name = e.messageName("once " + name)
	if e.cache.Message(name) != nil {
		return false
	}
	e.cache.LeaveMessage(name, []byte{1})
	return true
}

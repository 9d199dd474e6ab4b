package tools

import (
	"slices"
	"strings"
	"sync"

	"resident/internal/answer/held"
)

// memoryBytes holds some hundred conversations with every atom, or thousands without.
const memoryBytes = 64 << 20

// memory keeps what the latest residencies held, for calls with `since`.
type memory struct {
	mu      sync.Mutex
	entries []*delivery // the one used longest ago first
	bytes   int
}

// A delivery is one residency on its way to an agent.
type delivery struct {
	context *held.Context
	build   build
	bytes   int
	// sent is by part.
	sent []bool
}

// expect records a residency that is about to be sent in so many parts.
func (m *memory) expect(c *held.Context, b build, parts int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.use(func(d *delivery) bool { return d.build == b }) != nil {
		return
	}
	d := &delivery{c, b, c.Bytes(), make([]bool, parts)}
	m.entries, m.bytes = append(m.entries, d), m.bytes+d.bytes
	for m.bytes > memoryBytes {
		m.bytes -= m.entries[0].bytes
		m.entries = slices.Delete(m.entries, 0, 1)
	}
}

// sent notes that a part, counted from 1, has gone out.
func (m *memory) sent(b build, part int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if d := m.use(func(d *delivery) bool { return d.build == b }); d != nil {
		d.sent[part-1] = true
	}
}

// held returns what an id stands for, or nil. It may come from this server or from a hook.
func (t *Tools) held(id string) *held.Context {
	id = strings.Trim(strings.TrimPrefix(strings.TrimSpace(id), "Residency"), " .,") // as it may be copied
	if c := t.memory.find(id); c != nil || id == "" {
		return c
	}
	return t.engine.HandedOver(id)
}

// find returns what an id stands for, or nil unless every part of it was sent.
func (m *memory) find(id string) *held.Context {
	m.mu.Lock()
	defer m.mu.Unlock()
	if d := m.use(func(d *delivery) bool { return d.context.ID == id && !slices.Contains(d.sent, false) }); d != nil {
		return d.context
	}
	return nil
}

// use returns the first entry that matches, and makes it the last to be forgotten.
func (m *memory) use(matches func(*delivery) bool) *delivery {
	i := slices.IndexFunc(m.entries, matches)
	if i < 0 {
		return nil
	}
	d := m.entries[i]
	m.entries = append(slices.Delete(m.entries, i, i+1), d)
	return d
}

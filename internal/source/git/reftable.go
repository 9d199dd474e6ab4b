package git

import (
	"bytes"
	"compress/zlib"
	"maps"
	"slices"
	"strings"
)

// This file reads a reftable from start to end, as git's technical/reftable lays it out:
//
//	"REFT" version ... block... footer
//	block  = kind length record... restart... count-of-restarts padding
//	record = length-of-shared-prefix length-of-suffix-and-type suffix value
//
// The first block's length counts the file's header too. A log block is deflated after its length.

// addReftable applies a table that is newer than those before it. It stops at any damage.
func (t *refTable) addReftable(data []byte, width int) {
	const headerBytes, hashNameBytes, blockHeadBytes = 24, 4, 4
	file, counted := cursor{rest: data}, headerBytes
	if bytes.HasPrefix(data, []byte("REFT\x02")) {
		counted += hashNameBytes
	}
	for file.take(counted); !file.failed; counted = 0 {
		file.rest = bytes.TrimLeft(file.rest, "\x00")
		kind, length := file.number(1), int(file.number(3))-counted-blockHeadBytes
		switch {
		case length < 0:
			return
		case kind == 'r':
			readRecords(file.take(length), func(name string, valueType int, c *cursor) {
				t.addRef(name, valueType, c, width)
			})
		case kind == 'g':
			rest := bytes.NewReader(file.rest)
			inflater, err := zlib.NewReader(rest)
			if err != nil {
				return
			}
			block, _ := readExactly(inflater, int64(length)) // a damaged one is empty
			readRecords(block, func(key string, valueType int, c *cursor) { t.addMove(key, valueType, c, width) })
			file.take(len(file.rest) - rest.Len())
		case kind == 'i' || kind == 'o': // indexes
			file.take(length)
		default: // the footer
			return
		}
	}
}

func readRecords(block []byte, readValue func(key string, valueType int, c *cursor)) {
	end := cursor{rest: block[max(len(block)-2, 0):]}
	c, key := cursor{rest: block[:max(len(block)-2-3*int(end.number(2)), 0)]}, ""
	for len(c.rest) > 0 {
		shared, suffix := c.offset(), c.offset()
		if shared > min(len(key), maxIndexPath) {
			return
		}
		key = key[:shared] + string(c.take(suffix>>3))
		readValue(key, suffix&7, &c)
	}
}

func (t *refTable) addRef(name string, valueType int, c *cursor, width int) {
	const deleted, symbolicRef = 0, 3 // The others give the number of ids: a tag's, then its commit's.
	c.offset()                        // when it was written
	switch valueType {
	case deleted:
		delete(t.values, name)
	case symbolicRef:
		t.values[name] = symbolic + string(c.take(c.offset()))
	default:
		t.values[name] = id(c.take(width)).String()
		c.take((valueType - 1) * width)
	}
}

func (t *refTable) addMove(key string, valueType int, c *cursor, width int) {
	delete(t.moves, key)
	if valueType == 0 {
		return
	}
	m := move{from: parseID(id(c.take(width)).String()), to: parseID(id(c.take(width)).String())}
	c.take(c.offset()) // name
	c.take(c.offset()) // address
	c.offset()         // time
	c.take(2)          // zone
	// An entry with no ids only says that the ref has a log.
	if m.message = string(c.take(c.offset())); m.from != "" || m.to != "" {
		t.moves[key] = m
	}
}

func (t *refTable) movesOf(name string) (moves []move) {
	for _, key := range slices.Sorted(maps.Keys(t.moves)) {
		if strings.HasPrefix(key, name+"\x00") {
			moves = append(moves, t.moves[key])
		}
	}
	return moves
}

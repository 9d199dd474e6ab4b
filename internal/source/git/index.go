package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
)

// This file reads git's index, as gitformat-index(5) lays it out:
//
//	"DIRC" version count entry... extension... checksum
//	entry     = stat data with the mode, object id, flags, [more flags], path
//	extension = signature size data

const (
	// maxIndexBytes allows some millions of paths, as a sparse checkout may have.
	maxIndexBytes = 512 << 20
	// maxIndexPath is PATH_MAX. Without it, the shared prefixes of version 4
	// could expand to the square of the file's size.
	maxIndexPath = 4096

	statBytes = 40

	assumeValidFlag  = 0x8000
	extendedFlag     = 0x4000
	skipWorktreeFlag = 0x4000 // among the extended flags
)

// ErrIndex is the one way in which reading a repository fails.
var ErrIndex = errors.New("unreadable git index")

// A TrackedPath is an entry of the index.
type TrackedPath struct {
	Path      string // ends in "/" for a folder of a sparse index
	Key       string // the path as the repository compares it; see Folding
	Submodule bool
	Sparse    bool // git does not expect it in the work tree
}

// readIndex returns the tracked paths in no order, and a conflicted one
// repeatedly. A repository to which nothing was ever added has no index.
func readIndex(in Files, gitDir string, hashBytes int) ([]Staged, error) {
	data, err := in.Read(filepath.Join(gitDir, "index"), maxIndexBytes)
	if err != nil {
		return nil, ErrIndex
	}
	if data == nil {
		return nil, nil
	}
	paths, link, ok := parseIndex(data, hashBytes)
	if !ok || link != nil && len(link) < hashBytes {
		return nil, ErrIndex
	}
	if link == nil || bytes.Count(link[:hashBytes], []byte{0}) == hashBytes {
		return paths, nil
	}

	data, err = in.Read(filepath.Join(gitDir, "sharedindex."+hex.EncodeToString(link[:hashBytes])), maxIndexBytes)
	shared, _, ok := parseIndex(data, hashBytes)
	if err == nil && ok {
		paths, ok = mergeSplit(shared, paths, link[hashBytes:])
	}
	if !ok {
		return nil, ErrIndex
	}
	return paths, nil
}

// A cursor reads big-endian fields. Past the end it fails and gives zeros, so
// that a parser need check only once a record.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.failed = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) number(width int) uint64 {
	var field [8]byte
	copy(field[8-width:], c.take(width))
	return binary.BigEndian.Uint64(field[:])
}

// offset reads git's variable-width number, in which each further byte adds one.
func (c *cursor) offset() int {
	b := c.number(1)
	n := b & 0x7f
	for b&0x80 != 0 && n < 1<<48 {
		b = c.number(1)
		n = (n+1)<<7 | b&0x7f
	}
	return int(n)
}

// parseIndex returns the entries, and the "link" extension of a split index.
func parseIndex(data []byte, hashBytes int) (paths []Staged, link []byte, ok bool) {
	c := cursor{rest: data[:max(len(data)-hashBytes, 0)]}
	signature, version, count := c.take(4), c.number(4), c.number(4)
	if string(signature) != "DIRC" || version < 2 || version > 4 || count > uint64(len(data)/statBytes) {
		return nil, nil, false
	}

	paths = make([]Staged, count)
	previous := ""
	for i := range paths {
		before := len(c.rest)
		paths[i].record = c.take(statBytes + hashBytes)
		paths[i].Submodule = paths[i].mode() == Submodule
		flags := c.number(2)
		if paths[i].assumed = flags&assumeValidFlag != 0; flags&extendedFlag != 0 {
			paths[i].Sparse = c.number(2)&skipWorktreeFlag != 0
		}
		kept := 0
		if version == 4 {
			kept = len(previous) - c.offset()
		}
		suffix := c.take(bytes.IndexByte(c.rest, 0))
		if version == 4 {
			c.take(1)
		} else {
			c.take(8 - (before-len(c.rest))%8)
		}
		if c.failed || kept < 0 || kept+len(suffix) > maxIndexPath {
			return nil, nil, false
		}
		previous = previous[:kept] + string(suffix)
		paths[i].Path = previous
	}

	for len(c.rest) > 0 {
		name := string(c.take(4))
		body := c.take(int(c.number(4)))
		switch {
		case c.failed:
		case name == "link":
			link = body
		case name != "sdir" && (name[0] < 'A' || name[0] > 'Z'):
			return nil, nil, false // Only an upper-case extension may be passed over.
		}
	}
	return paths, link, !c.failed
}

// mergeSplit applies a split index to its shared one. Two bitmaps mark the shared
// entries to delete and to replace. The replacements lead changes, without paths.
func mergeSplit(shared, changes []Staged, bitmaps []byte) ([]Staged, bool) {
	if len(bitmaps) > 0 {
		c := cursor{rest: bitmaps}
		deletions, replacements := c.bitmap(len(shared)), c.bitmap(len(shared))
		if c.failed || len(replacements) > len(changes) {
			return nil, false
		}
		for i, at := range replacements {
			changes[i].Path = shared[at].Path
			shared[at] = changes[i]
		}
		changes = changes[len(replacements):]
		for _, at := range deletions {
			shared[at].Path = ""
		}
	}
	shared = slices.DeleteFunc(shared, func(t Staged) bool { return t.Path == "" })
	return append(shared, changes...), true
}

// bitmap reads an EWAH bitmap and returns its set bits, all below limit. Each
// marker word gives a bit, how many words repeat it, and how many literal words
// come next.
func (c *cursor) bitmap(limit int) (set []int) {
	c.take(4) // the number of bits
	words := cursor{rest: c.take(8 * int(c.number(4)))}
	c.take(4) // the place of the last marker

	position := uint64(0)
	add := func(word uint64) {
		for bit := position; word != 0; bit, word = bit+1, word>>1 {
			if word&1 == 0 {
				continue
			}
			if bit >= uint64(limit) {
				words.failed = true
				return
			}
			set = append(set, int(bit))
		}
		position += 64
	}
	for len(words.rest) > 0 && !words.failed {
		marker := words.number(8)
		repeats, literals := marker>>1&(1<<32-1), marker>>33
		if marker&1 == 0 {
			position, repeats = position+64*repeats, 0
		}
		for ; repeats > 0 && !words.failed; repeats-- {
			add(^uint64(0))
		}
		for ; literals > 0 && !words.failed; literals-- {
			add(words.number(8))
		}
	}
	c.failed = c.failed || words.failed
	return set
}

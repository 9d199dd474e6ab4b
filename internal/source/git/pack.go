package git

import (
	"encoding/binary"
	"io"
	"os"
	"sort"
	"strings"

	"golang.org/x/exp/mmap"
)

// This file reads a pack and its index, as gitformat-pack(5) lays them out:
//
//	index, version 2 = signature fan-out id... checksum... offset... large-offset...
//	index, version 1 = fan-out (offset id)...
//	object           = kind and size, [the base of a delta], zlib data

const (
	indexSignature = "\xfftOc\x00\x00\x00\x02"
	fanOutBytes    = 256 * 4
	largeOffset    = 1 << 31
)

// A pack is mapped, so that finding an object takes no system call. Git never rewrites one.
type pack struct {
	index, data *mmap.ReaderAt
	// The index has count ids of width bytes, the first at ids and each next one stride further.
	count, width, ids, stride int
}

// openPack returns nil if the pack of an index cannot be read.
func openPack(indexPath string, width int) *pack {
	p := &pack{index: mapFile(indexPath), data: mapFile(strings.TrimSuffix(indexPath, ".idx") + ".pack"), width: width}
	fanOut := 0
	p.ids, p.stride = fanOutBytes+4, width+4
	if string(bytesAt(p.index, 0, len(indexSignature))) == indexSignature {
		fanOut = len(indexSignature)
		p.ids, p.stride = fanOut+fanOutBytes, width
	}
	p.count = int(binary.BigEndian.Uint32(bytesAt(p.index, fanOut+fanOutBytes-4, 4)))
	if p.data.Len() == 0 || p.ids+p.count*p.stride > p.index.Len() {
		p.close()
		return nil
	}
	return p
}

// mapFile gives an empty map for what is unreadable, or no regular file: opening a FIFO would block.
func mapFile(path string) *mmap.ReaderAt {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if mapped, err := mmap.Open(path); err == nil {
			return mapped
		}
	}
	return new(mmap.ReaderAt)
}

// bytesAt gives zeros for what lies outside the file.
func bytesAt(file *mmap.ReaderAt, at, n int) []byte {
	data := make([]byte, n)
	_, _ = file.ReadAt(data, int64(at))
	return data
}

func (p *pack) close() { _, _ = p.index.Close(), p.data.Close() } // Nothing was written.

// search returns the number of the first id that is not below a prefix.
func (p *pack) search(prefix id) int {
	return sort.Search(p.count, func(i int) bool {
		for n := range min(len(prefix), p.width) {
			if b := p.index.At(p.ids + i*p.stride + n); b != prefix[n] {
				return b > prefix[n]
			}
		}
		return true
	})
}

func (p *pack) id(i int) id { return id(bytesAt(p.index, p.ids+i*p.stride, p.width)) }

// find returns where an object starts.
func (p *pack) find(object id) (int, bool) {
	i := p.search(object)
	switch {
	case i == p.count || p.id(i) != object:
		return 0, false
	case p.stride > p.width:
		return int(binary.BigEndian.Uint32(bytesAt(p.index, fanOutBytes+i*p.stride, 4))), true
	}
	offsets := p.ids + p.count*(p.width+4)
	at := int(binary.BigEndian.Uint32(bytesAt(p.index, offsets+4*i, 4)))
	if at >= largeOffset {
		at = int(binary.BigEndian.Uint64(bytesAt(p.index, offsets+4*p.count+8*(at-largeOffset), 8)))
	}
	return at, true
}

// A packed is the head of an object in a pack.
type packed struct {
	kind kind
	size int64 // of its data when inflated, which for a delta is not that of the object
	base int   // where a delta's base starts
	data io.Reader
}

func (p *pack) head(at int) (h packed, ok bool) {
	const longest = 64 // a size, and an id of SHA-256
	c := cursor{rest: bytesAt(p.data, at, longest)}
	b := c.number(1)
	h.kind, h.size = kind(b>>4&7), int64(b&15)
	if b&0x80 != 0 {
		h.size |= c.size() << 4
	}
	switch ok = true; h.kind {
	case offsetDelta:
		h.base = at - c.offset()
	case idDelta: // A pack on disk has the bases of all its deltas.
		h.base, ok = p.find(id(c.take(p.width)))
	}
	h.data = io.NewSectionReader(p.data, int64(at+longest-len(c.rest)), int64(p.data.Len()))
	return h, ok && !c.failed && h.kind != 0 && h.size >= 0
}

// size reads a number of seven bits a byte, the lowest first.
func (c *cursor) size() int64 {
	size, n := binary.Uvarint(c.rest)
	c.take(n)
	c.failed = c.failed || n == 0 || int64(size) < 0
	return int64(size)
}

// applyDelta runs a delta: two sizes, then instructions that copy from the base or insert.
func applyDelta(base, delta []byte) ([]byte, error) {
	c := cursor{rest: delta}
	baseSize, size := c.size(), c.size()
	if c.failed || baseSize != int64(len(base)) {
		return nil, ErrObject
	} else if size > maxObjectBytes {
		return nil, ErrTooLarge
	}
	out := make([]byte, 0, size)
	for len(c.rest) > 0 && int64(len(out)) <= size {
		op := c.number(1)
		if op&0x80 == 0 {
			out = append(out, c.take(int(op))...)
			continue
		}
		var fields uint64 // four bytes of offset and three of length, of which op says which are given
		for i := range 7 {
			if op>>i&1 != 0 {
				fields |= c.number(1) << (8 * i)
			}
		}
		from, n := fields&(1<<32-1), fields>>32
		if n == 0 {
			n = 1 << 16
		}
		if from+n > uint64(len(base)) {
			return nil, ErrObject
		}
		out = append(out, base[from:from+n]...)
	}
	if c.failed || int64(len(out)) != size {
		return nil, ErrObject
	}
	return out, nil
}

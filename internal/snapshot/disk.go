package snapshot

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"

	"resident/internal/base/flat"
	"resident/internal/base/store"
	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// A file has these records on disk, each in the encoding of package flat:
//
//	its content   under the hash of this build, its path, its routing and its bytes,
//	              and also under that of this build, its path, its routing and its stamp
//	each memo     under the hash of the content's key and the memo's name
//
// No record is ever wrong, since any change gives another key. The old ones are erased: see erase.go.

// buildID tells this program from any other that might analyse a file differently.
// It hashes the executable's size, its time, and its head, where Go puts the build's id.
var buildID = sync.OnceValues(func() (store.Key, error) {
	file, err := os.Open("/proc/self/exe") // which stays the same when the program is replaced
	if err != nil {
		path, _ := os.Executable() // on failure there is no path to open
		if file, err = os.Open(path); err != nil {
			return store.Key{}, err
		}
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return store.Key{}, err
	}
	const headBytes = 32 << 10 // as much as the go command searches
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	return keyOf(head, fmt.Append(nil, info.Size(), info.ModTime().UnixNano())), err
})

// keyOf is a cryptographic hash, so that a file cannot be made to stand for one in another tree.
func keyOf(prefix, data []byte) store.Key {
	h := sha256.New()
	_, _ = h.Write(prefix) // a hash cannot fail
	_, _ = h.Write(data)
	var sum [sha256.Size]byte
	return store.Key(h.Sum(sum[:0]))
}

// An origin is all but its bytes that decides what is derived from a file.
type origin struct {
	build store.Key
	input view.Input // without Data
	// tree and stamp are set in a key that stands for the bytes.
	tree  string
	stamp walk.Stamp
}

func (c *Cache) contentKey(in view.Input, data []byte) store.Key {
	return keyOf(flat.Append(nil, &origin{build: c.build, input: in}), data)
}

func (c *Cache) stampKey(in view.Input, tree Tree, stamp walk.Stamp) store.Key {
	return keyOf(flat.Append(nil, &origin{c.build, in, tree.Name, stamp}), nil)
}

func memoKey(content store.Key, name string) store.Key { return keyOf(content[:], []byte(name)) }

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// put stores a value. What it returns instead is equal, and mostly on disk.
func put[T any](disk *store.Store, shelf store.Shelf, key store.Key, v *T) (*T, store.Record) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = flat.Append((*buffer)[:0], v)
	record, ok := disk.Put(shelf, key, *buffer)
	if !ok {
		return v, record
	}
	return flat.Decode[T](record.Data), record
}

// get returns a stored value, or nil.
func get[T any](disk *store.Store, shelf store.Shelf, key store.Key) (*T, store.Record) {
	record, ok := disk.Get(shelf, key)
	if !ok {
		return nil, record
	}
	return flat.Decode[T](record.Data), record
}

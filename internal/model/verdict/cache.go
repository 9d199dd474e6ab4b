package verdict

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"resident/internal/base/lazy"
)

const (
	// cacheBytes holds up to 16,000 verdicts: all those on a large repository.
	cacheBytes = 64 << 20
	// verdictFormat is part of every cache key. Change it with [storedVerdict],
	// or when a reply that was a real verdict would no longer be one.
	verdictFormat = 1
)

// key identifies a request. It includes the server, since llama.cpp answers to
// any model's name, and the file's extension, which decides what an atom is.
// p must have no line numbers: a stored body has none, so a verdict holds however
// the text was sent, and those of releases that sent none stay valid.
func (c *Client) key(p prompt) cacheKey {
	return sha256.Sum256(marshal([]any{verdictFormat, c.url.String(), path.Ext(p.path), c.protocol.encode(p)}))
}

type storedVerdict struct {
	Outcome string `json:"outcome"`
	Body    string `json:"body,omitempty"`
}

// recall returns the zero Answer if the cache has none.
func (c *Client) recall(key cacheKey) Answer {
	if c.cache == nil {
		return Answer{}
	}
	var stored storedVerdict
	value, ok := c.cache.get(key)
	if !ok || json.Unmarshal(value, &stored) != nil || !slices.Contains(outcomeNames[:], stored.Outcome) {
		return Answer{}
	}
	return Answer{Outcome: Outcome(slices.Index(outcomeNames[:], stored.Outcome)), Body: stored.Body, Cached: true}
}

func (c *Client) remember(key cacheKey, answer Answer) {
	if c.cache != nil && !answer.Outcome.IsFailure() && !c.holdsKey(answer.Body) {
		// A full disk costs a later request, and should not cost this verdict.
		_ = c.cache.put(key, marshal(storedVerdict{answer.Outcome.String(), answer.Body}))
	}
}

const (
	// storeVersion names the folder. Change it with the layout of an entry.
	storeVersion = "v1"
	// diskBlock is what a file system spends on the smallest file. Counting whole
	// blocks bounds the number of entries too.
	diskBlock = 4096
	// trimsPerFill is how often the folder is listed while a cache's worth is
	// written. Each process can overshoot the bound by that fraction.
	trimsPerFill = 16
)

// ownName matches entries, and what a killed writer leaves behind.
var ownName = lazy.Regexp(`^[0-9a-f]{64}(\.\d+)?$`)

// A cacheKey is the hash of everything that a verdict depends on.
type cacheKey [sha256.Size]byte

// A store keeps the verdict cache on disk. It is safe for concurrent use, within
// a process and among several.
//
// An entry is the file v1/KEY, with KEY in hex. It holds the SHA-256 of the key
// and the value, then the value. Entries are renamed into place and checked
// when read, so processes need no lock, and a crash costs at most a miss.
type store struct {
	dir      string
	maxBytes int64

	mu        sync.Mutex
	untilTrim int64 // zero at first, so even a short-lived process trims once
}

// openStore returns the cache in dir, which it creates if need be. The entries used
// longest ago are removed once all take more than maxBytes. On a read-only file
// system it gives the entries that are there.
func openStore(dir string, maxBytes int64) (*store, error) {
	dir = filepath.Join(dir, storeVersion)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the verdict cache: %w", err)
	}
	// Entries quote source code, and the folder may have been there already.
	if err := os.Chmod(dir, 0o700); err != nil && !errors.Is(err, syscall.EROFS) {
		return nil, fmt.Errorf("make the verdict cache private: %w", err)
	}
	return &store{dir: dir, maxBytes: maxBytes}, nil
}

// get returns the value stored under key. A damaged entry is a miss.
func (s *store) get(key cacheKey) ([]byte, bool) {
	path := s.path(key)
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < sha256.Size {
		return nil, false
	}
	value := entry[sha256.Size:]
	if !bytes.Equal(entry[:sha256.Size], checksum(key, value)) {
		return nil, false
	}
	now := time.Now()
	_ = os.Chtimes(path, now, now) // at worst the entry is evicted early
	return value, true
}

// put stores value under key.
func (s *store) put(key cacheKey, value []byte) error {
	entry := append(checksum(key, value), value...)
	if err := writeWhole(s.path(key), entry); err != nil {
		return fmt.Errorf("store a verdict: %w", err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.untilTrim -= onDisk(int64(len(entry)))
	if s.untilTrim > 0 {
		return nil
	}
	s.untilTrim = s.maxBytes / trimsPerFill
	return s.trim()
}

func (s *store) path(key cacheKey) string {
	return filepath.Join(s.dir, hex.EncodeToString(key[:]))
}

// trim removes the files used longest ago until the rest are within the bound.
func (s *store) trim() error {
	listed, err := os.ReadDir(s.dir)
	if err != nil {
		return fmt.Errorf("trim the verdict cache: %w", err)
	}
	var files []fs.FileInfo
	for _, entry := range listed {
		// Info fails when another process has just removed the file.
		if info, err := entry.Info(); err == nil && ownName().MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(a.Name(), b.Name()))
	})
	var total int64
	for _, file := range files {
		total += onDisk(file.Size())
		if total > s.maxBytes {
			_ = os.Remove(filepath.Join(s.dir, file.Name())) // gone already, or left for the next trim
		}
	}
	return nil
}

// writeWhole makes path hold all of data, or leaves it as it was.
func writeWhole(path string, data []byte) error {
	dir, name := filepath.Split(path)
	// Users clear caches under running servers.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, name+".*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func checksum(key cacheKey, value []byte) []byte {
	sum := sha256.Sum256(slices.Concat(key[:], value))
	return sum[:]
}

func onDisk(size int64) int64 {
	return (size/diskBlock + 1) * diskBlock
}

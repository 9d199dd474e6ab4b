package git

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxObjectBytes bounds any object in memory. A folder of 200,000 files takes a third of it.
	maxObjectBytes = 32 << 20
	// maxStores ends a chain of alternates. Git itself follows five links.
	maxStores = 16
	// maxDeltas is the longest chain that git makes, and ends a cycle.
	maxDeltas = 4095
	// recentBytes of objects are kept, and as many older ones: most are the base of the next delta.
	recentBytes = 8 << 20
)

// Errors from reading objects. None holds a name from the repository.
var (
	ErrMissing  = errors.New("missing from the clone")
	ErrTooLarge = errors.New("over the size limit")
	ErrObject   = errors.New("unreadable")
)

// An id is an object's hash, as bytes.
type id string

func (i id) String() string { return hex.EncodeToString([]byte(i)) }

// parseID gives "" for what is not hexadecimal, or all zeros.
func parseID(digits string) id {
	data, err := hex.DecodeString(digits)
	if err != nil || strings.Trim(digits, "0") == "" {
		return ""
	}
	return id(data)
}

// A kind is an object's type, by its number in a pack.
type kind int

const (
	commitKind, treeKind, blobKind, tagKind kind = 1, 2, 3, 4
	offsetDelta, idDelta                    kind = 6, 7
)

var kindNames = map[string]kind{"commit": commitKind, "tree": treeKind, "blob": blobKind, "tag": tagKind}

type object struct {
	kind kind
	data []byte // shared, so never changed
}

type packPlace struct {
	*pack
	at int
}

// A store reads objects, packed or loose. It is for one goroutine.
type store struct {
	folders []string // the repository's own, then its alternates
	width   int      // the bytes of an id
	packs   []*pack
	opened  map[string]bool

	recent, older map[packPlace]object
	recentSize    int

	// An inflater is costly to make, so there is one.
	input    *bufio.Reader
	inflater io.ReadCloser
}

func openStore(in Files, folder string, width int) *store {
	s := &store{folders: []string{folder}, width: width, opened: map[string]bool{}, input: bufio.NewReader(nil)}
	for i := 0; i < min(len(s.folders), maxStores); i++ {
		own, err := filepath.EvalSymlinks(s.folders[i]) // a relative alternate starts from the real folder
		for line := range strings.Lines(in.Text(filepath.Join(s.folders[i], "info", "alternates"))) {
			other := resolve(own, strings.TrimSpace(line))
			if err == nil && line[0] != '#' && in.IsFolder(other) && !slices.Contains(s.folders, other) {
				s.folders = append(s.folders, other)
			}
		}
	}
	return s
}

// openPacks opens the packs that are new, and reports whether there were any. Git may repack at any time.
func (s *store) openPacks() bool {
	before := len(s.packs)
	for _, folder := range s.folders {
		for _, name := range namesIn(filepath.Join(folder, "pack")) {
			if path := filepath.Join(folder, "pack", name); strings.HasSuffix(name, ".idx") && !s.opened[path] {
				if p := openPack(path, s.width); p != nil {
					s.packs, s.opened[path] = append(s.packs, p), true
				}
			}
		}
	}
	return len(s.packs) > before
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // an unreadable one has none
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// Close releases the pack files.
func (s *store) Close() {
	for _, p := range s.packs {
		p.close()
	}
	s.packs = nil
}

// read returns an object of at most limit bytes. A larger one is not inflated, and gives only its size.
func (s *store) read(name id, limit int64) (obj object, size int64, err error) {
	if len(name) != s.width {
		return obj, 0, ErrMissing
	}
	for _, p := range s.packs {
		if at, ok := p.find(name); ok {
			if limit < maxObjectBytes {
				if size, err = s.packedSize(packPlace{p, at}); err != nil {
					return obj, 0, err
				} else if size > limit {
					return obj, size, ErrTooLarge
				}
			}
			obj, err = s.unpack(packPlace{p, at}, 0)
			return obj, int64(len(obj.data)), err
		}
	}
	digits := name.String()
	for _, folder := range s.folders {
		path := filepath.Join(folder, digits[:2], digits[2:])
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return s.readLoose(path, limit)
		}
	}
	if s.openPacks() {
		return s.read(name, limit)
	}
	return obj, 0, ErrMissing
}

// readLoose reads "KIND SIZE", a zero byte and the content, all deflated.
func (s *store) readLoose(path string, limit int64) (obj object, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return obj, 0, ErrObject
	}
	defer file.Close() //nolint:errcheck // only read
	if err := s.startInflating(file); err != nil {
		return obj, 0, err
	}
	const longestHead = 32
	content := bufio.NewReaderSize(s.inflater, longestHead)
	head, _ := content.ReadSlice(0)
	name, digits, _ := strings.Cut(strings.TrimSuffix(string(head), "\x00"), " ")
	size, err = strconv.ParseInt(digits, 10, 64)
	switch obj.kind = kindNames[name]; {
	case err != nil || size < 0 || obj.kind == 0:
		return obj, 0, ErrObject
	case size > limit:
		return obj, size, ErrTooLarge
	}
	obj.data, err = readExactly(content, size)
	return obj, size, err
}

func (s *store) startInflating(from io.Reader) (err error) {
	s.input.Reset(from)
	if s.inflater == nil {
		s.inflater, err = zlib.NewReader(s.input)
	} else {
		err = s.inflater.(zlib.Resetter).Reset(s.input, nil)
	}
	if err != nil {
		return ErrObject
	}
	return nil
}

// readExactly reads on to the end of a stream, where zlib tests its checksum.
func readExactly(from io.Reader, size int64) ([]byte, error) {
	if size > maxObjectBytes {
		return nil, ErrTooLarge
	}
	data := make([]byte, size+1)
	_, err := io.ReadFull(from, data[:size])
	if _, end := io.ReadFull(from, data[size:]); err != nil || !errors.Is(end, io.EOF) {
		return nil, ErrObject
	}
	return data[:size], nil
}

// packedSize returns the size of an object, which a delta states after that of its base.
func (s *store) packedSize(place packPlace) (int64, error) {
	head, ok := place.head(place.at)
	if ok && head.kind < offsetDelta {
		return head.size, nil
	} else if !ok || s.startInflating(head.data) != nil {
		return 0, ErrObject
	}
	c := cursor{rest: make([]byte, 2*binary.MaxVarintLen64)}
	_, _ = io.ReadFull(s.inflater, c.rest) // a delta may be shorter, and a damaged one fails when it is applied
	c.size()
	return c.size(), nil
}

func (s *store) unpack(place packPlace, deltas int) (obj object, err error) {
	if obj, ok := s.recent[place]; ok {
		return obj, nil
	} else if obj, ok := s.older[place]; ok {
		return s.remember(place, obj), nil
	}
	head, ok := place.head(place.at)
	if !ok || deltas > maxDeltas {
		return obj, ErrObject
	}
	base := object{kind: head.kind}
	if head.kind >= offsetDelta {
		base, err = s.unpack(packPlace{place.pack, head.base}, deltas+1)
	}
	if err == nil {
		err = s.startInflating(head.data)
	}
	if err == nil {
		obj.data, err = readExactly(s.inflater, head.size)
	}
	if err == nil && head.kind >= offsetDelta {
		obj.data, err = applyDelta(base.data, obj.data)
	}
	if err != nil {
		return object{}, err
	}
	return s.remember(place, object{base.kind, obj.data}), nil
}

func (s *store) remember(place packPlace, obj object) object {
	if s.recent == nil || s.recentSize > recentBytes {
		s.older, s.recent, s.recentSize = s.recent, map[packPlace]object{}, 0
	}
	s.recent[place] = obj
	s.recentSize += len(obj.data)
	return obj
}

// withPrefix returns the objects whose ids start with two or more hexadecimal digits.
func (s *store) withPrefix(digits string) (found []id) {
	s.openPacks()
	least, _ := hex.DecodeString(digits + strings.Repeat("0", len(digits)%2)) // they are hexadecimal
	for _, p := range s.packs {
		for i := p.search(id(least)); i < p.count && strings.HasPrefix(p.id(i).String(), digits); i++ {
			found = append(found, p.id(i))
		}
	}
	for _, folder := range s.folders {
		for _, name := range namesIn(filepath.Join(folder, digits[:2])) {
			if strings.HasPrefix(name, digits[2:]) {
				found = append(found, parseID(digits[:2]+name))
			}
		}
	}
	return found
}

package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v6"
	"github.com/go-git/go-billy/v6/osfs"
	"github.com/go-git/go-git/v6/plumbing"
	"github.com/go-git/go-git/v6/plumbing/cache"
	"github.com/go-git/go-git/v6/plumbing/filemode"
	format "github.com/go-git/go-git/v6/plumbing/format/config"
	"github.com/go-git/go-git/v6/plumbing/object"
	"github.com/go-git/go-git/v6/storage/filesystem"
	"github.com/go-git/go-git/v6/storage/filesystem/dotgit"
)

const (
	// maxTreeBytes bounds a commit, a tag or a tree. A folder of 200,000 files takes a third of it.
	maxTreeBytes = 32 << 20
	// maxStores ends a chain of alternates. Git itself follows five links.
	maxStores = 16
	// cacheBytes holds the bases of the deltas that one call resolves.
	cacheBytes = 32 * cache.MiByte
)

// Errors from reading objects. None holds a name from the repository.
var (
	ErrMissing  = errors.New("missing from the clone")
	ErrTooLarge = errors.New("over the size limit")
	ErrReftable = errors.New("this repository keeps its refs in a reftable, which cannot be read here: give a full commit id")
)

// Objects reads a repository's refs and objects through go-git's storage, and
// runs no program. It is for one goroutine.
type Objects struct {
	refs *dotgit.DotGit
	// stores are the repository's own, then its alternates.
	stores            []*filesystem.ObjectStorage
	newHash           func() hash.Hash
	shallow, reftable bool
}

// OpenObjects opens the repository whose git directory is gitDir.
func OpenObjects(in Files, gitDir string) *Objects {
	commonDir := commonDirOf(in, gitDir)
	settings := readConfig(in, gitDir, commonDir).values
	o := &Objects{newHash: sha1.New, shallow: in.Exists(filepath.Join(commonDir, "shallow")), reftable: settings["extensions.refstorage"] == "reftable"}
	options := dotgit.Options{ObjectFormat: format.SHA1, ReadReverseIndex: true}
	if settings["extensions.objectformat"] == "sha256" {
		o.newHash, options.ObjectFormat = sha256.New, format.SHA256
	}
	o.refs = dotgit.NewWithOptions(dotgit.NewRepositoryFilesystem(openPlain(gitDir), openPlain(commonDir)), options)

	// go-git takes a relative alternate from the wrong folder, and follows a cycle for ever.
	folders, shared := []string{filepath.Join(commonDir, "objects")}, cache.NewObjectLRU(cacheBytes)
	for i := 0; i < min(len(folders), maxStores); i++ {
		for line := range strings.Lines(in.Text(filepath.Join(folders[i], "info", "alternates"))) {
			if other := resolve(folders[i], strings.TrimSpace(line)); line[0] != '#' && in.IsFolder(other) && !slices.Contains(folders, other) {
				folders = append(folders, other)
			}
		}
		// With a threshold of one byte, a loose object is inflated only as far as it is read.
		o.stores = append(o.stores, filesystem.NewObjectStorageWithOptions(dotgit.NewWithOptions(openPlain(filepath.Dir(folders[i])), options),
			shared, filesystem.Options{ObjectFormat: options.ObjectFormat, LargeObjectThreshold: 1}))
	}
	return o
}

// plainFiles opens only regular files, since a FIFO would block, and hides the list of alternates.
type plainFiles struct{ billy.Filesystem }

func openPlain(dir string) billy.Filesystem { return plainFiles{osfs.New(dir)} }

func (p plainFiles) Open(name string) (billy.File, error) {
	if info, err := p.Stat(name); err != nil || !info.Mode().IsRegular() || name == filepath.Join("objects", "info", "alternates") {
		return nil, fs.ErrNotExist
	}
	return p.Filesystem.Open(name)
}

// Close releases the pack files.
func (o *Objects) Close() {
	for _, store := range o.stores {
		_ = store.Close() // Nothing was written.
	}
}

// BlobID returns the id that some content would have as a blob.
func (o *Objects) BlobID(data []byte) string {
	h := o.newHash()
	_, _ = fmt.Fprintf(h, "blob %d\x00", len(data)) // a hash cannot fail
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// Blob returns the content of a blob that inflates to at most limit bytes.
func (o *Objects) Blob(id string, limit int64) ([]byte, error) {
	at := plumbing.NewHash(id)
	// A delta is applied in memory, so its result's size is checked first.
	for _, store := range o.stores {
		if delta, err := store.DeltaObject(plumbing.AnyObject, at); err == nil && delta.Type().IsDelta() {
			head, _ := inflate(delta, 2*binary.MaxVarintLen64) // the base's size, then the result's
			_, n := binary.Uvarint(head)
			if size, _ := binary.Uvarint(head[max(n, 0):]); size > uint64(limit) {
				return nil, ErrTooLarge
			}
		}
	}
	_, data, err := o.read(at, limit)
	return data, err
}

func inflate(obj plumbing.EncodedObject, most int64) ([]byte, error) {
	r, err := obj.Reader()
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // only read
	return io.ReadAll(io.LimitReader(r, most))
}

// read goes by the bytes that an object inflates to, not by the size that it states.
func (o *Objects) read(id plumbing.Hash, limit int64) (plumbing.ObjectType, []byte, error) {
	for _, store := range o.stores {
		obj, err := store.EncodedObject(plumbing.AnyObject, id)
		if errors.Is(err, plumbing.ErrObjectNotFound) {
			continue
		}
		var data []byte
		if err == nil {
			data, err = inflate(obj, limit+1)
		}
		switch {
		case err != nil:
			return 0, nil, ErrObject
		case int64(len(data)) > limit:
			return 0, nil, ErrTooLarge
		}
		return obj.Type(), data, nil
	}
	return 0, nil, ErrMissing
}

// decode returns a commit, a tag or a tree. It is tied to no store, so only its fields may be used.
func (o *Objects) decode(id plumbing.Hash) (object.Object, error) {
	kind, data, err := o.read(id, maxTreeBytes)
	if err != nil {
		return nil, err
	}
	obj := o.stores[0].NewEncodedObject()
	obj.SetType(kind)
	w, err := obj.Writer()
	if err == nil {
		_, err = w.Write(data)
	}
	var decoded object.Object
	if err == nil {
		decoded, err = object.DecodeObject(nil, obj)
	}
	if err != nil {
		return nil, ErrObject
	}
	return decoded, nil
}

// Files returns the files that a commit has below a folder, by their paths from
// there. The folder is given as its names. Their sizes are not filled in.
func (o *Objects) Files(base Base, folder []string, limit int) (map[string]TreeItem, error) {
	items, visited := map[string]TreeItem{}, 0
	var list func(id plumbing.Hash, prefix string, folder []string) error
	list = func(id plumbing.Hash, prefix string, folder []string) error {
		obj, err := o.decode(id)
		tree, ok := obj.(*object.Tree)
		switch {
		case errors.Is(err, ErrMissing):
			return errPartial
		case !ok:
			return errDamaged
		}
		for _, e := range tree.Entries {
			visited++
			switch isFolder := e.Mode == filemode.Dir; {
			case visited > limit || len(prefix) > maxIndexPath:
				err = errTooManyFiles
			case len(folder) > 0 && isFolder && e.Name == folder[0]:
				err = list(e.Hash, prefix, folder[1:])
			case len(folder) > 0:
			case isFolder:
				err = list(e.Hash, prefix+e.Name+"/", nil)
			default:
				items[prefix+e.Name] = TreeItem{ID: e.Hash.String(), Submodule: e.Mode == filemode.Submodule, Symlink: e.Mode == filemode.Symlink}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return items, list(base.tree, "", folder)
}

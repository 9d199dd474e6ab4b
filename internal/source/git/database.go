package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Database is a repository's objects and refs. It is for one goroutine, but for [Database.BlobID].
type Database struct {
	*store
	refs    *refs
	config  map[string]string
	newHash func() hash.Hash
	// shallow has the commits whose parents were not fetched.
	shallow map[id]bool
	// grafts give commits other parents, and replacements stand in for objects.
	grafts       map[id][]id
	replacements map[id]id
}

// Open opens the repository whose git directory is gitDir. The caller closes it.
func Open(in Files, gitDir string) *Database {
	commonDir := commonDirOf(in, gitDir)
	d := &Database{config: readConfig(in, gitDir, commonDir).values, newHash: sha1.New, shallow: map[id]bool{}}
	if d.config["extensions.objectformat"] == "sha256" {
		d.newHash = sha256.New
	}
	d.store = openStore(in, filepath.Join(commonDir, "objects"), d.newHash().Size())
	d.refs = &refs{in: in, gitDir: gitDir, commonDir: commonDir, width: d.width}
	d.refs.inTables = d.config["extensions.refstorage"] == "reftable"
	for digits := range strings.FieldsSeq(in.Text(filepath.Join(commonDir, "shallow"))) {
		d.shallow[parseID(digits)] = true
	}
	return d
}

// Dir returns the git directory.
func (d *Database) Dir() string { return d.refs.gitDir }

// Rewrite makes the database show history as "git replace" and info/grafts have rewritten it.
func (d *Database) Rewrite() {
	d.grafts, d.replacements = map[id][]id{}, map[id]id{}
	for line := range strings.Lines(d.refs.in.Text(filepath.Join(d.refs.commonDir, "info", "grafts"))) {
		var ids []id
		for digits := range strings.FieldsSeq(line) {
			ids = append(ids, parseID(digits))
		}
		if len(ids) > 0 {
			d.grafts[ids[0]] = ids[1:]
		}
	}
	if _, off := os.LookupEnv("GIT_NO_REPLACE_OBJECTS"); off || !d.Setting("core.usereplacerefs", true) {
		return
	}
	for _, digits := range d.refs.below("refs/replace/") {
		if _, with := d.refs.follow("refs/replace/" + digits); with != "" {
			d.replacements[parseID(digits)] = with
		}
	}
}

// Setting returns a boolean of the config, or its default.
func (d *Database) Setting(key string, unset bool) bool {
	value, ok := d.config[key]
	return isTrue(value) || !ok && unset
}

func (d *Database) object(name id, limit int64) (object, int64, error) {
	for range maxLinks {
		if with, ok := d.replacements[name]; ok {
			name = with
		}
	}
	return d.read(name, limit)
}

// BlobID returns the id that some content would have as a blob.
func (d *Database) BlobID(data []byte) string {
	h := d.newHash()
	_, _ = fmt.Fprintf(h, "blob %d\x00", len(data)) // a hash cannot fail
	h.Write(data)
	return id(h.Sum(nil)).String()
}

// Blob returns the content of a blob of at most limit bytes, which the caller must not change.
func (d *Database) Blob(digits string, limit int64) ([]byte, error) {
	obj, _, err := d.object(parseID(digits), limit)
	return obj.data, err
}

// Size returns a blob's size, without reading its content.
func (d *Database) Size(digits string) (int64, error) {
	_, size, err := d.object(parseID(digits), 0)
	if errors.Is(err, ErrTooLarge) {
		err = nil
	}
	return size, err
}

type commit struct {
	id, tree id
	parents  []id
	time     int64 // when it was committed, in seconds
	message  string
}

// commit reads a commit, or the one that a tag leads to.
func (d *Database) commit(name id) (*commit, error) {
	const tags = 10 // a tag of a tag is rare already
	for range tags {
		obj, _, err := d.object(name, maxObjectBytes)
		switch {
		case err != nil:
			return nil, d.explain(err)
		case obj.kind == commitKind:
			return d.parseCommit(name, string(obj.data)), nil
		case obj.kind != tagKind:
			return nil, errNotCommit
		}
		name = parseID(strings.TrimPrefix(firstLine(string(obj.data)), "object "))
	}
	return nil, errNotCommit
}

func (d *Database) parseCommit(name id, text string) *commit {
	head, message, _ := strings.Cut(text, "\n\n")
	c := &commit{id: name, message: message}
	for line := range strings.SplitSeq(head, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.tree = parseID(value)
		case "parent":
			c.parents = append(c.parents, parseID(value))
		case "committer": // Name <address> seconds zone
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			c.time, _ = strconv.ParseInt(seconds, 10, 64) // git, too, takes a bad time for zero
		}
	}
	if parents, ok := d.grafts[name]; ok {
		c.parents = parents
	}
	return c
}

// explain says why an object that history leads to cannot be read, and what to do.
func (d *Database) explain(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return errTooManyFiles
	}
	if errors.Is(err, ErrMissing) {
		if len(d.shallow) > 0 {
			return errShallow
		}
		for key, value := range d.config {
			if key == "extensions.partialclone" || strings.HasSuffix(key, ".promisor") && isTrue(value) {
				return errPartial
			}
		}
	}
	return errDamaged
}

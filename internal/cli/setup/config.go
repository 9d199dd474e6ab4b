package setup

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxConfigBytes is far above any settings file, and parses in a moment.
const maxConfigBytes = 8 << 20

const byteOrderMark = "\ufeff"

// A syntax reads and edits one format. Its texts have no byte order mark.
type syntax interface {
	decode(text string) (map[string]any, error)
	// set gives a key a string, an int or a []string, and makes the tables above it.
	set(text string, key []string, value any) string
	// extend appends to the array at key, which is not empty.
	extend(text string, key, values []string) string
	// objection names something in a file that decodes but that its client rejects.
	objection(text string, bom bool) string
}

// A config is one file, and the edits that are not yet saved.
type config struct {
	name   string // relative to the project
	path   string // with links followed
	syntax syntax
	exists bool
	link   bool
	bom    bool
	// saved is what is on disk.
	saved, text string
	values      map[string]any
	// err is the first edit that failed. Later ones do nothing.
	err error
}

func blank(name string, s syntax) *config {
	return &config{name: name, syntax: s, values: map[string]any{}}
}

// load reads a project's file. One that does not exist is empty.
func load(project, name string, s syntax) (*config, error) {
	c := blank(name, s)
	c.path = filepath.Join(project, filepath.FromSlash(name))
	info, err := os.Lstat(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	c.link = err == nil && info.Mode()&fs.ModeSymlink != 0
	data, err := c.read()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	c.exists = true
	c.text, c.bom = strings.CutPrefix(string(data), byteOrderMark)
	c.saved = c.text
	if !utf8.ValidString(c.text) || strings.ContainsRune(c.text, 0) {
		return nil, fmt.Errorf("%s is not saved as UTF-8", name)
	}
	if c.values, err = s.decode(c.text); err != nil {
		return nil, fmt.Errorf("cannot parse %s: %w", name, err)
	}
	return c, nil
}

func (c *config) read() (data []byte, err error) {
	c.path, err = filepath.EvalSymlinks(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is a link to a file that does not exist")
	} else if err != nil {
		return nil, err
	}
	info, err := os.Stat(c.path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > maxConfigBytes:
		return nil, fmt.Errorf("it is over the limit of %d bytes", maxConfigBytes)
	}
	return os.ReadFile(c.path)
}

// table returns the table at key, which is nil if there is none.
func (c *config) table(key []string) (map[string]any, error) {
	table := c.values
	for i, name := range key {
		value := table[name]
		table, _ = value.(map[string]any)
		if table == nil && value != nil {
			return nil, fmt.Errorf("in %s, %s is not a table of keys and values", c.name, strings.Join(key[:i+1], "."))
		}
	}
	return table, nil
}

func (c *config) set(key []string, value any) {
	if c.err == nil {
		c.accept(c.syntax.set(c.text, key, value), key, value)
	}
}

// extend adds values to the array at key, which now holds old.
func (c *config) extend(key, old, values []string) {
	switch {
	case c.err != nil || len(values) == 0:
	case len(old) == 0:
		c.set(key, values)
	default:
		c.accept(c.syntax.extend(c.text, key, values), key, slices.Concat(old, values))
	}
}

// accept takes an edited text only if it differs in meaning by that one value.
func (c *config) accept(text string, key []string, value any) {
	table := c.values
	for _, name := range key[:len(key)-1] {
		if _, ok := table[name].(map[string]any); !ok {
			table[name] = map[string]any{}
		}
		table = table[name].(map[string]any)
	}
	table[key[len(key)-1]] = value
	got, err := c.syntax.decode(text)
	if err != nil || !sameValue(got, c.values) {
		c.err = fmt.Errorf("cannot add %s to %s without disturbing the rest", strings.Join(key, "."), c.name)
		return
	}
	c.text, c.values = text, got
}

// sameValue compares by spelling, since each decoder has its own types for numbers and lists.
func sameValue(a, b any) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func (c *config) changed() bool { return c.text != c.saved }

// save replaces the file in one step, keeping its mode and any link to it.
func (c *config) save() error {
	mode := fs.FileMode(0o666) // less the umask
	if c.exists {
		info, err := os.Stat(c.path)
		if err != nil {
			return err
		}
		// A rename would go through although the file is marked read-only.
		mode = info.Mode().Perm()
		if mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
	} else if err := os.MkdirAll(filepath.Dir(c.path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(c.path+"."+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) //nolint:errcheck // gone after the rename
	text := c.text
	if c.bom {
		text = byteOrderMark + text
	}
	_, err = f.WriteString(text)
	if c.exists {
		err = errors.Join(err, f.Chmod(mode))
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), c.path)
}

// newline returns the line ending that a text uses.
func newline(text string) string {
	switch {
	case strings.Contains(text, "\r\n"):
		return "\r\n"
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		return "\r"
	}
	return "\n"
}

// indentAt returns the white space that starts the line around an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexAny(text[:offset], "\r\n")+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func splice(text string, start, end int, with string) string {
	return text[:start] + with + text[end:]
}

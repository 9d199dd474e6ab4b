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
	// set gives a key a value, and makes the tables above it.
	set(text string, key []string, value any) string
	// extend appends to the array at key, which is not empty.
	extend(text string, key []string, items []any) string
	// remove takes out a key, which is there, and all that is under it.
	remove(text string, key []string) string
	// removeItem takes one item out of the array at key, which has others.
	removeItem(text string, key []string, index int) string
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
	// steps are the edits that setup has made, in this run and earlier ones.
	steps []step
	// gone is set when the file is to be deleted.
	gone bool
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

// get returns the value at key, or nil, and how many parts of key are there.
func (c *config) get(key []string) (value any, found int) {
	value = c.values
	for i, name := range key {
		table, _ := value.(map[string]any)
		if value = table[name]; value == nil {
			return nil, i
		}
	}
	return value, len(key)
}

// list returns the array at key. Any other value there is an error, since an edit would lose it.
func (c *config) list(key []string) []any {
	value, _ := c.get(key)
	items, ok := value.([]any)
	if !ok && value != nil && c.err == nil {
		c.err = fmt.Errorf("in %s, %s is not a list", c.name, strings.Join(key, "."))
	}
	return items
}

func (c *config) set(key []string, value any) {
	old, found := c.get(key)
	c.edit(step{Key: key, Found: found, Old: old, New: value}, value, c.syntax.set(c.text, key, value))
}

// extend adds items to the array at key, and makes it if need be.
func (c *config) extend(key []string, items ...any) {
	old := c.list(key)
	_, found := c.get(key)
	s := step{Key: key, Found: found, Items: items}
	switch {
	case len(items) == 0:
	case len(old) == 0:
		c.edit(s, items, c.syntax.set(c.text, key, items))
	default:
		c.edit(s, slices.Concat(old, items), c.syntax.extend(c.text, key, items))
	}
}

func (c *config) remove(key []string) {
	if value, _ := c.get(key); value != nil {
		c.edit(step{Key: key}, nil, c.syntax.remove(c.text, key))
	}
}

// removeItem takes the last item that equals item out of the array at key.
func (c *config) removeItem(key []string, item any) {
	old := c.list(key)
	for i := range slices.Backward(old) {
		if !sameValue(old[i], item) {
			continue
		}
		if rest := slices.Concat(old[:i], old[i+1:]); len(rest) > 0 {
			c.edit(step{Key: key}, rest, c.syntax.removeItem(c.text, key, i))
		} else {
			c.edit(step{Key: key}, []any{}, c.syntax.set(c.text, key, []any{}))
		}
		return
	}
}

// edit takes a new text only if it differs in meaning by the one value at the step's key.
func (c *config) edit(s step, value any, text string) {
	if c.err == nil {
		_, c.err = c.table(s.Key[:len(s.Key)-1])
	}
	if c.err != nil {
		return
	}
	table := c.values
	for _, name := range s.Key[:len(s.Key)-1] {
		if table[name] == nil {
			table[name] = map[string]any{}
		}
		table = table[name].(map[string]any)
	}
	table[s.Key[len(s.Key)-1]] = value
	got, err := c.syntax.decode(text)
	if err != nil || !sameValue(withoutBlanks(got), withoutBlanks(c.values)) {
		c.err = fmt.Errorf("cannot change %s in %s without disturbing the rest", strings.Join(s.Key, "."), c.name)
		return
	}
	s.Splice = spliceBack(c.text, text)
	c.text, c.values, c.steps = text, got, append(c.steps, s)
}

// withoutBlanks leaves out nulls and empty tables: in TOML, a table may vanish with its last key.
func withoutBlanks(table map[string]any) map[string]any {
	rest := map[string]any{}
	for name, value := range table {
		inner, isTable := value.(map[string]any)
		if inner = withoutBlanks(inner); len(inner) > 0 {
			rest[name] = inner
		} else if !isTable && value != nil {
			rest[name] = value
		}
	}
	return rest
}

// sameValue compares by spelling, since each decoder has its own types for numbers and lists.
func sameValue(a, b any) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func (c *config) changed() bool { return c.text != c.saved || c.gone }

// save replaces the file in one step, keeping its mode and any link to it.
func (c *config) save() error {
	if c.gone {
		return os.Remove(c.path)
	}
	text := c.text
	if c.bom {
		text = byteOrderMark + text
	}
	return replaceFile(c.path, []byte(text), 0o666)
}

// replaceFile writes a file in one step. A new one gets mode, less the umask.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	} else if err == nil {
		// A rename would go through although the file is marked read-only.
		if mode = old.Mode().Perm(); mode&0o200 == 0 {
			err = errors.New("it is read-only")
		}
	}
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path+"."+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) //nolint:errcheck // gone after the rename
	_, err = f.Write(data)
	if old != nil {
		err = errors.Join(err, f.Chmod(mode))
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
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

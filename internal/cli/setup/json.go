package setup

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"resident/internal/base/lazy"
)

// jsonSyntax is JSON with comments and trailing commas. Its fields say which
// departures from plain JSON the client accepts; all are read and kept.
type jsonSyntax struct{ comments, trailingCommas, bom bool }

// parseJSON returns a text's tree. A text of only comments and white space has
// an empty object after its end.
func parseJSON(text string) (hujson.Value, error) {
	// hujson ends a line comment at "\n" alone. Neither change moves an offset.
	if newline(text) == "\r" {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	text += "\n"
	tree, err := hujson.Parse([]byte(text))
	if err != nil {
		if empty, err := hujson.Parse([]byte(text + "{}")); err == nil && empty.StartOffset == len(text) {
			return empty, nil
		}
	}
	return tree, err
}

func (jsonSyntax) decode(text string) (map[string]any, error) {
	tree, err := parseJSON(text)
	if err != nil {
		// What follows the position quotes the file, which may hold keys.
		position, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, errors.New("it is not valid JSON at " + position)
	}
	if tree.Value.Kind() != '{' {
		return nil, errors.New("it does not hold a JSON object")
	}
	tree.Standardize()
	decoder := json.NewDecoder(strings.NewReader(tree.String()))
	decoder.UseNumber()
	var values map[string]any
	err = decoder.Decode(&values)
	return values, err
}

func (s jsonSyntax) objection(text string, bom bool) string {
	if bom && !s.bom {
		return "a byte order mark"
	}
	tree, _ := parseJSON(text) // it has been decoded
	for v := range tree.All() {
		extras := string(v.BeforeExtra) + string(v.AfterExtra)
		list := listOf(v)
		if list.trailingComma() && !s.trailingCommas {
			return "a trailing comma"
		}
		if strings.TrimSpace(extras+string(list.tail)) != "" && !s.comments {
			return "comments"
		}
	}
	return ""
}

// descend follows key as far as the tree has it, and returns the rest.
func descend(v *hujson.Value, key []string) (*hujson.Value, []string) {
	for ; len(key) > 0; key = key[1:] {
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			break
		}
		var found *hujson.Value
		for i, m := range object.Members { // of two equal names, the last counts
			if m.Name.Value.(hujson.Literal).String() == key[0] {
				found = &object.Members[i].Value
			}
		}
		if found == nil {
			break
		}
		v = found
	}
	return v, key
}

func (s jsonSyntax) set(text string, key []string, value any) string {
	tree, _ := parseJSON(text) // it has been decoded
	eol := newline(text)
	if tree.StartOffset > len(text) {
		if text != "" && !strings.HasSuffix(text, eol) {
			text += eol
		}
		return s.set(text+"{}"+eol, key, value)
	}
	v, rest := descend(&tree, key)
	switch {
	case len(rest) == 0:
		return splice(text, v.StartOffset, v.EndOffset, spell(value))
	case v.Value.Kind() != '{':
		return s.set(splice(text, v.StartOffset, v.EndOffset, "{}"), key, value)
	case len(rest) > 1:
		return s.set(appendItem(text, v, spell(rest[0])+": {}"), key, value)
	}
	return appendItem(text, v, spell(rest[0])+": "+spell(value))
}

func (jsonSyntax) extend(text string, key []string, items []any) string {
	for _, item := range items {
		tree, _ := parseJSON(text) // it has been decoded
		array, _ := descend(&tree, key)
		text = appendItem(text, array, spell(item))
	}
	return text
}

func (jsonSyntax) remove(text string, key []string) string {
	tree, _ := parseJSON(text) // it has been decoded
	parent, _ := descend(&tree, key[:len(key)-1])
	member, _ := descend(&tree, key)
	l := listOf(parent)
	return l.without(text, slices.Index(l.values, member))
}

func (jsonSyntax) removeItem(text string, key []string, index int) string {
	tree, _ := parseJSON(text) // it has been decoded
	array, _ := descend(&tree, key)
	return listOf(array).without(text, index)
}

// A list is an object or an array.
type list struct {
	// An item runs from its start, which in an object is that of its name, to the end of its value.
	starts []int
	values []*hujson.Value
	tail   hujson.Extra
}

// listOf returns an empty list for any other value.
func listOf(v *hujson.Value) (l list) {
	switch c := v.Value.(type) {
	case *hujson.Object:
		l.tail = c.AfterExtra
		for i, m := range c.Members {
			l.starts, l.values = append(l.starts, m.Name.StartOffset), append(l.values, &c.Members[i].Value)
		}
	case *hujson.Array:
		l.tail = c.AfterExtra
		for i, e := range c.Elements {
			l.starts, l.values = append(l.starts, e.StartOffset), append(l.values, &c.Elements[i])
		}
	}
	return l
}

func (l list) trailingComma() bool {
	return len(l.values) > 0 && l.values[len(l.values)-1].AfterExtra != nil
}

// without takes an item out of the text, with its comma and its white space. Comments around it stay.
func (l list) without(text string, i int) string {
	withoutComma := func(text string, after *hujson.Value) string {
		at := after.EndOffset + len(after.AfterExtra)
		return splice(text, at, at+1, "")
	}
	ownsComma := i < len(l.values)-1 || l.trailingComma()
	if ownsComma {
		text = withoutComma(text, l.values[i])
	}
	before, after := text[:l.starts[i]], text[l.values[i].EndOffset:]
	trimmed, next := strings.TrimRight(before, " \t\r\n"), strings.TrimLeft(after, " \t")
	startsLine := strings.ContainsAny(before[len(trimmed):], "\r\n")
	if endsLine := strings.IndexAny(next, "\r\n") == 0; !endsLine && (startsLine || i == 0) {
		text = before + next // what follows takes the item's place
	} else {
		text = trimmed + after
	}
	if !ownsComma && i > 0 {
		text = withoutComma(text, l.values[i-1])
	}
	return text
}

var firstIndent = lazy.Regexp(`[\r\n]([ \t]+)"`)

// appendItem adds to an object or array, laid out as the item before it is. A
// comment after that item stays beside it.
func appendItem(text string, v *hujson.Value, item string) string {
	l := listOf(v)
	closing, eol := v.EndOffset-1, newline(text)
	end := len(strings.TrimRight(text[:closing], " \t\r\n"))
	closesOnItsOwnLine := strings.ContainsAny(text[end:closing], "\r\n")
	if len(l.values) == 0 {
		step, outer := "  ", indentAt(text, v.StartOffset)
		if m := firstIndent().FindStringSubmatch(text); m != nil {
			step = m[1]
		}
		if !closesOnItsOwnLine {
			item += eol + outer
		}
		return splice(text, end, end, eol+outer+step+item)
	}
	lead, last := " ", len(l.values)-1
	if closesOnItsOwnLine {
		lead = eol + indentAt(text, l.starts[last])
	}
	if l.trailingComma() {
		return splice(text, end, end, lead+item+",")
	}
	return splice(splice(text, end, end, lead+item), l.values[last].EndOffset, l.values[last].EndOffset, ",")
}

// spell writes a value on one line. TOML reads it as JSON does, unless it holds a table.
func spell(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, spell(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, spell(name)+": "+spell(value[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and numbers always encode
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\x7f", `\u007f`)
}

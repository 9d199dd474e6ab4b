package setup

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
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
		if list, ok := listOf(v); ok {
			if list.trailingComma() && !s.trailingCommas {
				return "a trailing comma"
			}
			extras += string(list.tail)
		}
		if strings.TrimSpace(extras) != "" && !s.comments {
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

func (jsonSyntax) extend(text string, key, values []string) string {
	for _, value := range values {
		tree, _ := parseJSON(text) // it has been decoded
		array, _ := descend(&tree, key)
		text = appendItem(text, array, spell(value))
	}
	return text
}

// A list is an object or an array.
type list struct {
	// lastStart is where the last item starts, and last its value: nil if there is none.
	lastStart int
	last      *hujson.Value
	tail      hujson.Extra
}

func listOf(v *hujson.Value) (l list, ok bool) {
	switch c := v.Value.(type) {
	case *hujson.Object:
		l.tail = c.AfterExtra
		if len(c.Members) > 0 {
			m := &c.Members[len(c.Members)-1]
			l.lastStart, l.last = m.Name.StartOffset, &m.Value
		}
	case *hujson.Array:
		l.tail = c.AfterExtra
		if len(c.Elements) > 0 {
			l.last = &c.Elements[len(c.Elements)-1]
			l.lastStart = l.last.StartOffset
		}
	default:
		return l, false
	}
	return l, true
}

func (l list) trailingComma() bool { return l.last != nil && l.last.AfterExtra != nil }

var firstIndent = regexp.MustCompile(`[\r\n]([ \t]+)"`)

// appendItem adds to an object or array, laid out as the item before it is. A
// comment after that item stays beside it.
func appendItem(text string, v *hujson.Value, item string) string {
	l, _ := listOf(v)
	closing, eol := v.EndOffset-1, newline(text)
	end := len(strings.TrimRight(text[:closing], " \t\r\n"))
	closesOnItsOwnLine := strings.ContainsAny(text[end:closing], "\r\n")
	if l.last == nil {
		step, outer := "  ", indentAt(text, v.StartOffset)
		if m := firstIndent.FindStringSubmatch(text); m != nil {
			step = m[1]
		}
		if !closesOnItsOwnLine {
			item += eol + outer
		}
		return splice(text, end, end, eol+outer+step+item)
	}
	lead := " "
	if closesOnItsOwnLine {
		lead = eol + indentAt(text, l.lastStart)
	}
	if l.trailingComma() {
		return splice(text, end, end, lead+item+",")
	}
	return splice(splice(text, end, end, lead+item), l.last.EndOffset, l.last.EndOffset, ",")
}

// spell writes a string, an int or a []string as both JSON and TOML read it.
func spell(value any) string {
	if values, ok := value.([]string); ok {
		values = slices.Clone(values)
		for i, v := range values {
			values[i] = spell(v)
		}
		return "[" + strings.Join(values, ", ") + "]"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and numbers always encode
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\x7f", `\u007f`)
}

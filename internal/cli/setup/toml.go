package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlSyntax edits TOML. The keys that it adds must need no quotes.
type tomlSyntax struct{}

func (tomlSyntax) decode(text string) (map[string]any, error) {
	values := map[string]any{}
	err := toml.Unmarshal([]byte(text), &values)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		return nil, fmt.Errorf("it is not valid TOML at line %d, column %d", line, column)
	}
	return values, err
}

func (tomlSyntax) objection(string, bool) string { return "" }

// A statement is a table's header or a key with its value, at any depth.
type statement struct {
	key []string
	// scope counts the parts of key that the enclosing header and braces give.
	// A header's is all of them.
	scope int
	// inline is set between braces, and braces where the value has them.
	inline, braces bool
	// A value runs from value to end. An array's last element ends at lastElement.
	start, value, end, lastElement int
}

// statements lists those of a text that decodes, in order.
func statements(text string) []statement {
	var all []statement
	var visit func(n *unstable.Node, scope []string, inline bool) []string
	visit = func(n *unstable.Node, scope []string, inline bool) []string {
		s := statement{key: slices.Clone(scope), scope: len(scope), inline: inline}
		for parts := n.Key(); parts.Next(); {
			s.key, s.end = append(s.key, string(parts.Node().Data)), endOf(parts.Node())
		}
		if n.Kind != unstable.KeyValue {
			s.scope, s.start = len(s.key), s.end
			all = append(all, s)
			return s.key
		}
		s.start, s.value, s.end = int(n.Raw.Offset), len(text)-len(strings.TrimLeft(text[s.end:], " \t=")), endOf(n)
		s.braces = n.Value().Kind == unstable.InlineTable
		for elements := n.Value().Children(); !s.braces && elements.Next(); {
			s.lastElement = endOf(elements.Node())
		}
		all = append(all, s)
		for members := n.Value().Children(); s.braces && members.Next(); {
			visit(members.Node(), s.key, true)
		}
		return scope
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if parser.Expression().Kind != unstable.KeyValue {
			table = nil
		}
		table = visit(parser.Expression(), table, false)
	}
	return all
}

func endOf(n *unstable.Node) int { return int(n.Raw.Offset + n.Raw.Length) }

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

func (tomlSyntax) set(text string, key []string, value any) string {
	table, eol := key[:len(key)-1], newline(text)
	assignment := func(scope int) string { return strings.Join(key[scope:], ".") + " = " + spell(value) }
	// sibling is the last statement beside which the key can stand, and braces the innermost around it.
	var sibling, braces *statement
	for _, s := range statements(text) {
		switch {
		case slices.Equal(s.key, key) && s.scope < len(s.key):
			return splice(text, s.value, s.end, spell(value))
		case s.braces && hasPrefix(table, s.key):
			braces = &s
		case hasPrefix(s.key, table) && s.scope <= len(table):
			sibling = &s
		}
	}
	switch {
	case sibling != nil && sibling.inline:
		return splice(text, sibling.end, sibling.end, ", "+assignment(sibling.scope))
	case sibling != nil:
		lineEnd := sibling.end + strings.IndexAny(text[sibling.end:]+"\n", "\r\n")
		return splice(text, lineEnd, lineEnd, eol+indentAt(text, sibling.start)+assignment(sibling.scope))
	case braces != nil:
		member := " " + assignment(len(braces.key))
		if strings.Contains(text[braces.value:braces.end], "=") {
			member += ","
		}
		return splice(text, braces.value+1, braces.value+1, member)
	}
	for text != "" && !strings.HasSuffix(text, eol+eol) {
		text += eol
	}
	return text + "[" + strings.Join(table, ".") + "]" + eol + assignment(len(table)) + eol
}

func (tomlSyntax) extend(text string, key []string, items []any) string {
	all := statements(text)
	end := all[slices.IndexFunc(all, func(s statement) bool { return slices.Equal(s.key, key) })].lastElement
	elements := spell(items)
	return splice(text, end, end, ", "+elements[1:len(elements)-1])
}

func (tomlSyntax) remove(text string, key []string) string {
	// From the end, so that the offsets of the others hold.
	for _, s := range slices.Backward(statements(text)) {
		if !hasPrefix(s.key, key) || s.inline && s.scope >= len(key) { // it goes with its braces
			continue
		}
		if s.inline {
			before, after := strings.TrimRight(text[:s.start], " \t"), strings.TrimLeft(text[s.end:], " \t")
			if strings.HasPrefix(after, ",") {
				text = before + after[1:]
			} else {
				text = strings.TrimSuffix(before, ",") + text[s.end:]
			}
			continue
		}
		before := text[:strings.LastIndexByte(text[:s.start], '\n')+1]
		_, after, _ := strings.Cut(text[s.end:], "\n")
		if eol := newline(text); s.scope == len(s.key) && strings.HasSuffix(before, eol+eol) {
			before = strings.TrimSuffix(before, eol) // the blank line above a header
		}
		text = before + after
	}
	return text
}

func (t tomlSyntax) removeItem(text string, key []string, index int) string {
	values, _ := t.decode(text) // it has been decoded
	items := (&config{values: values}).list(key)
	return t.set(text, key, slices.Delete(items, index, index+1))
}

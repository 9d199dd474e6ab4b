package route

import (
	"sort"
	"strings"

	"resident/internal/base/lazy"
	"resident/segment"
)

// A call is a call, decorator or annotation whose name the table has.
type call struct {
	*source
	// In "binds = on.name(args)", on and binds may be empty.
	name, on, binds string
	args            []span
	// options are the keyword arguments, the keys of a literal argument, and the arguments of chained calls.
	options map[string]span
	// span runs from the name to the end of the chain, the block, or the definition that it decorates.
	span
	// closes is where its own arguments end.
	closes int
	// decorated is the definition that it decorates, or nil.
	decorated *segment.Definition
	// parent is the group around it, or an empty one.
	parent Declaration
}

var (
	keyword    = lazy.Regexp(`^['":]?(\w+)['"]?\s*(?:=>?\s*(\S)|:([^:\s])|:\s+(\S))`)
	assignment = lazy.Regexp(`(\w+)(?:\s*:\s*[\w.]+)?\s*:?=\s*(?:new\s+|\w+\.)*$`)
	rubyBlock  = lazy.Regexp(`\sdo(\s*\|.*\|)?\s*$`)
	listEntry  = lazy.Regexp(`[\w/]+`)
)

// newCall reads the call whose name is a span. It returns nil if that is only a name.
func (s *source) newCall(name span) *call {
	c := &call{source: s, name: s.code[name.start:name.end], span: name, closes: name.end, options: map[string]span{}}
	var from int
	c.on, from = s.receiver(name.start)
	const longestAssignment = 80 // bytes before the call
	before := s.code[max(s.lines.Offset(s.lines.At(from)), from-longestAssignment):from]
	if m := assignment().FindStringSubmatch(before); m != nil {
		c.binds = m[1]
	}
	switch {
	case s.language == "ruby":
		if strings.TrimSpace(before) != "" || c.on != "" {
			return nil
		}
		c.readRuby()
	case s.at(name.end, "("):
		c.args, c.closes = s.split(s.inside(name.end)), s.next(name.end)
		c.end = s.chain(c.closes, func(name string, arguments span) { c.options[name] = arguments })
	case !strings.HasSuffix(before, "@"):
		return nil
	}
	if strings.HasSuffix(before, "@") || strings.HasSuffix(before, "#[") {
		i := sort.Search(len(s.definitions), func(i int) bool { return s.definitions[i].Line >= s.lines.At(c.closes) })
		if i == len(s.definitions) {
			return nil
		}
		c.decorated = &s.definitions[i]
		c.end = s.lines.Offset(c.decorated.End + 1)
	}
	for _, arg := range c.args {
		items := []span{arg}
		if s.at(arg.start, "[") || s.at(arg.start, "{") {
			items = s.split(s.inside(arg.start))
		}
		for _, item := range items {
			if m := keyword().FindStringSubmatchIndex(s.text[item.start:item.end]); m != nil {
				c.options[s.text[item.start+m[2]:item.start+m[3]]] = span{item.start + max(m[4], m[6], m[8]), item.end}
			}
		}
	}
	return c
}

// readRuby reads arguments that may have no brackets, and a block that ends where the indentation comes back.
func (c *call) readRuby() {
	first := c.lines.At(c.start)
	codeOf := func(n int) string { return c.code[c.lines.Offset(n):c.lines.Offset(n+1)] }
	indent := func(n int) int { return c.skip(c.lines.Offset(n), " \t") - c.lines.Offset(n) }
	last := c.lines.At(c.next(c.end) - 1)
	for last < c.lines.Count() && strings.HasSuffix(strings.TrimSpace(codeOf(last)), ",") {
		last++
	}
	last = min(last, c.lines.Count())
	arguments := span{c.end, c.lines.Offset(last + 1)}
	c.closes, c.end = arguments.end, c.skipBack(arguments.end, space)
	if block := rubyBlock().FindStringIndex(codeOf(last)); block != nil {
		arguments.end = max(arguments.start, c.lines.Offset(last)+block[0])
		for last < c.lines.Count() && (strings.TrimSpace(codeOf(last+1)) == "" || indent(last+1) > indent(first)) {
			last++
		}
		c.end = c.lines.Offset(last + 1)
	}
	if c.at(arguments.start, "(") {
		arguments = c.inside(arguments.start)
	}
	c.args = c.split(arguments)
}

// find returns the first of some arguments that the call has. Each is a position from 0 or a keyword.
func (c *call) find(names string) (span, bool) {
	for name := range strings.FieldsSeq(names) {
		if arg, ok := c.options[name]; ok && arg.start < arg.end {
			return arg, true
		}
		if n := int(name[0] - '0'); n < min(len(c.args), 10) && !keyword().MatchString(c.textOf(c.args[n])) {
			return c.args[n], true
		}
	}
	return span{}, false
}

func (s *source) textOf(a span) string { return s.text[a.start:a.end] }

// written returns an argument as it stands in the file, or "".
func (c *call) written(names string) string {
	arg, _ := c.find(names)
	return c.textOf(arg)
}

// value returns an argument as a template, or "". Of a list it returns the first.
func (c *call) value(names string) string {
	arg, ok := c.find(names)
	if !ok {
		return ""
	}
	if start := c.skip(arg.start, "[{"+space); !c.at(start, ":") {
		text, _ := c.template(start)
		return text
	}
	return c.list(names)[0] // a Ruby symbol
}

// list returns the words of an argument. It has at least one, which may be empty.
func (c *call) list(names string) []string {
	return append(listEntry().FindAllString(c.written(names), -1), "")
}

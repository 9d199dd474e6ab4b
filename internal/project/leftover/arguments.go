package leftover

import (
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
)

// This file reads lists of parameters and of arguments from their text, in any language. It can
// misread one, so a call is held to be broken only if it is read to fit the old list and not the new.

// A signature is a function's opening.
type signature struct {
	parameters []parameter
	// result is what follows the parameters, and isAsync says that a call gives a promise of it.
	result  string
	isAsync bool
	// isLenient is set for JavaScript, where a call may leave out any argument.
	isLenient, isTyped bool
	text               string
	end                int // its last line
}

type parameter struct {
	name, text string
	// A rest takes any further arguments: those by position, or if byName is set those by name.
	isOptional, isRest, byName bool
}

type call struct {
	positional int
	named      []string
	isSpread   bool
	end        int // its last line
}

var (
	// toList leads from a name to its list: past type arguments, "= async function", "!" or Ruby's ".new".
	toList = lazy.Regexp(`^(?:[?!]|\.new)?(?:\s*(?::[^=(\n]+)?=\s*(?:async\s*)?(?:function\s*)?)?` +
		`\s*(?:(?:::)?<[^()\n]*>|\[[^()\n]*\])?\(`)
	receiver    = lazy.Regexp(`^(?:&?(?:'\w+ )?(?:mut )?self\b|cls\b|this\b|&\w+$)`)
	rest        = lazy.Regexp(`^\*|\.\.\.|\b(?:params|vararg) `)
	nested      = lazy.Regexp(`\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]`)
	optional    = lazy.Regexp(`^[\w ]+\?(:|$)`)
	spread      = lazy.Regexp(`^(?:\.\.\.|\*\*?[\w(\[{])|\.\.\.$`)
	namedByIs   = lazy.Regexp(`^(\w+)\s*=[^=]`)
	namedByMark = lazy.Regexp(`^(\w+):(?:[^:]|$)`)
	// In Ruby a call needs no parentheses. These follow one without arguments.
	noArguments = lazy.Regexp(`^(?:\.new)?(?:\s*$|[,)\]}]|&?\.(?:[^n]|n[^e])| (?:do|if|unless|&&|\|\|) ?)`)
	// A name stands before its type's colon or its default, and otherwise last, or in Go first.
	nameBefore = lazy.Regexp(`(\w+)\??\s*(?::|=|$)`)
	annotation = lazy.Regexp(`(?s)@[\w.:]+(?:\([^()]*\))?\s*|#\[.*?\]`)
	async      = lazy.Regexp(`\b(?:async|suspend)\b`)
	tokens     = lazy.Regexp(`\w+|[^\w\s,]`)
)

// listAfter returns the items in the parentheses after a name on a line, the text after them, and its line.
func listAfter(
	f *snapshot.File, line int, name string, isSignature bool,
) (items []string, after string, end int, ok bool) {
	const longest = 16 << 10 // bytes, which a call with a callback in it may take
	start, q := f.Lines.Offset(line), search.Word(name)
	for lineEnd := f.Lines.Offset(line + 1); ; {
		i := q.Index(f.Text[start:lineEnd])
		if i < 0 {
			return nil, "", 0, false
		}
		start = min(start+i+len(name), lineEnd) // the name may be shorter here, in another normal form
		text := f.Text[start:min(len(f.Text), start+longest)]
		if opening := toList().FindString(text); opening != "" && (isSignature || !strings.Contains(opening, "=")) {
			items, after, ok = splitList(text[len(opening):], filetype.ByPath(f.Path), isSignature)
			return items, firstLine(after), f.Lines.At(start + len(text) - len(after) - 1), ok
		}
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// splitList splits at the commas of one level, up to the closing parenthesis. It drops comments and
// the text of strings.
func splitList(text string, language *filetype.Type, hasTypes bool) (items []string, after string, ok bool) {
	comment, quotes := "//", "\"'`"
	switch language.Name {
	case "python", "ruby":
		comment = "#"
	case "rust":
		quotes = `"`
	}
	var item strings.Builder
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], comment):
			i += len(firstLine(text[i:]))
			continue
		case strings.HasPrefix(text[i:], "/*") && strings.Contains(text[i:], "*/"):
			i += strings.Index(text[i:], "*/") + 1
			continue
		case strings.IndexByte(quotes, c) >= 0:
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			item.WriteString(`""`)
			continue
		case depth == 0 && (c == ',' || c == ')'):
			if last := strings.Join(strings.Fields(item.String()), " "); last != "" {
				items = append(items, last)
			}
			if item.Reset(); c == ')' {
				return items, text[i+1:], true
			}
			continue
		case c == '(' || c == '[' || c == '{', hasTypes && c == '<':
			depth++
		case c == ')' || c == ']' || c == '}', hasTypes && c == '>' && depth > 0 && text[i-1] != '=' &&
			text[i-1] != '-':
			depth--
		}
		item.WriteByte(text[i])
	}
	return nil, "", false
}

func readSignature(f *snapshot.File, line int, name string) (signature, bool) {
	language := filetype.ByPath(f.Path).Name
	items, after, end, ok := listAfter(f, line, name, true)
	if !ok && language == "ruby" && strings.TrimSpace(f.Lines.Line(line)) == "def "+name {
		end, ok = line, true
	}
	result, _, _ := strings.Cut(after, "{")
	s := signature{result: strings.Trim(result, " \r:;=>"), isAsync: async().MatchString(f.Lines.Line(line)), end: end}
	s.isLenient = slices.Contains([]string{"javascript", "typescript", "tsx", "vue", "svelte"}, language)
	s.isTyped = language != "javascript" && language != "vue" && language != "svelte"
	s.text = strings.Join(items, ",") + s.result
	byName := false
	for i, item := range items {
		item = annotation().ReplaceAllString(item, "")
		p := parameter{text: item, isOptional: isOptional(item), isRest: rest().MatchString(item)}
		p.byName = byName || strings.HasPrefix(item, "**")
		if m := nameBefore().FindStringSubmatch(item); language == "go" {
			p.name = words().FindString(item)
		} else if m != nil {
			p.name = m[1]
		}
		if m := namedByMark().FindString(item); language == "ruby" && m != "" {
			p.byName, p.isOptional = true, !strings.HasSuffix(item, ":")
		}
		byName = byName || language == "python" && strings.HasPrefix(item, "*")
		if item != "*" && item != "/" && (!receiver().MatchString(item) || i > 0 && item[0] != '&') {
			s.parameters = append(s.parameters, p)
		}
	}
	if language == "go" { // where even a first result changes every call
		s.result = "(" + s.result + ")"
	}
	return s, ok
}

// isOptional reports whether a parameter has a default, or TypeScript's question mark.
func isOptional(parameter string) bool {
	for inner := ""; inner != parameter; {
		inner, parameter = parameter, nested().ReplaceAllString(parameter, "")
	}
	return strings.Contains(strings.ReplaceAll(parameter, "=>", ""), "=") || optional().MatchString(parameter)
}

func readCall(f *snapshot.File, line int, name string) (call, bool) {
	items, after, end, ok := listAfter(f, line, name, false)
	c, named := call{end: end}, namedByMark()
	language := filetype.ByPath(f.Path).Name
	if _, next, _ := strings.Cut(f.Lines.Line(line), name); !ok && language == "ruby" && noArguments().MatchString(next) {
		return call{end: line}, true
	}
	if language == "python" || language == "kotlin" || language == "scala" {
		named = namedByIs()
	}
	for _, item := range items {
		if m := named.FindStringSubmatch(item); m != nil {
			c.named = append(c.named, m[1])
		} else if !strings.HasPrefix(item, "&") || language != "ruby" {
			c.positional++
		}
		// A "*" before a name takes what a pointer leads to, in the languages that have pointers.
		hasPointers := slices.Contains([]string{"go", "rust", "c", "cpp"}, language)
		c.isSpread = c.isSpread || spread().MatchString(item) && (item[0] != '*' || !hasPointers)
	}
	c.isSpread = c.isSpread || language == "kotlin" && strings.HasPrefix(strings.TrimSpace(after), "{") // a last lambda
	return c, ok
}

func (s signature) isOpen() bool {
	return slices.ContainsFunc(s.parameters, func(p parameter) bool { return p.isRest })
}

// takes reports whether a call gives every required argument, and none that has no parameter.
func (s signature) takes(c call) bool {
	positional, named := c.positional, len(c.named)
	for _, p := range s.parameters {
		switch {
		case p.isRest && p.byName:
			named = 0
		case p.isRest:
			positional = 0
		case positional > 0 && !p.byName:
			positional--
		case slices.Contains(c.named, p.name):
			named--
		case !p.isOptional:
			return false
		}
	}
	return positional == 0 && named <= 0
}

// tolerates reports whether a call only leaves out arguments, in a language that allows it.
func (s signature) tolerates(c call) bool { return !s.isTyped && c.positional < len(s.parameters) }

// reorders reports whether one of the first arguments would now go to another of the old parameters' places.
func (s signature) reorders(old signature, arguments int) bool {
	for i, p := range old.parameters[:min(arguments, len(old.parameters))] {
		at := slices.IndexFunc(s.parameters, func(q parameter) bool { return q.text == p.text })
		if at >= 0 && at != i && p.name != "_" && strings.Contains(p.text, p.name) && i < len(s.parameters) &&
			s.parameters[i].text != p.text {
			return true
		}
	}
	return false
}

// extends reports whether a signature only adds to an old one: optional parameters, defaults or annotations.
func (s signature) extends(old signature) bool {
	if s.isAsync != old.isAsync || old.result != "" && s.result != old.result ||
		len(s.parameters) < len(old.parameters) {
		return false
	}
	known := old.parameters
	for _, p := range s.parameters {
		if len(known) > 0 && hasInOrder(p.text, strings.Split(known[0].text, "=")[0]) {
			known = known[1:]
		} else if !p.isOptional && !p.isRest {
			return false
		}
	}
	return len(known) == 0
}

// hasInOrder reports whether a text has all the tokens of a part, in their order.
func hasInOrder(text, part string) bool {
	wanted := tokens().FindAllString(part, -1)
	for _, token := range tokens().FindAllString(text, -1) {
		if len(wanted) > 0 && token == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

package syntax

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
)

// A template is the markup of a Vue or Svelte file. Its code is parsed together with the
// file's scripts, each piece as a statement in its own place.
type template struct {
	text     string
	isSvelte bool
	tags     []tag
	prose    []Span
	// refs holds the names of the variables that are given one of Vue's refs.
	refs map[string]bool
}

// A tag opens or closes an element, or does both. A piece of code in the text, or a Svelte
// block, is a tag without a name that has one attribute.
type tag struct {
	name          Span
	attributes    []attribute
	opens, closes bool
}

// An attribute may have code, and a pattern that declares names for its element, as "a in b" has both.
type attribute struct{ name, code, pattern Span }

var (
	tagStart      = lazy.Regexp(`^</?([A-Za-z][\w.:-]*)`)
	attributeName = lazy.Regexp(`^[^\s=/>{]*`)
	vueLoop       = lazy.Regexp(`\s(?:in|of)\s`)
	vueRef        = lazy.Regexp(`const (\w+) = (?:ref|shallowRef|computed)\b`)
	svelteKeyword = lazy.Regexp(`^\s*(?:[#:/]\w+(?:\s+if\b)?|@(?:html|render|debug|attach)?|\.\.\.)`)
	svelteBinder  = lazy.Regexp(`\s(?:as|then|catch)\s`)
	voidElements  = wordset.Of("area br col embed hr img input link meta source track wbr")
)

func scanTemplate(text string, isSvelte bool) *template {
	t := &template{text: text, isSvelte: isSvelte, refs: map[string]bool{}}
	for _, m := range vueRef().FindAllStringSubmatch(text, -1) {
		t.refs[m[1]] = true
	}
	// Another language than HTML, such as Pug, has code where this has prose.
	isHTML := !strings.Contains(text, "<template lang=")
	for at, start := 0, 0; at < len(text); at = max(at, start+1) {
		start = at
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "<!--"):
			at = t.after(at, "-->")
			t.prose = append(t.prose, span(start, at))
		case tagStart().MatchString(rest):
			at = t.scanTag(at)
		case isSvelte && rest[0] == '{':
			at = t.scanBlock(at)
		case !isSvelte && strings.HasPrefix(rest, "{{"):
			at = t.after(at+2, "}}")
			t.tags = append(t.tags, tag{attributes: []attribute{{code: span(start+2, at-2)}}})
		default:
			if at += 1 + strings.IndexAny(rest[1:], "<{"); at == start {
				at = len(text)
			}
			if isHTML {
				t.prose = append(t.prose, span(start, at))
			}
		}
	}
	return t
}

func span(start, end int) Span { return Span{int32(start), int32(max(start, end))} }

// after returns where the next closer ends, or else the end of the text.
func (t *template) after(at int, closer string) int {
	if i := strings.Index(t.text[at:], closer); i >= 0 {
		return at + i + len(closer)
	}
	return len(t.text)
}

// afterBraces returns where the braces that open at a position close.
func (t *template) afterBraces(at int) int {
	for depth := 0; at < len(t.text); at++ {
		switch t.text[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return at
}

func (t *template) scanBlock(at int) int {
	end := t.afterBraces(at)
	a := t.svelteCode(at, end)
	mark := strings.TrimSpace(t.text[at+1:a.code.Start]) + " "
	switch binder := svelteBinder().FindStringIndex(t.text[a.code.Start:a.code.End]); {
	case mark == ":then ", mark == ":catch ", mark == "#snippet ":
		a = attribute{pattern: a.code}
	case binder != nil && (mark == "#each " || mark == "#await "):
		a.pattern = Span{a.code.Start + int32(binder[1]), a.code.End}
		a.code.End = a.code.Start + int32(binder[0])
	}
	t.tags = append(t.tags, tag{attributes: []attribute{a}, opens: mark[0] == '#', closes: mark[0] == '/'})
	return end
}

func (t *template) svelteCode(start, end int) attribute {
	return attribute{code: span(start+1+len(svelteKeyword().FindString(t.text[start+1:end])), end-1)}
}

func (t *template) scanTag(at int) int {
	m := tagStart().FindStringSubmatchIndex(t.text[at:])
	g := tag{name: span(at+m[2], at+m[3]), opens: t.text[at+1] != '/'}
	for at += m[1]; at < len(t.text) && t.text[at] != '>'; {
		if strings.IndexByte(" \t\r\n/=", t.text[at]) >= 0 {
			at++
		} else {
			at = t.scanAttribute(&g, at)
		}
	}
	name := t.text[g.name.Start:g.name.End]
	g.closes = !g.opens || t.text[at-1] == '/' || voidElements.Has(name)
	if !g.closes && (name == "script" || name == "style") {
		end := t.after(at, "</"+name)
		if name == "style" && !strings.Contains(t.text[at:end], "v-bind") {
			t.prose = append(t.prose, span(at, end))
		}
		return end
	}
	t.tags = append(t.tags, g)
	return min(at+1, len(t.text))
}

func (t *template) scanAttribute(g *tag, at int) int {
	name := attributeName().FindString(t.text[at:])
	a, start := attribute{name: span(at, at+len(name))}, at+len(name)
	end := start
	if strings.HasPrefix(t.text[start:], "=") {
		start++
	}
	switch rest := t.text[start:]; {
	case strings.HasPrefix(rest, "{"):
		end = t.afterBraces(start)
	case start > end && (strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'")):
		end = t.after(start+1, rest[:1])
	}
	value := span(start+1, end-1)
	switch written := t.text[min(start, end):end]; {
	case written == "":
	case t.isSvelte && strings.Contains(written, "{"):
		for from := start; strings.Contains(t.text[from:end], "{"); {
			open := t.after(from, "{") - 1
			from = min(t.afterBraces(open), end)
			code := t.svelteCode(open, from)
			if g.attributes = append(g.attributes, code); name == "" { // {a} stands for a={a}
				a.name = code.code
			}
		}
	case strings.HasPrefix(name, "#"), strings.HasPrefix(name, "v-slot"), name == "slot-scope":
		a.pattern = value
	case name == "v-for" && vueLoop().MatchString(written):
		in := vueLoop().FindStringIndex(written)
		a.pattern, a.code = span(start+1, start+in[0]), span(start+in[1], end-1)
	case strings.HasPrefix(name, "v-"), strings.IndexAny(name, ":@.") == 0:
		a.code = value
	case name == "ref" && t.refs[strings.Trim(written, `"'`)]:
		a.code = value
	case name == "class", strings.Contains(written, " "): // one word may name a component or a ref
		t.prose = append(t.prose, value)
	}
	g.attributes = append(g.attributes, a)
	return max(end, at+1)
}

// script returns the file's code with all else blanked, and the type that parses it. It moves no byte.
func (t *template) script(scripts []filetype.Embedded) (string, *filetype.Type) {
	code := []byte(strings.Repeat(" ", len(t.text)+1))
	language := "javascript"
	for _, s := range scripts {
		if copy(code[s.Start-1:], ";"+s.Text+"\n;"); s.Language != "javascript" {
			language = s.Language
		}
	}
	for _, g := range t.tags {
		for _, a := range g.attributes {
			piece := t.text[a.code.Start:a.code.End]
			if strings.HasPrefix(strings.TrimSpace(piece), "{") && a.code.Start > 1 {
				copy(code[a.code.Start-2:], ";("+piece+")") // or else it would be a block
			} else if piece != "" {
				copy(code[a.code.Start-1:], ";"+piece+"\n")
			}
		}
	}
	return string(code[:len(t.text)]), filetype.Named(language)
}

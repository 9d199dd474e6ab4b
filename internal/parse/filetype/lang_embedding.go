package filetype

import (
	"cmp"
	"strings"

	"resident/internal/base/lazy"
)

var embeddingLanguages = []*Type{
	{Name: "vue", Kind: Code, Builtins: ecmascriptBuiltins, files: ".vue", Marks: componentMarks, Embeds: scriptElements},
	{Name: "svelte", Kind: Code, Builtins: ecmascriptBuiltins, files: ".svelte", Marks: componentMarks, Embeds: scriptElements},
	{Name: "astro", Kind: Code, Builtins: ecmascriptBuiltins, files: ".astro", Marks: componentMarks, Embeds: astroScripts},
	{Name: "html", files: ".html .htm .xhtml", Marks: settings, Embeds: scriptElements},
	{Name: "notebook", Kind: Code, Builtins: pythonBuiltins, files: ".ipynb", Embeds: notebookCells},
}

// An apostrophe in markup is more often text than a quote.
var componentMarks = &Marks{Block: true, Comments: []Pair{{"<!--", "-->"}}, Quotes: `"`}

// An Embedded is a part of a file that is in another language.
type Embedded struct {
	// Language is the name of a type, or else unknown.
	Language string
	// Text is the part, with what would confuse its grammar overwritten. It
	// stands at offset Start.
	Text  string
	Start int
	// Open and Close are the offsets around the part with its tags or marker.
	Open, Close int
}

var (
	scriptTag     = lazy.Regexp(`(?i)^<script(?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?>`)
	scriptDialect = lazy.Regexp(`(?i)\s(?:lang|type)\s*=\s*["']?(?:text/|application/)?([\w+/-]*)`)
	// A script of any other type is data or a template.
	scriptLanguages = map[string]string{
		"js": "javascript", "jsx": "javascript", "javascript": "javascript", "ecmascript": "javascript", "module": "javascript",
		"babel": "javascript", "ts": "typescript", "typescript": "typescript", "tsx": "tsx",
	}
)

func scriptElements(text string) []Embedded { return scriptsFrom(text, 0, "javascript") }

// scriptsFrom finds the script elements from an offset on, outside comments.
func scriptsFrom(text string, at int, usual string) (parts []Embedded) {
	// A tag is not sought further than this, so that a text of openers stays linear.
	const longestTag = 1000
	for at = after(text, at, "<"); at < len(text); at = after(text, at, "<") {
		open := at - 1
		if strings.HasPrefix(text[open:], "<!--") {
			at = after(text, at, "-->")
			continue
		}
		if !hasPrefixFold(text[open:], "<script") {
			continue
		}
		tag := scriptTag().FindString(text[open:min(len(text), open+longestTag)])
		if tag == "" || strings.HasSuffix(tag, "/>") {
			continue
		}
		start, end := open+len(tag), scriptEnd(text, open+len(tag))
		at = after(text, end, ">")
		language := usual
		if m := scriptDialect().FindStringSubmatch(tag); m != nil && m[1] != "" {
			language = scriptLanguages[strings.ToLower(m[1])]
		}
		if language != "" && strings.TrimSpace(text[start:end]) != "" {
			parts = append(parts, Embedded{language, text[start:end], start, open, at})
		}
	}
	return parts
}

// scriptEnd returns the offset of the next closing tag of a script, or the text's end.
func scriptEnd(text string, at int) int {
	for at = after(text, at, "</"); at < len(text); at = after(text, at, "</") {
		if hasPrefixFold(text[at:], "script") {
			return at - len("</")
		}
	}
	return len(text)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// astroScripts finds the front matter and the script elements, all in TypeScript.
func astroScripts(text string) []Embedded {
	const fence = "---"
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), fence)
	length := strings.Index(rest, "\n"+fence)
	if !ok || length < 0 {
		return scriptsFrom(text, 0, "typescript")
	}
	start := len(text) - len(rest)
	front := Embedded{"typescript", rest[:length+1], start, start - len(fence), start + length + 1 + len(fence)}
	return append([]Embedded{front}, scriptsFrom(text, front.Close, "typescript")...)
}

var (
	cellMarker = lazy.Regexp(`^# %% cell \d+(?: \[(.+)\])?\s*$`)
	cellMagics = map[string]string{
		"bash": "bash", "sh": "bash", "sql": "sql", "r": "r", "julia": "julia", "perl": "perl", "ruby": "ruby",
		"javascript": "javascript", "js": "javascript", "markdown": "markdown",
	}
	// IPython's magics and shell escapes are not Python.
	magic = lazy.Regexp(`(?m)^[ \t]*(?:%%?[a-zA-Z]|![^=\n]).*`)
)

// notebookCells finds the cells in the view of a notebook, where each stands
// under a marker that names its language unless that is Python.
func notebookCells(text string) (parts []Embedded) {
	at := 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "# %% ") {
			if m := cellMarker().FindStringSubmatch(line); m != nil {
				parts = append(parts, Embedded{Language: cmp.Or(m[1], "python"), Open: at, Start: at + len(line)})
			}
		}
		at += len(line)
		if len(parts) > 0 {
			parts[len(parts)-1].Close = at
		}
	}
	for i := range parts {
		cell := &parts[i]
		cell.Text = text[cell.Start:cell.Close]
		if cell.Language != "python" || !strings.ContainsAny(cell.Text, "%!") {
			continue
		}
		// A cell magic such as "%%bash" names the language of what follows it.
		if rest, ok := strings.CutPrefix(cell.Text, "%%"); ok {
			name := strings.ToLower(rest[:max(0, strings.IndexAny(rest, " \r\n"))])
			cell.Language = cmp.Or(cellMagics[name], cell.Language)
		}
		cell.Text = magic().ReplaceAllStringFunc(cell.Text, spaces)
	}
	return parts
}

func spaces(s string) string { return strings.Repeat(" ", len(s)) }

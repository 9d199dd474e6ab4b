package summary

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"resident/internal/base/prose"
)

// keys collects distinct names, each at the least depth at which it occurs.
type keys struct {
	names []string
	depth map[string]int
}

func (k *keys) add(name string, depth int) {
	if k.depth == nil {
		k.depth = map[string]int{}
	}
	known, ok := k.depth[name]
	if !ok {
		k.names = append(k.names, name)
	}
	if !ok || depth < known {
		k.depth[name] = depth
	}
}

// list names the outermost first. Of each level it takes a dozen before the next
// level's, because a map keyed by ids would otherwise hide the fields of its records.
func (k *keys) list(label string) string {
	const perLevel = 12
	rank, seen := map[string]int{}, map[int]int{}
	for _, name := range k.names {
		depth := k.depth[name]
		seen[depth]++
		if seen[depth] > perLevel {
			depth += maxParsed // after every real depth
		}
		rank[name] = depth
	}
	slices.SortStableFunc(k.names, func(a, b string) int { return rank[a] - rank[b] })
	return list(label, k.names)
}

// heading says what a file is, and admits it when only its start was read for keys.
func heading(format, text string) string {
	line := format + ", " + prose.PlainCount(lineCount(text), "line")
	if len(text) > maxParsed {
		line += ", keys from its start"
	}
	return line
}

func parsed(text string) string { return text[:min(len(text), maxParsed)] }

// JSON summarises one JSON value, or a value on each line, as its keys and a sample.
func JSON(text string) string {
	var found keys
	var inObject []bool // for each open bracket
	isKey := false
	d := json.NewDecoder(strings.NewReader(parsed(text)))
	d.UseNumber()
	for {
		token, err := d.Token()
		if err != nil {
			break // the keys before a fault are still right
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			inObject = append(inObject, token == json.Delim('{'))
		case json.Delim('}'), json.Delim(']'):
			inObject = inObject[:len(inObject)-1]
		default:
			if name, ok := token.(string); ok && isKey {
				found.add(name, len(inObject))
				isKey = false
				continue
			}
		}
		isKey = len(inObject) > 0 && inObject[len(inObject)-1]
	}
	return join(heading("JSON", text), found.list("keys"), labelled("sample", text))
}

// YAML summarises YAML as its keys and a sample. It goes by indentation, so that
// templates, several documents and aliases need no expanding.
func YAML(text string) string {
	var found keys
	sample, block := "", -1 // block is the indentation of the key whose text is being passed
	offset := 0
	for line := range strings.Lines(parsed(text)) {
		offset += len(line)
		content := strings.TrimLeft(line, " -")
		indent := len(line) - len(content)
		if content = strings.TrimSpace(content); content == "" || content[0] == '#' || block >= 0 && indent > block {
			continue
		}
		block = -1
		if sample == "" {
			sample = text[offset-len(line):]
		}
		name, value, ok := strings.Cut(content+" ", ": ")
		if !ok {
			continue
		}
		found.add(strings.Trim(name, `"'{`), indent)
		if strings.HasPrefix(value, "|") || strings.HasPrefix(value, ">") {
			block = indent
		}
	}
	return join(heading("YAML", text), found.list("keys"), labelled("sample", sample))
}

// XML summarises XML as its elements, its attributes (marked @) and a sample.
func XML(text string) string {
	var found keys
	d := xml.NewDecoder(strings.NewReader(parsed(text)))
	d.Strict = false
	// The text is already decoded, whatever encoding it declares.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	depth, elements, sample := 0, 0, text
	for {
		offset := d.InputOffset()
		token, err := d.RawToken()
		if err != nil {
			break
		}
		switch t := token.(type) {
		case xml.StartElement:
			elements++
			if elements <= 2 { // the root is mostly namespaces
				sample = text[offset:]
			}
			found.add(t.Name.Local, depth)
			for _, attr := range t.Attr {
				if attr.Name.Space != "xmlns" && attr.Name.Local != "xmlns" {
					found.add("@"+attr.Name.Local, depth)
				}
			}
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return join(heading("XML", text), found.list("keys"), labelled("sample", sample))
}

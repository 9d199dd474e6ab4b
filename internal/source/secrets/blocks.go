package secrets

import (
	"encoding/csv"
	"strings"
)

// privateKey masks the body of the PEM block whose header has "PRIVATE KEY" at
// text[start:end]. It follows the base64, so the quotes, escapes and comment signs
// around each line survive, and code that only mentions a header is left alone.
func (s *scan) privateKey(start, end int) {
	const (
		maxLabel = 32  // room for "BEGIN SSH2 ENCRYPTED "
		minLine  = 32  // of base64; real lines have 64 or more, and names have fewer
		maxGap   = 160 // between such lines: room for Proc-Type and DEK-Info
	)
	if start < s.keyDone || !strings.Contains(s.text[max(0, start-maxLabel):start], "BEGIN ") {
		return
	}
	first := len(s.found)
	add := func(lo, hi int) {
		if last := len(s.found) - 1; last >= first && !strings.ContainsAny(s.text[s.found[last].end:lo], "\r\n\"'") {
			s.found[last].end = hi
			return
		}
		s.found = append(s.found, span{lo, hi, len(s.found) > first})
	}
	var short []span // the last line and a PGP checksum, known by the footer that follows
	s.keyDone = end
	for i := end; i < len(s.text) && i < s.keyDone+maxGap; i++ {
		switch c := s.text[i]; {
		case c == '\\' && s.at(i+1) != '/':
			i++
		case c == '-' && strings.HasPrefix(s.text[i:], "--END "), c == '-' && strings.HasPrefix(s.text[i:], "- END "):
			if len(s.found) > first && len(short) <= 2 {
				for _, line := range short {
					add(line.start, line.end)
				}
			}
			return
		case isBase64(c) && (c != '+' || s.at(i-1) != '\n'): // a diff's sign stays
			lo := i
			i = s.forward(i, len(s.text), isBase64)
			if i-lo >= minLine && !isCamelCase(s.text[lo:i]) {
				for _, piece := range short { // JSON may break a line with "\/"
					if len(s.found) > first && s.at(piece.start-1) == '\\' || s.at(piece.end) == '\\' && s.at(piece.end+1) == '/' {
						add(piece.start, piece.end)
					}
				}
				add(lo, i)
				s.keyDone, short = i, short[:0]
			} else if len(strings.Trim(s.text[lo:i], "+/")) > 1 {
				short = append(short, span{start: lo, end: i})
			}
			i--
		}
	}
}

// isCamelCase tells a long name from base64, in which about half the letters are capitals.
func isCamelCase(text string) bool {
	others := 0
	for i := range len(text) {
		if isUpper(text[i]) || !isLetter(text[i]) {
			others++
		}
	}
	return others > 0 && others*4 < len(text)
}

// kubernetesSecrets masks every value under data and stringData in documents of kind Secret.
func (s *scan) kubernetesSecrets() {
	if !strings.Contains(s.text, "Secret") {
		return
	}
	var values []span
	isSecret, dataIndent, keyIndent, next := false, -1, -1, 0
	endDocument := func() {
		if isSecret {
			s.found = append(s.found, values...)
		}
		isSecret, values = false, nil
	}
	inBlock := false // the entry has had a line of its value already
	for line := range strings.Lines(s.text) {
		indent, content := indentOf(line), strings.TrimSpace(line)
		end := next + len(strings.TrimRight(line, " \t\r\n"))
		next += len(line)
		if content == "" || content[0] == '#' || strings.HasPrefix(content, "{{") {
			continue
		}
		key, value, _ := strings.Cut(content, ":")
		value = strings.TrimSpace(value)
		if dataIndent >= 0 && indent > dataIndent {
			if keyIndent >= 0 && indent > keyIndent {
				values, inBlock = append(values, span{end - len(content), end, inBlock}), true
				continue
			}
			keyIndent, inBlock = indent, false
			if len(value) > 2 && isQuote(value[0]) && value[len(value)-1] == value[0] {
				value, end = value[1:len(value)-1], end-1
			}
			if len(value) > 2 && !isPlaceholder(value) {
				values = append(values, span{start: end - len(value), end: end})
			}
			continue
		}
		dataIndent, keyIndent = -1, -1
		switch {
		case strings.HasPrefix(line, "---"):
			endDocument()
		case key == "kind" && (indent == 0 || !isSecret):
			kind, _, _ := strings.Cut(value, " ")
			isSecret = strings.Trim(kind, `"'`) == "Secret" && indent <= 2 // deeper, it is a reference to one
		case key == "data", key == "stringData":
			dataIndent = indent
		}
	}
	endDocument()
}

// passwordColumns masks the cells of a table under headings such as "password".
func (s *scan) passwordColumns() {
	const titleRows = 5 // a spreadsheet may put a title and blank rows above the headings
	offset, row := 0, 0
	for line := range strings.Lines(s.text) {
		for _, comma := range ",;\t" {
			if !strings.ContainsRune(line, comma) || len(line) > maxValue*16 {
				continue
			}
			var kinds []kind
			secret := false
			for heading := range strings.SplitSeq(line, string(comma)) {
				k := plain
				if len(heading) <= 32 { // a longer cell is a sentence, not a heading
					k = kindOf(heading)
				}
				if k == opaque { // a column of keys is a column of ids
					k = plain
				}
				kinds, secret = append(kinds, k), secret || k != plain
			}
			if secret {
				s.maskColumns(offset+len(line), comma, kinds)
				return
			}
		}
		offset, row = offset+len(line), row+1
		if row > titleRows {
			return
		}
	}
}

func (s *scan) maskColumns(offset int, comma rune, kinds []kind) {
	r := csv.NewReader(strings.NewReader(s.text[offset:]))
	r.Comma, r.LazyQuotes, r.FieldsPerRecord, r.ReuseRecord = comma, true, -1, true
	lineStart, lineNumber, p := offset, 1, setting
	if s.isListing {
		p = listing
	}
	for {
		record, err := r.Read()
		if err != nil {
			return
		}
		for i, cell := range record[:min(len(record), len(kinds))] {
			if !kinds[i].holds(strings.TrimSpace(cell), p) {
				continue
			}
			line, column := r.FieldPos(i)
			for ; lineNumber < line; lineNumber++ {
				lineStart += strings.IndexByte(s.text[lineStart:], '\n') + 1
			}
			start, size := lineStart+column-1, len(cell)
			if s.at(start) == '"' {
				start, size = start+1, size+strings.Count(cell, `"`)
			}
			s.add(start, min(start+size, len(s.text)))
		}
	}
}

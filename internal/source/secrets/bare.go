package secrets

import "strings"

// bareValue offers the unquoted value that the link leads to, and reports whether it was a secret.
func (s *scan) bareValue(n name, l link, p place) bool {
	start := l.value
	if s.syntax == config && l.form == spaced && s.isBlockHeader(start) {
		start, end := s.blockScalar(n.start, start)
		if n.kind >= password && start < end && !s.isListing && !strings.Contains(s.text[start:end], "{{") && strings.Contains(s.text[start:end], "\n") {
			s.add(start, end)
			return true
		}
		return s.offer(n.kind, p, start, end)
	}
	if from, to := s.bracketedString(start); from < to {
		return s.offer(n.kind, p, from, to)
	}
	if s.syntax == config && p == setting && s.startsEntry(n, l) {
		if s.restOfLine(start) == `\` { // continued on the next line
			start = s.pastSpace(start + 1)
		}
		start, end := s.entryValue(start, l.form)
		return s.offer(n.kind, p, start, end)
	}
	if l.form == blank && strings.HasPrefix(s.text[start:], "is ") {
		start += len("is ")
	}
	end := s.wordEnd(start)
	value := s.text[start:end]
	if len(value) > 2*maxContext { // the names within it would each have the same text read again
		s.nameDone = end - maxContext
	}
	switch {
	case len(value) < 3, n.kind == opaque && !all(value, isToken), n.kind == credential && strings.ContainsAny(value, "()[]{}<>$"): // a token has no brackets; code has
		return false
	case s.syntax == code && n.within == 0:
		// A variable, unless it is in a comment or in a string of several lines.
		if strings.ContainsAny(value, ".([<$*&:") || !s.maybeInText(n) && noise(value) < 2*issuedNoise {
			return false
		}
		p = nearby
		n.kind = min(n.kind, credential)
	case s.syntax == config && l.form == tight && s.at(n.start-1) == ';':
		// A connection string's Password=… is as sure as a setting.
	case l.form == blank && p == nearby:
		n.kind = min(n.kind, related)
	default:
		p = max(p, mention)
	}
	return s.offer(n.kind, p, start, end)
}

// bracketedString returns the content of Perl's q{…} or Ruby's %q(…) at i.
func (s *scan) bracketedString(i int) (start, end int) {
	for _, form := range []string{"q{}", "q()", "qq{}", "qq()", "%q{}", "%q()"} {
		if open, closing := form[:len(form)-1], form[len(form)-1:]; s.syntax == code && s.ahead(i, len(open)) == open {
			start = i + len(open)
			return start, start + max(0, strings.Index(s.restOfLine(start), closing))
		}
	}
	return i, i
}

// maybeInText reports whether a comment has begun on the name's line, or the name begins it as a variable's would.
func (s *scan) maybeInText(n name) bool {
	before := strings.TrimSpace(s.lineBefore(n.start))
	return strings.Contains(before, "#") || strings.Contains(before, "//") || strings.HasPrefix(before, "*") || strings.HasPrefix(before, "--")
}

// startsEntry reports whether the name is the key of a line of configuration, and not within a command or a query.
func (s *scan) startsEntry(n name, l link) bool {
	if l.form == blank {
		return s.at(n.start) != '-'
	}
	switch lead := strings.Trim(s.lineBefore(n.start), " \t-"); lead {
	case "", "export", "ENV", "ARG", "set", "SET", "readonly", "local":
		return true
	default:
		return strings.HasPrefix(lead, "//") && strings.HasSuffix(lead, "/:") // .npmrc
	}
}

// entryValue returns the value at i of a line of configuration.
func (s *scan) entryValue(i int, f form) (start, end int) {
	rest := s.restOfLine(i)
	if f != spaced && (!strings.HasPrefix(rest, "$(") && !strings.HasPrefix(rest, "${") || !strings.ContainsAny(rest, ")}")) {
		return i, i + indexAnyOrEnd(rest, " \t")
	}
	rest, _, _ = strings.Cut(rest, " #")
	rest = strings.TrimRight(rest, " \t,")
	if anchor, value, ok := strings.Cut(rest, " "); ok && (strings.HasPrefix(anchor, "&") || anchor == "!!str" || anchor == "!unsafe") && f == spaced {
		i, rest = i+len(anchor)+1, value
	}
	if rest != "" && (isQuote(rest[0]) || strings.IndexByte("{[", rest[0]) >= 0 && strings.ContainsAny(rest, `"' `)) {
		return i, i // left to the reading of expressions
	}
	return i, i + len(rest)
}

// wordEnd returns the end of an unquoted value within a sentence, a command or a query. A sign
// that could end it does so only if what follows could come next, since passwords hold signs too.
func (s *scan) wordEnd(start int) int {
	end := start
	for ; end < start+maxValue; end++ {
		c := s.at(end)
		if !isWordByte(c) || c == '\\' {
			break
		}
		if strings.IndexByte("&;,)<", c) < 0 {
			continue
		}
		next := s.forward(end+1, maxPadding, isName)
		word, after := s.text[end+1:next], s.at(next)
		isEntry := len(word) > 0 && (after == '=' || after == ':' || after == ';' || after == ' ') && noise(word) < someNoise
		if isEntry || word == "" && (after <= ' ' || isQuote(after) || strings.IndexByte("/;,)]", after) >= 0) {
			break
		}
	}
	value := strings.TrimRight(s.text[start:end], ".")
	if strings.HasPrefix(value, "$(") && isBlank(s.at(end)) && noise(value) < someNoise {
		return start // the first word of a command
	}
	if !strings.ContainsAny(value, "{[") {
		value = strings.TrimRight(value, "}]")
	}
	return start + len(value)
}

func (s *scan) isBlockHeader(i int) bool {
	header := strings.TrimSpace(s.restOfLine(i))
	return header != "" && (header[0] == '|' || header[0] == '>') && strings.Trim(header[1:], "+-123456789") == ""
}

// blockScalar returns the lines of the YAML block that the sign at i opens.
func (s *scan) blockScalar(name, i int) (start, end int) {
	indent := len(s.lineBefore(name))
	start = s.nextLine(i)
	end = start
	for line := range strings.Lines(s.ahead(start, maxValue)) {
		if indentOf(line) <= indent {
			break
		}
		end += len(line)
	}
	value := strings.TrimLeft(s.text[start:end], " \t\r\n")
	start = end - len(value)
	return start, start + len(strings.TrimRight(value, " \t\r\n"))
}

// onLaterLines offers a value that YAML puts below its name: under "value" or "default",
// as Kubernetes and OpenAPI do, as the next argument in a list, or as the items of a list.
func (s *scan) onLaterLines(n name) {
	const maxLines = 5 // a type and a description may come first
	rest := strings.TrimSpace(s.restOfLine(n.after))
	if n.kind == opaque || rest != "" && rest != ":" {
		return
	}
	before := s.lineBefore(n.start)
	lead := strings.Trim(before, " \t-\"':")
	column := len(before) - len(strings.TrimLeft(before, " \t-"))
	isFlag := rest == "" && lead == "" && s.at(n.start) == '-'
	switch {
	case rest == ":" && lead == "":
		column++
	case rest == "" && (strings.EqualFold(lead, "name") || strings.HasSuffix(strings.ToLower(lead), "key")), isFlag:
	default:
		return
	}
	if rest == "" && strings.EqualFold(lead, "name") && !strings.Contains(before, "-") {
		s.valueAbove(n, column)
	}
	at := n.after
	for range maxLines {
		at = s.nextLine(at)
		line := s.restOfLine(at)
		content := strings.TrimLeft(line, " \t")
		key, _, isEntry := strings.Cut(content+" ", ": ")
		value := at + len(line) - len(content)
		switch {
		case strings.HasPrefix(content, "- ") && !isEntry && (isFlag || rest == ":"):
			s.offerScalar(n.kind, nearby, value+len("- "))
		case indentOf(line) < column, content == "":
			return
		case !isEntry && rest == ":":
			s.offerScalar(n.kind, nearby, value)
		case valueLabels.Has(strings.TrimPrefix(strings.ToLower(key), "parameter")):
			s.offerScalar(n.kind, setting, s.pastBlanks(value+len(key)+1))
		}
		if isFlag {
			return
		}
	}
}

// valueAbove offers the value of a list item that gives it before its name, which is in that column.
func (s *scan) valueAbove(n name, column int) {
	end := max(0, n.start-len(s.lineBefore(n.start))-1)
	above := s.lineBefore(end)
	if at := strings.Index(above, "- value: "); at >= 0 && at+len("- ") == column {
		s.offerScalar(n.kind, setting, end-len(above)+at+len("- value: "))
	}
}

func (s *scan) offerScalar(k kind, p place, i int) {
	start, end := s.stringAt(i)
	if start == i {
		start, end = s.entryValue(i, spaced)
	}
	s.offer(k, p, start, end)
}

// inMarkup offers the text of the element that the name names: <password>…, <entry key="password">…,
// or of the element after it: <key>Password</key><string>….
func (s *scan) inMarkup(n name) {
	const maxTag = 80
	i, p := n.after, setting
	opensTag := s.at(s.back(n.start, maxPadding, func(c byte) bool { return isName(c) || c == ':' })-1) == '<'
	switch {
	case n.kind == opaque: // a property list's <key>
		return
	case opensTag && !n.quoted && (s.at(i) == '>' || s.at(i) == ' '):
	case n.quoted && s.at(i) == '>' && s.syntax == config:
	case n.quoted && (s.at(i) == '>' || s.at(i) == ' ') && strings.HasSuffix(s.text[:n.start-1], " name="):
		p = mention // also a form's field, or a schema's
	case strings.HasPrefix(s.text[i:], "</") && s.at(n.start-1) == '>':
	default:
		return
	}
	isOwn := s.at(i) != '<'
	i = min(i+indexAnyOrEnd(s.ahead(i, maxTag), ">")+1, len(s.text))
	next := s.pastSpace(i)
	for _, tag := range []string{"<value>", "<string>", "<param-value>", "<![CDATA["} {
		if strings.HasPrefix(s.text[next:], tag) {
			next, isOwn = next+len(tag), true
		}
	}
	text := s.restOfLine(next)
	size := min(indexOrEnd(text, "</"), indexOrEnd(text, "]]>"))
	closes := size < len(text) || strings.HasPrefix(strings.TrimSpace(s.ahead(next+size, maxPadding)), "</")
	if isOwn && closes && !strings.HasPrefix(text, "<") {
		s.offer(n.kind, p, next, next+len(strings.TrimRight(text[:size], " \t")))
	}
}

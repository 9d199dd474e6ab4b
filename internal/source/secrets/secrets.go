// Package secrets masks credentials in text and recognises files that are secret as
// a whole. It is best effort: it knows gitleaks' rules, private keys, and passwords
// in URLs, configuration, commands and string literals.
//
// Where no rule knows a value's format, three things decide: the kind of its name
// (name.go), its place (assignment.go) and its shape (shape.go). They meet in decide.go.
//
// One pass finds keywords. Everything slower runs only around a keyword, and a
// regular expression only where something that could be a token stands nearby.
package secrets

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Marker stands in place of a secret, once on each line that the secret covered.
const Marker = "[MASKED]"

// Mask returns text with its secrets replaced by Marker, and how many there were.
// Line breaks and everything outside the secrets are unchanged. The file's
// slash-separated name says which syntax to expect. Mask is safe for concurrent use.
func Mask(name, text string) (masked string, count int) {
	s := scan{name: name, text: withLineFeeds(text), syntax: syntaxOf(name), isListing: isListing(name), hasTargets: hasTargets(name)}
	s.decided = map[offered]bool{}
	keywords().each(s.text, s.visit)
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		s.kubernetesSecrets()
	case ".csv", ".tsv":
		s.passwordColumns()
	}
	return apply(text, s.found)
}

// withLineFeeds returns text with a line feed for each carriage return that ends a line alone.
// No offset changes, so what is found in the one can be masked in the other.
func withLineFeeds(text string) string {
	if strings.IndexByte(text, '\r') < 0 || strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

// A span is the bytes of a secret, or of one more line of the secret before it.
type span struct {
	start, end int
	continues  bool
}

// A scan is the search of one file. Its offsets record how far each search has
// got, which keeps the whole linear however densely keywords occur.
type scan struct {
	name, text string
	syntax     syntax
	isListing  bool
	hasTargets bool
	found      []span

	kinds             map[string]kind
	decided           map[offered]bool
	ruleDone          map[*rule]int
	nameDone, keyDone int
	insertDone        int
	lineDone          int
	longRun           run
}

func (s *scan) add(start, end int) { s.found = append(s.found, span{start: start, end: end}) }

func (s *scan) visit(k *keyword, end int) {
	start := end - len(k.text)
	if k.find != nil {
		k.find(s, start, end)
	}
	for _, r := range k.rules {
		r.find(s, start, end)
	}
}

func apply(text string, found []span) (string, int) {
	if len(found) == 0 {
		return text, 0
	}
	slices.SortStableFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	b.Grow(len(text))
	done, count := 0, 0
	for i := 0; i < len(found); {
		secret := found[i]
		for i++; i < len(found) && found[i].start <= secret.end; i++ {
			secret.end = max(secret.end, found[i].end)
		}
		if !secret.continues {
			count++
		}
		b.WriteString(text[done:secret.start])
		writeMasked(&b, text[secret.start:secret.end])
		done = secret.end
	}
	b.WriteString(text[done:])
	return b.String(), count
}

// writeMasked writes a marker for each line of secret, keeping its line breaks and indentation.
func writeMasked(b *strings.Builder, secret string) {
	for secret != "" {
		rest := strings.TrimLeft(secret, " \t\r\n")
		b.WriteString(secret[:len(secret)-len(rest)])
		if rest == "" {
			return
		}
		b.WriteString(Marker)
		secret = rest[indexAnyOrEnd(rest, "\r\n"):]
	}
}

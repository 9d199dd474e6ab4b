package secrets

import (
	"strconv"
	"strings"

	"resident/internal/base/lazy"
)

// A place is how a value stands to its name, surest first.
type place int

const (
	setting place = iota // the whole value of an entry in configuration
	literal              // a string that code gives to the name, or falls back on
	mention              // within a sentence, a command or a query
	nearby               // another string in the name's expression, or the next word
	listing              // in a file whose keys name labels, packages or scripts
	places
)

// least is the one decision: the least shape that is masked, for each kind of name in each
// place. The less that the name and the place say, the more the value must.
var least = [...][places]shape{
	//          setting   literal   mention   nearby  listing
	plain:      {never, never, never, never, never},
	opaque:     {issued, issued, issued, issued, never},
	credential: {composed, composed, composed, random, issued},
	related:    {mixed, mixed, composed, composed, random},
	ambiguous:  {numbered, numbered, mixed, mixed, random},
	password:   {weak, wordy, numbered, mixed, mixed},
	salt:       {weak, wordy, numbered, mixed, mixed},
}

// holds reports whether value is a secret, under a name of this kind and in that place.
func (k kind) holds(value string, p place) bool {
	const saltSize = 8 // too short for its shape to tell: one in a thousand reads as a path or a name
	if k == salt && p <= literal && len(value) == saltSize && all(value, isBase64) && !placeholderWords.Has(value) {
		return true
	}
	need := least[k][p]
	if need == never || need >= composed && noise(value) < randomNoise && !isUUID(value) && !isComposed(value) {
		return false // most values, quickly
	}
	return shapeOf(value) >= need
}

// offer masks text[start:end] if it is a secret, and reports whether it was.
func (s *scan) offer(k kind, p place, start, end int) bool {
	if s.isListing {
		if isLockFile(s.name) && isHex(s.text[start:end]) && s.at(start-1) != '=' { // a checksum, unless in a URL's query
			return false
		}
		p = listing
	}
	if from, to := fallbackIn(s.text[start:end]); from < to {
		start, end, p = start+from, start+to, max(p, mention)
	}
	// Each name offers the strings near it, so where names are dense a string is offered dozens of times.
	o := offered{k, p, s.text[start:end]}
	isSecret, known := s.decided[o]
	if !known {
		isSecret = k.holds(unescaped(o.value), p)
		s.decided[o] = isSecret
	}
	if isSecret {
		s.add(start, end)
	}
	return isSecret
}

type offered struct {
	kind  kind
	place place
	value string
}

var unicodeEscape = lazy.Regexp(`\\u[0-9a-fA-F]{4}`)

// unescaped lets a value be judged the same whether or not its format escapes what is not ASCII.
func unescaped(value string) string {
	if !strings.Contains(value, `\u`) {
		return value
	}
	return unicodeEscape().ReplaceAllStringFunc(value, func(escape string) string {
		code, _ := strconv.ParseUint(escape[len(`\u`):], 16, 16) // it is four hexadecimal digits
		return string(rune(code))
	})
}

// The fallback of a template: the shell's ${NAME:-value}, Spring's ${name:value}, Jinja's and Helm's default.
var templateFallback = lazy.Regexp(`^\$\{(?:(?:\d|[A-Za-z_][\w.-]+):[-=]?|[A-Z_]{3,}-)([^?+].*)\}$|^\{\{.*\| *default[( ]['"]([^'"]+)['"].*\}\}$`)

// fallbackIn returns the part of a template that it falls back on, which is empty for any other value.
func fallbackIn(value string) (start, end int) {
	if !strings.HasSuffix(value, "}") {
		return 0, 0
	}
	m := templateFallback().FindStringSubmatchIndex(value)
	if m == nil {
		return 0, 0
	}
	return max(m[2], m[4]), max(m[3], m[5])
}

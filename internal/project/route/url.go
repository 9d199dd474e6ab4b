package route

import (
	"strings"

	"resident/internal/base/lazy"
)

// Join puts a prefix before a path.
func Join(prefix, path string) string {
	if path == "" || path == "/" && prefix != "" {
		return "/" + strings.TrimPrefix(prefix, "/")
	}
	return "/" + strings.TrimLeft(strings.TrimSuffix(prefix, "/")+"/"+strings.TrimPrefix(path, "/"), "/")
}

// Expand replaces the names in a template for which constant has a value.
func Expand(template string, constant func(name string) (string, bool)) string {
	return computed().ReplaceAllStringFunc(template, func(reference string) string {
		if value, ok := constant(reference[len("${") : len(reference)-1]); ok {
			return value
		}
		return reference
	})
}

// A URL is a route's path or a request's, taken apart.
type URL struct {
	parts []part
	// open says that something unknown may stand before it, and foreign that it names another host.
	open, foreign bool
}

// A part is what stands between two slashes.
type part struct {
	// text is all of a fixed part, and what comes before the parameter in any other.
	text      string
	parameter bool
	// A parameter may be optional, or take the rest of the path.
	optional, rest bool
}

var (
	origin    = lazy.Regexp(`^(?:https?:)?//([^/]*)`)
	localHost = lazy.Regexp(`^(localhost|127\.|0\.0\.0\.0|testserver|.*\$\{)`)
	optional  = lazy.Regexp(`\(\.[^)]*\)|\(/[^)]*\)`) // as Rails writes a format or a last part
	takesRest = lazy.Regexp(`^\*|\.\.\.|<path:|:path\}|\{\*`)
	query     = lazy.Regexp(`[?#].*|(\w)\$\{\}$`)
)

// ParseRoute takes a route's path apart, in the notation of any framework of the table.
// mounted says that all of its prefix is known.
func ParseRoute(path string, mounted bool) URL {
	u := URL{open: !mounted}
	for text := range strings.FieldsFuncSeq(optional().ReplaceAllString(path, ""), isSlash) {
		if strings.HasPrefix(text, "${") { // a prefix that is not known, so only what follows can be matched
			u = URL{open: true}
			continue
		}
		p := part{text: text}
		if at := strings.IndexAny(text, ":{<[(*$"); at >= 0 {
			p = part{text: strings.TrimSuffix(text[:at], "."), parameter: true, rest: takesRest().MatchString(text)}
			p.optional = strings.HasSuffix(strings.TrimSuffix(text, "}"), "?") || strings.HasPrefix(text, "[[")
		}
		u.parts = append(u.parts, p)
	}
	return u
}

// ParseRequest takes the template of a request apart.
func ParseRequest(template string) (u URL) {
	if m := origin().FindStringSubmatch(template); m != nil {
		template, u.foreign = template[len(m[0]):], !localHost().MatchString(m[1])
	}
	template = computed().ReplaceAllString(template, "$${}")
	// A name that is joined to the last word is most often the query.
	for text := range strings.FieldsFuncSeq(query().ReplaceAllString(strings.TrimLeft(template, "${}."), "$1"), isSlash) {
		at := strings.IndexAny(text, "${:<[")
		if at < 0 {
			at = len(text)
		}
		u.parts = append(u.parts, part{text: strings.TrimSuffix(text[:at], ".json"), parameter: at < len(text)})
	}
	return u
}

func isSlash(r rune) bool { return r == '/' }

// Word returns the route's last fixed word, which any request for it must spell, or "".
func (u URL) Word() string {
	for i := len(u.parts) - 1; i >= 0; i-- {
		if u.parts[i].text != "" {
			return u.parts[i].text
		}
	}
	return ""
}

// Key returns, for a route, what is among the [URL.Keys] of every request that fits it.
func (u URL) Key() (key string) {
	mayHaveEnded := false
	for _, p := range u.parts {
		switch {
		case p.parameter:
			mayHaveEnded = mayHaveEnded || p.rest || p.optional
		case mayHaveEnded:
			return ""
		default:
			key = strings.TrimSuffix(p.text, ".json")
		}
	}
	return key
}

// Keys returns "" and the words of a request.
func (u URL) Keys() []string {
	keys := []string{""}
	for _, p := range u.parts {
		keys = append(keys, p.text)
	}
	return keys
}

// A Fit says how well a request fits a route. Of several routes, the greatest fit is the one that is meant.
type Fit int

// whole is added where nothing of either path is left over. It outweighs any number of fixed parts.
const whole Fit = 1 << 16

// Sure reports whether the request can mean nothing but such a route.
func (f Fit) Sure() bool { return f >= whole }

// Fit returns 0 if a request is not for the route. One that matches only the end of the
// route may be, since its client may have a base URL; so may one that ends in an open route.
func (u URL) Fit(request URL) Fit {
	if fixed, ok := align(u.parts, request.parts); ok && !request.foreign {
		return whole + fixed
	} else if ok {
		return fixed
	}
	for i := 1; i < len(u.parts) && !request.foreign; i++ {
		if fixed, ok := align(u.parts[i:], request.parts); ok && !u.parts[i].parameter && !u.parts[i-1].parameter {
			return fixed
		}
	}
	for i := 1; i < len(request.parts) && u.open && !request.foreign; i++ {
		if fixed, ok := align(u.parts, request.parts[i:]); ok {
			return fixed
		}
	}
	return 0
}

// align reports whether two paths agree part by part, and on how many fixed ones.
func align(route, request []part) (fixed Fit, ok bool) {
	for i, p := range route {
		switch {
		case i >= len(request):
			return fixed, p.optional
		case p.rest:
			return fixed, true
		case p.parameter && strings.HasPrefix(request[i].text, p.text):
			fixed += Fit(min(1, len(p.text)))
		case !request[i].parameter && strings.TrimSuffix(p.text, ".json") == request[i].text:
			fixed++
		default:
			return 0, false
		}
	}
	return fixed, len(route) == len(request)
}

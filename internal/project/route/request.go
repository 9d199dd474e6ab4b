package route

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/word"
	"resident/internal/base/wordset"
)

// A Request is a place that spells a URL, or asks for one by its route's name.
type Request struct {
	Line int
	// Method is empty if the call does not show it.
	Method string
	// One of URL and Name is set.
	URL, Name string
	// Client is what makes the call, as "api" does in api.get(…).
	Client string
}

// A Constant is a name that is given a path, or a client's base URL.
type Constant struct {
	Line       int
	Name, Path string
}

// Requests are what a file has to do with URLs.
type Requests struct {
	Requests  []Request
	Constants []Constant
}

// Writes is the Method of a request that is only known not to be a GET.
const Writes = "write"

// BaseURL is the name of a Constant that is a client's base URL, however its library spells that.
const BaseURL = "base URL"

var (
	baseNames = wordset.Of("baseURL baseUrl base_url prefixUrl base_uri")
	// reversers take the name of a route.
	reversers = wordset.Of(`reverse reverse_lazy redirect url url_for route to_route
		path generate generateUrl redirectToRoute`)
	routeName = lazy.Regexp(`^[( ]\s*['"]([\w:.-]+)['"]`)
	// givenTo matches the name that a value is given to, and joinedTo one that a string is added to.
	givenTo  = lazy.Regexp(`(\w+)\s*(?::\s*\w+\s*)?:?=[^"(),]*$`)
	joinedTo = lazy.Regexp(`[\w.$]+(?:\(\))?\s*(?:\+|\s\.)\s*$`)
	computed = lazy.Regexp(`\$\{[^}]*\}`)
)

// nearby is how many bytes around a URL are read for its method and client: a call of a few lines.
const nearby = 300

// ReadRequests finds them in a file of code or a template.
func ReadRequests(path string, text lines.Text) *Requests {
	s, r := newSource(path, text), &Requests{}
	for i := 0; i < len(s.code); i++ {
		if s.code[i] != '"' {
			continue
		}
		start, lineStart := s.skipBack(i, "rf$@"), max(text.Offset(text.At(i)), i-nearby)
		start = max(start, lineStart)
		if !strings.Contains(s.text[i:s.skip(i, `"`)], "/") {
			i = s.skip(i, `"`)
			continue
		}
		if m := joinedTo().FindStringIndex(s.code[lineStart:start]); m != nil {
			start = lineStart + m[0]
		}
		url, end := s.template(start)
		if !strings.ContainsAny(computed().ReplaceAllString(url, ""), " \n\\") {
			r.Requests = append(r.Requests, s.request(Request{URL: url}, span{start, end}))
			if m := givenTo().FindStringSubmatch(s.code[lineStart:start]); m != nil {
				r.Constants = append(r.Constants, Constant{text.At(i), m[1], url})
			}
		}
		i = max(i, end)
	}
	for start, end := range word.All(s.text) {
		switch name := s.text[start:end]; {
		case s.code[start] == ' ': // a comment
		case baseNames.Has(name) && s.skip(end, ":= ") > end+1:
			url, _ := s.template(s.skip(end, ":= "))
			r.Constants = append(r.Constants, Constant{text.At(start), BaseURL, url})
		case reversers.Has(name):
			if m := routeName().FindStringSubmatch(s.text[end:min(len(s.text), end+nearby)]); m != nil {
				r.Requests = append(r.Requests, s.request(Request{Name: m[1]}, span{start, end}))
			}
		case strings.HasSuffix(name, "_path"), strings.HasSuffix(name, "_url"):
			helper := name[:strings.LastIndexByte(name, '_')] + "_path"
			r.Requests = append(r.Requests, s.request(Request{Name: helper}, span{start, end}))
		}
	}
	return r
}

const anyVerb = `get|post|put|patch|delete|head|options`

var (
	// statedMethod matches a method as an argument or an attribute.
	statedMethod = lazy.Regexp(`(?i:(?:method|type)['"]?\s*[:=]\s*['":]?(` + anyVerb + `))\b|` +
		`(?:['"]|Method\.?)((?i:` + anyVerb + `))\b`)
	// calledMethod matches a call that is named after a method, with its receiver.
	calledMethod = lazy.Regexp(`(?i)(?:([\w$]+)\.|\b)(` + anyVerb + `|del)` +
		`(?:json|async|asjsonasync|form|for(?:object|entity))?(?:<.*>)?(?:\(|=|\s+$)`)
	// impliedGet matches what makes a GET unless it says otherwise.
	impliedGet = lazy.Regexp(`(?:fetch|useSWR|useFetch|visit|goto|link_to.*|redirect\w*|push|navigate|` +
		`\b(?:href|to)[=:]\W*)[( ]?\s*$`)
	impliedWrite = lazy.Regexp(`(?i)(update|mutat|create|save|submit)\w*(\(|:)\s*$`)
	// hasOptions matches a further argument that may hold the method.
	hasOptions = lazy.Regexp(`^\s*,\s*(?:\w+\s*\)|\{\s*\.\.\.)`)
)

// request fills in what the code around a URL says of it.
func (s *source) request(r Request, url span) Request {
	r.Line = s.lines.At(url.start)
	start, end := s.lines.Offset(r.Line), url.end
	if previous := s.skipBack(start, space); previous > 0 && s.at(previous-1, "(") {
		start = s.lines.Offset(s.lines.At(previous - 1))
	} else if from := max(0, url.start-nearby); strings.HasSuffix(s.code[:url.start], "url: ") {
		start = from + max(0, strings.LastIndexByte(s.code[from:url.start], '{')) // the method may be an earlier key
	}
	// The call goes on to the end of the line, and through any brackets and commas that are open there.
	for end < min(len(s.code), url.end+nearby) && (s.code[end] != '\n' || s.at(max(1, s.skipBack(end, space))-1, ",")) {
		end = s.next(end)
	}
	before, after := s.text[max(start, url.start-nearby):url.start], s.text[url.end:min(end, url.end+nearby)]
	if calls := calledMethod().FindAllStringSubmatch(before, -1); calls != nil {
		last := calls[len(calls)-1]
		r.Client, r.Method = last[1], strings.Replace(strings.ToUpper(last[2])+" ", "DEL ", "DELETE", 1)
	} else if m := statedMethod().FindStringSubmatch(before + after); m != nil {
		r.Method = strings.ToUpper(m[1] + m[2])
	} else if impliedGet().MatchString(before) && !hasOptions().MatchString(after) {
		r.Method = "GET"
	} else if impliedWrite().MatchString(before) {
		r.Method = Writes
	}
	r.Method = strings.TrimSpace(r.Method)
	return r
}

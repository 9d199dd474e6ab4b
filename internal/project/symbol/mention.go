package symbol

import (
	"path"
	"regexp"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/search"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/project/symbol/syntax"
)

// A name in a string, a comment or a configuration is text only if no framework or tool is likely to resolve it.

// A mention is a word that is not code, with what stands around it on its line, within its string or comment.
type mention struct{ before, after string }

// sight bounds how far around a word is looked, so that a long line with many of them costs no more for each.
const sight = 200

func mentionAt(text string, span syntax.Span, at, length int) mention {
	before := text[max(int(span.Start), at-sight):at]
	after, _, _ := strings.Cut(text[at+length:max(at+length, min(int(span.End), at+length+sight))], "\n")
	return mention{before[strings.LastIndexByte(before, '\n')+1:], strings.TrimRight(after, "\r")}
}

var (
	// These match around a word that is part of a path of names, or of a list of
	// them: "save", "-owner.name", "app.cli:main", "users#show", "App\Jobs\Mail@send".
	pathStart = lazy.Regexp("^(?:[a-zA-Z]{0,2}[\"'`]+)?(?:[\\w.:\\\\-]+, ?)*[-+^=@#]?(?:[\\w./\\\\-]+(?:[.:#@\\\\]|::|__))?$")
	pathEnd   = lazy.Regexp("^(?:(?:[.:#@\\\\]|::|__)[\\w.:#@\\\\]+)?(?:\\(\\))?(?:, ?[\\w.:\\\\-]+)*[\"'`]*$")
	fileName  = lazy.Regexp("^\\.(?:py|go|[cm]?[jt]sx?|vue|html?|css|json|ya?ml|txt|md|png|svg|jpe?g|pdf|csv|log|com|org)\\b")
	// These match before a word in a template's braces, in an attribute that binds code, in
	// an expression of Spring or JPA, and in a Go tag that names another field.
	inBraces     = lazy.Regexp(`(?:\{[{%]|[$#@]\{)[^}]*$|\{[\w.\[\]]*\.$`)
	inBinding    = lazy.Regexp(`(?:[)\]]|(?:^|\s)[@:*][\w.-]+|\b(?:v|ng|x)-[\w:.-]+|\bon[a-z]+)=\\?["'][^"']*$`)
	inExpression = lazy.Regexp(`(?:[@#]\w+|(?i:\b(?:select|where|join|and|or|by|set)\s+\(?\w{1,3}))(?:\.\w+)*\.$`)
	inTag        = lazy.Regexp(`\w:"[^"]*[=:]$`)
	// typedComment matches before a word that JSDoc, a Python type comment, a doctest or the Go linker resolves.
	typedComment = lazy.Regexp(`@\w+\s+\{[^}]*$|^#\s*type:|^\s*(?:>>>|\.\.\.) |^//go:linkname `)

	// lastCallee matches the function or the attribute whose first string a quote opens.
	lastCallee = lazy.Regexp("([\\w$]+)\\s*(?:\\(\\s*|=\\{?)[a-zA-Z]{0,2}[\"'`]*$")
	// forPeople lists those that take words for people, or names of things that are not code.
	forPeople = wordset.Of(`print println printf Print Println Printf Errorf Fatal Fatalf Error Exception ValueError New panic
		log Log Logf debug Debug info Info warn warning Warn error Run describe it test t $t tc _ gettext gettext_lazy
		Write WriteLine translate require import className class`)
)

// isNameable reports whether a running program can find the target by its name.
func (t *target) isNameable() bool {
	if t.decls == nil {
		return t.family != syntax.Go && t.family != syntax.Rust
	}
	switch d := t.decls[0]; t.family {
	case syntax.Go:
		return isMember(d) && isCapitalized(d.Name)
	case syntax.Rust:
		return false
	default:
		return isMember(d) || d.Scope.Function() == nil
	}
}

// ofText returns how a word in a comment or a string bears on the target.
func (t *target) ofText(s *source, f *syntax.File, at int32, word string) Relation {
	span, isComment := f.TextAt(at)
	m := mentionAt(s.Text, span, int(at), len(word))
	switch {
	case t.onlyCalls, s.family != t.family && (s.family != syntax.Unresolved || isComment):
	case isComment:
		if typedComment().MatchString(m.before) {
			return Possible
		}
	case !t.isNameable():
	case m.isTemplate(), m.isQualified() && inExpression().MatchString(m.before),
		s.family == syntax.Go && inTag().MatchString(m.before):
		return Possible
	case len(m.before)+len(word)+len(m.after) == int(span.End-span.Start) && m.isPath():
		if t.family == syntax.Go && t.isCallable() && !strings.Contains(m.before, ".") && !strings.Contains(s.Text, `"reflect"`) {
			break // libraries take the names of fields, but those of methods only after their type's, as net/rpc does
		}
		callee := lastCallee().FindStringSubmatch(s.Text[max(0, span.Start-sight/4):span.Start])
		if callee == nil || !forPeople.Has(callee[1]) {
			return Possible
		}
	}
	return Text
}

// isTemplate looks for a mark before it tries a pattern, which would be slow on a line of many mentions.
func (m mention) isTemplate() bool {
	return strings.Contains(m.before, "{") && inBraces().MatchString(m.before) ||
		strings.ContainsAny(m.before, `"'`) && inBinding().MatchString(m.before)
}

func (m mention) isQualified() bool {
	return strings.HasSuffix(m.before, ".") || strings.HasSuffix(m.before, ":")
}

func (m mention) isPath() bool {
	return pathStart().MatchString(m.before) && pathEnd().MatchString(m.after) && !fileName().MatchString(m.after)
}

var (
	// valueStart and valueEnd match around a value of a configuration, but not a key or a word of a sentence.
	valueStart = lazy.Regexp(`(?:[:=>\[,]|^\s*-?)\s*["']?(?:[\w./\\-]+[.:#@\\])?$`)
	valueEnd   = lazy.Regexp(`^(?:[.:#@\\][\w.:#@\\]+)?(?:\(\))?(?:["']\s*(?:$|[^\s:=])|\s*(?:$|[,\]<#]))`)
	// inElement matches before a class that an element of a layout is named after, as in <com.example.Dial>.
	inElement = lazy.Regexp(`</?[\w.]+[.:]$`)
	// inComponent matches before a name that MDX imports or renders.
	inComponent = lazy.Regexp(`^(?:import|export) |<$`)
)

// ofDocument returns how a word in a file that is not code bears on the target.
func (t *target) ofDocument(s *source, at int, word string) Relation {
	m := mentionAt(s.Text, syntax.Span{End: int32(len(s.Text))}, at, len(word))
	isComment := strings.HasPrefix(strings.TrimSpace(m.before), "#") || strings.Contains(m.before, "<!--")
	module, _, _ := strings.Cut(path.Base(t.Path), ".")
	switch {
	case path.Ext(s.Path) == ".mdx":
		if t.family == syntax.JavaScript && inComponent().MatchString(m.before) {
			return Possible
		}
	case s.Skip != "", isComment, t.onlyCalls, !t.isNameable(), !isConfiguration(s):
	case m.isTemplate(), m.isQualified() && inElement().MatchString(m.before),
		strings.HasSuffix(m.before, module+":"), strings.HasSuffix(m.before, module+" import "):
		return Possible
	case t.family != syntax.Go && valueEnd().MatchString(m.after) && valueStart().MatchString(m.before) &&
		!fileName().MatchString(m.after):
		return Possible
	}
	return Text
}

func isConfiguration(s *source) bool {
	return (s.typ.Kind == filetype.Settings || s.typ.Role == filetype.Config) && filetype.LayerOf(s.Path) != filetype.SourceLocale
}

// collectDjango adds the lines that spell a model's field or a form's within a longer word,
// as in filter(owner__name=…), get_name_display() and clean_name.
func (c *collector) collectDjango() {
	if c.family != syntax.Python || !c.isField() || len(c.types) == 0 || c.types[0].Bases == nil {
		return
	}
	value := firstValue(c.decls[0])
	if value == nil || value.Op != syntax.Call {
		return
	}
	name, class := regexp.QuoteMeta(c.Name), value.X.Head()
	forms := `[a-z\d]__` + name + `(?:\b|__[a-z])|\b` + name + `__[a-z]|\b(?:get_` + name + `_display|(?:clean|validate)_` + name + `)\b`
	switch {
	case class == "ForeignKey", class == "OneToOneField":
		forms += `|(?:\b|__)` + name + `_id(?:\b|__)`
	case class == "SerializerMethodField":
		forms += `|\bget_` + name + `\b`
	case !strings.HasSuffix(class, "Field"):
		return
	}
	pattern := regexp.MustCompile(forms)
	for _, s := range c.files {
		if s.family != syntax.Python && (s.family != syntax.Unresolved || !s.code) || c.stopped() {
			continue
		}
		for _, n := range s.Matches(search.Substring(c.Name)) {
			if line := s.Lines.Line(n); pattern.MatchString(line) && (s.family == syntax.Python || strings.Contains(line, "{")) {
				c.found[place{s, n}] = max(c.found[place{s, n}], Possible)
			}
		}
	}
}

// Unseen says which uses of a symbol may be missing from its lines, or be among those that are only counted.
func Unseen(s Symbol) string {
	const always = "Not seen: names put together at run time, calls from another language through a binding"
	switch familyByPath(s.Path) {
	case syntax.Go:
		return always + ", fields set by position or by a decoder, and methods that a dependency calls."
	case syntax.Python:
		return always + ", what Python or a framework calls by convention, and stand-ins of an unrelated class."
	case syntax.JavaScript:
		return always + ", what a framework loads by its path, and stand-ins of an unrelated class."
	case syntax.Rust:
		return always + ", and code that macros write."
	}
	return always + ", and what a framework calls or generates by convention."
}

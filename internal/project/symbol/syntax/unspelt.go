package syntax

import (
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
)

// The ways in which code refers to something without spelling its name.

// imply records that the code at a span refers to a name that it may spell in another way.
func (w *walk) imply(op Op, x *Expr, name string, at Span) *Expr {
	e := &Expr{Op: op, X: x, Name: w.keep(name), Pos: at.Start, Scope: w.scope}
	if w.text[at.Start:at.End] == name {
		w.file.names = append(w.file.names, Name{Span: at, Ref: e})
	} else {
		w.file.Implied = append(w.file.Implied, Name{Span: at, Ref: e})
	}
	return e
}

// implyType records that a keyword such as "super" calls a constructor of a type.
func (w *walk) implyType(typ *Expr, keyword Span) {
	for typ != nil && typ.Op == Index {
		typ = typ.X
	}
	if typ != nil {
		w.file.Implied = append(w.file.Implied, Name{Span: keyword, Ref: typ})
	}
}

// delegation reads a constructor's call of another: this(…), super(…) or base(…).
func delegation(w *walk, n *node) *Expr {
	class, at := w.scope.Class(), keyword().FindStringIndex(w.spelling(n))
	if class == nil || at == nil {
		return nil
	}
	span := Span{n.Start + int32(at[0]), n.Start + int32(at[1])}
	if w.text[span.Start] == 't' {
		asType(w.imply(Ident, nil, class.Name, span))
		return nil
	}
	for _, base := range class.Bases {
		w.implyType(base, span)
		if !w.file.Language.Receivers { // but for Kotlin, the class comes before the interfaces
			break
		}
	}
	return nil
}

var keyword = lazy.Regexp(`\b(this|super|base)\b`)

// generate declares a name that the language or a library makes for d. Calling or reading it gives what d does.
func (w *walk) generate(d *Decl, kind Kind, name string, flags Flags) *Decl {
	made := &Decl{Name: w.keep(name), Kind: kind, Flags: flags, Pos: d.Pos, Span: d.Span, Scope: d.Scope}
	made.Type, made.Values, made.For = d.Type, d.Values, &Expr{Op: Literal, Decl: d}
	if kind == Function {
		made.Flags |= Variadic
	}
	if strings.HasPrefix(name, "set") && kind == Function { // it may give its receiver, for chaining
		made.Type, made.Values = nil, nil
	}
	if name == d.Name {
		w.file.names = append(w.file.names, Name{Span: Span{d.Pos, d.Pos + int32(len(name))}, Decl: made})
	}
	d.Scope.add(made)
	w.file.Decls = append(w.file.Decls, made)
	return made
}

// accessors generates the getter and the setter of a field, as JavaBeans names them.
func (w *walk) accessors(field *Decl, flags Flags) {
	if rest, ok := cutWord(field.Name, "is"); ok {
		w.generate(field, Function, field.Name, flags)
		w.generate(field, Function, "set"+rest, flags)
	}
	w.generate(field, Function, "get"+Capitalize(field.Name), flags)
	w.generate(field, Function, "set"+Capitalize(field.Name), flags)
}

// property generates the name by which Kotlin and template languages call a getter or a setter.
func (w *walk) property(method *Decl, prefixes ...string) {
	for _, prefix := range prefixes {
		if rest, ok := cutWord(method.Name, prefix); ok {
			name := uncapitalize(rest)
			if prefix == "is" && w.file.Language.Family == Java { // which Kotlin keeps
				w.generate(method, Variable, method.Name, Outward|Property)
			}
			if made := w.generate(method, Variable, name, Outward|Property); prefix == "set" {
				made.Type = method.Params[0].Type
			}
		}
	}
}

// cutWord takes the first word off a name in camel case.
func cutWord(name, first string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(name, first)
	return rest, ok && rest != "" && unicode.IsUpper(rune(rest[0]))
}

// Capitalize returns a name with its first letter in upper case.
func Capitalize(name string) string {
	for _, first := range name {
		return string(unicode.ToUpper(first)) + strings.TrimPrefix(name, string(first))
	}
	return name
}

// uncapitalize makes "name" of "Name", and "urlPath" of "URLPath".
func uncapitalize(name string) string {
	capitals := len(name) - len(strings.TrimLeftFunc(name, unicode.IsUpper))
	if capitals > 1 && capitals < len(name) && name[capitals-1] < unicode.MaxASCII {
		capitals--
	}
	return strings.ToLower(name[:capitals]) + name[capitals:]
}

// camel joins the words of a name that has a separator between them. It leaves the first as it is.
func camel(name, separator string) string {
	words := strings.Split(name, separator)
	for i := 1; i < len(words); i++ {
		words[i] = Capitalize(words[i])
	}
	return strings.Join(words, "")
}

var hump = lazy.Regexp(`([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)

// Separated spells a name in camel case in lower case, with a separator between its words.
func Separated(name, separator string) string {
	return strings.ToLower(hump().ReplaceAllString(name, "${1}${3}"+separator+"${2}${4}"))
}

// guess is what a convention says that a value is. It can show a use, but never rule one out.
func guess(e *Expr) *Expr { return &Expr{Op: Either, Args: []*Expr{e, nil}} }

// Spellings returns the words by which a family can imply a name, and how the paths of the files that do so end.
func Spellings(family Family, name string) (ending string, words []string) {
	switch {
	case family == JavaScript:
		return ".vue", []string{Separated(name, "-"), uncapitalize(name)}
	case family == CSharp:
		return "", []string{strings.TrimSuffix(name, "Attribute")}
	case family == Rust && strings.HasSuffix(name, "serialize"):
		return "", []string{"with"}
	case family == PHP && slices.Contains(laravelActions, name):
		return "", []string{"resource", "apiResource"}
	case family == PHP && name == "handle":
		return "", []string{"dispatch"}
	case family == PHP && name != uncapitalize(name):
		return ".blade.php", []string{Separated(name, "-")}
	case family == Ruby && name == "perform":
		return "", railsEnqueuers
	case family == Ruby && slices.Contains(railsActions, name):
		return ".rb", []string{"resource", "resources"}
	case family == Ruby && name != uncapitalize(name):
		word := Separated(strings.TrimSuffix(name, "Controller"), "_")
		return ".rb", []string{word, plural(word), singular(word)}
	}
	return "", nil
}

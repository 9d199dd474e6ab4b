package intent

import (
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/ledger"
)

// A Name is an identifier that an intent may be naming.
type Name struct {
	Text string
	// Sure is unset for what may be an ordinary word, such as "Client" or the
	// "send" of "remove send". Those count only if the tree defines them.
	Sure     bool
	Emphasis Emphasis
}

// Emphasis is how much an intent is about a name.
type Emphasis uint8

// The degrees of emphasis.
const (
	Passing Emphasis = iota
	Marked           // it is quoted, or written as a call
	Asked            // its uses or its definition are asked for
)

// Member divides a name such as "Client.send" or "Router::new". The owner of any other name is "".
func (n Name) Member() (owner, member string) {
	parts := strings.FieldsFunc(n.Text, func(r rune) bool { return r == '.' || r == ':' })
	if len(parts) < 2 {
		return "", n.Text
	}
	return parts[len(parts)-2], parts[len(parts)-1]
}

const (
	word = `[\pL_][\pL\pM\pN_]*`
	// A name may be a flag, a header or a member: --dry-run, Content-Type, Router::new.
	name = `-{0,2}` + word + `(?:(?:\.|::|-)` + word + `)*`
)

// Letter classes take milliseconds to compile, which start-up should not pay.
var (
	identifier = lazy.Regexp(`^` + name + `[?!]?$`)
	quoted     = lazy.Regexp(`\B['"‘“](` + name + `)['"’”]\B`)
)

func (in *Intent) findNames() []Name {
	var names []Name
	index := map[string]int{}
	pieces := map[string]bool{} // "Content" of "Content-Type", and "exist" of "exist?"
	add := func(text string, sure bool, emphasis Emphasis) {
		text = strings.TrimLeft(strings.TrimSuffix(text, "()"), "$@.")
		// One letter is a name only where the question is about it, as in "where is H defined".
		isLetter := len(text) == 1
		if isLetter && emphasis != Asked || !identifier().MatchString(text) {
			return
		}
		sure = sure && !isLetter
		if i, ok := index[text]; ok {
			names[i].Sure, names[i].Emphasis = names[i].Sure || sure, max(names[i].Emphasis, emphasis)
			return
		}
		if pieces[text] {
			return
		}
		if strings.ContainsAny(text, "-?!") {
			for _, piece := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-?!", r) }) {
				pieces[piece] = true
			}
		}
		index[text] = len(names)
		names = append(names, Name{text, sure, emphasis})
	}
	for _, span := range in.Spans() {
		called, _, _ := strings.Cut(span, "(")
		add(called, true, Marked)
	}
	for _, atom := range ledger.Extract(ledger.Source{Path: "intent.txt", Text: in.Prose + "\n" + in.Code}) {
		if atom.Kind == ledger.Identifier || atom.Kind == ledger.Error {
			add(atom.Text, true, Passing)
		}
	}
	if in.Brief {
		in.findQuestionNames(add)
	} else {
		for _, phrase := range request().FindAllString(in.Prose, -1) {
			for _, n := range cued(phrase) {
				add(n.Text, false, n.Emphasis)
			}
		}
	}
	// "Client.send" is spelled "client.send" or "self.send" where it is used.
	for _, name := range slices.Clone(names) {
		if owner, member := name.Member(); owner != "" {
			add(member, false, name.Emphasis)
		}
	}
	return names
}

// findQuestionNames finds what only a short text can be trusted to mean as names.
func (in *Intent) findQuestionNames(add func(text string, sure bool, emphasis Emphasis)) {
	words := strings.FieldsFunc(in.Prose, func(r rune) bool {
		return !unicode.In(r, unicode.Latin, unicode.Inherited, unicode.Digit) && !strings.ContainsRune("_(-", r)
	})
	for i, text := range words {
		text, _, called := strings.Cut(text, "(")
		switch {
		case called || len(words) == 1:
			add(text, called, Marked)
		case i > 0 && text != strings.ToLower(text):
			add(text, false, Passing)
		}
	}
	for _, m := range quoted().FindAllStringSubmatch(in.Prose, -1) {
		add(m[1], true, Marked)
	}
	for _, n := range cued(in.Prose) {
		add(n.Text, n.Sure, n.Emphasis)
	}
}

package intent

import (
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var (
	// openers come before the verb of a request, as "could you please" and "how do I" do.
	openers = wordset.Of(`request task todo please can could would you how do i to where should also now only`)
	// labels call a text a feature outright, as in "feat(ui): ...".
	labels = wordset.Of(`feat feature enhancement`)
	// changeVerbs open an instruction to build something. The other forms are how some write a commit's subject.
	changeVerbs = wordset.Of(`add adds added adding allow allows allowed implement implements implemented introduce
		support supports create build make let give enable disable offer provide expose extend include integrate display
		show hide use put move port migrate switch change update improve enhance rework redesign refactor replace remove
		drop store save keep remember record track send notify sync import export load fetch set limit restrict require
		prevent block sort filter group split merge bring turn mark handle apply pass wire register persist generate
		render return validate accept log highlight open skip ignore stop reduce increase new append attach calculate
		compute detect emit extract push warn restore enforce convert treat prefer respect honor honour publish embed`)
	// objectWords follow any other verb that is in the imperative, as in "Cap the chart" and "Speed up the search".
	objectWords = wordset.Of(`a an the our my each every all up out over off rid that people users admins someone`)
	// inquiryVerbs are in the imperative too, but ask for an answer.
	inquiryVerbs = wordset.Of(`explain describe find locate list tell summarise summarize trace follow walk review read
		look investigate debug understand know identify figure outline compare analyse analyze count search inspect`)
	wishes = wordset.Of(`should shouldn't want wants need needs let allow able ability configurable must i'd we'd
		please`)
	wishToKnow    = lazy.Regexp(`\b(?:to|please|me|an?) (?:know|understand|find|explain|explanation|describe|tell|show|see (?:how|where|wh))`)
	questionWords = wordset.Of(`what what's which where where's who why how is are does do did was were can could should`)
	faultWords    = wordset.Of(`fix fixes bug crash crashes panic panics fails failing broken breaks wrong wrongly
		incorrect incorrectly regression throws hangs traceback unexpected unexpectedly doesn't isn't`)
	// clauseOpeners start a condition, after which the instruction comes: "When a ban arrives, verify its domain".
	clauseOpeners = wordset.Of(`when whenever if once on in during for after before while as`)
)

// AsksFeature reports whether a short text asks for something to be built, as against a question or a fault.
func (in *Intent) AsksFeature() bool {
	text := strings.ToLower(strings.ReplaceAll(codeSpan().ReplaceAllString(in.Title, " code "), "’", "'"))
	words := wordsOf(text)
	const fewest = 3 // or it is a search for the words themselves
	if !in.Brief || in.Code != "" || len(words) < fewest || in.Lookup != NoLookup {
		return false
	}
	verb := max(0, slices.IndexFunc(words, func(w string) bool { return !openers.Has(w) }))
	_, instruction, _ := strings.Cut(text, ", ")
	switch {
	case labels.Has(words[0]):
		return true
	case strings.Contains(text, "?") || questionWords.Has(words[0]) || words[0] == "when" && questionWords.Has(words[1]):
		// "How do I add ...?" asks for the same places. "Where do we add ...?" is about what the code does.
		return verb > 1 && slices.Contains([]string{"add", "implement", "make", "let"}, words[verb])
	case isInstruction(words[verb:]), clauseOpeners.Has(words[0]) && isInstruction(wordsOf(instruction)):
		return true
	}
	// The title of a report says what should happen too, so a wish counts only where it is all that is said.
	return !strings.Contains(strings.TrimSpace(in.Prose), "\n") && slices.ContainsFunc(words, wishes.Has) &&
		!slices.ContainsFunc(words, faultWords.Has) && !inquiryVerbs.Has(words[0]) && !wishToKnow().MatchString(text)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
}

// isInstruction reports whether some words open with a verb that asks for a change.
func isInstruction(words []string) bool {
	if len(words) < 2 {
		return false
	}
	verb, next := words[0], words[1]
	switch {
	case inquiryVerbs.Has(verb) || faultWords.Has(verb) || clauseOpeners.Has(verb):
		return false
	case verb == "show" && (next == "me" || next == "where" || next == "all"), verb == "give" && next == "an":
		return false
	}
	isInflected := strings.HasSuffix(verb, "s") || strings.HasSuffix(verb, "ing") // "Saving a draft drops ..."
	return changeVerbs.Has(verb) || objectWords.Has(next) && !isInflected
}

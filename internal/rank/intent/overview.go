package intent

import (
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// An Overview is a question about a tree as a whole.
type Overview struct {
	// Subject is what the question calls the whole, if not "this repository" or
	// the like. Only the tree can tell "what is Flask" from "what is a blueprint".
	Subject string
	// IsFolder is set when the subject is written as a folder.
	IsFolder bool
}

// A question is general if it has no other words than these and those of wholes.
var generalWords = wordset.Of(`a an the this that these its it it's our my your me us i i'm i'd i've we you they them
	is are am be was do does did can could would should will have has there here of in on at to for with from into by as and or
	what what's whats which how how's where why who please kindly hi hello hey thanks ok just also then first all each every some any other
	give show tell explain describe summarize summarise walk take get getting provide need want like help let let's know learn see look read
	understand understanding explore familiar familiarize familiarise myself yourself orient oriented onboard introduce map sketch outline
	about around through over up out together new newcomer newcomers beginner contributor contributors developer developers engineer someone
	quick quickly brief briefly short concise general generally overall broad rough high level top big whole entire full complete basic simple
	main major key core important most current different various used exactly actually roughly really terms plain english words sentence sentences paragraph few one
	overview tour summary introduction intro orientation onboarding walkthrough rundown primer description explanation picture
	architecture architectural structure structured organization organisation organized organised layout laid lay land design designed arranged
	bird's birds eye view tl dr tldr gist glance nutshell sense idea feel speed bearings way looking inside going contain contains
	purpose work works working fit fits relate related interact connect connected depend depends live lives kind sort
	start started starting begin reading built build builds tested test tests testing run set setup
	components modules packages parts pieces folders directories files file layers subsystems crates services concepts abstractions types functions classes
	entry point points entrypoint entrypoints dependencies tech stack technologies languages things everything responsibilities their including include
	source readme made consist consists detailed comprehensive thorough good clear fast small little deep dive technical initial
	conventions patterns data flow flows problem solve solves role roles goal goals features functionality tooling commands frameworks libraries
	relationships responsible located find list identify analyze analyse study survey scan mental model context background breakdown break down
	so far now again currently written developed deployed use uses`)

// Wholes follow "this". Those that are seldom anything else may also follow "the".
const (
	sureWholes = `repo|repository|codebase|project|monorepo|workspace|folder|directory|code`
	wholes     = sureWholes + `|dir|tree|app|application|library|lib|package|module|crate|service|system|software|program|tool|framework|thing`
	theWhole   = `(?:(?:this|our|my) (?:whole |entire |source )*(?:` + wholes + `)|the (?:whole |entire |source )*(?:` + sureWholes + `)|the (?:whole|entire) (?:` + wholes + `))`
)

var (
	wholeWords  = wordset.Of(strings.ReplaceAll(wholes, "|", " "))
	folderWords = wordset.Of(`folder directory dir package crate`)
	// These make a task or a complaint of what might have been background.
	taskWords = wordset.Of(`bug bugs error errors exception crash crashes fail fails failed failing broken wrong missing fix fixing
		debug debugging add adding implement implementing rename remove refactor not doesn't isn't can't
		especially particularly specifically focus focusing regarding`)

	namesWhole   = lazy.Regexp(`\b` + theWhole + `\b`)
	asksForWhole = lazy.Regexp(strings.Join([]string{
		`\b(?:overview|walkthrough|rundown|primer|big picture|lay of the land|eye view|tech stack|up to speed|my bearings|tl dr|tldr)\b`,
		`\b(?:a|quick|brief|short) (?:tour|introduction|intro|orientation)\b|^(?:tour|orientation|onboarding|getting started|high level summary) ?$`,
		`\b(?:architecture|what (?:should|do) i (?:need to )?know(?: first)? ?(?:$|\|)|what am i working with|mental model|show (?:me|us) around|(?:orient|onboard) (?:me|us|yourself)|get (?:me )?oriented|new here|what am i looking at)\b`,
		`\b(?:` + sureWholes + `|overall|general|level|package|module|file) (?:structure|layout|organi[sz]ation|design|summary|map|tour)\b`,
		`\b(?:main|major|key|core|top level|most important) (?:components|modules|packages|parts|pieces|folders|directories|subsystems|crates|concepts|abstractions)\b`,
		`\bwhere (?:do|should|would|can|to) (?:i |we |a \w+ )?(?:start|begin)(?: reading| looking| here)? ?(?:$|\||(?:in|with) ` + theWhole + `)`,
		`\b(?:it|this|things|everything|` + theWhole + `) (?:is |are )?(?:all )?(?:structured|organi[sz]ed|laid out|arranged|designed|put together|fits? together)\b`,
		`\b(?:structure|layout|organi[sz]ation|design|purpose|summary|map|tour|gist|breakdown|description|explanation|understanding|picture|view|sense|introduction|intro|new|familiar|myself|yourself|onboarding) (?:of|to|with) ` + theWhole,
		`\b(?:explain|describe|summari[sz]e|understand|explore|introduce|introduce (?:me|us) to|outline|map|map out|survey|study|analy[sz]e|break down|about|through|around) ` + theWhole + `(?: to me| for me| briefly| please)? ?(?:$|\||(?:and|in|at|as|like|to|for)\b)`,
		`\b(?:what is|what's|whats) (?:in |inside |going on in )?` + theWhole + `(?: all)?(?: about| for| used for| exactly)? ?(?:$|\||and\b)`,
		`\bwhat (?:does )?` + theWhole + ` (?:actually )?(?:do|does|is|contains?|consists? of)\b|\bhow (?:does )?` + theWhole + ` works?\b`,
		`\bwhat problem does ` + theWhole + ` solve\b`,
		`\bwhat (?:kind|sort) of (?:` + wholes + `) is this\b|^what(?: is|'s) (?:all )?this(?: all)?(?: about| for)? ?$|^(?:explain|describe|summari[sz]e) (?:the (?:structure|layout|design)|this|everything) ?$`,
	}, "|"))
	// "Where is the overview" asks after a thing of that name.
	asksForPart = lazy.Regexp(`\b(?:where (?:is|are)|how (?:is|does)|what does|which|who \w+|why \w+|build|run|test) (?:the |an? )?(?:overview|walkthrough|architecture)\b|` +
		`\b(?:overview|architecture) (?:file|files|view|module|package|service|types|test|tests|functions|classes|components|data|list|model|commands|flow)\b`)
	overviewOf = lazy.Regexp(`\b(?:overview|architecture|walkthrough|rundown|primer|tour|intro|introduction|mental model) (?:of|on|to) ([^|]*)`)
	isWhole    = lazy.Regexp(`\b(?:` + wholes + `|this|it|everything|things|here|architecture|structure|layout|design|organi[sz]ation|components|modules|packages|crates|folders|directories|files|source|get|help|understand)\b`)
	// A clause ends at punctuation, or where a reason begins.
	clauseEnd = lazy.Regexp(`[.?!,;:]+(?:\s|$)|[\n()—–]| - |\b(so that|so i|so we|before|because|since|as if|like i|for a|for someone|for my)\b`)
	// Background says who is asking and why, in any words.
	background = lazy.Regexp(`^(?:so|before|because|since|as|like i|for|assume|keep it|i'm|i am|i've|i have|i just|i (?:recently )?(?:joined|inherited|cloned)|we just|we've|it's my|this is my|first (?:day|time)|just)\b`)
	wants      = lazy.Regexp(`\b(?:how|where|why|which|trying|looking (?:for|at|into)|wondering|interested|curious|working on)\b`)
)

// findOverview errs towards nil, since an overview answers no other question.
func (in *Intent) findOverview() *Overview {
	const longest = 2 * briefBytes // a request may list all that it wants to know
	if len(in.Text) > longest || in.Code != "" {
		return nil
	}
	text := strings.NewReplacer("’", "'", "code base", "codebase", "code-base", "codebase", "tl;dr", "tldr").Replace(strings.ToLower(in.Prose))
	var o Overview
	var general []string
	hasBackground := false
	for _, clause := range strings.Split(clauseEnd().ReplaceAllString(text, "\n$1"), "\n") {
		words := clauseWords(clause)
		first, end := unknownRun(words)
		switch {
		case len(words) == 0:
			continue
		case slices.ContainsFunc(words, taskWords.Has):
			return nil
		case first == end:
		case background().MatchString(strings.Join(words, " ")) && !wants().MatchString(clause) && !strings.ContainsAny(clause, "`_/"):
			hasBackground = true
			continue
		default:
			if words = o.takeSubject(words, first, end); words == nil {
				return nil
			}
		}
		general = append(general, strings.Join(words, " "))
	}
	asked := strings.Join(general, " | ")
	// "An overview of the data flow" has a topic, though every word of it is general.
	if m := overviewOf().FindStringSubmatch(asked); m != nil && !isWhole().MatchString(m[1]) {
		return nil
	}
	if !asksForWhole().MatchString(asked) || asksForPart().MatchString(asked) || hasBackground && o.Subject == "" && !namesWhole().MatchString(text) {
		return nil
	}
	return &o
}

// takeSubject puts "this project" in the place of some words, and returns nil if they cannot be the one subject.
func (o *Overview) takeSubject(words []string, first, end int) []string {
	const mostWords = 3 // in a project's name
	subject := strings.Join(words[first:end], " ")
	isFolder := strings.Contains(subject, "/") || end < len(words) && folderWords.Has(words[end]) || first > 0 && folderWords.Has(words[first-1])
	if strings.Contains(subject, "`") && !isFolder { // a class may have the project's name
		return nil
	}
	subject = strings.Trim(strings.TrimPrefix(strings.Trim(subject, "`"), "./"), "/")
	if end-first > mostWords || o.Subject != "" && o.Subject != subject {
		return nil
	}
	o.Subject, o.IsFolder = subject, o.IsFolder || isFolder
	for first > 0 && (words[first-1] == "the" || words[first-1] == "this" || folderWords.Has(words[first-1])) {
		first--
	}
	if end < len(words) && wholeWords.Has(words[end]) {
		end++
	}
	if from, to := unknownRun(words[end:]); from < to {
		return nil
	}
	return append(append(words[:first:first], "this", "project"), words[end:]...)
}

// clauseWords splits "high-level" and "project's", but leaves whole what may be a name.
func clauseWords(clause string) (words []string) {
	for word := range strings.FieldsSeq(clause) {
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) && r != '`' && r != '/' })
		if !generalWords.Has(word) {
			word = strings.TrimSuffix(word, "'s")
		}
		parts := strings.FieldsFunc(word, func(r rune) bool { return r == '-' })
		if first, end := unknownRun(parts); first < end {
			parts = []string{word}
		}
		words = append(words, parts...)
	}
	return words
}

// unknownRun returns the bounds of the first run of words that are not general.
func unknownRun(words []string) (first, end int) {
	isGeneral := func(i int) bool { return generalWords.Has(words[i]) || wholeWords.Has(words[i]) }
	for first < len(words) && isGeneral(first) {
		first++
	}
	for end = first; end < len(words) && !isGeneral(end); {
		end++
	}
	return first, end
}

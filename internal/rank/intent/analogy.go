package intent

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
)

// An Exemplar is an existing thing that an intent names as the model for a new
// one: the "RabbitMQ" of "add a monitor type like the RabbitMQ one".
type Exemplar struct {
	// Words may still hold some that only say what kind of thing it is.
	Words []string
	// Sure is set when it is written as a name, or called "existing" or "the … one".
	Sure bool
}

const (
	maxExemplars     = 3
	maxExemplarWords = 4
	longestPhrase    = 200 // bytes after a cue
)

var (
	adds = lazy.Regexp(`(?i)\b(?:add|adding|create|creating|implement|implementing|introduce|write|build|make|support|supporting|register|define|port|wire up|new|another|one more|need an?|want an?|like an?|same (?:thing )?for)\b`)
	// The exemplar follows a cue, or stands in its group. Those of the second line are as often plain English.
	exemplarCue = lazy.Regexp(`(?i)\b(?:(?:use|using|take|taking|with) ([^,;\n]{1,60}?) as (?:an?|the|my|your) (?:model|template|reference|example|guide|pattern|blueprint|starting point|basis)` +
		`|like|similar(?:ly)? to|analogous(?:ly)? to|by analogy (?:with|to)|akin to|(?:model(?:l?ed)?|pattern(?:ed)?)(?: it)? (?:on|after)|same (?:\w+ ){0,2}?(?:as|way)|the way|just as|` +
		`as (?:we|you|it|is|was|with)|along the lines of|in the (?:style|manner|mou?ld) of|mirror(?:ing|s)?|mimic(?:king|s)?|(?:follow(?:ing|s)?|copy(?:ing)?) the (?:pattern|example|approach|model) (?:of|from|used|in)|` +
		`(based on|base it on|follow(?:ing|s)?|copy(?:ing)?|clon(?:e|ing)|alongside|next to|equivalent (?:of|to)|counterpart (?:of|to)|matching|parallel to|inspired by))\b`)
	notACue   = lazy.Regexp(`(?i)(?:\b(?:would|i|we|you|looks?|looked|seems?|feels?|sounds?|something|things?|errors?)|'d|-) ?$`)
	phraseEnd = lazy.Regexp(`[.?!,;:]+(?:\s|$)|[\n()—–]| - `)
	requests  = lazy.Regexp(`(?i)^\W*(?:(?:please|feat\w*|request|task|todo|i|we|i'd|let's|can|could|you|would|should|like|need|want|to|help|me|a)\W+)*(?:add|create|implement|introduce|write|build|support|port|new|another)\b`)

	// leadIns may stand between a cue and the name: "like we already do for the existing X".
	leadIns = wordset.Of(`the a an our my your its that those what how we you it it's is was are were do did does done have has had
		already currently existing current one ones for with in by of to as used added implemented handled handle support supported`)
	exemplarEnders = wordset.Of(`one ones but that which so to for in on at with without from of as is are was were does do did has have
		works work except using including where when if because it this these them here there above below before usual please too also then
		already currently now today implementation pattern example support code instead only`)
)

// findExemplars reads a report only if its title asks for something new, since "like" is in most of them.
func (in *Intent) findExemplars() []Exemplar {
	text := strings.ReplaceAll(in.Prose, "’", "'")
	if !in.Brief && !requests().MatchString(in.Title) || !adds().MatchString(text) {
		return nil
	}
	var found []Exemplar
	for _, m := range exemplarCue().FindAllStringSubmatchIndex(text, -1) {
		// Only the text near a cue is read, or a long intent with many cues would take quadratic time.
		before := text[max(0, m[0]-briefBytes):m[0]]
		phrase := phraseEnd().Split(text[m[1]:min(len(text), m[1]+longestPhrase)], 2)[0]
		const longestGuard = 12 // bytes of notACue
		if m[2] >= 0 {
			phrase = text[m[2]:m[3]]
		} else if notACue().MatchString(before[max(0, len(before)-longestGuard):]) || m[4] >= 0 && strings.HasSuffix(before, "the ") {
			continue
		}
		// Deep in a long text, "like" gives an example more often than a model.
		if m[0] > briefBytes && m[2] < 0 && !slices.ContainsFunc(strings.Fields(phrase), saysExisting) {
			continue
		}
		isWeak := m[4] >= 0 || !in.Brief
		for _, e := range exemplarsIn(strings.Fields(phrase), strings.Fields(strings.ToLower(before))) {
			isNew := !slices.ContainsFunc(found, func(f Exemplar) bool { return slices.Equal(f.Words, e.Words) })
			if isNew && (e.Sure || !isWeak) && len(found) < maxExemplars {
				found = append(found, e)
			}
		}
	}
	return found
}

// exemplarsIn reads "the RabbitMQ and MQTT monitors". Words that were said before are the kind, and not the name.
func exemplarsIn(words, before []string) (found []Exemplar) {
	isKind := func(word string) bool {
		word = strings.TrimSuffix(strings.ToLower(word), "s")
		return kinds.Has(word) || slices.ContainsFunc(before, func(b string) bool { return strings.TrimSuffix(strings.Trim(b, ".,:"), "s") == word })
	}
	existing := slices.ContainsFunc(words, saysExisting)
	var current Exemplar
	flush := func() {
		if n := len(current.Words); n > 0 && n <= maxExemplarWords {
			current.Sure = current.Sure || existing
			found = append(found, current)
		}
		current = Exemplar{}
	}
	for i, word := range words {
		lower, name := strings.ToLower(word), nameIn(word)
		isMarked := name != lower && name+"'s" != lower
		switch {
		case lower == "and" || lower == "or":
			// "Like Slack and update the docs" goes on with another clause.
			flush()
			if i+2 < len(words) && leadIns.Has(words[i+2]) && !exemplarEnders.Has(words[i+2]) || i+1 < len(words) && adds().MatchString(words[i+1]) {
				return found
			}
		case current.Words == nil && (leadIns.Has(lower) || isKind(word) && !isMarked):
		case name == "" || exemplarEnders.Has(lower) || current.Words != nil && (isKind(word) && !isMarked || current.Sure && !isMarked):
			flush()
			return found
		default:
			if isMarked && !current.Sure {
				current.Words = nil // adjectives
			}
			current.Words, current.Sure = append(current.Words, name), isMarked
		}
	}
	flush()
	return found
}

func saysExisting(word string) bool { return word == "existing" || word == "one" || word == "ones" }

// nameIn takes the quotes off a word, and the folder and extension off a path.
func nameIn(word string) string {
	name := strings.Trim(strings.TrimSuffix(word, "'s"), "`'\"“”‘*/-.:@$#[]")
	if strings.Contains(name, "/") {
		name = path.Base(name)
		return strings.TrimSuffix(name, path.Ext(name))
	}
	if filetype.ByPath(name).Kind != filetype.Unknown && path.Ext(name) != "" {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name[strings.LastIndex(name, ":")+1:]
}

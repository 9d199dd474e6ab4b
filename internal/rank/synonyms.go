package rank

import (
	_ "embed"
	"strings"
	"sync"

	"resident/internal/rank/terms"
)

//go:embed synonyms.txt
var synonymTable string

// Synonyms returns what code may call a word, or the pair of a phrase's words.
func Synonyms(word terms.Term) []terms.Term { return synonyms()[word] }

var synonyms = sync.OnceValue(func() map[terms.Term][]terms.Term {
	table := map[terms.Term][]terms.Term{}
	for line := range strings.Lines(synonymTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		_, inCode, isOneWay := strings.Cut(line, ":")
		if !isOneWay {
			inCode = line
		}
		var group []terms.Term
		terms.Scan(inCode, func(w *terms.Word) { group = append(group, w.Parts[0]) })
		terms.Scan(line, func(w *terms.Word) {
			from := w.Parts[0]
			if len(w.Parts) == 2 {
				from = terms.Pair(from, w.Parts[1])
			}
			table[from] = append(table[from], group...)
		})
	}
	return table
})

// longForms maps what people shorten to how code may spell it out. That is the same word, and no synonym.
var longForms = sync.OnceValue(func() map[terms.Term][]terms.Term {
	table := map[terms.Term][]terms.Term{}
	for _, forms := range strings.Fields(`admin_administrator app_application arg_argument attr_attribute
		auth_authorization_authentication cert_certificate config_configuration db_database dep_dependency
		dir_directory env_environment init_initialize max_maximum min_minimum msg_message param_parameter
		repo_repository var_variable`) {
		parts := nameOf(forms).Parts
		table[parts[0]] = parts[1:]
	}
	return table
})

// shortForms returns what code may shorten a word to, as "directory" to "dir".
func shortForms(word string) []terms.Term {
	const shortest, longest, saved = 3, 6, 3 // letters
	word = strings.TrimSuffix(word, "s")     // or "headers" would give "head"
	var forms []terms.Term
	for n := shortest; n <= min(longest, len(word)-saved); n++ {
		forms = append(forms, nameOf(word[:n]).Parts...)
	}
	return forms
}

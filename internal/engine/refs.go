package engine

import (
	"regexp"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/source/walk"
	"resident/pager"
)

// refForms rewrite the ways in which editors, compilers, links and test runners
// point into a file as the pager's own. The first that matches is used.
var refForms = []struct {
	typed func() *regexp.Regexp
	ref   string
}{
	// a.ts:2:3-4:5, a.ts#L2C3-L4C5, a.ts:L2-L4, a.ts#2-4, a.ts:2..4, a.ts:2,4, a.ts 2-4, a.ts (lines 2-4)
	{lazy.Regexp(`^(.+?)(?:[:#]\s*L?|,?\s+\(?(?:lines? |L)?)(\d+)(?:[:C]\d+)?\s*(?:[-–,]|\.\.)\s*L?(\d+)(?:[:C]\d+)?\)?$`), "$1:$2-$3"},
	// a.ts:2-, to the end
	{lazy.Regexp(`^(.+?)[:#]L?(\d+)-$`), "$1:$2-2147483647"},
	// a.ts:2:3, a.ts#L2, a.ts:2: with a message, a.ts line 2
	{lazy.Regexp(`^(.+?)(?:[:#]\s*L?|,? line )(\d+)(?:C\d+|[:,].*)?$`), "$1:$2"},
	// a.ts(2,3)
	{lazy.Regexp(`^(.+)\((\d+)(?:, ?\d+)?\)$`), "$1:$2"},
	// a.ts:Name, a.ts::Type::Name, a.py::test_name[case]
	{lazy.Regexp(`^(.+?)::?([\pL_$~][^/\\\[]*)(?:\[.*\])?$`), "$1#$2"},
}

// lineZero is the start of a range that was counted from 0.
var lineZero = lazy.Regexp(`:0(-[1-9]\d*)$`)

// otherReadings returns what a ref may have meant, if it cannot be read as it stands.
func otherReadings(text string) []string {
	var refs []string
	for _, spelling := range walk.Spellings(text) {
		// A ref with a hash stands for that text or for none.
		if ref, err := pager.Parse(spelling); err != nil || ref.Hash == "" {
			spelling = inPagerForm(spelling)
		}
		if spelling != text {
			refs = append(refs, spelling)
		}
	}
	return refs
}

func inPagerForm(text string) string {
	for _, form := range refForms {
		if form.typed().MatchString(text) {
			return lineZero().ReplaceAllString(form.typed().ReplaceAllString(text, form.ref), ":1$1")
		}
	}
	return text
}

var onlyLines = lazy.Regexp(`^\d+(-\d+)?$`)

// splitRefs reads "a.ts:1-5,9-12, b.ts" as three refs.
func splitRefs(text string) []string {
	refs := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' })
	file := ""
	for i, ref := range refs {
		refs[i] = strings.TrimSpace(ref)
		if onlyLines().MatchString(refs[i]) {
			refs[i] = file + ":" + refs[i]
		} else if parsed, err := pager.Parse(refs[i]); err == nil {
			file = pager.Ref{Path: parsed.Path}.String()
		}
	}
	return refs
}

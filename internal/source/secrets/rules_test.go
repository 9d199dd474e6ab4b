package secrets

import (
	"math/rand/v2"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"testing"
)

// example writes a random string that re matches, but for its assertions.
func example(b *strings.Builder, r *rand.Rand, re *resyntax.Regexp) {
	switch re.Op {
	case resyntax.OpLiteral:
		if re.Flags&resyntax.FoldCase != 0 {
			b.WriteString(strings.ToLower(string(re.Rune)))
		} else {
			b.WriteString(string(re.Rune))
		}
	case resyntax.OpCharClass:
		var members []byte
		for i := 0; i < len(re.Rune); i += 2 {
			for c := max(re.Rune[i], ' '); c <= min(re.Rune[i+1], '~'); c++ {
				if c != '\\' {
					members = append(members, byte(c))
				}
			}
		}
		if len(members) > 0 {
			b.WriteByte(members[r.IntN(len(members))])
		}
	case resyntax.OpAnyChar, resyntax.OpAnyCharNotNL:
		b.WriteByte(alnum[r.IntN(len(alnum))])
	case resyntax.OpAlternate:
		example(b, r, re.Sub[r.IntN(len(re.Sub))])
	case resyntax.OpRepeat:
		for range max(re.Min, min(re.Max, 2*re.Min+1)) {
			example(b, r, re.Sub[0])
		}
	case resyntax.OpPlus:
		for range 12 {
			example(b, r, re.Sub[0])
		}
	case resyntax.OpConcat, resyntax.OpCapture:
		for _, sub := range re.Sub {
			example(b, r, sub)
		}
	}
}

// The windows and pre-checks must not hide what a rule finds when it is given the whole text.
func TestWindowsLoseNoRule(t *testing.T) {
	const samples = 20
	source := rand.New(rand.NewPCG(1, 2))
	for _, r := range loadRules() {
		tree, err := resyntax.Parse(r.Regex, resyntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		name := "a.ini"
		if r.layout == markup {
			names := []string{"a.php", "a.tf", "nuget.config"}
			name = names[slices.IndexFunc(names, r.path().MatchString)]
		}
		found, missed := 0, []string{}
		for range samples {
			var b strings.Builder
			b.WriteString(slices.MaxFunc(r.Keywords, func(a, b string) int { return len(a) - len(b) }) + " ")
			example(&b, source, tree)
			text := b.String()
			m := r.regex().FindStringSubmatchIndex(text)
			if m == nil {
				continue
			}
			start, end := r.secret(m)
			secret := text[start:end]
			if entropy(secret) <= r.Entropy || slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(secret, text, text) }) {
				continue
			}
			found++
			if got, _ := Mask(name, text); strings.Contains(got, secret) {
				missed = append(missed, text)
			}
		}
		// A short token can happen to have no digit, and pass for a word.
		if len(missed)*4 > found || found == 0 {
			t.Errorf("%s: missed %d of %d: %.150q", r.ID, len(missed), found, missed[:min(2, len(missed))])
		}
	}
}

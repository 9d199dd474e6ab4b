package secrets

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"resident/internal/base/lazy"
)

// A rule is one of gitleaks' default rules. Its expressions are compiled on first
// use: a repository needs a handful of the two hundred.
type rule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []*allowlist

	layout      layout
	regex, path func() *regexp.Regexp
}

// An allowlist names matches that are not secrets. Lists of paths are left out:
// they keep a scanner's report short, but a secret in such a path is still a leak.
type allowlist struct {
	RegexTarget, Condition string
	Regexes, StopWords     []string

	regex func() *regexp.Regexp
}

// A layout says where a rule's match lies around its keyword.
type layout int

const (
	token    layout = iota // the keyword is in the secret, or shortly before it
	assigned               // a name with the keyword, an operator, the secret
	command                // anywhere in a curl command
	markup                 // anywhere on the line, in files of one type
)

// namePrefix starts gitleaks' rules for assignments. It cannot change whether they
// match, and multiplies their cost by fifty.
const namePrefix = `[\w.-]{0,50}?`

// replacedRules are left out. The first two mask too little (one entry) or too much (the code
// between two markers), and the others guess from a name, which kind.holds does with more to go on.
var replacedRules = []string{"kubernetes-secret-yaml", "private-key", "generic-api-key", "hashicorp-tf-password"}

func loadRules() []*rule {
	var file struct {
		Allowlist *allowlist
		Rules     []*rule
	}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &file); err != nil {
		panic(fmt.Errorf("the built-in gitleaks rules do not parse: %w", err))
	}
	rules := slices.DeleteFunc(file.Rules, func(r *rule) bool {
		return r.Regex == "" || slices.Contains(replacedRules, r.ID)
	})
	for _, r := range rules {
		switch {
		case r.Path != "":
			r.layout = markup
		case strings.HasPrefix(r.ID, "curl-"):
			r.layout = command
		case strings.Contains(r.Regex, namePrefix):
			r.layout = assigned
		}
		r.regex, r.path = lazy.Regexp(strings.ReplaceAll(r.Regex, namePrefix, "")), lazy.Regexp(r.Path)
		r.Allowlists = slices.DeleteFunc(r.Allowlists, func(a *allowlist) bool { return a.Condition == "AND" })
		r.Allowlists = append(r.Allowlists, file.Allowlist)
		for _, a := range r.Allowlists {
			if a.regex == nil && len(a.Regexes) > 0 {
				a.regex = lazy.Regexp("(?:" + strings.Join(a.Regexes, ")|(?:") + ")")
			}
		}
	}
	return rules
}

// find applies the rule around the keyword at text[start:end].
func (r *rule) find(s *scan, start, end int) {
	from, to := r.window(s, start, end)
	if to == 0 || to <= s.ruleDone[r] {
		return
	}
	if s.ruleDone == nil {
		s.ruleDone = map[*rule]int{}
	}
	s.ruleDone[r] = to
	for _, m := range r.regex().FindAllStringSubmatchIndex(s.text[from:to], -1) {
		lo, hi := r.secret(m)
		lo, hi = from+lo, from+hi
		if entropy(s.text[lo:hi]) <= r.Entropy || r.layout == assigned && !s.isLiteral(lo, hi) {
			continue
		}
		// This one is loose enough to match a name: s.ReadUint16LengthPrefixed.
		if r.ID == "vault-service-token" && noise(s.text[lo:hi]) < issuedNoise {
			continue
		}
		// Allowlists also judge the name before a match, of which gitleaks takes 50 bytes.
		secret, match := s.text[lo:hi], s.text[s.back(from+m[0], 50, isName):from+m[1]]
		line := s.lineBefore(lo) + secret + s.ahead(hi, indexAnyOrEnd(s.ahead(hi, maxContext), "\n"))
		if slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(secret, match, line) }) {
			continue
		}
		hi = s.back(hi, 1, isQuote)
		if _, word, _ := strings.Cut(s.text[lo:hi], ":"); r.layout == command && word != "" {
			lo = hi - len(word) // keep the user of user:password
		}
		lo = min(s.forward(lo, 1, isQuote), hi)
		if r.layout == token || r.layout == assigned || !isPlaceholder(s.text[lo:hi]) {
			s.add(lo, hi)
		}
	}
}

// secret returns the part of a match that is the secret.
func (r *rule) secret(m []int) (start, end int) {
	if r.ID == "jwt-base64" || r.ID == "microsoft-teams-webhook" {
		return m[0], m[1] // their groups hold only fragments
	}
	for group := max(1, r.SecretGroup); 2*group < len(m); group++ {
		if m[2*group] < m[2*group+1] {
			return m[2*group], m[2*group+1]
		}
	}
	return m[0], m[1]
}

// isLiteral tells an assigned value from an expression, such as ed25519.PrivateKeySize.
func (s *scan) isLiteral(start, end int) bool {
	value := s.text[start:end]
	if s.at(end) == '(' {
		return false
	}
	return isQuote(s.at(start-1)) || s.syntax == config || noise(value) >= randomNoise && !strings.Contains(value, ".")
}

func (a *allowlist) allows(secret, match, line string) bool {
	if len(a.StopWords) > 0 {
		lower := strings.ToLower(secret)
		if slices.ContainsFunc(a.StopWords, func(word string) bool { return strings.Contains(lower, word) }) {
			return true
		}
	}
	target := secret
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	return a.regex != nil && a.regex().MatchString(target)
}

// entropy is Shannon's, in bits a byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(text))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}

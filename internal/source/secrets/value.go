package secrets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"resident/internal/base/wordset"
)

// A kind is what a name says about the value that it is given.
type kind int

const (
	plain      kind = iota
	credential      // a secret if it looks random: "token" also names a lexer's tokens
	ambiguous       // a secret if it looks like a password: "pass", "pwd", "secret"
	password        // a secret unless it looks like something else
)

var (
	// These may follow the word that decides: DB_PASSWORD_PROD, secret_key_base.
	trailingWords = wordset.Of(`prod production dev development staging test local live old new value base b hash`)
	// These make a name stand for a message, a switch or a field, not for a password.
	describingWords = wordset.Of(`err error invalid wrong bad missing incorrect forgot reset change enter confirm show hide
		has is use need needs allow ask label msg field type input prompt empty no weak public page next existing`)
	secretOwners = wordset.Of(`client jwt app api session consumer webhook signing shared cookie hmac auth oauth nextauth`)
	keyOwners    = wordset.Of(`api access private encryption signing master account license app auth subscription`)
	passOwners   = wordset.Of(`db database mysql pg postgres redis smtp mail ftp ssh admin root user default auth store key`)

	// A value made with one of these words, and without digits or signs, is a placeholder or a name.
	placeholderWords = wordset.Of(`password passwords passwd pass passphrase pwd secret secrets token key apikey
		change changeme changeit replace test testing foo bar baz foobar value string str text number int integer
		true false yes no on off null none nil undefined required optional hidden empty default unknown enabled disabled
		confirmed credentials nullable sometimes min max prompt ask env file inherit auto read write wrong invalid todo tbd something whatever
		mypassword mysecret mypass testpass testpassword testuser newpassword oldpassword yourpassword`)
	// A value that starts with one of these is a placeholder, whatever follows.
	placeholderPrefixes = wordset.Of(`your example dummy fake sample placeholder redacted masked xxx xxxx xxxxx insert`)
)

func kindOf(name string) kind {
	words := splitWords(name)
	for len(words) > 1 && trailingWords.Has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return plain
	}
	last, owner := words[len(words)-1], ""
	if len(words) > 1 {
		owner = words[len(words)-2]
	}
	k := plain
	switch {
	case strings.HasSuffix(last, "password"), strings.HasSuffix(last, "passwd"), last == "passphrase",
		last == "requirepass", last == "masterauth", last == "storepass", last == "keypass", last == "secretkey",
		last == "key" && owner == "secret", last == "secret" && secretOwners.Has(owner),
		(last == "pass" || last == "pwd") && passOwners.Has(owner):
		k = password
	case last == "pass", last == "pwd", last == "secret", name == "_auth":
		k = ambiguous
	case strings.HasSuffix(last, "token"), last == "apikey", last == "auth", last == "credential", last == "credentials",
		last == "key" && keyOwners.Has(owner):
		k = credential
	}
	if k != plain && describingWords.Has(owner) || k != plain && describingWords.Has(words[0]) {
		return credential
	}
	return k
}

// holds reports whether value is a plausible secret of this kind. A setting is a
// value in configuration, where even a short plain word is somebody's password.
func (k kind) holds(value string, setting bool) bool {
	if k == plain || len(value) < 3 || isPlaceholder(value) {
		return false
	}
	groups, spaced := digitGroups(value), strings.ContainsAny(value, " \t")
	words := splitWords(value)
	signs := strings.ContainsAny(value, "!@#$%^&*+=~?")
	if strings.Contains(value, "://") {
		return false // urlPassword takes the part that matters
	}
	switch {
	case k == credential: // an issued token is long and varied, and a name rarely both
		return !spaced && len(value) >= 16 && (isRandom(value) || setting && groups > 0 && !strings.ContainsAny(value, "./:")) &&
			len(words) > 0 && entropy(value) > 3 && !strings.ContainsAny(value, "([{\\")
	case k == ambiguous:
		return !spaced && len(value) >= 7 && groups > 0 && len(words) > 0 && !strings.ContainsAny(value, "([{\\") &&
			(signs || groups > 1 || !strings.ContainsAny(value, "-_.")) && (setting || !isStockPassword(words, value))
	case spaced: // a passphrase, unless it reads as a sentence or a label
		return setting && !isUpper(value[0]) && isASCII(value) && !slices.ContainsFunc(words, placeholderWords.Has) &&
			!strings.ContainsAny(value, "(|")
	case strings.HasPrefix(value, "--"), strings.ContainsAny(value, "|:") && len(words) > 0 && placeholderWords.Has(words[0]):
		return false // a flag, or a rule for passwords such as "required|min:8"
	case groups == 0 && !signs:
		if slices.ContainsFunc(words, placeholderWords.Has) || len(words) == 0 {
			return false
		}
		isLabel := len(words) == 1 && isUpper(value[0]) || !isASCII(value)
		return setting || len(value) >= 8 && !isLabel && !strings.ContainsAny(value, "_.:/([\\")
	}
	return setting && (len(words) > 0 || len(value) > 3) || len(value) >= 6 && !isStockPassword(words, value)
}

// isStockPassword matches what tests and manuals write: password123, secret1, 123456.
func isStockPassword(words []string, value string) bool {
	stem := strings.TrimRight(value, "0123456789")
	counting, digits := "1234567890", value[len(stem):]
	return (len(digits) == 1 || strings.HasPrefix(counting, digits)) &&
		(stem == "" || len(words) == 1 && len(words[0]) == len(stem) && placeholderWords.Has(words[0]))
}

// isPlaceholder reports whether value stands where a secret would, without being one.
func isPlaceholder(value string) bool {
	if value == "" || isReference(value) || strings.Trim(value, "*xX.-_#?0") == "" || strings.Contains(value, "...") {
		return true
	}
	first := splitWords(value[:min(len(value), 16)])
	return len(first) > 0 && placeholderPrefixes.Has(first[0])
}

// isReference reports whether value says where the secret is: a variable, a template, a path.
func isReference(value string) bool {
	for _, part := range []string{"${", "$(", "{{", "#{", "<%", "%(", Marker} {
		if strings.Contains(value, part) {
			return true
		}
	}
	for _, prefix := range []string{"./", "../", "~/", "/run/", "/etc/", "/var/", "/home/", "/path/", "/tmp/", "/usr/",
		"env:", "ENV[", "env.", "env(", "os.", "process.", "var.", "file:", "vault:", "op:", "arn:", "ENC[", "ENC(", "&lt;"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	first, last := value[0], value[len(value)-1]
	switch first {
	case '$': // $NAME, but not a hash such as $2b$12$… or a password such as $uper5ecret
		name := strings.TrimLeft(value[1:], "_")
		return !strings.ContainsAny(name, "$!@#%") && (digitGroups(name) == 0 || name == strings.ToUpper(name))
	case '%':
		return last == '%' || len(value) <= 3
	case '<':
		return last == '>'
	case '{':
		return last == '}'
	case '[':
		return last == ']'
	case '@':
		return last == '@'
	}
	return strings.HasPrefix(value, "__") && strings.HasSuffix(value, "__")
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

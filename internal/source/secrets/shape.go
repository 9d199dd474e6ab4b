package secrets

import (
	"slices"
	"strings"

	"resident/internal/base/wordset"
)

// A shape is how much a value alone looks like a secret, least first.
type shape int

const (
	harmless shape = iota // a placeholder, a reference, a sentence, or a known form such as a version
	weak                  // a short word, a label, a name such as tooShort, or password123
	wordy                 // swordfish, correct-horse-battery, tls-cert-v2
	numbered              // hunter2, 841972
	mixed                 // letters with signs, with digits strewn through them, or with a year
	composed              // as people meet a sign-up form's rules: Falcon2019, dr4gon!x
	random                // ten or more bytes that nobody would write
	issued                // as long and as random as a machine's key
	never                 // more than any value has
)

var (
	// A value with one of these words, and without digits, is a placeholder or a name.
	placeholderWords = wordset.Of(`password passwords passwd pass passphrase pwd pw secret secrets token key apikey
		change changeme changeit replace test testing foo bar baz foobar value string str text number int integer
		true false yes no on off null none nil undefined required optional hidden empty default unknown enabled disabled
		confirmed credentials nullable sometimes min max prompt ask env file inherit auto read write wrong invalid todo tbd something whatever
		mypassword mysecret mypass testpass testpassword testuser newpassword oldpassword yourpassword
		salt username boolean bool varchar hashed encrypted filtered omitted unset ignore always never oauth
		auth tls cert certs creds accesskey secretkey files compat input textarea textbox textfield standard anonymous`)
	// A value that starts with one of these is a placeholder, whatever words follow.
	placeholderPrefixes = wordset.Of(`your example dummy fake sample placeholder redacted masked xxx xxxx xxxxx insert`)
	// The names of algorithms and encodings stand near secrets, and are not readable.
	technicalWords = wordset.Of(`sha md pbkdf hmac bcrypt scrypt argon id i d aes gcm cbc ctr rsa hs rs es ps ed secp r k x
		chacha xchacha poly utf mb le be base url hex ascii latin pkcs scram ssha crypt des ecdsa curve windows plain plaintext with and`)
	// A phrase with one of these is a sentence or a command, not a passphrase.
	sentenceWords = wordset.Of(`a an the to of for in is are be must not and or with your this that it from by if as at
		de la le el du des un una en il di da der die das und ist echo run npm npx node make python go`)
	// What a form calls its password field, in the languages that write it in ASCII or nearly so.
	passwordLabels = wordset.Of(`passwort kennwort wachtwoord senha contrasena clave parola heslo haslo salasana
		adgangskode kodeord passord losenord jelszo sifre lozinka geslo parool contrasenya pasahitza katalaluan sandi`)
)

// shapeOf classifies a value. Randomness is settled before the looser forms, since a
// random key may hold anything, "$(" and a leading "/" included.
func shapeOf(value string) shape {
	const minRandom, minIssued = 10, 16
	if len(value) < 3 || isUnmistakable(value) {
		return harmless
	}
	if isCounting(value) {
		return weak
	}
	if isChecksum(value) {
		return wordy
	}
	level := noise(value)
	if strings.ContainsAny(value, " \t\n") && !isSpacedKey(value, level) {
		return phraseShape(value)
	}
	words := splitWords(value)
	if level < issuedNoise && isMostlyWords(value, words) || level < randomNoise && slices.ContainsFunc(nameParts(value), isWord) {
		level = min(level, someNoise-1) // a long name gathers noise where its words meet
	}
	switch {
	case isTechnical(value, words):
		return harmless
	case isUUID(value): // some services issue them, but most are ids
		return random
	case level >= issuedNoise && len(value) >= minIssued:
		return issued
	case isWrapped(value), slices.ContainsFunc(nameParts(value), placeholderWords.Has),
		len(words) > 0 && placeholderPrefixes.Has(words[0]) && !hasStrewnCapitals(value):
		return harmless
	case level >= randomNoise && len(value) >= minRandom:
		return random
	case isTemplate(value), isVariableName(value), isBracketed(value, words), level < someNoise && isNotation(value, words):
		return harmless
	}
	return writtenShape(value, words, level)
}

// writtenShape classifies a value that a person may have made up.
func writtenShape(value string, words []string, level int) shape {
	const minPassword, minWord = 6, 8 // the least that sign-up forms take, with digits and without
	digits := strings.ContainsAny(value, digitBytes)
	signs := strings.ContainsAny(value, "!@#$%^&*+=~?")
	stem := strings.TrimRight(value, digitBytes)
	switch {
	case len(words) == 0 && !digits && isASCII(value), len(value) <= 3 && !all(value, isLetter):
		return harmless
	case !digits && level < someNoise && !hasStrewnCapitals(value) && (slices.ContainsFunc(words, placeholderWords.Has) || isPasswordLabel(value, words)):
		return harmless
	case len(value) < minPassword, isStockPassword(words, value):
		return weak
	case digits && level < randomNoise && len(value)-len(stem) <= 2 && all(stem, isLower): // mysql57, hunter2
		return numbered
	case isComposed(value):
		return composed
	case len(words) > 0 && (level >= someNoise || signs && (digits || !isExclamation(value))),
		isWordAndNumber(value), digitsAfterPlainWords(value) > 0, digits && isJoinedWithCapitals(value, words):
		return mixed
	case digits && !strings.ContainsAny(value, "-_./:"):
		return numbered
	case digits && isVersionedName(value, words):
		return weak
	case digits:
		return wordy
	}
	isLabel := (len(words) == 1 && isUpper(value[0]) || len(words) == 2 && isLower(value[0]) && all(value, isLetter)) && level < someNoise || !isASCII(value)
	// A passphrase has three words or more, and no short ones; "mdi-lock-outline" is a name.
	isJoined := strings.Contains(value, "-") && !hasStrewnCapitals(value) &&
		(len(words) < 3 || slices.ContainsFunc(words, func(word string) bool { return len(word) < 4 }))
	if len(value) < minWord || isLabel || isJoined || strings.ContainsAny(value, "_.:/([\\") && level == 0 {
		return weak
	}
	return wordy
}

// phraseShape tells a passphrase, which is unrelated words in lower case, from other text with blanks.
func phraseShape(value string) shape {
	fields := strings.Fields(value)
	for _, field := range fields {
		if !all(field, func(c byte) bool { return isLower(c) || isDigit(c) }) || placeholderWords.Has(field) || sentenceWords.Has(field) {
			return harmless
		}
	}
	if len(fields) < 4 { // generators of passphrases give four words or more
		return weak
	}
	return wordy
}

// isSpacedKey tells a key from an alphabet with blanks in it, such as WordPress's, from text that quotes a hash.
func isSpacedKey(value string, level int) bool {
	const minSignKinds, bytesPerBlank, maxSize = 5, 7, 128
	if level < issuedNoise || len(value) > maxSize || strings.Contains(value, `"`) || strings.Count(value, " ")*bytesPerBlank >= len(value) {
		return false
	}
	hasWord := slices.ContainsFunc(strings.Fields(value), func(field string) bool { return all(field, isLetter) && isWord(field) })
	return signKinds(value) >= minSignKinds || signKinds(value) > 0 && !hasWord
}

// isTechnical matches the name of an algorithm or an encoding: PBKDF2WithHmacSHA256, utf8mb4.
func isTechnical(value string, words []string) bool {
	return len(words) > 0 && len(words[0]) > 1 && isLetter(value[0]) && signKinds(value) == 0 &&
		!slices.ContainsFunc(words, not(technicalWords.Has)) && !hasStrewnCapitals(value)
}

// isStockPassword matches what tests and manuals write: password123, secret1, 123456.
func isStockPassword(words []string, value string) bool {
	stem := strings.TrimRight(value, digitBytes)
	counting, digits := "1234567890", value[len(stem):]
	return digits != "" && (len(digits) == 1 || strings.HasPrefix(counting, digits)) &&
		(stem == "" || len(words) == 1 && len(words[0]) == len(stem) && placeholderWords.Has(words[0]))
}

// isVersionedName matches a name in lower case with one digit at its end: login-form-v2.
func isVersionedName(value string, words []string) bool {
	stem := value[:len(value)-1]
	return len(words) > 1 && stem == strings.ToLower(stem) && !strings.ContainsAny(stem, digitBytes)
}

func isPasswordLabel(value string, words []string) bool {
	if !isASCII(value) {
		return true // without digits, it is far more often a translation than a password
	}
	return slices.ContainsFunc(words, passwordLabels.Has)
}

// isExclamation matches a message of one word: "Incorrect!".
func isExclamation(value string) bool { return all(strings.TrimRight(value, "!?*"), isLetter) }

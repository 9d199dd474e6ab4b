package secrets

import (
	"slices"
	"strings"

	"resident/internal/base/wordset"
)

// This file tells the passwords that people make up from the names that they make up.

const digitBytes = "0123456789"

var sizes = wordset.Of(`16 32 64`)

// isComposed matches what meets a sign-up form's rules: a capital and a number (Falcon2019),
// or a digit and a sign that names do not hold (dr4gon!x).
func isComposed(value string) bool {
	const minRun = 4 // of letters and digits; a formula's are shorter
	switch {
	case strings.ContainsAny(value, " \\"), strings.Contains(value, "://"):
		return false
	case !strings.ContainsAny(value, "!@#$%^&*"):
		if user := strings.IndexAny(value, ":/"); user > 0 && all(value[:user], isAlnum) { // admin:Falcon2019
			value = value[user+1:]
		}
		return isWordAndNumber(value) && value != strings.ToLower(value) || digitsAfterPlainWords(value) > 1
	case signKinds(value) > 1 && hasStrewnCapitals(value):
		return true
	}
	runs := strings.FieldsFunc(value, func(r rune) bool { return r >= 0x80 || !isAlnum(byte(r)) })
	return strings.ContainsAny(value, digitBytes) &&
		slices.ContainsFunc(runs, func(run string) bool { return len(run) >= minRun && !all(run, isDigit) })
}

// isWordAndNumber matches winter2019 and Acme_123. The numbers in names are shorter: float32, level2.
func isWordAndNumber(value string) bool {
	const minStem, minNumber, maxNumber = 4, 3, 6
	stem := strings.TrimRight(value, digitBytes)
	number := len(value) - len(stem)
	stem = strings.TrimRight(stem, "_-")
	return minNumber <= number && number <= maxNumber && len(stem) >= minStem && isLetter(stem[0]) &&
		all(stem, isAlnum) && stem != strings.ToUpper(stem)
}

// digitsAfterPlainWords counts the digits that end tigerHarbor6 or Maple42. A name of this form
// has a word of the trade in it, or ends in a size: loginField2, Float32. It counts 0.
func digitsAfterPlainWords(value string) int {
	const minStem, maxNumber = 5, 4
	stem := strings.TrimRight(value, digitBytes)
	number := value[len(stem):]
	if len(stem) < minStem || len(number) > maxNumber || !all(stem, isLetter) || all(stem, isLower) || all(stem, isUpper) || sizes.Has(number) {
		return 0
	}
	isOfTheTrade := func(word string) bool {
		return !isWord(word) || placeholderWords.Has(word) || attributeWords.Has(word) || describingWords.Has(word) || wordKind("", word) != plain
	}
	return choose(slices.ContainsFunc(splitWords(stem), isOfTheTrade), 0, len(number))
}

// isJoinedWithCapitals matches Summer-Prod7. A name with such joints is in one case.
func isJoinedWithCapitals(value string, words []string) bool {
	const minSize, maxWords = 9, 3
	return len(value) >= minSize && len(words) > 0 && len(words) <= maxWords && isWord(words[0]) &&
		strings.ContainsAny(value, "-_") && !strings.ContainsAny(value, "./:") &&
		value != strings.ToLower(value) && value != strings.ToUpper(value)
}

// nameParts returns the parts, in lower case, of a name that is in one case, has digits only at the ends
// of its parts, and ends in a letter: caching_sha2_password, mysql-root. Other values have none.
func nameParts(value string) []string {
	lower := strings.ToLower(value)
	parts := strings.FieldsFunc(lower, func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	isName := len(parts) > 1 && (value == lower || value == strings.ToUpper(value)) && isLetter(value[len(value)-1]) &&
		!slices.ContainsFunc(parts, func(part string) bool { return !all(strings.TrimRight(part, digitBytes), isLower) })
	return choose(isName, parts, nil)
}

// isVariableName matches DB_URL.
func isVariableName(value string) bool {
	return all(value, func(c byte) bool { return isUpper(c) || c == '_' }) && nameParts(value) != nil
}

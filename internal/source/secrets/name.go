package secrets

import (
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
)

// A kind is what a name says about the value that it is given, least first.
type kind int

const (
	plain      kind = iota
	opaque          // "key" is also a map's, a cache's and a keyboard's
	credential      // "token" is also a lexer's
	related         // to a password, without naming one: "resetPassword", "PASSWORD_REPLICA"
	ambiguous       // "pass", "pwd", "secret"
	password
	salt // Phoenix's "signing_salt"
)

// nameKeywords are the parts of all words that give a name a kind.
var nameKeywords = []string{"pass", "pw", "psk", "secret", "token", "key", "auth", "cred", "salt", "pepper", "login",
	"connect", "hmac", "_pat", "cookie"}

var (
	// These may follow the word that decides: DB_PASSWORD_PROD, secret_key_base.
	trailingWords = wordset.Of(`prod production dev development staging test local live old new value val base b hash
		default plain plaintext raw str string bytes hex equals create of`)
	// A name that ends in one of these is about a secret, and is not one.
	attributeWords = wordset.Of(`id ids name names file files filename path dir url uri endpoint host server domain type kind
		length len size count min max limit regex regexp re pattern format chars charset characters alphabet symbols
		label title text message msg hint placeholder description help error prompt field input selector class icon
		header prefix suffix param algorithm alg method mode policy version ref arn alias address fingerprint thumbprint
		checksum digest sha md etag commit revision route template column user username email enabled required code codes
		color colour strength expiry expiration timeout ttl lifetime scope scopes issuer audience provider strategy encoding`)
	// These make a name stand for a message, a switch, a field or an action.
	describingWords = wordset.Of(`err error invalid wrong bad missing incorrect forgot reset change enter confirm show hide
		has is use need needs allow ask label msg field type input prompt empty no weak page next existing
		gen generate hash check validate verify toggle require rotate update`)
	// A key or a token of one of these is no secret, however random.
	publicWords = wordset.Of(`public pub publishable site cache primary foreign partition sort idempotency identifier
		websocket socket host gpg pgp row object page next continuation repository project translation www recv`)
	// A pass of one of these goes over data, or is another word altogether.
	stageWords = wordset.Of(`first second third last final single multi render shader forward backward compiler optimization low high band
		by com encom sur tres over under sub pre post all one two`)
	secretOwners = wordset.Of(`client jwt app api session consumer webhook signing shared cookie hmac auth oauth nextauth encryption`)
	// People make these keys up, where services issue the others.
	chosenKeyOwners = wordset.Of(`jwt signing hmac encryption master preshared`)
	keyOwners       = wordset.Of(`api access private priv encryption encrypt signing master account license app application auth
		security preshared subscription secure session nonce in jwt hmac aes crypto cipher cookie shared client service admin validation decryption`)
	passOwners = wordset.Of(`db database mysql pg postgres redis mongo ldap smtp mail email ftp ssh admin root user default
		auth store key keystore bind proxy wifi mqtt rabbitmq require src dest`)
)

// kindOf reads a name from its end, where English puts the noun that says what a thing is.
// A source file's name, such as login.js, is plain.
func kindOf(name string) kind {
	words := splitWords(name)
	for len(words) > 1 && trailingWords.Has(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if strings.HasSuffix(strings.Join(words, " "), "token id") { // OpenStack's name for a token
		return opaque
	}
	if len(words) == 0 || attributeWords.Has(words[len(words)-1]) || strings.Contains(name, ".") && filetype.ByPath(name).Grammar != nil {
		return plain
	}
	for n := len(words); n > 0; n-- {
		owner := ""
		if n > 1 {
			owner = words[n-2]
		}
		if owner == "or" && n > 2 { // secretOrKey
			return max(wordKind("", words[n-1]), wordKind("", words[n-3]))
		}
		k := wordKind(owner, words[n-1])
		switch {
		case k == plain:
			continue
		case k <= credential && publicWords.Has(owner), words[0] == "public" && k <= credential:
			return plain
		case noise(name) >= issuedNoise:
			return plain // a chance word in encoded data
		case n < len(words) && (k <= credential || k == related && words[n-1] == "key"):
			return opaque
		case n < len(words) && k == ambiguous:
			return credential
		case n < len(words), n > 1 && (describingWords.Has(owner) || describingWords.Has(words[0])):
			return min(k, related)
		case name == "_auth": // npm's
			return ambiguous
		}
		return k
	}
	return plain
}

// wordKind returns the kind of one word of a name, given the word before it.
func wordKind(owner, word string) kind {
	switch word {
	case "masterauth", "passphrase", "passcode", "psk":
		return password
	case "passwords", "secrets", "pepper":
		return related
	case "auth", "authorization", "authentication", "authenticate", "credential", "credentials", "creds", "login", "hmac", "authtok", "pat":
		return credential
	case "tokens", "keys":
		return choose(keyOwners.Has(owner), credential, opaque)
	case "cookie":
		return choose(owner == "erlang" || owner == "release", password, plain)
	case "connect":
		return choose(passOwners.Has(owner) || owner == "mysqli" || owner == "real", credential, plain)
	case "connection": // JDBC's takes a password last
		return choose(owner == "get", credential, plain)
	}
	if strings.HasSuffix(word, "password") || strings.HasSuffix(word, "passwd") {
		return password
	}
	nouns := []string{"pass", "pwd", "pw", "secret", "salt", "token", "key"}
	i := slices.IndexFunc(nouns, func(noun string) bool { return strings.HasSuffix(word, noun) })
	if i < 0 {
		return plain
	}
	noun, otherwise := nouns[i], ambiguous
	if word != noun { // "dbpass" is two words, and "bypass" one
		owner, otherwise = strings.TrimSuffix(word, noun), plain
	}
	switch noun {
	case "token":
		return credential
	case "key":
		if owner == "secret" {
			return password
		}
		if chosenKeyOwners.Has(owner) {
			return related
		}
		return choose(keyOwners.Has(owner), credential, min(otherwise, opaque))
	case "secret":
		return choose(secretOwners.Has(owner), password, ambiguous)
	case "salt":
		return choose(secretOwners.Has(owner), salt, min(otherwise, related))
	}
	if stageWords.Has(owner) {
		return plain
	}
	return choose(passOwners.Has(owner), password, max(otherwise, choose(noun == "pw", plain, related)))
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

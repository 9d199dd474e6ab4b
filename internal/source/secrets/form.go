package secrets

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
)

// This file knows the forms of values that are not secrets. Each must be strict enough
// for the noise at which shapeOf asks for it: the noisier the value, the less may be assumed.

var (
	// These say where a secret is, or that it is encrypted or public.
	referencePrefixes = []string{"/run/secrets/", "env:", "ENV[", "env(", "process.env", "os.environ", "file:", "classpath:",
		"vault:", "arn:", "ENC[", "ENC(", "{cipher}", "$ANSIBLE_VAULT", "@Microsoft.KeyVault", "projects/", "&lt;",
		"ssh-rsa ", "ssh-ed25519 ", "-----BEGIN"}
	checksumPrefixes = []string{"h1:", "sha1-", "sha1:", "sha256-", "sha256:", "sha384-", "sha512-", "sha512:", "md5:"}
	// The types of file that hold or go with a secret, and that filetype does not list.
	keyFileExtensions = wordset.Of(`.crt .cer .pem .key .pub .gpg .asc .enc .der .secret .txt .jwk .svg`)

	version = anyOf(
		`^(?:npm:)?[~^<>=!]*v?\d+(?:\.(?:\d+|[x*]))+(?:[-+.]?[A-Za-z]+[.\d]*|[-+][\d.a-f-]+|=\w+)?(?:,[<>=!]+[\d.]+)*$`,
		`^[~^]\d+$`,
		`^(?:workspace|catalog|github|gitlab|jsr|npm):`,
	)
	address = anyOf(
		`^[a-z][a-z0-9+.-]*[a-z3]://(?:[\w${%<\[/*]|$)`, // a URL, whose password urlPassword takes
		`^magnet:`,
		`^(?:com|org|net|io)\.[a-z]\w*\.[\w.]+$`, // a name in a package
		`^id=[a-z][\w-]+(?:,|$)`,                 // Docker's --secret
		`^(?:[a-z]+:)?[A-Za-z][a-z]{2,}=[\w.:/-]+;[A-Za-z ]{3,}=`,          // a connection string, whose password has its own name
		`^[\w.+-]+@(?:[a-z0-9-]+\.)+[a-z]{2,}$`,                            // an email address
		`^0x(?:[0-9a-fA-F]{40}|[0-9a-fA-F]{1,8})$`,                         // an Ethereum address, or a machine word
		`^(?:\.\.?|~)/[a-z.@][\w./@-]*$`,                                   // a relative path
		`^(?:[\w.-]+/){2,}[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?:/|$)`, // a path with an id in it
	)
	variable = lazy.Regexp(`^\$(?:[A-Z_][A-Z0-9]*_[A-Z0-9_]+|env:\w+)$`)
	option   = lazy.Regexp(`^--[a-z][a-z-]{2,}=\d+$`)
	colour   = lazy.Regexp(`^#(?:[\da-f]{6}|[\da-f]{8}|[\dA-F]{6}|[\dA-F]{8})$|^(?:rgb|hsl)a?\([\d.,% ]+\)$`)
	format   = lazy.Regexp(`^(?:%[-\d.]*l?[svqdxXu][:=_/-]?)+$`)
	selector = lazy.Regexp(`^[\w #.-]*\[[a-z-]{2,}[*^$]?=\\?["']?[\w-]+\\?["']?\]$`)
	pattern  = anyOf( // the marks of a regular expression
		`\(\?[=!]\.[*{]`,
		`\(\?P<\w+>`,
		`^\[\^?\\+[dws].*\][+*]?$`,
		`\w\|regex:`,
		`^\^.*\]\{\d+,?\d*\}\$$`,
		`\\[dws][*+].*\\[dws]`,
		`\[[^\]]*(?:[aA]-[zZfF]|0-9)[^\]]*\](?:[-+*?)$\[\\(/]|\{\d|$)`,
		`(?:\\[dwsSW]|^\^?\.)(?:\{\d+,?\d*\}|[+*]\$?$)`,
	)
	reference = anyOf( // within other text
		`\$\{[\w.!#]+[}:\[(/%#,^-]`,             // ${A}
		`\$\([\w./-]{3,}\)`,                     // $(a)
		`\{[a-z_][\w.]{2,}(?:\[.+\]|\(.*\))?\}`, // {a} and #{a}
		`\{\{.+\}\}|<%.+%>`,
		`%\(\w{3,}\)s`, // Python's
		`\\\(\w{3,}`,   // Swift's
		`\$[a-z]+_[a-z_]+|\$[A-Z]+_[A-Z_]+`,
	)
	notation = lazy.Regexp(`^(?:` + strings.Join([]string{
		`(?:\.{0,2}|~|[A-Z]:)(?:[/\\]+[:{<*]?[a-z_.A-Z][\w.-]*[}>?]?)+[/\\*]*(?:[?#][\w=&{}/-]*)?`, // a path or a route
		`(?:[#.@:*&!?]|\*\.)[a-z_][A-Za-z_/.:-]*\d?`,                                               // a selector, a symbol, an alias, a resource
		`\$[A-Za-z_][A-Za-z_.]*\d?|\$[A-Z0-9]+`,                                                    // a variable
		`[a-z][\w.-]+(?:/[a-z][\w.-]*){2,}`,                                                        // a relative path
		`[a-z_]+(?:\.[a-z_]+)+:[a-z_]+`,                                                            // an entry point
		`--?[a-z][a-z-]*=?`,                                                                        // a flag
		`[\w.:#$>-]*[a-z](?:\(.*\)|\[.*\])[;,]?`,                                                   // a call, a subscript, a selector by attribute
		`[a-z_]+(?::[\w,]+)?(?:\|[a-z_]+(?::[\w,]+)?)+`,                                            // rules of validation
		`(?:var|local|data|module|env|os|self|this)\.[\w.]+`,                                       // a member
		`(?:%[-\d.]*[svqdxr@]|\{\d*\}|[:=_/-])+|\\[ux][\da-fA-F]+`,                                 // a format, an escape
	}, "|") + `)$`)
)

func anyOf(expressions ...string) func() *regexp.Regexp {
	return lazy.Regexp(strings.Join(expressions, "|"))
}

// isUnmistakable matches the forms that random text all but never has.
func isUnmistakable(value string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(value, prefix) }
	switch {
	case strings.Trim(value, "*xX.-_#?0•") == "", strings.Contains(value, Marker), slices.ContainsFunc(referencePrefixes, hasPrefix):
		return true
	case strings.HasSuffix(value, "...") && signKinds(value) == 0,
		strings.Contains(value, "xxxxxx"), strings.Contains(value, "XXXXXX"):
		return true
	case strings.HasPrefix(value, "{{ ") && strings.HasSuffix(value, "}}"), strings.HasPrefix(value, "<%= "):
		return true
	case hasPrefix("%") && format().MatchString(value), hasPrefix("--") && option().MatchString(value),
		(hasPrefix("#") || strings.HasSuffix(value, ")")) && colour().MatchString(value):
		return true
	case !strings.ContainsAny(value, ".:^~$[\\/") && !hasPrefix("0x") && !hasPrefix("id="):
		return false // spares most values the expressions
	}
	return isFileName(value) || version().MatchString(value) || address().MatchString(value) || variable().MatchString(value) ||
		selector().MatchString(value) || pattern().MatchString(value) && noise(value) < 2*issuedNoise
}

func isFileName(value string) bool {
	ext := path.Ext(value)
	if len(ext) < len(".js") || !all(ext[1:], func(c byte) bool { return isLower(c) || isDigit(c) }) ||
		!all(value, func(c byte) bool { return isName(c) || strings.IndexByte(`/\~:`, c) >= 0 }) {
		return false
	}
	t := filetype.ByPath(ext)
	return t.Kind != filetype.Unknown || t.Marks != nil || keyExtensions.Has(ext) || keyFileExtensions.Has(ext)
}

func isChecksum(value string) bool {
	return slices.ContainsFunc(checksumPrefixes, func(prefix string) bool {
		digest, ok := strings.CutPrefix(value, prefix)
		return ok && all(digest, isBase64)
	})
}

func isUUID(value string) bool {
	return len(value) == 36 && value[8] == '-' && value[13] == '-' && value[18] == '-' && value[23] == '-' &&
		all(value, func(c byte) bool { return isHexDigit(c) || c == '-' })
}

// isWrapped reports whether all of value is in the brackets of a template: ${A}, <a>, %A%.
func isWrapped(value string) bool {
	if len(value) < len("<>") {
		return false
	}
	for _, pair := range [][2]string{{"${", "}"}, {"$(", ")"}, {"{{", "}}"}, {"#{", "}"}, {"#{", "}#"}, {"<path:", ">"}, {"<%", "%>"}, {"%(", ")s"}, {"__", "__"}} {
		if strings.HasPrefix(value, pair[0]) && strings.HasSuffix(value, pair[1]) {
			return true
		}
	}
	ends, inner := value[:1]+value[len(value)-1:], value[1:len(value)-1]
	return slices.Contains([]string{"<>", "{}", "[]", "%%", "@@", "()", "**"}, ends) && (noise(inner) < someNoise || nameParts(inner) != nil) &&
		all(inner, func(c byte) bool { return isName(c) || strings.IndexByte(":/,()", c) >= 0 })
}

// isPlaceholder reports whether value stands where a secret would, whatever names it.
func isPlaceholder(value string) bool {
	return strings.HasPrefix(value, "{{") || isUnmistakable(value) || noise(value) < randomNoise &&
		(isWrapped(value) || isTemplate(value) || value[0] == '$' && isNotation(value, splitWords(value)))
}

func isTemplate(value string) bool {
	return strings.Contains(value, "...") || strings.ContainsAny(value, "${(%") && reference().MatchString(value)
}

// isBracketed matches what a language puts in brackets after a sign: ((a)), %env(A)%, //input[@id='a'].
func isBracketed(value string, words []string) bool {
	closed := slices.ContainsFunc([]string{"()", "[]", "{}"}, func(pair string) bool {
		open := strings.IndexByte(value, pair[0])
		return open >= 0 && strings.IndexByte(value[open:], pair[1]) > len("(a")
	})
	return closed && !isAlnum(value[0]) && !isAlnum(value[len(value)-1]) && slices.ContainsFunc(words, isWord) && !hasStrewnCapitals(value)
}

// isNotation matches readable text in the notation of a language or a tool.
func isNotation(value string, words []string) bool {
	readable := len(words) == 0 || value[0] == '%' || value[0] == '\\' ||
		slices.ContainsFunc(words, func(word string) bool { return isWord(word) || len(word) == 2 && strings.Contains(value, word) })
	return readable && !hasStrewnCapitals(value) && !all(value, isAlnum) && notation().MatchString(value)
}

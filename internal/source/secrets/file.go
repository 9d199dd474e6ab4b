package secrets

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
)

var (
	secretNames = wordset.Of(`id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk
		.pgpass pgpass.conf .htpasswd .dev.vars .vault-token .vault_pass secring.gpg`)
	keyExtensions = wordset.Of(`.p8 .p12 .pfx .ppk .jks .keystore .keytab .kdbx`)
	templateWords = wordset.Of(`example examples sample template tmpl tpl dist defaults schema j2`)
)

// IsFileName reports whether the slash-separated path names a file that is secret
// as a whole: an SSH key, a key store, or a .env file that is not a template.
func IsFileName(name string) bool {
	base := strings.ToLower(path.Base(name))
	ext := path.Ext(base)
	if secretNames.Has(base) || keyExtensions.Has(ext) {
		return true
	}
	return isEnvName(base, ext) && !isTemplateName(base, ext)
}

// isTemplateName is true of ".env.example" and "app.example.env", but not of "sample-service.env".
func isTemplateName(base, ext string) bool {
	stem := strings.TrimSuffix(base, ext)
	return templateWords.Has(base[strings.LastIndexAny(base, ".-_")+1:]) ||
		ext != ".local" && templateWords.Has(stem[strings.LastIndexByte(stem, '.')+1:])
}

// isEnvName is true of ".env.local" and "prod.env". A name that also gives another format,
// such as "app.env.json" or "Dockerfile.env", is a file of that format.
func isEnvName(base, ext string) bool {
	format := filetype.ByPath(base).Kind
	if rest, ok := strings.CutPrefix(base, ".env"); ok && (rest == "" || strings.IndexByte(".-_~ ", rest[0]) >= 0) {
		return format != filetype.Code && ext != ".md" // .env.js reads the environment; it does not hold it
	}
	if ext == ".env" {
		stem := filetype.ByPath(strings.TrimSuffix(base, ext))
		return strings.Count(base, ".") > 1 || stem.Role != filetype.Config
	}
	return strings.Contains(base, ".env.") && format == filetype.Unknown
}

// IsKeyFile reports whether text is a secret as a whole, as opposed to a file that merely embeds
// one: a private key, whatever its name, or a lone value in a file that is named for it.
func IsKeyFile(name, text string) bool {
	return isPrivateKey(name, text) || isLoneSecret(strings.ToLower(name), strings.TrimSpace(text))
}

var (
	// How public keys and certificates begin: in PEM and PGP armour, OpenSSH, minisign, age and DNSSEC.
	publicKey = lazy.Regexp(`(?m)\A(?:ssh-|ecdsa-|age1|untrusted comment:.*public key)|^-----BEGIN (?:[A-Z ]*PUBLIC KEY|CERTIFICATE)| IN DNSKEY `)
	// The extensions of a file that holds one value.
	valueExtensions = wordset.Of(`.txt .secret .password .passwd .pass .pw .token`)
)

func isLoneSecret(name, text string) bool {
	base := path.Base(name)
	ext := path.Ext(base)
	if ext == ".key" {
		isPublic := publicKey().MatchString(text) && !strings.Contains(text, "PRIVATE KEY") || strings.Contains(base, "pub")
		return !isPublic && !isTemplateName(base, ext)
	}
	if ext != "" && ext != base && !valueExtensions.Has(ext) || len(text) > maxString || strings.ContainsAny(text, "\r\n") {
		return false
	}
	k := kindOf(strings.TrimSuffix(base, ".txt"))
	if folder := strings.TrimPrefix(path.Base(path.Dir(name)), "."); folder == "secrets" || folder == "secret" {
		if k >= ambiguous {
			return text != "" && !isPlaceholder(text)
		}
		k = max(k, ambiguous)
	}
	return k > opaque && k.holds(text, setting)
}

func isPrivateKey(name, text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	if strings.HasPrefix(text, "PuTTY-User-Key-File-") {
		return true
	}
	armoured := strings.HasPrefix(text, "-----BEGIN ") || strings.HasPrefix(text, "Bag Attributes") ||
		strings.EqualFold(path.Ext(name), ".pem")
	return armoured && (strings.Contains(text, "PRIVATE KEY-----") || strings.Contains(text, "PRIVATE KEY BLOCK-----"))
}

// A syntax says how a file writes a literal value.
type syntax int

const (
	code   syntax = iota // only in quotes: a bare word is a variable
	prose                // in any way, among words that are not values
	config               // bare or in quotes
)

func syntaxOf(name string) syntax {
	base := strings.ToLower(path.Base(name))
	if filetype.ByPath(base).Kind == filetype.Code {
		return code
	}
	// Any suffix counts, so that app.yml.example and Dockerfile.dev read as their originals.
	for i, part := range strings.Split(base, ".") {
		if i > 0 {
			part = "." + part
		} else if path.Ext(base) == ".md" {
			continue // config.md is about configuration
		}
		if kind := filetype.ByPath(part).Kind; kind == filetype.Settings || kind == filetype.Script {
			return config
		}
	}
	return prose
}

var (
	translationFolders = wordset.Of(`locale locales lang langs languages i18n l10n translations messages _locales`)
	languages          = wordset.Of(`ar cs da de el en es fi fr he hu it ja ko nb nl pl pt ro ru sv tr uk vi zh`)
	listingExtensions  = wordset.Of(`.po .pot .arb .resx .strings .xlf .xliff .ftl .lock .lockfile .sum`)
	manifests          = wordset.Of(`package.json package-lock.json pnpm-lock.yaml composer.json cargo.toml deno.json go.mod pubspec.yaml`)
	targetFiles        = wordset.Of(`makefile gnumakefile justfile procfile`)
)

// isListing reports whether a file's keys name labels, packages or scripts, so that
// "password" is given a word, a version or a command.
func isListing(name string) bool {
	name = strings.ToLower(name)
	base := path.Base(name)
	stem, _, _ := strings.Cut(base, ".")
	return stem == "strings" || strings.HasPrefix(stem, "messages") || manifests.Has(base) || listingExtensions.Has(path.Ext(base)) ||
		slices.ContainsFunc(strings.Split(path.Dir(name), "/"), translationFolders.Has) || isLocale(stem)
}

// isLockFile reports whether a file gives packages their checksums.
func isLockFile(name string) bool {
	ext := path.Ext(name)
	return ext == ".lock" || ext == ".lockfile" || ext == ".sum"
}

// hasTargets reports whether "name:" at the start of a line begins a rule.
func hasTargets(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem, _, _ := strings.Cut(base, ".")
	return targetFiles.Has(stem) || path.Ext(base) == ".mk"
}

// isLocale is true of "de" and "pt-br".
func isLocale(stem string) bool {
	isRegional := len(stem) == len("pt-br") && (stem[2] == '-' || stem[2] == '_')
	return (len(stem) == 2 || isRegional) && languages.Has(stem[:2])
}

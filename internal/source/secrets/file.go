package secrets

import (
	"path"
	"slices"
	"strings"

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
// as a whole: a private key, a key store, or a .env file that is not a template.
func IsFileName(name string) bool {
	base := strings.ToLower(path.Base(name))
	ext := path.Ext(base)
	if secretNames.Has(base) || keyExtensions.Has(ext) {
		return true
	}
	if isTemplateName(base, ext) {
		return false
	}
	if ext == ".key" {
		return !strings.Contains(base, "pub")
	}
	// A module such as .env.js or config.env.ts reads the environment; it does not hold it.
	return isEnvName(base) && filetype.ByPath(base).Kind != filetype.Code && ext != ".md"
}

// isTemplateName is true of ".env.example" and "app.example.env", but not of "sample-service.env".
func isTemplateName(base, ext string) bool {
	stem := strings.TrimSuffix(base, ext)
	return templateWords.Has(base[strings.LastIndexAny(base, ".-_")+1:]) ||
		ext != ".local" && templateWords.Has(stem[strings.LastIndexByte(stem, '.')+1:])
}

func isEnvName(base string) bool {
	rest, ok := strings.CutPrefix(base, ".env")
	if ok && (rest == "" || strings.IndexByte(".-_~ ", rest[0]) >= 0) {
		return true
	}
	return strings.HasSuffix(base, ".env") || strings.Contains(base, ".env.")
}

// IsKeyFile reports whether text is a private key file, whatever its name, as
// opposed to a file that merely embeds a key.
func IsKeyFile(name, text string) bool {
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

// Translations give words, not values, for keys such as "password".
var translationFolders = wordset.Of(`locale locales lang langs languages i18n l10n translations messages _locales`)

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

func isTranslation(name string) bool {
	name = strings.ToLower(name)
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem == "strings" || strings.HasPrefix(stem, "messages") ||
		slices.ContainsFunc(strings.Split(path.Dir(name), "/"), translationFolders.Has)
}

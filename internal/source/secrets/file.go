package secrets

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/wordset"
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
	return isEnvName(base) && !codeExtensions.Has(ext) && ext != ".md"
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

var (
	codeExtensions = wordset.Of(`.go .py .pyi .pyx .ipynb .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte
		.rb .rake .php .java .kt .kts .scala .groovy .gradle .cs .fs .vb .c .h .cc .cpp .cxx .hpp .hh .m .mm .s
		.rs .swift .dart .zig .lua .pl .pm .r .jl .ex .exs .erl .hs .ml .clj .tcl .sql .proto .graphql
		.tf .hcl .nix .css .scss .ps1`)
	configExtensions = wordset.Of(`.yml .yaml .toml .ini .cfg .conf .cnf .config .properties .json .jsonc .json5
		.jsonl .ndjson .xml .plist .env .tfvars .tfstate .service .sh .bash .zsh .bat .cmd .mk .dockerfile
		.envrc .flaskenv .npmrc .yarnrc .pypirc .netrc .s3cfg .boto .gitconfig .bashrc .zshrc .profile`)
	configNames = wordset.Of(`dockerfile containerfile makefile credentials config _netrc netrc`)
	// Translations give words, not values, for keys such as "password".
	translationFolders = wordset.Of(`locale locales lang langs languages i18n l10n translations messages _locales`)
)

func syntaxOf(name string) syntax {
	name = strings.ToLower(name)
	base := path.Base(name)
	if codeExtensions.Has(path.Ext(base)) {
		return code
	}
	// Any suffix counts, so that app.yml.example and Dockerfile.dev read as their originals.
	for i, part := range strings.Split(base, ".") {
		if i == 0 && configNames.Has(part) && path.Ext(base) != ".md" || i > 0 && configExtensions.Has("."+part) {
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

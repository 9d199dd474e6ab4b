package filetype

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// A Layer is a part of an application that a feature often touches, and that a path reveals.
type Layer uint8

// The layers.
const (
	NoLayer      Layer = iota
	Template           // markup that is filled in, and components such as Vue's
	Migration          // one step in a database's history
	Schema             // the present shape of a database or an API
	SourceLocale       // the messages as their authors write them, which is taken to be in English
	Translation        // the messages in any other language
)

var (
	templateExtensions = wordset.Of(`.erb .haml .slim .jbuilder .twig .latte .j2 .jinja .jinja2 .njk .liquid .mako
		.ejs .hbs .handlebars .mustache .pug .vue .svelte .astro .tmpl .gotmpl .gohtml .templ .tpl .phtml
		.cshtml .razor .jsp .ftl .ftlh .vm .eex .heex .mjml`)
	// In these folders a page is a template, whatever its syntax.
	templateFolders = wordset.Of(`templates template views layouts _layouts partials _includes`)

	schemaExtensions = wordset.Of(`.prisma .dbml .graphql .graphqls .proto`)
	// What Rails, Diesel, Drizzle, Laravel and plain SQL call the schema.
	schemaName = lazy.Regexp(`(?:^|[/_.-])(?:schema|structure)\.sql$|(?:^|/)schema\.(?:rb|rs)$|` +
		`(?:^|/)(?:db|database|drizzle)/(?:\w+_)?schema\.(?:rb|ts|js)$`)

	// A migration is numbered or dated, in a folder that says so. SQL and Liquibase need no such folder.
	migrationPath = lazy.Regexp(`(?:migrat[^/]*|alembic/versions)/(?:.*/)?(?:v|m|version|patch-?)?\d|` +
		`migrations/.*\.sql$|(?:^|/)v?\d[\d.]*[_-][^/]*\.sql$|(?:schema|db)/(?:.*/)?(?:db\.)?changelog[^/]*\.xml$`)
)

// LayerOf classifies a slash-separated path.
func LayerOf(name string) Layer {
	name = strings.ToLower(name)
	ext := path.Ext(name)
	switch locale, isCatalog := LocaleOf(name); {
	case isCatalog && (locale == "" || locale == "en" || locale == "en-us"):
		return SourceLocale
	case isCatalog:
		return Translation
	case templateExtensions.Has(ext), strings.HasSuffix(name, ".blade.php"), strings.HasSuffix(name, ".component.html"),
		ext == ".html" && slices.ContainsFunc(strings.Split(name, "/"), templateFolders.Has):
		return Template
	case strings.ContainsAny(name, "0123456789") && mayBeMigration(name) && migrationPath().MatchString(name):
		return Migration
	case schemaExtensions.Has(ext),
		(strings.Contains(name, "schema.") || ext == ".sql") && schemaName().MatchString(name):
		return Schema
	}
	return NoLayer
}

// mayBeMigration spares nearly every path the pattern.
func mayBeMigration(name string) bool {
	return strings.Contains(name, "migrat") || strings.Contains(name, "alembic/") ||
		strings.HasSuffix(name, ".sql") || strings.HasSuffix(name, ".xml")
}

package view

import (
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var (
	// A project keeps its own scripts in these folders too.
	scriptFolders = wordset.Of(`js javascript javascripts scripts css stylesheets lib libs plugins extern external deps`)
	// A project's own bundle may have a banner, and then has one of these names.
	ownNames = wordset.Of(`app application main index site script scripts style styles custom common`)

	release     = lazy.Regexp(`\d\.\d+\.\d`) // three parts, unlike "Apache License, Version 2.0"
	legalNotice = lazy.Regexp(`licen[cs]e|copyright|\(c\)|©`)
	bannerWord  = lazy.Regexp(`[a-z][a-z0-9]+`)
	// These may stand before a library's name in its banner.
	bannerOpeners = wordset.Of(`license preserve http https www the`)
)

// isLibraryCopy reports whether a script or style sheet opens with the banner of a library's
// release: the name that the file has, a version, a licence, and an address or a mark for minifiers.
func isLibraryCopy(n fileName, text string) bool {
	isAsset := n.under(assetFolders)
	if !bundleExtensions.Has(n.ext) || len(text) <= smallFile || !isAsset && !n.under(scriptFolders) {
		return false
	}
	banner := strings.ToLower(strings.Join(openingComments(text[:smallFile], false), "\n"))
	isPublished := hasAnyPrefix(banner, []string{"/*!", "//!"}) || strings.Contains(banner, "://")
	name := bannerWord().FindString(n.base)
	isRelease := isPublished && release().MatchString(banner) && legalNotice().MatchString(banner)
	if !isRelease || name == "" || ownNames.Has(name) {
		return false
	}
	words := slices.DeleteFunc(bannerWord().FindAllString(banner, -1), bannerOpeners.Has)
	at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, name) })
	// In a library's own source the banner names the project first, and then the file.
	return at == 0 || at > 0 && isAsset && words[at] == name && !strings.Contains(banner, n.base)
}

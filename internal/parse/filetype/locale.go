package filetype

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var (
	// These formats hold nothing but messages.
	catalogExtensions = wordset.Of(`.po .pot .xlf .xliff .arb .resx .strings .stringsdict .xcstrings`)
	// These hold messages when they are named for a language, in a folder of locales.
	dataExtensions = wordset.Of(`.json .json5 .yml .yaml .toml .ini .xml .properties .ftl`)
	codeExtensions = wordset.Of(`.js .mjs .ts .php`)

	localeFolders = wordset.Of(`locale locales _locales lang langs i18n l10n intl translation translations`)
	// Code in these is as often about something else: languages/cs.js highlights C#.
	dataLocaleFolders = wordset.Of(`language languages messages strings localization localizations`)

	// localeTag matches de, pt_br, zh-hant-tw, sr@latin and Android's bn-rbd. Most three-letter
	// codes are also words, so only those that applications are commonly translated into count.
	localeTag = lazy.Regexp(`^([a-z]{2}|ast|ber|ckb|fil|gsw|kab|szl|yue)` +
		`(?:[-_@](?:r?[a-z]{2}|\d{3}|han[st]|latn|latin|cyrl|swiss|formal|informal))*$`)
	androidStrings = lazy.Regexp(`(?:^|/)values(?:-(?:b\+)?([^/]+))?/(?:strings|plurals)[^/]*\.xml$`)
)

// LocaleOf reports whether a slash-separated path is that of a catalog of messages. It returns
// the catalog's locale as in "pt-br", or "" for the default one, which names none.
func LocaleOf(name string) (locale string, isCatalog bool) {
	name = strings.ToLower(name)
	ext := path.Ext(name)
	isData := dataExtensions.Has(ext)
	if !isData && !catalogExtensions.Has(ext) && !codeExtensions.Has(ext) {
		return "", false
	}
	if ext == ".xml" {
		if m := androidStrings().FindStringSubmatch(name); m != nil {
			return firstLocale([]string{strings.ReplaceAll(m[1], "+", "-")}), true
		}
	}
	folders := strings.Split(path.Dir(name), "/")
	stem := strings.TrimSuffix(path.Base(name), ext)
	at := slices.IndexFunc(folders, func(f string) bool {
		return localeFolders.Has(f) || isData && dataLocaleFolders.Has(f)
	})
	isBundle := ext == ".properties" && strings.HasPrefix(stem, "messages")
	if at < 0 && !isBundle && !catalogExtensions.Has(ext) {
		return "", false
	}
	// The locale is a folder, as in de/common.json, or else ends the name, as in messages.de and app_pt_br.
	var places []string
	hasLocaleFolder := at >= 0 || slices.Contains(folders, "lc_messages")
	for _, folder := range folders[at+1:] {
		if tag, isApple := strings.CutSuffix(folder, ".lproj"); hasLocaleFolder || isApple {
			places = append(places, tag)
		}
	}
	places = append(places, stem)
	for i, c := range stem {
		if c == '.' || (c == '_' || c == '-') && !codeExtensions.Has(ext) {
			places = append(places, stem[i+1:])
		}
	}
	locale = firstLocale(places)
	return locale, locale != "" || isBundle || catalogExtensions.Has(ext)
}

// firstLocale returns the first of some names that is a locale, or "".
func firstLocale(names []string) string {
	for _, name := range names {
		if m := localeTag().FindStringSubmatch(name); m != nil {
			if _, err := language.ParseBase(m[1]); err == nil {
				return strings.ReplaceAll(name, "_", "-")
			}
		}
	}
	return ""
}

// IsExtracted reports whether a catalog's format is one that tools fill with the messages in the code.
func IsExtracted(name string) bool {
	return slices.Contains([]string{".po", ".pot", ".xlf", ".xliff"}, strings.ToLower(path.Ext(name)))
}

// languageCodes has the English names of the languages that applications are most often translated into.
var languageCodes = map[string]string{
	"arabic": "ar", "bulgarian": "bg", "catalan": "ca", "chinese": "zh", "croatian": "hr", "czech": "cs",
	"danish": "da", "dutch": "nl", "estonian": "et", "finnish": "fi", "french": "fr", "german": "de", "greek": "el",
	"hebrew": "he", "hindi": "hi", "hungarian": "hu", "indonesian": "id", "italian": "it", "japanese": "ja",
	"korean": "ko", "norwegian": "nb", "persian": "fa", "polish": "pl", "portuguese": "pt", "romanian": "ro",
	"russian": "ru", "serbian": "sr", "slovak": "sk", "slovenian": "sl", "spanish": "es", "swedish": "sv",
	"thai": "th", "turkish": "tr", "ukrainian": "uk", "vietnamese": "vi",
}

// LocalesIn returns the locales that a text names: as in "German", "pt-BR" or "the de locale".
func LocalesIn(text string) map[string]bool {
	isAboutLocales := wordset.Of(`locale locales translation translations`).Has
	isSeparator := func(c rune) bool { return (c < 'a' || c > 'z') && c != '-' && c != '_' }
	words := strings.FieldsFunc(strings.ToLower(text), isSeparator)
	locales := map[string]bool{}
	for i, word := range words {
		if code, ok := languageCodes[word]; ok {
			locales[code] = true
		} else if strings.ContainsAny(word, "-_") || i+1 < len(words) && isAboutLocales(words[i+1]) {
			locales[firstLocale(words[i:i+1])] = true
		}
	}
	delete(locales, "")
	return locales
}

package grammar

import "maps"

// languages is the table. An entry stands in the file of its family.
var languages = []*Language{
	goLanguage, pythonLanguage, javascriptLanguage, typescriptLanguage, tsxLanguage, rustLanguage,
	javaLanguage, cLanguage, cppLanguage, csharpLanguage, rubyLanguage, phpLanguage,
	kotlinLanguage, swiftLanguage, scalaLanguage, bashLanguage, luaLanguage,
}

// merged returns the entries of two maps, for a language that extends another.
func merged[V any](base, more map[string]V) map[string]V {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

package snapshot

import "testing"

func TestSkippedFilesThatAreAdmitted(t *testing.T) {
	const generated = "// @generated\n"
	for _, c := range []struct {
		files           map[string]string
		intent, skipped string
	}{
		{map[string]string{"gen/a.go": generated, "b.go": generated}, "what does `gen/a.go:3` do?", "b.go"},
		{map[string]string{"gen/a.go": generated, "b.go": generated}, "Explain a.go.", "b.go"},
		{map[string]string{"vendor/a.go": "", "x/a.go": ""}, "explain a.go", "vendor/a.go"},
		{map[string]string{".env": "A=1", "a.min.js": ""}, "show .env and a.min.js", ".env a.min.js"},

		{map[string]string{"lang/en.json": "{}", "lang/de.json": "{}"}, "reword it", "lang/de.json"},
		{map[string]string{"lang/en.json": "", "lang/de-AT.json": "", "lang/fr.json": ""}, "in German", "lang/fr.json"},
		{map[string]string{"lang/en.js": "", "lang/de.js": "", "lang/is.js": ""}, "the de locale is bad", "lang/is.js"},
		{map[string]string{"lang/zh.json": "{}", "po/de.po": ""}, "reword it", "po/de.po"},
	} {
		s, _ := (&disk{files: c.files}).take(t, newCache(nil), Options{Intent: c.intent})
		if got := paths(s.Skipped); got != c.skipped {
			t.Errorf("%q: skipped %q, want %q", c.intent, got, c.skipped)
		}
	}
}

package git

import "testing"

func TestSettings(t *testing.T) {
	text := "# comment = 1\r\n[Core] Bare\r\n\tA = one two  ; comment\n[color.Diff]\nb=\" x#\\\"\"y\\\n z\n" +
		"[url \"Git\\\"Hub]\"]\nc=Ren\xe9\\t\nd =\ne # comment"
	want := `core.bare=true|core.a=one two|color.diff.b= x#"y z|url.Git"Hub].c=Ren` + "\xe9\t" + `|url.Git"Hub].d=|url.Git"Hub].e=true|`
	var got string
	for key, value := range settings(text) {
		got += key + "=" + value + "|"
	}
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

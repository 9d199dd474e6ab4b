package git

import (
	"bytes"

	"resident/internal/base/lazy"
)

// A Conversion is what git does to a file's text when it stores it. No line is added or removed.
type Conversion struct {
	// CRLF becomes LF, and Ident takes the id out of "$Id: ... $".
	CRLF, Ident bool
}

var expandedIdent = lazy.Regexp(`\$Id:[^$\n]*\$`)

// Apply returns a text as git would store it.
func (c Conversion) Apply(text []byte) []byte {
	if c.CRLF {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if c.Ident {
		text = expandedIdent().ReplaceAllLiteral(text, []byte("$Id$"))
	}
	return text
}

// Attributes are those of gitattributes(5) that decide a conversion. "true" is set, "false" unset, and "" unspecified.
type Attributes struct{ Text, EOL, Ident string }

// Conversion returns how git would store some text, at a path for which the index has a blob or "".
func (d *Database) Conversion(a Attributes, text []byte, staged string) Conversion {
	c := Conversion{Ident: a.Ident == "true"}
	switch {
	case a.Text == "false" || !bytes.Contains(text, []byte("\r\n")):
	case a.Text == "true" || a.Text == "input" || a.Text != "auto" && (a.EOL == "lf" || a.EOL == "crlf"):
		c.CRLF = true
	case a.Text == "auto" || d.Setting("core.autocrlf", false):
		// Where git has to guess, it leaves alone a file that was stored with CRLF.
		old, _ := d.Blob(staged, maxObjectBytes) // a missing one has none
		c.CRLF = isText(text) && (!isText(old) || !bytes.Contains(old, []byte("\r\n")))
	}
	return c
}

func isText(data []byte) bool {
	return bytes.IndexByte(data, 0) < 0 && bytes.Count(data, []byte("\r")) == bytes.Count(data, []byte("\r\n"))
}

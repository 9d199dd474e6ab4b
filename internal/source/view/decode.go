package view

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// How a text differs from its file when some bytes could not be decoded.
const (
	notUTF8         = "not valid UTF-8"
	notAsDeclared   = "not valid in that encoding"
	unknownEncoding = "unknown encoding attribute"
)

// Undecoded reports whether U+FFFD stands in the text for some of the file's bytes.
func (v View) Undecoded() bool {
	return slices.Contains(v.Altered, notUTF8) || slices.Contains(v.Altered, notAsDeclared)
}

// decode returns the text of data and how it differs from data, or false for a
// binary. A byte-order mark decides, then the declared encoding. Nothing is guessed.
func decode(data []byte, declared string, name fileName) (text string, altered []string, ok bool) {
	charset, known := encodingNamed(declared)
	var decoder transform.Transformer = charset.NewDecoder()
	if !strings.HasPrefix(strings.ToLower(declared), "utf-32") { // whose mark starts like UTF-16's
		decoder = unicode.BOMOverride(decoder)
	}
	decoded, _, err := transform.Bytes(decoder, data)
	if err != nil || isBinary(decoded, name) {
		return "", nil, false
	}
	switch {
	case bytes.Equal(decoded, data):
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		altered = append(altered, "byte-order mark")
	case charset == encoding.Nop:
		altered = append(altered, "UTF-16")
	default:
		altered = append(altered, "decoded from "+declared)
		if bytes.ContainsRune(decoded, utf8.RuneError) {
			altered = append(altered, notAsDeclared)
		}
	}
	if utf8.Valid(decoded) {
		return string(decoded), altered, true
	}
	altered = append(altered, notUTF8)
	if !known {
		altered = append(altered, unknownEncoding)
	}
	return strings.ToValidUTF8(string(decoded), "\uFFFD"), altered, true
}

// iconvNames are names that git takes from iconv, or adds, and that neither index has.
var iconvNames = map[string]string{
	"": "utf-8", "utf-16le-bom": "utf-16le", "utf-16be-bom": "utf-16be", "latin-1": "latin1", "shiftjis": "shift_jis",
	"cp932": "shift_jis", "eucjp": "euc-jp", "euckr": "euc-kr", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
}

// encodingNamed returns [encoding.Nop] for UTF-8, and for a name that it does not know.
func encodingNamed(name string) (charset encoding.Encoding, known bool) {
	name = strings.ToLower(name)
	switch name {
	case "utf-32", "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM), true
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), true
	}
	name = cmp.Or(iconvNames[name], name)
	charset, err := htmlindex.Get(name)
	if err != nil || charset == encoding.Replacement {
		charset, _ = ianaindex.IANA.Encoding(name) // nil for a name that it lacks
	}
	if charset == nil || charset == unicode.UTF8 {
		return encoding.Nop, charset != nil
	}
	return charset, true
}

// isPointer reports whether text stands for content that Git LFS or git-annex has not fetched.
func isPointer(text string) bool {
	const maxPointer = 1024 // from the Git LFS specification
	lfs := strings.HasPrefix(text, "version https://git-lfs.github.com/spec/") && strings.Contains(text, "\noid sha256:")
	annex := strings.HasPrefix(text, "/annex/objects/") && !strings.Contains(strings.TrimSpace(text), "\n")
	return len(text) < maxPointer && (lfs || annex)
}

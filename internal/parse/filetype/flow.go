package filetype

import (
	"strings"

	"resident/internal/base/lazy"
)

// flowAsTSX gives JavaScript that has Flow's types to the TSX grammar, which reads
// them once the few marks that only Flow has are overwritten.
func flowAsTSX(text string) []Embedded {
	if !hasFlowTypes(text) {
		return nil
	}
	code := []byte(text)
	for _, m := range flowOnly().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(m); group += 2 {
			for i := m[group]; i < m[group+1]; i++ {
				code[i] = ' '
			}
		}
	}
	return []Embedded{{Language: "tsx", Text: string(code), Close: len(text)}}
}

// Each group of flowOnly is overwritten.
var flowOnly = lazy.Regexp(`(?m)` + strings.Join([]string{
	`\{(\|)|(\|)\}`,                      // an exact object
	`(?:[:<,=|]|=>) ?(\?)[\w({$]`,        // a type that may be null
	`^[ \t]*([+-])[\w\[][\w ]*\??:`,      // a property's variance
	`^[ \t]*(\.\.\.[\w$.<>]*,?)$`,        // an inexact or spread object
	`\b(opaque) type [\w$]+(: [^=\n]+)?`, // with its supertype
	`^(declare) export `,
	`^import (typeof) `,
}, "|"))

// hasFlowTypes reports whether a text has Flow's pragma in its opening comment, or a
// line that starts as no JavaScript does.
func hasFlowTypes(text string) bool {
	const longestHeader = 1000
	if strings.Contains(text[:min(len(text), longestHeader)], "@flow") {
		return true
	}
	for line := range strings.Lines(text) {
		if line[0] < 'd' { // indented, or no keyword
			continue
		}
		first, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(line, "export "), "import "), " ")
		switch first {
		case "type", "opaque", "interface", "declare":
			if rest != "" && rest[0] >= 'A' && !strings.HasPrefix(rest, "from ") {
				return true
			}
		}
	}
	return false
}

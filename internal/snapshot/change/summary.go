package change

import (
	"fmt"
	"strconv"
	"strings"

	"resident/internal/format"
	"resident/internal/source/secrets"
)

// Summary is a file's line in the list of changed files, with at most so many of
// its definitions.
func (f *File) Summary(definitions int) string {
	var text strings.Builder
	text.WriteString(format.Path(f.Path) + " " + string(f.Status))
	if f.From != "" {
		text.WriteString(" from " + format.Path(f.From))
	}
	if added, removed := f.Counts(); added+removed > 0 {
		fmt.Fprintf(&text, " +%d -%d", added, removed)
	}
	if f.Note != "" {
		text.WriteString(" (" + f.Note + ")")
	}
	if definitions == 0 || f.Status == Deleted { // That may have been moved out of sight.
		return text.String()
	}
	more := 0
	for touch := range Introduced + 1 {
		lead := "; " + touch.String() + ": "
		for _, t := range f.Definitions {
			switch name := Qualified(t.Definition); {
			case t.Touch != touch || t.Inner:
			case definitions == 0:
				more++
			default:
				if strings.ContainsAny(name, " ;\"\r\n") {
					name = strconv.Quote(name)
				}
				text.WriteString(lead + name)
				lead, definitions = " ", definitions-1
			}
		}
	}
	if more > 0 {
		fmt.Fprintf(&text, "; %d more", more)
	}
	return text.String()
}

// OldText returns the lines that a hunk removed, or "" if they may not be shown.
func (f *File) OldText(h Hunk) string {
	was := f.Was.Text(h.Was)
	// A deleted file may have been moved out of sight, and a secret may be masked only in its new spelling.
	if f.Status == Deleted || strings.Count(f.Now.Text(h.Now), secrets.Marker) > strings.Count(was, secrets.Marker) {
		return ""
	}
	return was
}

package intent

import (
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"resident/internal/base/lazy"
)

// A Place is a file that an intent points at, perhaps from a stack trace or a link.
type Place struct {
	// Path has forward slashes. It may be longer or shorter than the tree's own.
	Path string
	// Line is 0 if none was given.
	Line int
	// Function is set where a stack frame names one.
	Function string
}

// A long trace repeats itself; this many places say all that it has to say.
const maxPlaces = 400

// What follows a path in Python, PHP, Ruby, compiler and link notation.
var position = lazy.Regexp("^(?:\", line |:|#L|\\(| on line | line |:line )(\\d{1,7})(?:(?:, in |:in [`'](?:block in )?(?:[\\w:]+[#.])?)(\\w+))?|^ in (\\w+)\\(")

func findPlaces(text string) []Place {
	var places []Place
	for i := 0; i < len(text) && len(places) < maxPlaces; i++ {
		start := i
		for i < len(text) && isPathByte(text[i]) {
			i++
		}
		path := strings.ReplaceAll(strings.TrimRight(text[start:i], ".-"), `\`, "/")
		if !strings.ContainsAny(path, "./") && !strings.HasSuffix(path, "file") {
			continue
		}
		places = append(places, placeBefore(path, text[i:]))
	}
	return places
}

// placeBefore reads the position that may open the text after a path.
func placeBefore(path, after string) Place {
	place := Place{Path: path}
	const longestPosition = 160
	if m := position().FindStringSubmatch(after[:min(len(after), longestPosition)]); m != nil {
		place.Line, _ = strconv.Atoi(m[1])
		place.Function = m[2] + m[3]
	}
	return place
}

// PlacesAmong returns the Places, and then the files among paths that only the
// tree can mark off from the text around them: those whose names hold spaces,
// brackets, or letters of a script that is written without spaces.
func (in *Intent) PlacesAmong(paths iter.Seq[string]) []Place {
	byBase, longest := map[string][]string{}, 0
	for p := range paths {
		if !isPlainPath(p) {
			base := norm.NFC.String(path.Base(p))
			byBase[base], longest = append(byBase[base], p), max(longest, len(base))
		}
	}
	places := slices.Clip(in.Places)
	if longest == 0 {
		return places
	}
	text := norm.NFC.String(strings.ReplaceAll(in.Text, `\`, "/"))
	for _, span := range extension().FindAllStringIndex(text, maxPlaces) {
		end := span[1]
		start := max(0, end-longest)
		for start < span[0] && byBase[text[start:end]] == nil {
			start++
		}
		spelled := ""
		for _, p := range byBase[text[start:end]] {
			if tail := spelledTail(p, text[:end]); len(tail) > len(spelled) {
				spelled = tail
			}
		}
		if !isPlainPath(spelled) {
			places = append(places, placeBefore(spelled, text[end:]))
		}
	}
	return places
}

var extension = lazy.Regexp(`\.[A-Za-z0-9]+`)

// spelledTail returns as many of a path's last names as end the text.
func spelledTail(p, text string) string {
	for p != "" && !strings.HasSuffix(text, norm.NFC.String(p)) {
		_, p, _ = strings.Cut(p, "/")
	}
	return p
}

func isPlainPath(p string) bool {
	for i := range len(p) {
		if !isPathByte(p[i]) {
			return false
		}
	}
	return true
}

func isPathByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '-' && c <= '9' || c == '_' || c == '\\'
}

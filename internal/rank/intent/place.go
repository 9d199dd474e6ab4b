package intent

import (
	"regexp"
	"strconv"
	"strings"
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
var position = regexp.MustCompile("^(?:\", line |:|#L|\\(| on line | line |:line )(\\d{1,7})(?:(?:, in |:in [`'](?:block in )?(?:[\\w:]+[#.])?)(\\w+))?|^ in (\\w+)\\(")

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
		place := Place{Path: path}
		const longestPosition = 160
		if m := position.FindStringSubmatch(text[i:min(len(text), i+longestPosition)]); m != nil {
			place.Line, _ = strconv.Atoi(m[1])
			place.Function = m[2] + m[3]
		}
		places = append(places, place)
	}
	return places
}

func isPathByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '-' && c <= '9' || c == '_' || c == '\\'
}

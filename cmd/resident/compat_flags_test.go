//go:build unix

package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestCompatFlags(t *testing.T) {
	t.Parallel()
	now := flagFacts(t)
	forEachRelease(t, func(t *testing.T, r release) { now.wantAll(t, r.read("flags.txt")) })
}

var (
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z][\w-]*) +[A-Z]`)
	helpFlag    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  +(.*)$`)
	helpDefault = regexp.MustCompile(`\(default:? ([^()]*)\)$`)
	helpNumber  = regexp.MustCompile(`\b\d+\b`)
)

// flagFacts reads the help of every command. The name of a flag's type is left
// out, since a flag may come to take more; the scripts try the old values.
func flagFacts(t *testing.T) facts {
	f := facts{}
	for queue := []string{"resident"}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		f.add("%s is a command", name)
		help := command(t, append(strings.Fields(name)[1:], "--help")...).output(0)
		_, help, _ = strings.Cut(help, "Usage:")
		for _, m := range helpCommand.FindAllStringSubmatch(help, -1) {
			queue = append(queue, name+" "+m[1])
		}
		for _, m := range helpFlag.FindAllStringSubmatch(help, -1) {
			short, long, value, usage := m[1], m[2], m[3], m[4]
			if short != "" {
				f.add("%s %s is also %s", name, long, short)
			}
			kind := "takes a value"
			if value == "" {
				kind = "is a switch"
			}
			f.add("%s %s %s, default %q", name, long, kind, defaultIn(usage))
		}
	}
	return f
}

// defaultIn returns a flag's default. Of one told in prose, only the numbers count.
func defaultIn(usage string) string {
	m := helpDefault.FindStringSubmatch(usage)
	switch {
	case m == nil:
		return ""
	case strings.Contains(m[1], " "):
		return strings.Join(helpNumber.FindAllString(m[1], -1), " ")
	}
	return strings.Trim(m[1], `"[]`)
}

package cli

import (
	"fmt"
	"strings"

	"resident/internal/engine"
)

// asFlags spells an argument that a refusal suggests, quoted for a shell.
func asFlags(a engine.Argument) string {
	if a.Name == "path" {
		return "" // a command's PATH is its root, so another would change every ref
	}
	values, ok := a.Value.([]string)
	if !ok {
		values = []string{fmt.Sprint(a.Value)}
	}
	var flags []string
	for _, v := range values {
		if strings.ContainsAny(v, "*?[]{}()<>|&;$`\\'\"~#! ") {
			v = "'" + strings.ReplaceAll(v, "'", `'\''`) + "'"
		}
		flags = append(flags, "--"+a.Name+" "+v)
	}
	return strings.Join(flags, " ")
}

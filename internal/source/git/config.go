package git

import (
	"cmp"
	"iter"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
)

// maxConfigFiles ends a cycle of includes.
const maxConfigFiles = 64

// A config is git's settings for one repository, by lower-case "section.key".
// Its values are only ever compared or opened as files, never run.
type config struct {
	values map[string]string
	in     Files
	gitDir string // empty outside a repository
	files  int
}

// readConfig reads the files that git would, weakest first.
func readConfig(in Files, gitDir, commonDir string) *config {
	c := &config{values: map[string]string{}, in: in, gitDir: gitDir}
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		c.include(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		c.include(global)
	} else {
		c.include(xdgFile("config"))
		c.include(expandHome("~/.gitconfig"))
	}
	if gitDir != "" {
		c.include(filepath.Join(commonDir, "config"))
		if isTrue(c.values["extensions.worktreeconfig"]) {
			c.include(filepath.Join(gitDir, "config.worktree"))
		}
	}
	for key, value := range environmentSettings() {
		c.set(key, value, "")
	}
	return c
}

// environmentSettings yields GIT_CONFIG_COUNT's pairs, and then those that
// "git -c" hands to the programs that it runs.
func environmentSettings() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
		for i := range count {
			key, ok := os.LookupEnv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
			if !ok || !yield(canonicalKey(key), os.Getenv("GIT_CONFIG_VALUE_"+strconv.Itoa(i))) {
				return
			}
		}
		for _, word := range shellWord().FindAllString(os.Getenv("GIT_CONFIG_PARAMETERS"), -1) {
			key, value, ok := strings.Cut(shellQuotes.Replace(word), "=")
			if !ok {
				value = "true"
			}
			if !yield(canonicalKey(key), value) {
				return
			}
		}
	}
}

// Git writes each parameter as 'key'='value' or 'key=value', quoted for a shell.
var (
	shellWord   = lazy.Regexp(`(?:'[^']*'|\\['!]|=)+`)
	shellQuotes = strings.NewReplacer(`'\''`, "'", `'\!'`, "!", "'", "")
)

// canonicalKey puts all but a key's subsection in lower case.
func canonicalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

func (c *config) include(path string) {
	c.files++
	if path == "" || c.files > maxConfigFiles {
		return
	}
	for key, value := range settings(c.in.Text(path)) {
		c.set(key, value, filepath.Dir(path))
	}
}

// set takes one setting from a file of dir.
func (c *config) set(key, value, dir string) {
	if strings.HasSuffix(key, ".fetch") { // A remote's refspecs add up.
		value = c.values[key] + " " + value
	}
	c.values[key] = value
	condition, conditional := strings.CutPrefix(key, "includeif.")
	condition, isPath := strings.CutSuffix(condition, ".path")
	if key == "include.path" || conditional && isPath && c.holds(condition, dir) {
		c.include(resolve(dir, expandHome(value)))
	}
}

// holds evaluates the condition of an includeIf section in a file of dir.
func (c *config) holds(condition, dir string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if c.gitDir == "" {
		return false
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir", "gitdir/i":
		if pattern = expandHome(pattern); strings.HasPrefix(pattern, "./") {
			pattern = filepath.Join(dir, pattern)
		} else if !filepath.IsAbs(pattern) {
			pattern = "**/" + pattern
		}
		// The git directory's path has no symlinks, so the pattern's must go too.
		if fixed, isTree := strings.CutSuffix(filepath.ToSlash(pattern), "/**"); isTree && filepath.IsAbs(fixed) {
			if resolved, err := filepath.EvalSymlinks(fixed); err == nil {
				pattern = resolved + "/**"
			}
		}
		fold := Folding{ignoreCase: kind == "gitdir/i"}
		return wildmatch(fold.Patterns(filepath.ToSlash(pattern)), fold.Apply(filepath.ToSlash(c.gitDir)))
	case "onbranch":
		branch, ok := strings.CutPrefix(firstLine(c.in.Text(filepath.Join(c.gitDir, "HEAD"))), "ref: refs/heads/")
		return ok && wildmatch(pattern, branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(pattern, "remote.*.url:")
		for key, url := range settings(c.in.Text(filepath.Join(commonDirOf(c.in, c.gitDir), "config"))) {
			if ok && strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") && wildmatch(pattern, url) {
				return true
			}
		}
	}
	return false
}

// globalFile returns the text of the global ignore or attributes file: the one
// that key names, or else the one of that name in git's own folder.
func (c *config) globalFile(key, name, workTree string) string {
	path, ok := c.values[key]
	if !ok {
		return c.in.Text(xdgFile(name))
	}
	return c.in.Text(resolve(workTree, expandHome(path)))
}

// settings yields the keys and values of a file in git-config(1)'s syntax. It is
// lenient: go-git's decoder gives up on files that git accepts (a byte-order
// mark, "[color.diff]", a name in Latin-1), and ignored files would then show.
func settings(text string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		section, rest := "", strings.ReplaceAll(text, "\r\n", "\n")
		for {
			if rest = strings.TrimLeft(rest, " \t\n"); rest == "" {
				return
			}
			if rest[0] == '[' {
				section, rest = cutSection(rest[1:])
				continue
			}
			end := strings.IndexAny(rest, "=#;\n")
			if end < 0 {
				end = len(rest)
			}
			name, value := strings.ToLower(strings.TrimSpace(rest[:end])), "true"
			if after, ok := strings.CutPrefix(rest[end:], "="); ok {
				value, rest = cutValue(after)
			} else {
				_, rest, _ = strings.Cut(rest, "\n")
			}
			if name != "" && !yield(section+"."+name, value) {
				return
			}
		}
	}
}

// cutSection reads `name]` or `name "subsection"]`.
func cutSection(text string) (section, rest string) {
	end := strings.IndexAny(text, "\"]\n")
	if end < 0 {
		return "", ""
	}
	section = strings.ToLower(strings.TrimSpace(text[:end]))
	if text[end] != '"' {
		return section, text[end+1:]
	}
	var subsection []byte
	for end++; end < len(text) && text[end] != '"' && text[end] != '\n'; end++ {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
		subsection = append(subsection, text[end])
	}
	return section + "." + string(subsection), strings.TrimPrefix(text[end:], `"]`)
}

// cutValue reads what follows "=", to the end of its last line.
func cutValue(text string) (value, rest string) {
	var out []byte
	quoted, solid := false, 0 // solid is the length without trailing blanks
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\n' || !quoted && (b == '#' || b == ';'):
			_, rest, _ = strings.Cut(text[i:], "\n")
			return string(out[:solid]), rest
		case !quoted && (b == ' ' || b == '\t'):
			if len(out) > 0 {
				out = append(out, b)
			}
			continue
		case b == '"':
			quoted = !quoted
		case b == '\\' && i+1 < len(text):
			i++
			if at := strings.IndexByte("ntb", text[i]); at >= 0 {
				out = append(out, "\n\t\b"[at])
			} else if text[i] != '\n' {
				out = append(out, text[i])
			}
		default:
			out = append(out, b)
		}
		solid = len(out)
	}
	return string(out[:solid]), ""
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}

func xdgFile(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return expandHome("~/.config/git/" + name)
}

// expandHome replaces a leading "~" or "~user". It gives "" if there is no such home.
func expandHome(path string) string {
	if !strings.HasPrefix(path, "~") {
		return path
	}
	name, rest, _ := strings.Cut(path[1:], "/")
	home := os.Getenv("HOME") // Git prefers it on Windows too.
	if name != "" {
		account, err := user.Lookup(name)
		if err != nil {
			return ""
		}
		home = account.HomeDir
	} else if home == "" {
		if home, _ = os.UserHomeDir(); home == "" {
			return ""
		}
	}
	return filepath.Join(home, rest)
}

func resolve(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSuffix(line, "\r")
}

package walk

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 10, "how many random trees to compare with git")

var (
	randomFolders  = []string{"a", "b", "a.d", "build", "x y", "é"}
	randomFiles    = []string{"f", "a0", "a-", "g.log", "h.go", "#x", "!y", "[z]", "中.txt"}
	randomPatterns = []string{
		"a", "b", "a*", "a.?", "build", "x y", `x\ y`, "é", "f", "*.log", "*.go", "[fg]*", "[!a]", `\#x`, `\!y`, `\[z]`,
		"*", "**", "*.txt", "#x",
	}
)

// A shuffler makes random changes to a work tree.
type shuffler struct {
	tree
	*rand.Rand
	written []string
}

func (s *shuffler) pick(from []string) string { return from[s.IntN(len(from))] }

func (s *shuffler) folder() string {
	folder := "."
	for range s.IntN(4) {
		folder = path.Join(folder, s.pick(randomFolders))
	}
	return folder
}

func (s *shuffler) pattern() string {
	pattern := s.pick(randomPatterns)
	for s.IntN(4) == 0 {
		pattern += "/" + s.pick(randomPatterns)
	}
	return s.pick([]string{"", "", "", "!", "!", "/", "!/", "**/"}) + pattern + s.pick([]string{"", "", "", "/", "/", " "})
}

func (s *shuffler) lines(suffixes ...string) string {
	var text string
	for range s.IntN(5) {
		text += s.pattern() + s.pick(suffixes) + s.pick([]string{"\n", "\r\n"})
	}
	return text
}

func (s *shuffler) change() {
	switch n := s.IntN(20); {
	case n < 11 || len(s.written) == 0:
		s.written = append(s.written, path.Join(s.folder(), s.pick(randomFiles)))
		s.write(s.written[len(s.written)-1])
	case n < 15:
		s.write(path.Join(s.pick([]string{".", s.folder(), path.Dir(s.pick(s.written))}), ".gitignore") + "=" + s.lines(""))
	case n < 16:
		s.write(s.pick([]string{".git/info/exclude", "../home/.config/git/ignore"}) + "=" + s.lines(""))
	case n < 18:
		s.write(path.Join(s.pick([]string{".", s.pick(randomFolders)}), ".gitattributes") + "=" +
			s.lines(" linguist-vendored", " -linguist-vendored", " !linguist-vendored"))
	case n < 19:
		s.remove(s.pick(s.written))
	default:
		s.remove(path.Join(s.pick(randomFolders), s.folder()))
	}
}

// gitFiles returns what git shows, in the form that wantList takes.
func gitFiles(tr tree) (paths, described []string) {
	paths = strings.Split(tr.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00")
	paths = slices.Sorted(slices.Values(paths[:len(paths)-1]))
	for _, name := range paths {
		if _, err := os.Lstat(tr.path(name)); err != nil {
			name += ": deleted"
		}
		described = append(described, name)
	}
	return paths, described
}

// One Root follows each tree through its changes, so a stale cache shows too.
func TestSameFilesAsGit(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := &shuffler{tree: newTree(t), Rand: rand.New(rand.NewPCG(seed, 4))}
			s.git("init", "--template=")
			root := s.trusting()
			for round := range 8 {
				s.tick()
				for range 1 + s.IntN(40>>(round%4)) {
					s.change()
				}
				if s.IntN(2) == 0 {
					s.git("update-index", "--add", "--remove", "--", s.pick(s.written), s.pick(s.written), s.pick(s.written))
				}

				paths, want := gitFiles(s.tree)
				wantList(t, root, ".", want...)
				for _, name := range s.written {
					if _, err := root.Stat(name); (err == nil) != slices.Contains(paths, name) {
						t.Fatalf("Stat(%q) gives error %v, but git shows %q", name, err, paths)
					}
				}
				if round%4 == 3 {
					compareAttributes(s.tree, root)
					compareSubfolder(s.tree, s.pick(randomFolders))
				}
			}
		})
	}
}

func compareAttributes(tr tree, root *Root) {
	entries, err := root.List(tr.Context(), ".")
	must(tr, err)
	args := []string{"check-attr", "-z", "linguist-vendored", "--", "unused"}
	for _, e := range entries {
		args = append(args, e.Path)
	}
	fields := strings.Split(tr.git(args...), "\x00")[3:] // path, attribute, state
	for i, e := range entries {
		if got, want := []string{"unspecified", "set", "unset"}[e.Vendored], fields[3*i+2]; got != want {
			tr.Fatalf("%q is %s, but git says %s", e.Path, got, want)
		}
	}
}

func compareSubfolder(tr tree, folder string) {
	if _, err := os.Stat(tr.path(folder)); err != nil || tr.gitCommand("check-ignore", "--no-index", folder).Run() == nil {
		return
	}
	_, want := gitFiles(tr.in(folder))
	wantList(tr, tr.in(folder).open(), ".", want...)
}

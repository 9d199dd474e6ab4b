package overview

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Signature is the opening of a much used definition.
type Signature struct {
	File int
	Path string
	// Range is the whole definition.
	lines.Range
	Name string
	// Text is its opening on one line, and Lines how many it has in the file.
	Text  string
	Lines int
	// Users counts the other program files that hold its name and can see it.
	Users int
}

type usage struct {
	file int
	segment.Definition
	users []int
	// rivals counts the files that define the name.
	rivals int
	worth  int
}

// mostUsed returns the types and functions that most files use. The index
// proposes them, and only the best are then looked for in the text.
func (t *tree) mostUsed(ctx context.Context) ([]Signature, error) {
	const shortlist = 300
	byKey := t.definitions()
	for i := t.first; i < t.limit; i++ {
		if !isProgram(t.Resident[i]) || ctx.Err() != nil {
			continue
		}
		for _, term := range t.Resident[i].Index.Terms {
			for _, u := range byKey[term] {
				if u.file != i && t.sees(i, u) {
					u.users = append(u.users, i)
				}
			}
		}
	}
	var all []*usage
	for _, group := range byKey {
		all = append(all, group...)
	}
	for _, u := range all {
		u.worth = t.worth(u)
	}
	byUse := func(a, b *usage) int {
		return cmp.Or(b.worth-a.worth, (b.End-b.Start)-(a.End-a.Start), a.file-b.file, a.Line-b.Line, cmp.Compare(a.Name, b.Name))
	}
	slices.SortFunc(all, byUse)
	all = all[:min(len(all), shortlist)]
	err := parallel.Each(ctx, len(all), nil, func(n int) error {
		u := all[n]
		for _, name := range []string{u.Name, u.Parent} { // a file that never names the owner means another member
			if query := search.Word(name); name != "" {
				u.users = slices.DeleteFunc(u.users, func(i int) bool { return query.Index(t.Resident[i].Text) < 0 })
			}
		}
		u.worth = t.worth(u)
		return nil
	})
	slices.SortFunc(all, byUse)

	// Each further signature of a file counts for less, so that one file of helpers does not fill the list.
	var found []Signature
	worth, taken, seen := map[Signature]float64{}, map[int]int{}, map[string]bool{}
	for _, u := range all {
		f := t.Resident[u.file]
		if text, n := signature(f, u.Definition); !seen[u.Name] && strings.Contains(text, u.Name) {
			s := Signature{u.file, f.Path, lines.Range{Start: u.Start, End: u.End}, u.Name, text, n, len(u.users)}
			taken[u.file]++
			found, seen[u.Name], worth[s] = append(found, s), true, float64(u.worth)/float64(2+taken[u.file])
		}
	}
	slices.SortStableFunc(found, func(a, b Signature) int { return cmp.Compare(worth[b], worth[a]) })
	return found, err
}

// worth favours types, which say more of a design than its helpers do. Tests
// and examples count for less, but they are the only users of a library's front.
func (t *tree) worth(u *usage) int {
	uses := len(u.users)
	for _, i := range u.users {
		if t.role(i) == filetype.Source {
			uses += 2
		}
	}
	switch {
	case u.Kind == segment.Type:
		return 3 * uses
	case u.Parent != "":
		return uses
	}
	return 2 * uses
}

// definitions returns the product's types and functions whose uses can be told, by their key in the index.
func (t *tree) definitions() map[terms.Term][]*usage {
	const mostRivals, shortest = 6, 3 // past these, a name says nothing of which is meant
	byKey := map[terms.Term][]*usage{}
	for i := t.first; i < t.limit; i++ {
		if !t.isProduct(i) || isTooling(t.Resident[i].Path[len(t.folder):]) {
			continue
		}
		f, seen := t.Resident[i], map[string]bool{}
		for _, d := range f.Definitions() {
			if d.Kind == segment.Value || len(d.Name) < shortest || seen[d.Name] || isPrivate(f, d) {
				continue
			}
			seen[d.Name] = true
			// A method such as "get" cannot be told from any other.
			if d.Parent == "" || isCompound(d.Name) || d.Kind == segment.Type && f.Language != "java" && f.Language != "rust" {
				key, _ := terms.Name(d.Name)
				byKey[key] = append(byKey[key], &usage{file: i, Definition: d})
			}
		}
	}
	for key, group := range byKey {
		if len(group) > mostRivals {
			delete(byKey, key)
		}
		for _, u := range group {
			u.rivals = len(group)
		}
	}
	return byKey
}

func isCompound(name string) bool { return len(search.Parts(name)) > 1 }

func isPrivate(f *snapshot.Analysed, d segment.Definition) bool {
	line := strings.TrimSpace(f.Lines.Line(d.Line))
	switch f.Language {
	case "go":
		return d.Parent != "" && unicode.IsLower(rune(d.Name[0]))
	case "rust":
		return (!strings.HasPrefix(line, "pub") || d.Parent != "" && !strings.HasPrefix(line, "pub ")) && !strings.HasPrefix(line, "macro_rules") || strings.Contains(line, "mod ")
	case "c", "cpp":
		isLocal := strings.HasPrefix(line, "static ") || strings.HasPrefix(line, "#") || d.Kind == segment.Type
		// The outline names a pointer to a function after its result's type.
		return isLocal && !strings.HasPrefix(path.Ext(f.Path), ".h") || strings.HasPrefix(line, "namespace") || strings.Contains(line, d.Name+" (*")
	case "javascript", "typescript", "tsx":
		if d.Parent == "" && !strings.HasPrefix(line, "export") && d.Kind == segment.Type && !strings.Contains(line, "class ") {
			return true
		}
	}
	return d.Name[0] == '_' || strings.HasPrefix(line, "private ") || strings.HasPrefix(line, "namespace ") || strings.HasPrefix(line, "declare ")
}

// sees reports whether a name in file i is likely to mean a definition.
func (t *tree) sees(i int, u *usage) bool {
	user, home := t.Resident[i], t.Resident[u.file]
	isPlain := !isCompound(u.Name) && u.Kind != segment.Type
	for _, target := range t.imports[i] {
		isFront := strings.HasSuffix(target, "/") || slices.Contains([]string{"index", "__init__", "lib", "mod"}, stemOf(target))
		switch folder := strings.TrimPrefix(folderOf(target), "./"); {
		case target == home.Path:
			return true
		case home.Language == "go":
			if folder == folderOf(home.Path) && unicode.IsUpper(rune(u.Name[0])) {
				return true
			}
		case isFront && strings.HasPrefix(home.Path, folder) && u.rivals == 1 && !isPlain:
			return true
		}
	}
	switch home.Language {
	case "python", "javascript", "typescript", "tsx", "rust", "lua": // nothing is seen without an import
		return false
	case "go", "java", "kotlin", "scala", "php":
		return folderOf(user.Path) == folderOf(home.Path) && !isPlain
	}
	isC := func(f *snapshot.Analysed) bool { return f.Language == "c" || f.Language == "cpp" }
	// Two may be a declaration and a definition.
	return u.rivals <= 2 && !isPlain && (user.Language == home.Language || isC(user) && isC(home))
}

// signature returns a definition up to its body, with single spaces, and how many lines that is.
func signature(f *snapshot.Analysed, d segment.Definition) (text string, count int) {
	const mostLines, longest = 6, 150 // bytes
	end, open, goesOn := d.Line, 0, false
	for ; ; end++ {
		line := strings.TrimSpace(f.Lines.Line(end))
		open += strings.Count(line, "(") - strings.Count(line, ")")
		goesOn = open > 0 || end < d.End && line != "" && strings.ContainsAny(line[len(line)-1:], "<[,&|")
		if !goesOn || end >= min(d.End, d.Line+mostLines-1) {
			break
		}
	}
	text = strings.TrimSuffix(strings.TrimRight(strings.Join(strings.Fields(f.Lines.Slice(d.Line, end)), " "), "{:=\\ "), " =>")
	text = strings.TrimSuffix(strings.TrimSuffix(text, " do"), " where")
	if len(text) > longest || goesOn {
		text = text[:max(0, strings.LastIndexByte(text[:min(len(text), longest)], ' '))] + format.Ellipsis
	}
	return text, end - d.Line + 1
}

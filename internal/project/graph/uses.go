package graph

import (
	"path"
	"slices"
	"sort"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/internal/project/imports"
	"resident/internal/project/runner"
	"resident/internal/project/symbol"
	"resident/internal/rank"
	"resident/internal/snapshot"
	"resident/segment"
)

var (
	commentOpeners = []string{"//", "/*", "* ", "*\t", "# ", "#\t"}
	// exportLine matches a line that only passes names on.
	exportLine = lazy.Regexp(`^((module\.)?exports[\w.]*\s*=|export\s+default|export|__all__\s*=)` +
		`[\w\s,{}\[\]'";]*$`)
)

func isTemplate(f *snapshot.File) bool { return filetype.LayerOf(f.Path) == filetype.Template }

// findCode returns the files of code and the templates.
func (g *Graph) findCode() []*snapshot.File {
	code := slices.Clone(g.files)
	parallel.Batches(len(code), func(i int) {
		if f := code[i]; filetype.ByPath(f.Path).Kind != filetype.Code && !isTemplate(f) {
			code[i] = nil
		}
	})
	return slices.DeleteFunc(code, func(f *snapshot.File) bool { return f == nil })
}

// mostSearches is how many names one walk may follow. Each is a search of all the code, so a large tree gets few.
func (g *Graph) mostSearches() int {
	const mostFiles, fewest = 1_000_000, 12 // in all its searches together, and searches
	return max(fewest, mostFiles/(len(g.code())+1))
}

// holding returns the files of code and the templates that hold a word.
func (g *Graph) holding(word string) []snapshot.Holder {
	if _, known := g.holders[word]; !known && word != "" {
		g.holders[word] = snapshot.Holders(g.code(), search.Word(word))
	}
	return g.holders[word]
}

// isUse reports whether a line that holds a name does more than import, export or speak of it.
func (g *Graph) isUse(f *snapshot.File, line int) bool {
	text := strings.TrimSpace(f.Lines.Line(line))
	isComment := slices.ContainsFunc(commentOpeners, func(opener string) bool { return strings.HasPrefix(text, opener) })
	onlyExports := (strings.Contains(text, "export") || strings.HasPrefix(text, "__all__")) &&
		exportLine().MatchString(text) && !strings.Contains(text, "function") && !strings.Contains(text, "class")
	return !isComment && !onlyExports && !g.layoutOf(f).imports.Holds(line)
}

// outsideDocstrings returns a holder's lines without those that only the resolver would know for prose.
func outsideDocstrings(h snapshot.Holder) []int {
	if familyOf(h.File) != "python" {
		return h.Numbers
	}
	prose := *snapshot.Fact(h.File, "comments", func() *[]rank.Span { return new(rank.CommentsIn(h.Text)) })
	return slices.DeleteFunc(slices.Clone(h.Numbers), func(line int) bool {
		offset := int32(h.Lines.Offset(line))
		i := sort.Search(len(prose), func(i int) bool { return prose[i].Limit > offset })
		return i < len(prose) && prose[i].First <= offset
	})
}

// uses returns the links from the code that uses a definition.
func (g *Graph) uses(n Node, exact bool) (links []Link) {
	chances := map[*snapshot.File]float64{}
	chanceIn := func(f *snapshot.File) float64 {
		if _, known := chances[f]; !known {
			chances[f] = g.chance(f, n)
		}
		return chances[f]
	}
	plain, quoted := isPlain(n.Definition), `"`+n.Definition.Name+`"` // a plain word in quotes is seldom a name
	add := func(f *snapshot.File, line int, chance float64, sure bool) {
		if sure {
			chance = 1
		} else if plain && strings.Contains(strings.ReplaceAll(f.Lines.Line(line), "'", `"`), quoted) {
			chance = 0
		}
		if (exact || chance >= leastChance) && g.isUse(f, line) {
			l := Link{Type: Uses, From: g.at(f, line), To: n, Line: line, Sure: sure, chance: chance}
			isNamesake := !sure && l.From.Definition.Line == line && l.From.Definition.Name == n.Definition.Name
			if r := l.From.Route; r != nil && r.Controller != "" {
				if !sure || r.isOf(n.Definition) {
					return // [Graph.served] has it
				}
				for _, other := range g.routes { // the line may stand for several, and the action be inherited
					if other.file == f && other.Line == r.Line && other.Action == n.Definition.Name {
						l.From = other.node()
					}
				}
			}
			if l.From != n && !isNamesake {
				links = append(links, l)
			}
		}
	}
	if !exact {
		for _, h := range g.users(n.Definition.Name, n.File, exact, mayCall) {
			if chance := chanceIn(h.File); chance >= leastChance {
				for _, line := range outsideDocstrings(h) {
					add(h.File, line, chance, false)
				}
			}
		}
		return links
	}
	result, err := g.symbols.Lines(g.ctx, n.Symbol())
	if g.failed(err) {
		return nil
	}
	for _, l := range result.Lines {
		if g.failed(nil) {
			return nil
		}
		if l.Relation == symbol.Use || l.Relation == symbol.Possible {
			add(l.File, l.Number, chanceIn(l.File), l.Relation == symbol.Use)
		}
	}
	return links
}

// The chances that a name means a given definition, where the resolver cannot tell or is not asked.
const (
	// nearChance is for a file that imports the definition's, shares its package, or names its class.
	nearChance = 0.8
	// farChance is for any other, and is shared among the files that define the name.
	farChance = 0.6
	// plainFactor is for a member whose name is one word, such as "get", which any library may have too.
	plainFactor = 0.4
	// leastChance is the least that is worth following.
	leastChance = 0.1
)

// chance guesses how likely a file is to mean a definition by its name.
func (g *Graph) chance(f *snapshot.File, n Node) float64 {
	d, chance := n.Definition, nearChance
	if f == n.File {
		return chance
	}
	if !mayCall(f, n.File) {
		return 0
	}
	if isPlain(d) && d.Parent != "" {
		chance *= plainFactor
	}
	if g.sees(f, n.File) || d.Parent != "" && g.holds(f, lastName(d.Parent)) {
		return chance
	}
	if isPlain(d) {
		return 0
	}
	return farChance / float64(max(1, len(g.named(d.Name))))
}

func (g *Graph) holds(f *snapshot.File, word string) bool {
	key := wordIn{f, word}
	if _, known := g.held[key]; !known {
		g.held[key] = f.Matches(search.Word(word)) != nil
	}
	return g.held[key]
}

type wordIn struct {
	file *snapshot.File
	word string
}

func isPlain(d segment.Definition) bool {
	return len(search.Parts(d.Name)) < 2 && d.Kind != segment.Type
}

// mayCall reports whether a file is in the same family of languages as another, or is a template.
func mayCall(f, other *snapshot.File) bool {
	return familyOf(f) == familyOf(other) || filetype.ByPath(f.Path).Kind != filetype.Code && isTemplate(f)
}

// familyOf is equal for files whose code can call each other's.
func familyOf(f *snapshot.File) string {
	switch name := filetype.ByPath(f.Path).Name; name {
	case "typescript", "tsx", "vue", "svelte", "astro":
		return "javascript"
	case "kotlin", "scala", "groovy":
		return "java"
	default:
		return name
	}
}

// sees reports whether a file imports another, or shares its package.
func (g *Graph) sees(f, other *snapshot.File) bool {
	folder := path.Dir(other.Path)
	if path.Dir(f.Path) == folder && slices.Contains([]string{"go", "java", "csharp", "php"}, familyOf(f)) {
		return true
	}
	return slices.ContainsFunc(g.importsOf(f), func(i imports.Import) bool {
		if folder != "." && !strings.HasPrefix(i.Path, folder) {
			return false
		}
		isFront := path.Dir(i.Path) == folder && stemOf(i.Path) == path.Base(folder) // as index.js is
		return i.Path == other.Path || i.Path == folder+"/" || isFront
	})
}

func (g *Graph) importsOf(f *snapshot.File) []imports.Import {
	if _, known := g.imported[f]; !known {
		g.imported[f] = g.imports.Of(f)
	}
	return g.imported[f]
}

// mostHolders bounds the files whose imports are resolved to tell what they mean by one word.
const mostHolders = 2000

// users returns the holders of a word that may use a file, and resolves their imports on every core.
// Unless exact, it keeps only the mostHolders that are nearest to the file by path.
func (g *Graph) users(word string, to *snapshot.File, exact bool, mayUse func(f, other *snapshot.File) bool) []snapshot.Holder {
	holders := slices.DeleteFunc(slices.Clone(g.holding(word)), func(h snapshot.Holder) bool { return !mayUse(h.File, to) })
	if !exact && len(holders) > mostHolders {
		at := sort.Search(len(holders), func(i int) bool { return holders[i].Path >= to.Path })
		holders = holders[min(max(0, at-mostHolders/2), len(holders)-mostHolders):][:mostHolders]
	}
	var unread []*snapshot.File
	for _, h := range holders {
		if _, known := g.imported[h.File]; !known {
			unread = append(unread, h.File)
		}
	}
	all := make([][]imports.Import, len(unread))
	g.failed(parallel.Each(g.ctx, len(all), nil, func(i int) error { all[i] = g.imports.Of(unread[i]); return nil }))
	for i, f := range unread {
		g.imported[f] = all[i]
	}
	return holders
}

// named returns the definitions of a name, by the files' outlines.
func (g *Graph) named(name string) []Node {
	nodes, known := g.defined[name]
	for _, h := range g.holding(name) {
		if known {
			break
		}
		for _, d := range outlineOf(h.File) {
			if d.Name == name {
				nodes = append(nodes, Node{File: h.File, Definition: d})
			}
		}
	}
	g.defined[name] = nodes
	return nodes
}

// meant returns the definitions that a name on a line may mean, and whether the resolver is sure of them.
func (g *Graph) meant(f *snapshot.File, line int, name string) (nodes []Node, sure bool) {
	symbols, sure, err := g.symbols.Referents(g.ctx, f.Path, line, name)
	if g.failed(err) {
		return nil, false
	}
	for _, s := range symbols {
		nodes = append(nodes, g.nodeOf(s))
	}
	if sure || nodes != nil {
		return nodes, sure
	}
	best := leastChance
	for _, n := range g.named(name) {
		switch chance := g.chance(f, n); {
		case isTest(n.File):
		case chance > best:
			nodes, best = []Node{n}, chance
		case chance == best:
			nodes = append(nodes, n)
		}
	}
	return nodes, false
}

// fileUses returns the links from the code that imports a file or, if it is a template, renders it.
func (g *Graph) fileUses(n Node, exact bool) (links []Link) {
	stem := strings.TrimPrefix(stemOf(n.File.Path), "_") // as a Rails partial is rendered
	folder := path.Base(path.Dir(n.File.Path))
	for _, h := range g.users(stem, n.File, exact, func(f, other *snapshot.File) bool { return f != other }) {
		imported := familyOf(h.File) != "go" && path.Dir(h.Path) != path.Dir(n.File.Path) && g.sees(h.File, n.File) ||
			slices.ContainsFunc(g.importsOf(h.File), func(i imports.Import) bool { return i.Path == n.File.Path })
		if !imported && !isTemplate(n.File) {
			continue
		}
		for _, line := range h.Numbers {
			spelt := slices.ContainsFunc([]string{folder + "/" + stem, folder + "." + stem, path.Base(n.File.Path)},
				func(name string) bool { return strings.Contains(h.Lines.Line(line), name) })
			if imported || spelt {
				links = append(links, Link{Type: Uses, From: g.at(h.File, line), To: n, Line: line, chance: nearChance})
			}
		}
	}
	// Rails renders views/pots/show.html.erb for the action show of PotsController.
	if app, view, ok := strings.Cut(n.File.Path, "views/"); ok {
		if f := g.byPath[app+"controllers/"+path.Dir(view)+"_controller.rb"]; f != nil {
			for _, d := range outlineOf(f) {
				if d.Name == stem || d.Kind == segment.Type && stem != stemOf(view) {
					action := Node{File: f, Definition: d}
					links = append(links, Link{Type: Uses, From: action, To: n, Line: d.Line, chance: nearChance})
				}
			}
		}
	}
	return links
}

// stemOf returns a file's name up to its first dot, or its folder's where the name says nothing.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if slices.Contains([]string{"index", "__init__", "mod"}, stem) && filetype.LayerOf(file) != filetype.Template {
		return path.Base(path.Dir(file))
	}
	return stem
}

func lastName(qualified string) string { return qualified[strings.LastIndexAny(qualified, "./:")+1:] }

func isTest(f *snapshot.File) bool {
	return filetype.RoleOf(f.Path) == filetype.Test || runner.IsNamedAsTest(f.Path) && runner.Knows(f.Path)
}

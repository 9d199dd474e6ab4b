package symbol

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"resident/internal/base/lazy"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/internal/parse/worker"
	"resident/internal/project/imports"
	"resident/internal/project/symbol/syntax"
	"resident/internal/snapshot"
)

// A Resolver answers questions about one state of a tree, and remembers what it
// has worked out. It is not safe for concurrent use, nor for use after an error.
type Resolver struct {
	files   []*source // in order of path
	byPath  map[string]*source
	byDir   map[string][]*source
	holders memo[string, []holder]

	// ctx and err are those of the call in progress. A lookup may have to parse
	// a file; if that is cancelled it finds nothing, and the call fails.
	ctx context.Context
	err error

	imports   *imports.Resolver
	importers memo[syntax.Family, map[string][]string]
	headings  map[string][]*source
	// targets are those of the call in progress.
	targets []*target
	steps   int
	// weight is that of the syntax that has been loaded since the resolver last let go of any, and limit is its bound.
	weight, limit int64
	memory
}

// NewResolver returns a resolver for the files of a tree. Give it all of them,
// skipped ones too: a type that it cannot see makes lines doubtful.
func NewResolver(files []*snapshot.File) *Resolver {
	r := &Resolver{byPath: make(map[string]*source, len(files)), byDir: map[string][]*source{}}
	files = snapshot.InPathOrder(files)
	r.imports = imports.NewResolver(files)
	files = slices.DeleteFunc(files, func(f *snapshot.File) bool { return !f.Readable })
	r.files = make([]*source, len(files))
	parallel.Batches(len(files), func(i int) { r.files[i] = &source{File: files[i], derived: derivedFrom(files[i])} })
	for _, s := range r.files {
		r.limit = max(r.limit, s.MemoryLimit/memoryShare)
		r.byPath[s.Path], r.byDir[s.dir] = s, append(r.byDir[s.dir], s)
	}
	return r
}

// Imports returns the resolver of the same tree's imports.
func (r *Resolver) Imports() *imports.Resolver { return r.imports }

// A source is a readable file.
type source struct {
	*snapshot.File
	*derived
	// isPlain says that it is known to have no implied names and no stand-ins, so that it need not be loaded for those.
	isPlain bool
}

// derived is what is kept with one state of a file, for every resolver.
type derived struct {
	dir    string
	typ    *filetype.Type
	family syntax.Family
	code   bool // see isCode
	// headings lists the types and namespaces of a Java or C# file, without a parse.
	headings func() []string
	// namesDefault reports whether it may take a default export as a member.
	namesDefault func() bool

	parsing sync.Mutex
	parsed  atomic.Bool
	syntax  *syntax.File // nil if the file has no grammar, or defeats it
	weight  int64
}

var heading = lazy.Regexp(`^(?:class|interface|enum|struct|object|typealias|trait|module|record(?:\s+(?:class|struct))?|namespace|package|global)\s+([\pL\pN_$.:\\]+)`)

var extensionMethod = lazy.Regexp(`\(\s*(\[.*\]\s*)?this\s+\pL`)

// headingsOf finds the names after the keywords that declare them. A word in a
// comment only costs a parse. The parts of a namespace start with a dot, as do
// ".using" for global imports and ".this" for extension methods.
func headingsOf(text string) (names []string) {
	for keyword := range strings.FieldsSeq("class interface enum struct object typealias trait module record namespace package global") {
		for rest := text; ; rest = rest[len(keyword):] {
			at := strings.Index(rest, keyword)
			if at < 0 {
				break
			}
			rest = rest[at:]
			const longest = 300
			switch m := heading().FindStringSubmatch(rest[:min(len(rest), longest)]); {
			case m == nil:
			case keyword == "namespace", keyword == "package", keyword == "global":
				for part := range strings.FieldsFuncSeq(m[1], isSeparator) {
					names = append(names, "."+part)
				}
			default:
				names = append(names, strings.FieldsFunc(strings.Clone(m[1]), isSeparator)...)
			}
		}
	}
	if extensionMethod().MatchString(text) {
		names = append(names, ".this")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isSeparator(r rune) bool { return r == '.' || r == ':' || r == '\\' }

// headed returns the Java, Kotlin, C#, PHP and Ruby files that have a heading; see [headingsOf].
func (r *Resolver) headed(name string) []*source {
	if r.headings == nil {
		r.headings = map[string][]*source{}
		for _, s := range r.files {
			if s.family == syntax.Java || s.family == syntax.CSharp || s.family == syntax.PHP || s.family == syntax.Ruby {
				for _, h := range s.headings() {
					r.headings[h] = append(r.headings[h], s)
				}
			}
		}
	}
	return r.headings[name]
}

func derivedFrom(f *snapshot.File) *derived {
	if kept := f.Symbols.Load(); kept != nil {
		return (*kept).(*derived)
	}
	d := &derived{dir: path.Dir(f.Path), typ: filetype.ByPath(f.Path)}
	if path.Ext(f.Path) == ".erb" {
		d.typ = filetype.Named("ruby")
	} else if d.typ.Name == "" { // only then is the text worth bringing in
		d.typ = filetype.Of(f.Path, f.Text)
	}
	d.headings = sync.OnceValue(func() []string {
		return *snapshot.Fact(f, "headings", func() *[]string {
			if d.typ.Name == "kotlin" {
				return new(append(headingsOf(f.Text), syntax.Facade(f.Path, f.Text)))
			}
			return new(headingsOf(f.Text))
		})
	})
	d.namesDefault = sync.OnceValue(func() bool { return strings.Contains(f.Text, "."+syntax.DefaultExport) })
	d.family = syntax.LanguageOf(d.typ.Name).Family
	d.code = isCode(f, d.typ)
	f.Symbols.Store(new(any(d)))
	return d
}

// isCode reports whether a word in the file may refer to a symbol. A file of no
// known type may be a template.
func isCode(f *snapshot.File, t *filetype.Type) bool {
	role := filetype.RoleOf(path.Base(f.Path))
	switch extension := path.Ext(f.Path); {
	case extension == ".css", extension == ".scss", extension == ".less":
		return false
	case t.Kind == filetype.Code, t.Kind == filetype.Script:
		return true
	case !f.MayBeCode(), t.Kind == filetype.Settings, t.Sections != 0:
		return false
	}
	return t.Grammar != nil || role == filetype.Source || role == filetype.Test
}

// parse fills in the file's syntax. It fails only when ctx is done.
func (s *source) parse(ctx context.Context) error {
	s.parsing.Lock()
	defer s.parsing.Unlock()
	if s.parsed.Load() {
		return nil
	}
	encoded := snapshot.Load[syntax.Encoded](s.File, "syntax")
	g := s.typ.Grammar
	if encoded == nil && (g != nil && g.Load != nil || s.family != syntax.Unresolved) && s.MayBeCode() {
		parsed, err := syntax.Parse(ctx, s.Path, s.typ, s.Text)
		if _, failed := errors.AsType[worker.Failure](err); err != nil && !failed {
			return err
		}
		if errors.Is(err, worker.ErrUnavailable) {
			return nil // which says nothing about the file, and may pass
		}
		if parsed != nil {
			encoded = snapshot.Save(s.File, "syntax", parsed)
		}
	}
	if encoded != nil {
		s.syntax, s.weight = encoded.Decode(s.Path, syntax.LanguageOf(s.typ.Name)), encoded.Weight()
	}
	s.parsed.Store(true)
	return nil
}

// tree returns the file's syntax if it has been parsed, or else nil.
func (s *source) tree() *syntax.File {
	if !s.parsed.Load() {
		return nil
	}
	return s.syntax
}

// parse returns the syntax of those of some files that have any.
func (r *Resolver) parse(files []*source) (parsed []*syntax.File) {
	var todo []*source
	for _, s := range files {
		if !s.parsed.Load() {
			todo = append(todo, s)
		}
	}
	if todo != nil && r.err == nil {
		r.err = parallel.Each(r.ctx, len(todo), nil, func(i int) error { return todo[i].parse(r.ctx) })
	}
	for _, s := range todo {
		if f := s.tree(); f != nil {
			r.weight += s.weight
			s.isPlain = f.Implied == nil && !slices.ContainsFunc(f.Decls, func(d *syntax.Decl) bool { return d.For != nil })
		}
	}
	for _, s := range files {
		if f := s.tree(); f != nil {
			parsed = append(parsed, f)
		}
	}
	return parsed
}

// A holder is a file, and its lines that hold some word.
type holder struct {
	*source
	lines []int
}

// holding returns the files that hold a word.
func (r *Resolver) holding(word string) []holder {
	return r.holders.get(word, nil, func() (holders []holder) {
		q, all := search.Word(word), make([]holder, len(r.files))
		parallel.Batches(len(all), func(i int) { all[i] = holder{r.files[i], r.files[i].Matches(q)} })
		return slices.Clone(slices.DeleteFunc(all, func(h holder) bool { return h.lines == nil }))
	})
}

// withLine returns the files of a family in which accept takes a line that holds a word.
func (r *Resolver) withLine(word string, family syntax.Family, accept func(line string) bool) (files []*source) {
	q := search.Word(word)
	for _, s := range r.files {
		if s.family == family && slices.ContainsFunc(s.Matches(q), func(n int) bool { return accept(s.Lines.Line(n)) }) {
			files = append(files, s)
		}
	}
	return files
}

// sources returns the files of some holders that accept takes.
func sources(holders []holder, accept func(*source) bool) (files []*source) {
	for _, h := range holders {
		if accept(h.source) {
			files = append(files, h.source)
		}
	}
	return files
}

// declaring returns the syntax of each of some files that may declare a word.
// It parses only those that hold the word, and does not search those that are parsed.
func (r *Resolver) declaring(files []*source, family syntax.Family, word string) []*syntax.File {
	q := search.Word(word)
	var found []*source
	for _, s := range files {
		if s.family == family && (s.parsed.Load() || s.Matches(q) != nil) {
			found = append(found, s)
		}
	}
	return r.parse(found)
}

// A memo remembers the results of a function.
type memo[K comparable, V any] map[K]V

// get returns the result for a key. While it is being worked out, a cycle gets meanwhile.
func (m *memo[K, V]) get(key K, meanwhile V, work func() V) V {
	if v, ok := (*m)[key]; ok {
		return v
	}
	if *m == nil {
		*m = memo[K, V]{}
	}
	(*m)[key] = meanwhile
	v := work()
	(*m)[key] = v
	return v
}

func familyByPath(name string) syntax.Family {
	return syntax.LanguageOf(filetype.ByPath(name).Name).Family
}

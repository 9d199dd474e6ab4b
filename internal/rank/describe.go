package rank

import (
	"slices"

	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/segment"
)

// describe sets the features that say what a passage is, whatever the intent.
// Each constant only brings a usual value to about 1: training sets the weights.
func (e *Features) describe() {
	bytesByExt, sourceBytes := map[string]float32{}, float32(1)
	for i := range e.files {
		if f := &e.files[i]; f.Role == filetype.Source {
			bytesByExt[f.Ext] += float32(f.Bytes)
			sourceBytes += float32(f.Bytes)
		}
	}
	wanted := e.query.wanted
	hasNames := slices.ContainsFunc(e.query.terms, func(t queryTerm) bool { return t.named && t.title > 0 && t.guess == 0 })
	e.eachFile(func(_ int, f *file) {
		f.row.hasGuesses, f.row.testsWanted, f.row.hasNames = flag(len(e.query.Words) > 0), flag(wanted[filetype.Test]), flag(hasNames)
		f.row.titleLength = min(1, float32(len(e.query.Title))/200)
		f.row.isTest, f.row.isDocs, f.row.isConfig = flag(f.Role == filetype.Test), flag(f.Role == filetype.Docs), flag(f.Role == filetype.Config)
		f.row.isExample, f.row.isHistory = flag(f.Role == filetype.Example), flag(f.Role == filetype.History)
		f.row.roleWanted = flag(wanted[f.Role])
		f.row.otherRoleWanted = flag(!wanted[f.Role] && wanted != [len(wanted)]bool{})
		f.row.briefIntent = flag(e.query.Brief)
		f.row.size = log1p(float32(f.Bytes)/1000) / 5
		f.row.stemFrequency = 1 - e.rarityOf(f.Stem.Key)
		f.row.isAside = flag(slices.ContainsFunc(f.Folders, func(t terms.Term) bool { return slices.Contains(asides, t) }))
		f.row.depth = log1p(float32(len(f.Folders))) / 2
		f.row.mainLanguage = min(1, 3*bytesByExt[f.Ext]/sourceBytes)
		for j := range f.Segments {
			e.describeSegment(f, j)
			f.row.namesFrequency += f.segmentRows[j].nameFrequency * e.uniqueness(f.Segments[j].Title.Key) / float32(len(f.Segments))
		}
	})
}

// asides name the folders whose code is seldom the product's own.
var asides = nameOf("deps_extern_external_contrib_scripts_tools_hack_bench_fuzz").Parts

// Keys ignore underscores, so these cover __init__ and __construct too.
var constructors = []terms.Term{
	nameOf("init").Key, nameOf("initialize").Key, nameOf("new").Key, nameOf("constructor").Key, nameOf("construct").Key,
}

func (e *Features) describeSegment(f *file, index int) {
	u, row := &f.Segments[index], &f.segmentRows[index]
	row.isFunction = flag(u.Kind == segment.Function)
	row.isType = flag(u.Kind == segment.Type)
	row.isConstructor = flag(u.Kind == segment.Function && (u.Title.Key == u.Parent.Key || slices.Contains(constructors, u.Title.Key)))
	row.isMethod = flag(u.Parent.Key != 0)
	f.row.functions += row.isFunction * float32(u.Bytes) / float32(max(1, f.Bytes))
	row.isFirst = flag(index == 0)
	row.size = log1p(float32(u.Bytes)/100) / 4
	if u.Title.Key != 0 {
		row.nameFrequency = 1 - e.rarityOf(u.Title.Key)
	}
	codeBefore := false
	for i := u.First; i < u.Limit; i++ {
		p, row := &f.Passages[i], &f.passageRows[i]
		row.size = log1p(float32(p.Bytes)/100) / 3
		row.first = flag(i == u.First)
		row.last = flag(i == u.Limit-1)
		row.branches = 2 * p.Branches
		row.comments = p.Comments
		row.imports = min(1, 3*p.Imports)
		row.statements, row.items, row.raises = p.Statements, p.Items, min(1, 5*p.Raises)
		codeLines := (p.Statements + p.Branches) * float32(p.End-p.Start+1)
		const signatureLines = 1.5
		row.firstCode = flag(!codeBefore && codeLines > signatureLines)
		codeBefore = codeBefore || codeLines > signatureLines
		row.code = log1p(codeLines) / 3
		row.tiny = 150 / float32(150+p.Bytes)
		row.position = float32(i) / float32(len(f.Passages))
		f.row.branches += 3 * p.Branches * float32(p.Bytes) / float32(f.Bytes)
	}
}

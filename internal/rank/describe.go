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
	e.eachFile(func(_ int, f *file) {
		f.row.isTest, f.row.isDocs, f.row.isConfig = flag(f.Role == filetype.Test), flag(f.Role == filetype.Docs), flag(f.Role == filetype.Config)
		f.row.isExample, f.row.isHistory = flag(f.Role == filetype.Example), flag(f.Role == filetype.History)
		f.row.roleWanted = flag(wanted[f.Role])
		f.row.otherRoleWanted = flag(!wanted[f.Role] && wanted != [len(wanted)]bool{})
		f.row.briefIntent = flag(e.query.Brief)
		f.row.size = log1p(float32(f.Bytes)/1000) / 5
		f.row.stemFrequency = 1 - e.rarityOf(f.Stem.Key)
		f.row.depth = log1p(float32(len(f.Folders))) / 2
		f.row.mainLanguage = min(1, 3*bytesByExt[f.Ext]/sourceBytes)
		for j := range f.Segments {
			e.describeSegment(f, j)
			f.row.namesFrequency += f.segmentRows[j].nameFrequency * e.uniqueness(f.Segments[j].Title.Key) / float32(len(f.Segments))
		}
	})
}

// Keys ignore underscores, so these cover __init__ and __construct too.
var constructors = []terms.Term{
	nameOf("init").Key, nameOf("initialize").Key, nameOf("new").Key, nameOf("constructor").Key, nameOf("construct").Key,
}

func (e *Features) describeSegment(f *file, index int) {
	u, row := &f.Segments[index], &f.segmentRows[index]
	row.isFunction = flag(u.Kind == segment.Function)
	row.isType = flag(u.Kind == segment.Type)
	row.isConstructor = flag(u.Kind == segment.Function && (u.Title.Key == u.Parent.Key || slices.Contains(constructors, u.Title.Key)))
	row.isFirst = flag(index == 0)
	row.size = log1p(float32(u.Bytes)/100) / 4
	if u.Title.Key != 0 {
		row.nameFrequency = 1 - e.rarityOf(u.Title.Key)
	}
	for i := u.First; i < u.Limit; i++ {
		p, row := &f.Passages[i], &f.passageRows[i]
		row.size = log1p(float32(p.Bytes)/100) / 3
		row.first = flag(i == u.First)
		row.last = flag(i == u.Limit-1)
		row.branches = 2 * p.Branches
		row.comments = p.Comments
		row.imports = min(1, 3*p.Imports)
		row.position = float32(i) / float32(len(f.Passages))
		f.row.branches += 3 * p.Branches * float32(p.Bytes) / float32(f.Bytes)
	}
}

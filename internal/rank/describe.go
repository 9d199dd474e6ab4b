package rank

import (
	"slices"

	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/segment"
)

// describe sets the features that say what a passage is, whatever the intent.
func (e *Evidence) describe() {
	bytesByExt, sourceBytes := map[string]float32{}, float32(1)
	for i := range e.files {
		if f := &e.files[i]; f.role == filetype.Source {
			bytesByExt[f.ext] += float32(f.bytes)
			sourceBytes += float32(f.bytes)
		}
	}
	wanted := e.query.wanted
	e.eachFile(func(_ int, f *file) {
		if f.role != filetype.Source {
			f.row[isTest+feature(f.role-filetype.Test)] = 1
		}
		f.row[roleWanted] = flag(wanted[f.role])
		f.row[otherRoleWanted] = flag(!wanted[f.role] && wanted != [len(wanted)]bool{})
		f.row[briefIntent] = flag(e.query.Brief)
		f.row[fileSize] = log1p(float32(f.bytes)/1000) / 5
		f.row[fileFame] = 1 - e.rarityOf(f.stem.key)
		f.row[fileDepth] = log1p(float32(len(f.folders))) / 2
		f.row[mainLanguage] = min(1, 3*bytesByExt[f.ext]/sourceBytes)
		for j := range f.units {
			e.describeSegment(f, j)
			f.row[fileNamesFame] += *f.segments[j].at(nameFame) * e.uniqueness(f.units[j].title.key) / float32(len(f.units))
		}
	})
}

// Keys ignore underscores, so these cover __init__ and __construct too.
var constructors = []terms.Term{
	nameOf("init").key, nameOf("initialize").key, nameOf("new").key, nameOf("constructor").key, nameOf("construct").key,
}

func (e *Evidence) describeSegment(f *file, index int) {
	u, row := &f.units[index], &f.segments[index]
	*row.at(isFunction) = flag(u.kind == segment.Function)
	*row.at(isType) = flag(u.kind == segment.Type)
	*row.at(isConstructor) = flag(u.kind == segment.Function && (u.title.key == u.parent.key || slices.Contains(constructors, u.title.key)))
	*row.at(isFirst) = flag(index == 0)
	*row.at(segmentSize) = log1p(float32(u.bytes)/100) / 4
	if u.title.key != 0 {
		*row.at(nameFame) = 1 - e.rarityOf(u.title.key)
	}
	for i := u.first; i < u.limit; i++ {
		p, row := &f.passages[i], &f.parts[i]
		*row.at(passageSize) = log1p(float32(len(p.text))/100) / 3
		*row.at(passageFirst) = flag(i == u.first)
		*row.at(passageLast) = flag(i == u.limit-1)
		*row.at(branches) = 2 * p.branches
		*row.at(comments) = p.comments
		*row.at(imports) = min(1, 3*p.imports)
		*row.at(position) = float32(i) / float32(len(f.passages))
		f.row[fileBranches] += 3 * p.branches * float32(len(p.text)) / float32(f.bytes)
	}
}

package rank

import "resident/internal/rank/terms"

// cover returns how much of a name's sub-words the title and the whole intent
// hold, each weighted by its rarity, and the total weight of those held.
func (e *Evidence) cover(parts []terms.Term) (title, words, weight float32) {
	const commonPart = 3 // the rarity assumed for a sub-word that the intent lacks
	total := float32(1e-6)
	for _, part := range parts {
		n := e.query.table.Find(part)
		if n < 0 {
			total += commonPart
			continue
		}
		t, rarity := &e.query.terms[n], e.rarity[n]
		total += rarity
		title += t.title * rarity
		words += rarity
		weight += t.weight() * rarity
	}
	return title / total, words / total, weight
}

// mention returns how the intent holds a whole name, or the zero queryTerm.
func (e *Evidence) mention(key terms.Term) queryTerm {
	if n := e.query.table.Find(key); n >= 0 {
		return e.query.terms[n]
	}
	return queryTerm{}
}

// matchNames compares the intent with the names of files and definitions.
func (e *Evidence) matchNames() {
	e.eachFile(func(_ int, f *file) {
		f.row[stemTitle], f.row[stemWords], _ = e.cover(f.stem.parts)
		f.row[stemNamed] = e.mention(f.stem.key).weight() / 3 * e.rarityOf(f.stem.key)
		f.row[stemQualified] = flag(e.query.qualified.Find(terms.Pair(f.folder, f.stem.key)) >= 0)
		for _, part := range f.folders {
			t := e.mention(part)
			raise(&f.row[folderTitle], t.title*e.rarityOf(part))
			f.row[folderWords] += t.weight() / 3 * e.rarityOf(part)
		}
		for j := range f.units {
			e.matchSegmentNames(f, &f.units[j], &f.segments[j])
		}
	})
	e.normalise(nameWeight)
}

func (e *Evidence) matchSegmentNames(f *file, u *unit, row *segmentRow) {
	*row.at(nameTitle), *row.at(nameWords), *row.at(nameWeight) = e.cover(u.title.parts)
	_, *row.at(parentWords), _ = e.cover(u.parent.parts)

	t, unique := e.mention(u.title.key), e.uniqueness(u.title.key)
	*row.at(nameInTitle) = t.title * unique
	*row.at(nameNamed) = flag(t.named) * unique
	*row.at(nameMentioned) = t.weight() / 3 * unique
	for _, owner := range [...]terms.Term{u.parent.key, f.stem.key} {
		raise(row.at(nameQualified), flag(t.key && e.query.qualified.Find(terms.Pair(owner, u.title.key)) >= 0))
	}
	t, unique = e.mention(u.parent.key), e.uniqueness(u.parent.key)
	*row.at(parentInTitle) = t.title * unique
	*row.at(parentMentioned) = t.weight() / 3 * unique

	for _, n := range u.defined {
		if t := e.mention(n.key); t.key {
			strength := e.uniqueness(n.key) * e.rarityOf(n.key) * (0.5 + 0.5*flag(t.named))
			raise(&f.row[fileDefines], strength*t.weight()/2)
			raise(&f.row[fileDefinesTitle], strength*t.title)
			if n.key != u.title.key {
				raise(row.at(memberNamed), strength*t.weight()/2)
			}
		}
	}
}

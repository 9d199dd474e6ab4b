package rank

import "resident/internal/rank/terms"

// cover returns how much of a name's sub-words the title and the whole intent
// hold, each weighted by its rarity, and the total weight of those held.
func (e *Features) cover(parts []terms.Term) (title, words, weight float32) {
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

// mention returns how the intent holds a whole name, or nil.
func (e *Features) mention(key terms.Term) *queryTerm {
	if n := e.query.table.Find(key); n >= 0 {
		return &e.query.terms[n]
	}
	return nil
}

// matchNames compares the intent with the names of files and definitions.
func (e *Features) matchNames() {
	e.eachFile(func(_ int, f *file) {
		f.row.stemTitle, f.row.stemWords, _ = e.cover(f.Stem.Parts)
		if t := e.mention(f.Stem.Key); t != nil {
			f.row.stemNamed = t.weight() / 3 * e.rarityOf(f.Stem.Key)
		}
		f.row.stemQualified = flag(e.query.qualified.Find(terms.Pair(f.Folder, f.Stem.Key)) >= 0)
		for _, part := range f.Folders {
			if t := e.mention(part); t != nil {
				raise(&f.row.folderTitle, t.title*e.rarityOf(part))
				f.row.folderWords += t.weight() / 3 * e.rarityOf(part)
			}
		}
		for j := range f.Segments {
			e.matchSegmentNames(f, &f.Segments[j], &f.segmentRows[j])
		}
	})
	normaliseSegments(e, func(row *segmentRow) *float32 { return &row.nameWeight })
}

func (e *Features) matchSegmentNames(f *file, u *IndexedSegment, row *segmentRow) {
	row.nameTitle, row.nameWords, row.nameWeight = e.cover(f.partsOf(u.Title))
	_, row.parentWords, _ = e.cover(f.partsOf(u.Parent))

	if t := e.mention(u.Title.Key); t != nil {
		unique := e.uniqueness(u.Title.Key)
		row.nameInTitle = t.title * unique
		row.nameGuessed = t.guess * unique
		row.nameNamed = flag(t.named) * unique
		row.nameMentioned = t.weight() / 3 * unique
		for _, owner := range [...]terms.Term{u.Parent.Key, f.Stem.Key} {
			raise(&row.nameQualified, flag(t.key && e.query.qualified.Find(terms.Pair(owner, u.Title.Key)) >= 0))
		}
	}
	if t := e.mention(u.Parent.Key); t != nil {
		unique := e.uniqueness(u.Parent.Key)
		row.parentInTitle = t.title * unique
		row.parentMentioned = t.weight() / 3 * unique
	}

	for _, n := range f.definedIn(u) {
		if t := e.mention(n.Key); t != nil && t.key {
			strength := e.uniqueness(n.Key) * e.rarityOf(n.Key) * (0.5 + 0.5*flag(t.named))
			raise(&f.row.defines, strength*t.weight()/2)
			raise(&f.row.definesTitle, strength*t.title)
			if n.Key != u.Title.Key {
				raise(&row.memberNamed, strength*t.weight()/2)
			}
		}
	}
}

package sites

// These rows are the models' inputs. A change to any of them needs the models trained again.

// A fileRow has what a file's index, its path and the history say.
type fileRow struct {
	hasGuesses, historyLength float32

	size, definitions, depth float32
	// isAside is set for examples, scripts and tooling, and isIndex for names such as index.js and mod.rs.
	isTemplate, isSchema, isAside, isIndex float32

	fileMatch
	// coverage is the share of the query's words that it has, and passageCoverage the best in one passage.
	coverage, passageCoverage float32
	// Of the query's names: the rarest guess that it has, the rarest that it defines, and one that it is called.
	rarestGuess, rarestDefined, stemIsName float32
	// How near its name is to the query, that with its folder's, and the nearest name that it defines.
	stem, address, defined likeness

	// changes counts the commits that changed it, with the older ones fading at several rates.
	// growth counts those that added other files, as a new feature does.
	changes struct{ all, year, month, week, last, growth float32 }
	// youth is high if it was added lately.
	youth float32
	historyMatch
}

// fileMatch is scaled so that the best file has 1.
type fileMatch struct {
	written, guessed, synonyms wordMatch
	// The query's names: guesses that it has, others that it has, any whose words share a passage, any that it defines.
	guesses, phrases, scattered, definedNames nameMatch
	guessUses, pathWords, stemWords           float32
}

// A wordMatch scores a whole file, and its best passage.
type wordMatch struct{ words, passage float32 }

// A nameMatch weighs names by their rarity, and again by dividing each among the files that have it.
type nameMatch struct{ rare, shared float32 }

// historyMatch comes from the commits whose subjects are like the request. It is scaled like fileMatch.
type historyMatch struct{ similar, similarRecent, similarShare, nearest float32 }

// A linkedRow adds what ties a file to the seeds.
type linkedRow struct {
	fileRow
	chance, logChance float32
	linkMatch
	// The chance of the seeds that share its name, its folder, its extension, the start of its path, or a word of its name.
	sameStem, sameFolder, sameType, sameArea, sameWord float32
	// follows is how often it changes when a seed does, and leads the other way round.
	follows, leads float32
}

// linkMatch is scaled like fileMatch.
type linkMatch struct {
	// The ties of the names that it has, of those that it defines, and of its own name.
	holds, defines, named ties
	// It changed with a seed: ever, lately, in a commit like the request, with several seeds at once, or as one was added.
	together struct{ ever, lately, similar, several, added float32 }
}

// ties weigh a name by how the seeds have it.
type ties struct {
	// It stands near a match for the query, is like the query itself, or is anywhere in a seed.
	hot, akin, any float32
	// A seed defines it, defines it near a match, or is called by it.
	defined, definedHot, stem float32
}

// A wholeRow describes a chunk's file.
type wholeRow struct {
	chance, logChance, chunks, hasGuesses, isTemplate, isSchema float32
	stemGuess, changes, similar, holds                          float32
	// bestHeat is what its chunks' heat was divided by, and hotChunks how many have much.
	bestHeat, hotChunks float32
	best                struct{ written, pairs, exact, akin, hot float32 }
}

// A chunkRow describes a few lines.
type chunkRow struct {
	// local counts each match for less, the more of the file's chunks have it.
	match, local chunkMatch
	// heat sums up the matches, with 1 for the file's best. share is against all its chunks.
	heat, share float32
	heatAround  neighbours
	// It has the first or the last of a name's occurrences.
	firstOfName, lastOfName float32
	// The ties of its names, the same against the file's best, and that of its neighbours.
	tied, tiedLocal ties
	tiedAround      neighbours
	shape
	syntax
}

// A chunkMatch has the weight of the query's words, pairs and names in a chunk.
type chunkMatch struct {
	written, guessed, synonyms, pairs float32
	// exact names stand as they are, and the others within a longer name or a sentence.
	exact, within float32
	// The likeness of its nearest name, leaving out the guesses themselves.
	akin, variant float32
}

// neighbours has a value of the chunks before and after, and the best of those near and far.
type neighbours struct{ before, after, near, far float32 }

// shape is what a chunk's lines look like, in any language.
type shape struct {
	// These count its lines of each sort.
	lines, bytes, imports, comments, closers, branches, markup, fields, assigns, items, strings float32
	indent, opens, closes, endsParagraph                                                        float32
	// A list is a run of lines with the same punctuation. A new item mostly goes at its end.
	listLength, listEnd             float32
	position, nearEnd, afterImports float32
	inStyle, inTests                float32
}

// syntax says which definitions start and end in a chunk, and describes the innermost one around it.
type syntax struct {
	startsFunction, startsType, endsFunction, endsType float32
	// values counts the fields and constants that it defines, and lastValue is set at the end of a run of them.
	values, lastValue, definesName float32

	inFunction, inType, inValue, size, fromStart float32
	// It is called by one of the query's names, is within one that is, or has the file's name.
	isName, parentIsName, isStem float32
	name                         likeness
	// The best heat and tie of any of its chunks, and the tie of its name.
	bestHeat, bestTie, nameTie float32
}

package rank

import (
	"math"
	"slices"
	"unsafe"

	"resident/internal/rank/network"
)

// A feature is one thing known about a passage, scaled to about 0 to 1. Each is
// a field of one of the three rows below, and the model takes them in this order.
// "Title" is the intent's first line, and a "share" is weighted by rarity.
// "Guesses" are the caller's words, and topics.go says what a "topic" is.

// A fileRow is what all passages of a file have in common.
type fileRow struct {
	fileBM25
	coverage       float32 // the share of the title that it holds
	best           float32 // its best segment's first-pass score
	topThree       float32 // the mean of its three best
	rank           float32
	defines        float32 // it defines a name that the intent holds
	definesTitle   float32
	stemTitle      float32 // the share of its name that the title holds
	stemWords      float32
	stemNamed      float32
	stemQualified  float32 // the intent holds "folder.stem"
	folderTitle    float32
	folderWords    float32
	folderBest     float32 // the best rank among the files beside it
	pathNamed      float32
	pathTraced     float32
	tested         float32 // a test of the same name matches the intent
	called         float32 // the best segments use its names
	stemUsed       float32
	size           float32
	stemFrequency  float32 // how many files hold its name
	namesFrequency float32 // and the names that it defines
	branches       float32
	depth          float32
	mainLanguage   float32

	functions   float32 // the share of it that they fill
	topics      float32 // the share of the intent's topics that it holds
	pathTopics  float32
	stemTopical float32 // the share of its name that is of any topic

	isTest, isDocs, isConfig, isExample, isHistory, isAside float32
	roleWanted, otherRoleWanted                             float32

	// These describe the intent, so that the model can weigh the rest to suit it.
	briefIntent, titleLength, hasNames, hasGuesses, testsWanted float32
}

// fileBM25 scores the intent's words, the title's, whole names, and the guesses.
type fileBM25 struct{ words, title, names, guesses float32 }

// A segmentRow is what all passages of a segment have in common.
type segmentRow struct {
	segmentBM25
	segmentTopics
	titleCoverage   float32 // the share of the title that it holds
	rarestTerm      float32
	rank            float32
	rankInFile      float32
	shareOfFileBest float32
	nameTitle       float32 // the share of its name that the title holds
	nameWords       float32
	nameWeight      float32
	nameInTitle     float32
	nameGuessed     float32
	nameTopical     float32 // the share of its name that is of any topic
	nameSpelt       float32 // its name is several of the title's own words, and little else
	nameNamed       float32
	nameMentioned   float32
	nameQualified   float32
	memberNamed     float32
	parentInTitle   float32
	parentMentioned float32
	parentWords     float32
	frameFunction   float32
	frameLine       float32
	frameInner      float32 // how near its frame is to where the error was raised
	phrase          float32 // it shares runs of words with the intent, as an error message does
	pairs           float32 // words that are neighbours in the title are so here
	called          float32 // the best source segments use its name
	calledInFile    float32
	calledByTests   float32
	calls           float32 // it uses the names of the best segments
	parentUsed      float32
	similar         float32 // it shares rare names with the best segments
	namesake        float32 // one of the best segments has the same name
	neighbour       float32
	siblingBest     float32 // the best first-pass score in its class
	classHead       float32 // and that of the opening of its class
	classTopics     float32
	classSize       float32
	nameFrequency   float32 // how many files hold its name

	isFunction, isMethod, isType, isConstructor, isFirst, size float32
}

type segmentBM25 struct {
	words, title, names, prose float32
	lead                       float32 // the words that open the intent
	spans                      float32 // the words in its code spans
	vocabulary                 float32 // the words that the tree's definitions use
	guesses                    float32
}

// segmentTopics are shares of the intent's topics.
type segmentTopics struct {
	topics, nameTopics float32
	addressTopics      float32 // in its path, its class's name and its own
	denseTopics        float32 // in those and its text, for its size
}

type passageRow struct {
	passageBM25
	passageTopics
	share     float32 // of its segment's best
	phrase    float32
	pairs     float32
	line      float32 // the intent points at its lines
	calls     float32
	size      float32
	tiny      float32
	code      float32 // how many of its lines do something
	firstCode float32 // the body starts here, after any docstring
	first     float32
	last      float32
	position  float32 // in its file

	branches, comments, imports, statements, items, raises float32
}

type passageBM25 struct{ words, title, guesses float32 }

type passageTopics struct {
	topics        float32
	contextTopics float32 // with those of its segment's address
}

// Where each row starts among a passage's features, and how many there are.
const (
	firstOfSegment = int(unsafe.Sizeof(fileRow{}) / network.FeatureBytes)
	firstOfPassage = firstOfSegment + int(unsafe.Sizeof(segmentRow{})/network.FeatureBytes)
	FeatureCount   = firstOfPassage + int(unsafe.Sizeof(passageRow{})/network.FeatureBytes)
)

// FeatureNames returns names such as "file.words", in the model's order.
func FeatureNames() []string {
	return slices.Concat(network.Names[fileRow]("file."), network.Names[segmentRow]("segment."),
		network.Names[passageRow]("passage."))
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// raise is quicker than max, which must care for NaN and the sign of zero.
func raise(x *float32, to float32) {
	if to > *x {
		*x = to
	}
}

func log1p(x float32) float32 {
	if x == 0 { // as most links are
		return 0
	}
	return float32(math.Log1p(float64(x)))
}

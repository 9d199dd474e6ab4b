package rank

import (
	"reflect"
	"unsafe"
)

// A feature is one thing known about a passage, scaled to about 0 to 1. Each is
// a field of one of the three rows below, and the model takes them in this order.
// "Title" is the intent's first line, and a "share" is weighted by rarity.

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

	isTest, isDocs, isConfig, isExample, isHistory float32
	roleWanted, otherRoleWanted, briefIntent       float32
}

// fileBM25 scores the intent's words, the title's, and whole names.
type fileBM25 struct{ words, title, names float32 }

// A segmentRow is what all passages of a segment have in common.
type segmentRow struct {
	segmentBM25
	titleCoverage   float32 // the share of the title that it holds
	rarestTerm      float32
	rank            float32
	rankInFile      float32
	shareOfFileBest float32
	nameTitle       float32 // the share of its name that the title holds
	nameWords       float32
	nameWeight      float32
	nameInTitle     float32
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
	called          float32 // the best source segments use its name
	calledInFile    float32
	calledByTests   float32
	calls           float32 // it uses the names of the best segments
	parentUsed      float32
	similar         float32 // it shares rare names with the best segments
	namesake        float32 // one of the best segments has the same name
	neighbour       float32
	siblingBest     float32 // the best first-pass score in its class
	nameFrequency   float32 // how many files hold its name

	isFunction, isType, isConstructor, isFirst, size float32
}

type segmentBM25 struct {
	words, title, names, prose float32
	lead                       float32 // the words that open the intent
	spans                      float32 // the words in its code spans
	vocabulary                 float32 // the words that the tree's definitions use
}

type passageRow struct {
	passageBM25
	share    float32 // of its segment's best
	phrase   float32
	line     float32 // the intent points at its lines
	calls    float32
	size     float32
	first    float32
	last     float32
	position float32 // in its file

	branches, comments, imports float32
}

type passageBM25 struct{ words, title float32 }

// Where each row starts among a passage's features, and how many there are.
const (
	firstOfSegment = int(unsafe.Sizeof(fileRow{}) / floatBytes)
	firstOfPassage = firstOfSegment + int(unsafe.Sizeof(segmentRow{})/floatBytes)
	FeatureCount   = firstOfPassage + int(unsafe.Sizeof(passageRow{})/floatBytes)

	floatBytes = 4
)

// values returns a row, or a part of one, as a slice over the same memory.
// That is sound because every field is a float32, which FeatureNames checks.
func values[Row any](row *Row) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(row)), unsafe.Sizeof(*row)/floatBytes)
}

// FeatureNames returns names such as "file.words", in the model's order.
func FeatureNames() []string {
	var names []string
	add := func(prefix string, row any) {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(row)) {
			switch {
			case field.Type.Kind() == reflect.Float32:
				names = append(names, prefix+field.Name)
			case !field.Anonymous:
				panic("rank: the feature " + field.Name + " is not a float32")
			}
		}
	}
	add("file.", fileRow{})
	add("segment.", segmentRow{})
	add("passage.", passageRow{})
	return names
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func raise(x *float32, to float32) { *x = max(*x, to) }

package segment

import "context"

type Definition struct {
	Name   string
	Parent string
	Kind   Kind
	Line   int
	Start  int
	End    int
}
type File struct {
	Language string
	Segments []Segment
	Fallback string
}

const Function Kind = 1

type Kind uint8

func (Kind) String() string
func Language(path string, text string) string

const MaxTokens = 3000

type Segment struct {
	Start       int
	End         int
	Text        string
	Definitions []Definition
}

func Split(ctx context.Context, path string, text string) (File, error)

const Type Kind = 2
const Value Kind = 0

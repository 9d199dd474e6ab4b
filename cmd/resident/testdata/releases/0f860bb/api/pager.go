package pager

import "resident/segment"

var ErrNoLine error
var ErrNoSymbol error
var ErrStale error

type File struct {
	_ [0]func()
}

func (*File) Mint(start int, end int) Ref
func (*File) Resolve(ref Ref, definitions []segment.Definition) ([]Page, error)
func NewFile(path string, text string) *File

type Page struct {
	Start int
	End   int
	Text  string
	Moved bool
}

func Parse(s string) (Ref, error)

type Ref struct {
	Path   string
	Start  int
	End    int
	Hash   string
	Symbol string
}

func (Ref) String() string
func (Ref) Label() string

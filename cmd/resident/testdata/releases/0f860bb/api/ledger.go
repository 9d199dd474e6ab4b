package ledger

import "resident/segment"

type Atom struct {
	Text    string
	Line    int
	Kind    Kind
	Defined bool
}

const Command Kind = 6

func Compact(atoms []Atom) []Atom

const Error Kind = 2

func Extract(src Source) []Atom

const Hash Kind = 5
const Identifier Kind = 0

type Kind uint8

func (Kind) String() string
func Missing(atoms []Atom, shown string) []Atom

const Number Kind = 4
const Path Kind = 1

type Source struct {
	Path        string
	Text        string
	Definitions []segment.Definition
}

const URL Kind = 3

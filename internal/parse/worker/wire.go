package worker

import (
	"encoding/binary"
	"fmt"
	"io"

	"resident/internal/parse/grammar"
)

// The protocol, in little-endian numbers:
//
//	child, once:    greeting
//	parent, a file: header, the language's name, the text
//	child, a file:  reply, the cuts, the definitions
//
// Both ends are the same program, so it needs no version of its own.
const greeting = "resident parser ready\n"

// A job is what a request asks for.
type job uint8

const (
	outlineJob job = iota
	leavesJob      // the reply gives each leaf as the name of a definition
	treeJob        // the reply is a tree, as tree.go has it
)

type request struct {
	job            job
	language, text string
	tree           *[]Node // receives the reply to a treeJob
}

type header struct {
	Job                  job
	NameBytes, TextBytes uint32
}

type reply struct{ Cuts, Definitions uint32 }

var order = binary.LittleEndian

// send writes values of fixed size, and slices of them, as one message.
func send(w io.Writer, values ...any) error {
	var message []byte
	for _, value := range values {
		var err error
		if message, err = binary.Append(message, order, value); err != nil {
			return fmt.Errorf("encode a message: %w", err)
		}
	}
	_, err := w.Write(message)
	return err
}

func writeRequest(w io.Writer, r request) error {
	if err := send(w, header{r.job, uint32(len(r.language)), uint32(len(r.text))}, []byte(r.language)); err != nil {
		return err
	}
	_, err := io.WriteString(w, r.text)
	return err
}

func readRequest(r io.Reader) (j job, language string, text []byte, err error) {
	var head header
	if err := binary.Read(r, order, &head); err != nil {
		return 0, "", nil, err
	}
	rest := make([]byte, head.NameBytes+head.TextBytes)
	_, err = io.ReadFull(r, rest)
	return head.Job, string(rest[:head.NameBytes]), rest[head.NameBytes:], err
}

func writeOutline(w io.Writer, o grammar.Outline) error {
	return send(w, reply{uint32(len(o.Cuts)), uint32(len(o.Definitions))}, o.Cuts, o.Definitions)
}

// readOutline reads the outline of a text of size bytes. A grammar that writes
// out of bounds can garble it, so nothing in it is taken on trust.
func readOutline(r io.Reader, size int) (grammar.Outline, error) {
	var head reply
	if err := binary.Read(r, order, &head); err != nil {
		return grammar.Outline{}, err
	}
	limit := uint32(size)
	if head.Cuts > limit || head.Definitions > limit {
		return grammar.Outline{}, ErrCrashed
	}
	o := grammar.Outline{Cuts: make([]grammar.Cut, head.Cuts), Definitions: make([]grammar.Definition, head.Definitions)}
	if err := binary.Read(r, order, o.Cuts); err != nil {
		return grammar.Outline{}, err
	}
	if err := binary.Read(r, order, o.Definitions); err != nil {
		return grammar.Outline{}, err
	}
	for i := 1; i < len(o.Cuts); i++ {
		if o.Cuts[i].Line <= o.Cuts[i-1].Line {
			return grammar.Outline{}, ErrCrashed
		}
	}
	for _, d := range o.Definitions {
		if d.Name.Start > d.Name.End || d.Parent.Start > d.Parent.End || max(d.Name.End, d.Parent.End) > limit {
			return grammar.Outline{}, ErrCrashed
		}
	}
	return o, nil
}

package tokens

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"hash/maphash"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"resident/internal/base/memory"
)

const (
	// The sizes of o200k_base, rounded up, so that loading never regrows a slice.
	vocabularyTokens = 200_000
	vocabularyBytes  = 1_700_000

	// blockBytes of the file are decoded at a time, within a core's own cache.
	blockBytes = 32 << 10

	// rankBits holds every rank; noRank sorts after them all.
	rankBits = 18
	noRank   = 1<<rankBits - 1

	// tableSlots keeps the table under half full, so that a miss ends quickly.
	tableSlots = 1 << 19
)

// A vocabulary maps tokens to their ranks. It is a few flat arrays because a Go
// map of this size takes many times as long to fill, which every run would pay.
type vocabulary struct {
	text  []byte   // every token, in order of rank
	spans []uint32 // by rank: a token's offset in text << 8 | its length
	seed  maphash.Seed

	// table is open-addressed. A slot is zero, or holds rank+1 in its low
	// rankBits and the top of the token's hash above them.
	table *[tableSlots]uint32
}

var o200k = sync.OnceValue(func() *vocabulary {
	v, err := readVocabulary()
	if err != nil {
		panic(fmt.Errorf("the embedded o200k_base vocabulary is damaged: %w", err))
	}
	return v
})

// readVocabulary reads lines of the form "BASE64 RANK", whose ranks count up
// from zero.
func readVocabulary() (*vocabulary, error) {
	file, err := assets.Assets.Open("o200k_base.tiktoken")
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	v := &vocabulary{
		text:  make([]byte, 0, vocabularyBytes),
		spans: make([]uint32, 0, vocabularyTokens),
		seed:  maphash.MakeSeed(),
		table: new([tableSlots]uint32),
	}
	blocks := bufio.NewScanner(file)
	blocks.Buffer(make([]byte, blockBytes), blockBytes)
	blocks.Split(wholeLines)
	for blocks.Scan() {
		if err := v.add(blocks.Bytes()); err != nil {
			return nil, err
		}
	}
	v.index()
	return v, blocks.Err()
}

// wholeLines is a bufio.SplitFunc for as many lines as the buffer holds.
func wholeLines(data []byte, _ bool) (int, []byte, error) {
	if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	return 0, nil, nil
}

// add appends the tokens of some lines, which it overwrites. Decoding is several
// times faster in bulk, so it joins them first, with zeros for their padding.
func (v *vocabulary) add(lines []byte) error {
	joined := lines[:0]
	for len(lines) > 0 {
		// Base64 comes in fours, and only the last four have padding.
		end := 4
		for lines[end] != ' ' {
			end += 4
		}
		length := end / 4 * 3
		for i := end - 2; i < end; i++ {
			padding := 0
			if lines[i] == '=' {
				padding = 1
			}
			length -= padding
			lines[i] += byte(padding) * ('A' - '=')
		}
		start := len(v.text) + len(joined)/4*3
		v.spans = append(v.spans, uint32(start<<8|length))
		joined = append(joined, lines[:end]...)
		for lines[end] != '\n' {
			end++
		}
		lines = lines[end+1:]
	}
	var err error
	v.text, err = base64.StdEncoding.AppendDecode(v.text, joined)
	return err
}

func (v *vocabulary) index() {
	memory.Touch(v.table[:])
	// With a batch hashed first, the processor can wait for many slots at once.
	var hashes [256]uint64
	for first := 0; first < len(v.spans); first += len(hashes) {
		batch := hashes[:min(len(hashes), len(v.spans)-first)]
		for i := range batch {
			batch[i] = maphash.Bytes(v.seed, v.token(uint32(first+i)))
		}
		for i, hash := range batch {
			slot, tag := locate(hash)
			for v.table[slot] != 0 {
				slot = (slot + 1) % tableSlots
			}
			v.table[slot] = tag | uint32(first+i+1)
		}
	}
}

func locate(hash uint64) (slot, tag uint32) {
	return uint32(hash) % tableSlots, uint32(hash>>32) &^ noRank
}

func (v *vocabulary) token(rank uint32) []byte {
	span := v.spans[rank]
	return v.text[span>>8:][:uint8(span)]
}

// rank returns the rank of s, or noRank if s is not a token.
func (v *vocabulary) rank(s string) uint32 {
	slot, tag := locate(maphash.String(v.seed, s))
	for ; v.table[slot] != 0; slot = (slot + 1) % tableSlots {
		if rank := (v.table[slot] ^ tag) - 1; rank < noRank && string(v.token(rank)) == s {
			return rank
		}
	}
	return noRank
}

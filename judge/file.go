package judge

import (
	"strings"

	"resident/internal/rank"
	"resident/segment"
)

// A File is a split file, indexed for judging. Make one with [NewFile], do not
// change it, and reuse it for every intent until the file is edited.
type File struct {
	// Path is relative to the root, with forward slashes.
	Path string
	// Segments cover the file's text, in order.
	Segments []segment.Segment

	index rank.File
}

// NewFile indexes a file by its segments.
func NewFile(path string, segments []segment.Segment) *File {
	return &File{Path: path, Segments: segments, index: index(path, segments)}
}

func index(path string, segments []segment.Segment) rank.File {
	var text strings.Builder
	for _, s := range segments {
		text.WriteString(s.Text)
	}
	return rank.File{Index: rank.NewIndex(path, segments), Text: text.String()}
}

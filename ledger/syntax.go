package ledger

import (
	"resident/internal/parse/filetype"
)

// A mode says how to read a region of text. "Request" is a name in code and
// an ordinary word in a comment.
type mode = filetype.Reading

const (
	prose   = filetype.AsProse   // comments, documents, and strings that hold spaces
	code    = filetype.AsCode    // source code outside comments and strings
	literal = filetype.AsLiteral // a string without spaces, or a code span in a document
	config  = filetype.AsConfig  // configuration, scripts, and code blocks in a document
)

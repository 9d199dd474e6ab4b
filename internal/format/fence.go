package format

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

// The fence marks text that comes from the tree as data.
const (
	openingTag = `<resident-data nonce="`
	closingTag = `</resident-data nonce="`
	tagEnd     = "\">\n"

	nonceDigits = 32
)

// fenceBytes is how many bytes [Wrap] adds to a body that ends in a newline.
const fenceBytes = len(openingTag) + len(closingTag) + 2*(nonceDigits+len(tagEnd))

// Wrap puts body between two tags, each on its own line. Their nonce is a hash
// of the body, so it is the same on every run and the body cannot contain it.
func Wrap(body string) string {
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	n := nonce(body)
	return openingTag + n + tagEnd + body + closingTag + n + tagEnd
}

// Unwrap splits text at its first fence and checks the nonce.
func Unwrap(text string) (before, body, after string, err error) {
	start := strings.Index("\n"+text, "\n"+openingTag)
	if start < 0 {
		return "", "", "", errors.New("no fence opens")
	}
	n, rest, _ := strings.Cut(text[start+len(openingTag):], tagEnd)
	end := strings.LastIndex(rest, closingTag+n+tagEnd)
	if end < 0 {
		return "", "", "", errors.New("the fence does not close")
	}
	if nonce(rest[:end]) != n {
		return "", "", "", errors.New("the fence's nonce is not the hash of its body")
	}
	return text[:start], rest[:end], rest[end+len(closingTag+n+tagEnd):], nil
}

func nonce(body string) string {
	sum := sha256.Sum256([]byte(body))
	return hex.EncodeToString(sum[:nonceDigits/2])
}

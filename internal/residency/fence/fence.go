// Package fence marks text that comes from the tree as data.
package fence

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

const (
	opening = `<resident-data nonce="`
	closing = `</resident-data nonce="`
	tagEnd  = "\">\n"

	nonceDigits = 32
)

// Overhead is how many bytes [Wrap] adds to a body that ends in a newline.
const Overhead = len(opening) + len(closing) + 2*(nonceDigits+len(tagEnd))

// Wrap puts body between two tags, each on its own line. Their nonce is a hash
// of the body, so it is the same on every run and the body cannot contain it.
func Wrap(body string) string {
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	n := nonce(body)
	return opening + n + tagEnd + body + closing + n + tagEnd
}

// Unwrap splits text at its first fence and checks the nonce.
func Unwrap(text string) (before, body, after string, err error) {
	start := strings.Index("\n"+text, "\n"+opening)
	if start < 0 {
		return "", "", "", errors.New("no fence opens")
	}
	n, rest, _ := strings.Cut(text[start+len(opening):], tagEnd)
	end := strings.LastIndex(rest, closing+n+tagEnd)
	if end < 0 {
		return "", "", "", errors.New("the fence does not close")
	}
	if nonce(rest[:end]) != n {
		return "", "", "", errors.New("the fence's nonce is not the hash of its body")
	}
	return text[:start], rest[:end], rest[end+len(closing+n+tagEnd):], nil
}

func nonce(body string) string {
	sum := sha256.Sum256([]byte(body))
	return hex.EncodeToString(sum[:nonceDigits/2])
}

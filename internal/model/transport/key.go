package transport

import (
	"net/http"
	"strings"
)

// MinKeyLength tells a real key from the placeholders that local servers are
// given, such as "ollama", which any text may hold.
const MinKeyLength = 8

// ValidKey reports whether key is printable ASCII, as a header must be.
func ValidKey(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
}

// Bearer returns the header that carries key, if there is one.
func Bearer(key string) http.Header {
	if key == "" {
		return nil
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

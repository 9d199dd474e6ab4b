package tools

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"resident/internal/format"
)

const buildHashDigits = 16

// A build is a hash of a whole result and the size of its parts. With it any
// server that has the same tree cuts the same parts.
type build struct {
	hash      string
	partBytes int
}

func newBuild(whole string, partBytes int) build {
	sum := sha256.Sum256([]byte(whole))
	return build{hex.EncodeToString(sum[:buildHashDigits/2]), partBytes}
}

func (b build) String() string { return b.hash + "-" + strconv.Itoa(b.partBytes) }

func parseBuild(text string) (build, bool) {
	hash, size, _ := strings.Cut(text, "-")
	n, err := strconv.Atoi(size)
	return build{hash, n}, err == nil && len(hash) == buildHashDigits && n >= format.MinPartBytes
}

// envelopeBytes is ample for the JSON around a result's text.
const envelopeBytes = 200

// split cuts a document into the build's parts. At the default size each fits even
// as JSON, which is how a script in Codex's code mode prints it.
func (b build) split(d *format.Document) []string {
	const limit = DefaultPartBytes - envelopeBytes
	size := b.partBytes
	for {
		parts := d.Parts(size, b.String())
		if b.partBytes != DefaultPartBytes || size == format.MinPartBytes {
			return parts
		}
		longest := 0
		for _, part := range parts {
			quoted, _ := json.Marshal(part) // a string always marshals
			longest = max(longest, len(quoted))
		}
		if longest <= limit {
			return parts
		}
		// Shrinking a twentieth more than seems needed ends this in a round or two.
		size = max(format.MinPartBytes, size*limit/longest-size/20)
	}
}

// recentBytes holds some hundred default residencies.
const recentBytes = 32 << 20

// recent remembers the parts of the latest results, so that a client need not
// repeat its arguments.
type recent struct {
	mu      sync.Mutex
	results []result // oldest first
}

type result struct {
	tool     string
	question digest
	build    build
	parts    []string
}

func (r result) size() (bytes int) {
	for _, part := range r.parts {
		bytes += len(part)
	}
	return bytes
}

// latest returns the newest of a tool's results that matches.
func (r *recent) latest(tool string, matches func(result) bool) (result, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, res := range slices.Backward(r.results) {
		if res.tool == tool && matches(res) {
			return res, true
		}
	}
	return result{}, false
}

func (r *recent) put(res result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results = slices.DeleteFunc(r.results, func(old result) bool {
		return old.tool == res.tool && old.question == res.question && old.build == res.build
	})
	bytes := res.size() // the newest stays, whatever its size
	for i, old := range slices.Backward(r.results) {
		if bytes += old.size(); bytes > recentBytes {
			r.results = slices.Delete(r.results, 0, i+1)
			break
		}
	}
	r.results = append(r.results, res)
}

package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzPack takes what follows the fan-out of an index, which is too long for a fuzzer to find.
func FuzzPack(f *testing.F) {
	const width = 20
	object := strings.Repeat("a", width)
	f.Add(true, uint8(1), object+"csum\x00\x00\x00\x01", []byte("\x30\x64\x01"))
	f.Add(true, uint8(1), object+"csum\x80\x00\x00\x00"+strings.Repeat("\xff", 8), []byte("\xb5\x01"))
	f.Add(false, uint8(1), "\x00\x00\x00\x00"+object, []byte("\x74"+object))
	f.Fuzz(func(t *testing.T, isVersion2 bool, count uint8, entries string, data []byte) {
		index := append(append(make([]byte, fanOutBytes-1), count), entries...)
		if isVersion2 {
			index = append([]byte(indexSignature), index...)
		}
		stem := filepath.Join(t.TempDir(), "a")
		for name, content := range map[string][]byte{stem + ".idx": index, stem + ".pack": data} {
			if err := os.WriteFile(name, content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		p := openPack(stem+".idx", width)
		if p == nil {
			return
		}
		defer p.close()
		for i := range p.count {
			at, found := p.find(p.id(i))
			if !found && p.count == 1 {
				t.Error("the only object is not found")
			}
			if h, ok := p.head(at); ok && (at < 0 || at >= len(data)) {
				t.Errorf("a pack of %d bytes has an object of kind %d at %d", len(data), h.kind, at)
			}
		}
	})
}

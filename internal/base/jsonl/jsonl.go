// Package jsonl keeps append-only logs of one JSON value a line, which several
// processes may write at once and any of them may leave torn.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxLine bounds the memory spent on one line. No record comes near it.
	maxLine = 16 << 20
	// maxTorn ends the reading of what is no log at all, such as a device.
	maxTorn = 1 << 30
)

// Append adds a line for each value and syncs the file, which it creates if
// need be. Without values it only proves that the file can be written.
func Append[T any](path string, values ...T) (err error) {
	var lines bytes.Buffer
	for _, v := range values {
		if err := json.NewEncoder(&lines).Encode(v); err != nil {
			return fmt.Errorf("encode a record: %w", err)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil || len(values) == 0 {
		return err
	}
	data := lines.Bytes()
	if info.Size() > 0 {
		// A writer that died mid-line must not take these records with it.
		var last [1]byte
		if _, err := f.ReadAt(last[:], info.Size()-1); err != nil {
			return err
		}
		if last[0] != '\n' {
			data = append([]byte{'\n'}, data...)
		}
	}
	if _, err := f.Write(data); err != nil || !info.Mode().IsRegular() {
		return err
	}
	return f.Sync()
}

// Scan calls visit with each line that is not blank, and its number. The bytes
// are valid until visit returns. An error from visit ends the scan. A line over
// 16 MiB comes cut short, like any other that is torn.
func Scan(path string, visit func(number int, line []byte) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	r := bufio.NewReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	var line []byte
	for n := 1; ; n++ {
		line, err = readLine(r, line[:0])
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("line %d: %w", n, err)
		}
		if len(bytes.TrimSpace(line)) > 0 {
			if err := visit(n, line); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
	}
}

// readLine appends the start of the next line, without its ending, and passes over the rest.
func readLine(r *bufio.Reader, line []byte) ([]byte, error) {
	for read := 0; read < maxTorn; {
		piece, more, err := r.ReadLine()
		line, read = append(line, piece[:min(len(piece), maxLine-len(line))]...), read+len(piece)
		if !more {
			return line, err
		}
	}
	return nil, errors.New("it is over 1 GiB long")
}

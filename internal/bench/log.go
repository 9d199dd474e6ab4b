package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"resident/internal/base/jsonl"
)

// DefaultLog returns where the log is kept unless the user names a file.
func DefaultLog() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the bench log (%w); name a file with --log", err)
	}
	return filepath.Join(dir, "resident", "bench.jsonl"), nil
}

// A Log is the records of a file, in the order written.
type Log struct {
	Path    string
	Records []*Record
	// Damaged holds the numbers of the lines that are not records, such as one
	// torn by a crash.
	Damaged []int
}

// ReadLog loads a log.
func ReadLog(path string) (*Log, error) {
	l := &Log{Path: path}
	foreign := false
	err := jsonl.Scan(path, func(n int, line []byte) error {
		r := new(Record)
		err := json.Unmarshal(line, r)
		switch {
		case r.Version > version:
			return fmt.Errorf("line %d is a version %d record and this build reads version %d, so upgrade Resident", n, r.Version, version)
		case err == nil && r.isSound():
			l.Records = append(l.Records, r)
		default:
			l.Damaged = append(l.Damaged, n)
			foreign = foreign || line[0] != '{' || json.Valid(line) // a torn record is neither
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no bench log yet (%w); run a bench first, or name a log with --log", err)
	}
	if err == nil && foreign && len(l.Records) == 0 {
		err = errors.New("no line is a bench record")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the bench log %s: %w; name another file with --log", path, err)
	}
	return l, nil
}

func (r *Record) isSound() bool {
	return r.Version == version && r.Run.Hash != "" && r.Task.ID != "" && (r.Unscored != "" || r.SourceTokens > 0 && len(r.Results) > 0)
}

// OpenLog creates a log if need be and loads it. A path that cannot be written,
// or that holds something else, is found here, before any work is done.
func OpenLog(path string) (*Log, error) {
	l := &Log{Path: path}
	if err := l.append(nil); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return l, nil // a pipe or a terminal has nothing to resume from, and reading it would wait
	}
	return ReadLog(path)
}

func (l *Log) append(records []*Record) error {
	if err := jsonl.Append(l.Path, records...); err != nil {
		return fmt.Errorf("cannot write the bench log: %w; name another file with --log", err)
	}
	l.Records = append(l.Records, records...)
	return nil
}

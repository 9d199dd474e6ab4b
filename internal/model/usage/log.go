package usage

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"resident/internal/base/jsonl"
)

// DefaultPath returns where the log is kept unless the user names a file. That
// is not a cache folder, because a bill cannot be rebuilt.
func DefaultPath() (string, error) {
	dir := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(dir) {
		var err error
		if dir, err = os.UserConfigDir(); err != nil {
			return "", fmt.Errorf("no folder for the usage log (%w); name a file with --usage-log", err)
		}
	}
	return filepath.Join(dir, "resident", "usage.jsonl"), nil
}

// Log appends records to a file that other processes may be writing too.
type Log struct{ path string }

// Open creates the log if need be and proves that it can be written, so that a
// bad path is found before any money is spent. Nothing stays open.
func Open(path string) (*Log, error) {
	l := &Log{path: path}
	if err := l.write(); err != nil {
		return nil, err
	}
	return l, nil
}

// Append adds r to the log and syncs it.
func (l *Log) Append(r Record) error {
	r.Version = version
	return l.write(r)
}

func (l *Log) write(records ...Record) error {
	if err := jsonl.Append(l.path, records...); err != nil {
		return fmt.Errorf("cannot write the usage log: %w; name another file with --usage-log", err)
	}
	return nil
}

// Contents is what a log holds.
type Contents struct {
	Records []Record // in the order written, each call once
	Damaged []int    // the numbers of the lines that are not records
}

// Read loads the log at path.
//
// A call counts once however often its line recurs, as it does in logs that
// were joined. A message id alone does not identify a call, since some servers
// reuse ids or send none, so the conversation and turn count too.
func Read(path string) (Contents, error) {
	type call struct {
		conversation, message string
		turn                  int
	}
	var c Contents
	var newer error
	seen := map[call]bool{}
	err := jsonl.Scan(path, func(n int, line []byte) error {
		var r Record
		err := json.Unmarshal(line, &r)
		id := call{r.Conversation, r.MessageID, r.Turn}
		switch {
		case r.Version > version:
			newer = fmt.Errorf("%s:%d is a version %d record and this build reads version %d; upgrade Resident", path, n, r.Version, version)
			return newer
		case err != nil || r.Version != version || r.Conversation == "" || r.Turn < 1:
			c.Damaged = append(c.Damaged, n)
		case !seen[id]:
			seen[id] = true
			c.Records = append(c.Records, r)
		}
		return nil
	})
	if err == nil && len(c.Records) == 0 && len(c.Damaged) > 1 { // one may be a torn first record
		err = errors.New("no line is a usage record")
	}
	switch {
	case newer != nil:
		return Contents{}, newer
	case errors.Is(err, fs.ErrNotExist):
		return Contents{}, fmt.Errorf("no usage log yet (%w); run `resident ask` first, or name a log with --usage-log", err)
	case err != nil:
		return Contents{}, fmt.Errorf("cannot read the usage log %s: %w; check --usage-log", path, err)
	}
	return c, nil
}

package walk

import (
	"io"
	"os"
	"time"
)

// inputs is a [git.Files] for files that may lie outside the root. It remembers
// their stamps: what was worked out from them holds for as long as fresh says.
type inputs struct {
	now    time.Time
	stamps map[string]Stamp
}

// The stamps of inputs that have no content. Only the kind of a folder matters.
var (
	absentInput = Stamp{size: -2}
	folderInput = Stamp{size: -3}
)

func newInputs(now time.Time) *inputs {
	return &inputs{now: now, stamps: map[string]Stamp{}}
}

func inputStamp(path string, now time.Time) Stamp {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return folderInput
	case err == nil && info.Mode().IsRegular():
		return stampOf(info).settled(now)
	}
	return absentInput
}

func (in *inputs) stat(path string) Stamp {
	stamp, ok := in.stamps[path]
	if !ok {
		stamp = inputStamp(path, in.now)
		in.stamps[path] = stamp
	}
	return stamp
}

func (in *inputs) Exists(path string) bool   { return in.stat(path) != absentInput }
func (in *inputs) IsFolder(path string) bool { return in.stat(path) == folderInput }

// Read returns a file's content, or nothing if it is not a regular file.
func (in *inputs) Read(path string, limit int64) ([]byte, error) {
	if !in.Exists(path) || in.IsFolder(path) {
		return nil, nil
	}
	data, err := readInput(path, limit)
	if err != nil {
		in.stamps[path] = Stamp{} // The failure may pass without the file changing.
	}
	return data, err
}

// Text is read for the files that git, too, does without if it cannot read them.
func (in *inputs) Text(path string) string {
	data, _ := in.Read(path, MaxFileBytes)
	return decode(data)
}

// residentIgnore reads such a file even through a symlink, since its rules can only hide.
func (in *inputs) residentIgnore(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && !info.IsDir() && (!in.Exists(path) || in.IsFolder(path)) {
		return "", unreadable // it was meant to hide something, and there is no telling what
	}
	data, err := in.Read(path, MaxFileBytes)
	return decode(data), err
}

func (in *inputs) fresh(now time.Time) bool {
	if in == nil {
		return false
	}
	for path, stamp := range in.stamps {
		if !stamp.matches(inputStamp(path, now)) {
			return false
		}
	}
	return true
}

func readInput(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, readFlags, 0)
	if isMissing(err) {
		return nil, nil
	} else if err != nil {
		return nil, unreadable
	}
	defer func() { _ = file.Close() }()

	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, unreadable
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, unreadable
	}
	return data, nil
}

package snapshot

import "resident/internal/source/view"

// Detached returns a file that no tree has and nothing stores, such as an old version of one.
func Detached(path string, v view.View) *File { return newFile(path, v, 0) }

//go:build !linux && !darwin

package walk

import (
	"io/fs"
	"os"
	"syscall"
)

// readFlags keeps an open from waiting on a FIFO.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// folderStampsHold is false because Windows updates a folder's time late, or on
// FAT never, so folders are read afresh each time.
const folderStampsHold = false

func stampOf(info fs.FileInfo) Stamp { return portableStamp(info) }

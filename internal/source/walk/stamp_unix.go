//go:build linux || darwin

package walk

import (
	"io/fs"
	"os"
	"syscall"
)

// readFlags keeps an open from waiting on a FIFO or adopting a terminal.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY

// folderStampsHold says that a folder's stamp changes whenever its names do.
const folderStampsHold = true

func stampOf(info fs.FileInfo) Stamp {
	s := portableStamp(info)
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		s.changed = changeTime(stat)
		s.device, s.inode = uint64(stat.Dev), stat.Ino //nolint:unconvert // Dev is signed on macOS.
	}
	return s
}

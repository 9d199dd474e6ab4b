package parent

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// inspect returns a process's parent and its command line, if it is running and may be seen.
func inspect(id int) (parent int, commandLine string, ok bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", id)
	if err != nil {
		return 0, "", false
	}
	// This holds the number of arguments, the program's path, the arguments, and then the environment.
	if data, _ := unix.SysctlRaw("kern.procargs2", id); len(data) > 4 {
		fields := strings.FieldsFunc(string(data[4:]), func(c rune) bool { return c == 0 })
		commandLine = strings.Join(fields[:min(len(fields), 1+int(binary.NativeEndian.Uint32(data)))], " ")
	}
	return int(info.Eproc.Ppid), commandLine, true
}

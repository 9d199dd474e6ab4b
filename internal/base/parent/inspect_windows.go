package parent

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// inspect returns a process's parent and its command line, if it is running and may be seen.
func inspect(id int) (parent int, commandLine string, ok bool) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(id))
	if err != nil {
		return 0, "", false
	}
	defer windows.CloseHandle(process) //nolint:errcheck // only read
	query := func(class int32, into unsafe.Pointer, size uintptr) bool {
		return windows.NtQueryInformationProcess(process, class, into, uint32(size), nil) == nil
	}
	var basic windows.PROCESS_BASIC_INFORMATION
	state, _ := windows.WaitForSingleObject(process, 0) // a failure is a state too
	hasEnded := state == windows.WAIT_OBJECT_0
	if hasEnded || !query(windows.ProcessBasicInformation, unsafe.Pointer(&basic), unsafe.Sizeof(basic)) {
		return 0, "", false
	}
	var line struct {
		windows.NTUnicodeString
		_ [1 << 15]uint16 // room for the longest
	}
	if query(windows.ProcessCommandLineInformation, unsafe.Pointer(&line), unsafe.Sizeof(line)) {
		commandLine = line.String()
	}
	return int(basic.InheritedFromUniqueProcessId), commandLine, true
}

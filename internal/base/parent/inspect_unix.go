//go:build !darwin && !windows

package parent

import (
	"fmt"
	"os"
	"strings"
)

// inspect returns a process's parent and its command line, if it is running and may be seen.
func inspect(id int) (parent int, commandLine string, ok bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", id)) // then there is nothing to scan
	arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", id))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, err := fmt.Sscan(rest, &parent)
	return parent, string(arguments), err == nil
}

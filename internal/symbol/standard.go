package symbol

import (
	"strings"

	"resident/internal/base/wordset"
)

// What the resolver knows of the standard libraries, which are never in the tree.
var (
	// goGeneric lists the packages whose functions can hand back the caller's own types.
	goGeneric = wordset.Of("slices maps cmp iter errors unique weak reflect sync/atomic math/rand/v2")
	// goConcrete lists the packages whose own types and functions give no interface with methods but error.
	goConcrete = wordset.Of(`os os/exec time sync bytes strings bufio regexp strconv math/big net/url net/netip net/http/httptest
		compress/gzip archive/tar archive/zip encoding/csv text/tabwriter text/template html/template container/list log`)

	pythonStandard = wordset.Of(`abc argparse ast asyncio base64 builtins calendar codecs collections concurrent contextlib copy csv dataclasses
		datetime decimal email enum functools glob hashlib html http importlib inspect io itertools json locale logging math multiprocessing
		numbers operator os pathlib pickle platform queue random re secrets select shutil signal socket sqlite3 ssl string struct subprocess sys
		tempfile threading time token tokenize traceback types typing unittest urllib uuid warnings weakref xml`)
	nodeStandard = wordset.Of("assert buffer child_process crypto events fs http https net os path process stream tty url util zlib")
	// rustTargets lists the folders in which each file is a crate.
	rustTargets = wordset.Of("tests examples benches bin")
)

// isStandardPackage reports whether a Go import path has no host.
func isStandardPackage(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return first != "" && !strings.Contains(first, ".")
}

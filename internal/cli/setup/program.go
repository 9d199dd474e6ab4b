package setup

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"resident/internal/base/lazy"
)

// dataFolder holds the journals, and any copy of the program. Neither can be made again, so it is not a cache.
func dataFolder() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, serverName), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", serverName), err
}

const programFolder = "bin"

// runnerCache matches where npx, pnpm dlx, yarn dlx and bunx unpack a package for a while.
var runnerCache = lazy.Regexp(`/(_npx|dlx|dlx-\d+|bunx-[^/]+)/`)

// chooseProgram plans a copy of the program, if it is where it will not last.
func (p *Plan) chooseProgram() error {
	running := p.request.Executable
	if !runnerCache().MatchString(filepath.ToSlash(running)) {
		return nil
	}
	dir, err := dataFolder()
	if err != nil {
		return fmt.Errorf("this program runs from a cache, and there is nowhere to keep a copy: %w", err)
	}
	p.copyFrom, p.request.Executable = running, filepath.Join(dir, programFolder, filepath.Base(running))
	p.notef("This program runs from a cache that may be cleared, so the command is a copy, %s, which setup keeps. "+
		"Run setup again to update it.", p.request.Executable)
	return nil
}

func (p *Plan) copyProgram() error {
	if p.copyFrom == "" {
		return nil
	}
	program, err := os.ReadFile(p.copyFrom)
	// Windows cannot replace a program that is running.
	if old, _ := os.ReadFile(p.request.Executable); err == nil && !bytes.Equal(old, program) {
		err = replaceFile(p.request.Executable, program, 0o777)
	}
	if err != nil {
		return fmt.Errorf("cannot copy this program to %s: %w", p.request.Executable, err)
	}
	return nil
}

// commandFor returns how a client should name the executable: plainly if that
// finds it, since a plain name also works for the rest of a team.
func commandFor(executable string) string {
	if found, err := exec.LookPath(serverName); err == nil && sameFile(found, executable) {
		return serverName
	}
	return executable
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

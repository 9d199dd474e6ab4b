//go:build linux || darwin

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// A cached is a tree, a home with a cache, and what a scan gives without one.
type cached struct {
	t                *testing.T
	root, home, want string
}

func newCached(t *testing.T) cached {
	t.Parallel()
	c := cached{t: t, root: smallTree(t), home: t.TempDir()}
	for i := range 30 {
		write(t, c.root, fmt.Sprintf("more/part%d.py", i), longSource()[:4000])
	}
	c.want = c.scan("--no-cache").output(0)
	return c
}

func (c cached) scan(flags ...string) *process {
	return command(c.t, append([]string{"scan", c.root, "-i", intent, "--coverage", "atoms"}, flags...)...).with("HOME=" + c.home)
}

func (c cached) wantSame(p *process) {
	c.t.Helper()
	if got := p.output(0); got != c.want {
		c.t.Errorf("got other bytes:\n%.1000s", got)
	}
}

func (c cached) files(pattern string) []string {
	folder := ".cache"
	if runtime.GOOS == "darwin" {
		folder = "Library/Caches"
	}
	return must(filepath.Glob(filepath.Join(c.home, folder, "resident", "files-v1", pattern)))
}

func (c cached) size() (bytes int64) {
	for _, path := range c.files("*.pack") {
		bytes += must(os.Stat(path)).Size()
	}
	return bytes
}

func (c cached) each(pattern string, do func(path string) error) {
	c.t.Helper()
	if len(c.files(pattern)) == 0 {
		c.t.Fatalf("the cache has no %s", pattern)
	}
	for _, path := range c.files(pattern) {
		if err := do(path); err != nil {
			c.t.Fatal(err)
		}
	}
}

var cacheDamages = map[string]func(path string) error{
	"deleted":   func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
	"truncated": func(path string) error { return os.Truncate(path, 100) },
	"overwritten": func(path string) error {
		return os.WriteFile(path, []byte(strings.ToUpper(string(must(os.ReadFile(path))))), 0o600)
	},
}

func TestTheCacheIsSharedByCopiesAndCanBeTurnedOff(t *testing.T) {
	c := newCached(t)
	c.scan("--no-mask").output(0)
	if files := c.files("*"); files != nil {
		t.Errorf("--no-cache or --no-mask wrote %v", files)
	}
	c.wantSame(c.scan())
	packs := len(c.files("*.pack"))
	c.wantSame(c.scan())
	original := c.root
	c.root = filepath.Join(t.TempDir(), "copy")
	if err := os.CopyFS(c.root, os.DirFS(original)); err != nil {
		t.Fatal(err)
	}
	if c.wantSame(c.scan()); packs == 0 || len(c.files("*.pack")) != packs {
		t.Errorf("there were %d packs, and now are %d", packs, len(c.files("*.pack")))
	}
	write(t, c.root, "client/redirect.py", strings.Replace(redirectSource, "Authorization", "Authorisation", 1))
	wantText(t, c.scan().output(0), `pop("Authorisation"`)
}

func TestDamageToTheCacheCostsOnlyTime(t *testing.T) {
	for name, damage := range cacheDamages {
		t.Run(name, func(t *testing.T) {
			c := newCached(t)
			server := stdio.start(stdio.command(t, "--root", c.root, "--part-bytes", "1000000").with("HOME="+c.home), "test")
			for _, pattern := range []string{"*.pack", "*"} {
				for range 2 { // before the damage, and after
					if got := server.ok("residency_build", args{"intent": intent, "coverage": "atoms"}); got != c.want {
						t.Errorf("the server gave other bytes:\n%.1000s", got)
					}
					c.wantSame(c.scan())
					c.each(pattern, damage)
				}
				c.wantSame(c.scan())
			}
		})
	}
}

func TestAKillDuringAWriteCostsOnlyTime(t *testing.T) {
	c := newCached(t)
	p := c.scan().start()
	eventually(t, "it writes", func() bool { return c.files("*.pack") != nil })
	_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) // on a quick machine it has ended
	<-p.ended
	c.wantSame(c.scan())
	c.wantSame(c.scan())
}

func TestAFullDiskCostsOnlyTime(t *testing.T) {
	c := newCached(t)
	// With a limit on the size of a file, writes fail part of the way, as on a full disk.
	p := c.scan()
	p.Path, p.Args = must(exec.LookPath("sh")), append([]string{"sh", "-c", `ulimit -f 64 && exec "$@"`, "sh"}, p.Args...)
	c.wantSame(p)
	cut := c.size()
	if c.wantSame(c.scan()); c.size() < 2*cut {
		t.Errorf("the limit let %d of %d bytes through", cut, c.size())
	}
}

func TestACacheThatCannotBeWrittenCostsOnlyTime(t *testing.T) {
	c := newCached(t)
	c.wantSame(c.scan())
	dir := filepath.Dir(c.files("keys")[0])
	c.each("*", func(path string) error { return os.Chmod(path, 0o400) })
	c.each(".", func(path string) error { return os.Chmod(path, 0o500) })
	t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
	c.wantSame(c.scan())
	// Modes do not stop root, but a file in the folder's place does.
	c.home = filepath.Join(c.root, "billing", "invoice.go")
	c.wantSame(c.scan())
	wantText(t, command(t, "doctor", "--root", c.root).with("HOME="+c.home).output(0), "warn  file cache")
}

func TestManyProcessesShareTheCache(t *testing.T) {
	c := newCached(t)
	var group sync.WaitGroup
	for range 4 {
		p := c.scan("--cache-size", "2MiB", "--memory", "200MB")
		group.Go(func() { c.wantSame(p) })
	}
	group.Wait()
	c.wantSame(c.scan())
	wantText(t, command(t, "doctor", "--root", c.root).with("HOME="+c.home).output(0), "ok    file cache")
}

func TestASizeMustBeOne(t *testing.T) {
	for _, flags := range [][]string{{"--memory", "lots"}, {"--memory", "1000"}, {"--cache-size", "-1GB"}} {
		p := command(t, append([]string{"scan", ".", "-i", intent}, flags...)...)
		p.output(2)
		wantText(t, p.stderr.String(), "a size such as 800MB")
	}
}

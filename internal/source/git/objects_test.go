package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type disk struct{}

func (disk) Read(path string, _ int64) ([]byte, error) { return os.ReadFile(path) }

func (disk) Text(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func (disk) Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (d disk) IsFolder(path string) bool { return d.Exists(path + "/.") }

// longHistory makes a bare repository whose one file grows, with a branch at each commit, or skips the test.
func longHistory(t *testing.T, options ...string) (dir string, git func(input string, args ...string) string, versions []string) {
	dir = t.TempDir()
	if exec.Command("git", append([]string{"init", "--bare", dir}, options...)...).Run() != nil {
		t.Skip("git is missing or too old")
	}
	git = func(input string, args ...string) string {
		cmd := exec.Command("git", append([]string{"--git-dir", dir, "-c", "core.logAllRefUpdates=true"}, args...)...)
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return strings.TrimSpace(string(out))
	}
	var stream strings.Builder
	text := strings.Repeat("a copy of 64 KiB has no length\n", 3000)
	for i := range 200 {
		text = text[:i*100] + fmt.Sprintln("line", i) + text[i*100:]
		versions = append(versions, text)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter t <t> %d +0000\ndata 0\nM 644 inline a\ndata %d\n%s\n", i+1, len(text), text)
		fmt.Fprintf(&stream, "reset refs/heads/branch-%d\nfrom refs/heads/main\n\n", i)
	}
	git(stream.String(), "fast-import", "--quiet")
	return dir, git, versions
}

func fileAt(t *testing.T, d *Database, rev string) (string, error) {
	base, err := d.Resolve(t.Context(), rev)
	if err != nil {
		return "", err
	}
	files, err := d.Files(base, nil, 10)
	if err != nil {
		return "", err
	}
	data, err := d.Blob(files["a"].ID, 1<<20)
	return string(data), err
}

func TestDeltasAndManyRefsAreRead(t *testing.T) {
	for _, options := range [][]string{nil, {"--ref-format=reftable"}} {
		t.Run(fmt.Sprint(options), func(t *testing.T) {
			dir, git, versions := longHistory(t, options...)
			git("", "pack-refs", "--all")
			git("", "branch", "-D", "branch-7")
			d := Open(disk{}, dir)
			defer d.Close()
			for i, want := range versions {
				for _, rev := range []string{fmt.Sprint("branch-", i), fmt.Sprint("branch-", i, "@{0}")} {
					if got, err := fileAt(t, d, rev); (got == want) == (i == 7) {
						t.Fatalf("%s has %d bytes, want %d: %v", rev, len(got), len(want), err)
					}
				}
			}
		})
	}
}

func TestADamagedPackGivesAnErrorAndNoOtherText(t *testing.T) {
	dir, _, versions := longHistory(t)
	packs, _ := filepath.Glob(dir + "/objects/pack/*.pack")
	data, _ := os.ReadFile(packs[0])
	data[len(data)/2] ^= 0xff
	_ = os.Remove(packs[0])
	if err := os.WriteFile(packs[0], data[:len(data)*9/10], 0o600); err != nil {
		t.Fatal(err)
	}
	d, failures := Open(disk{}, dir), 0
	defer d.Close()
	for i, want := range versions {
		if got, err := fileAt(t, d, fmt.Sprint("branch-", i)); err != nil {
			failures++
		} else if got != want {
			t.Fatalf("version %d is read wrongly", i)
		}
	}
	if failures == 0 || failures == len(versions) {
		t.Errorf("%d versions cannot be read", failures)
	}
}

func FuzzFormats(f *testing.F) {
	f.Add([]byte("\x04\x06\x91\x01\x02\x04text"))
	f.Add([]byte("REFT\x01" + strings.Repeat("\x00", 19) + "r\x00\x00\x2d\x00\x23HEAD\x00\x04main\x00\x00\x1c\x00\x01"))
	f.Add([]byte("100644 a\x00" + strings.Repeat("\x01", 20)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if out, err := applyDelta([]byte("base"), data); err == nil && len(out) > 4*len(data) {
			t.Errorf("a delta of %d bytes makes %d", len(data), len(out))
		}
		table := refTable{map[string]string{}, map[string]move{}}
		table.addReftable(data, 20)
		readRecords(data, func(key string, valueType int, c *cursor) { table.addMove(key, valueType, c, 20) })
		d := &Database{store: &store{width: 20}}
		d.firstEntry(data).sortKey()
		d.parseCommit("", string(data))
	})
}

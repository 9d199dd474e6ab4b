package bench

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	program "resident/internal/base/version"
	"resident/internal/bench/task"
)

// thisBuild hashes the executable, since a version or a commit would stay the
// same while someone edits the ranking.
var thisBuild = sync.OnceValues(func() (_ string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot read this program's own file, by which the log tells builds apart: %w", err)
		}
	}()
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // only read
	h := xxhash.New()
	_, err = io.Copy(h, f)
	return fmt.Sprintf("%s+%016x", program.Version, h.Sum64()), err
})

func hash(values ...any) string {
	data, _ := json.Marshal(values) // callers give only strings, numbers and structs of them
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

func identify(t task.Task) TaskID {
	return TaskID{
		ID: t.ID, Repo: t.Repo, Commit: t.Commit, Language: t.Language, Asked: t.Asked, Sites: len(t.Goals()), Hash: hash(t),
	}
}

// describe returns the run's options in words, and a hash of all that decides its results.
func (c Config) describe() (options, sum string, err error) {
	var flags []string
	for _, g := range c.Include {
		flags = append(flags, "--include "+g)
	}
	for _, g := range c.Exclude {
		flags = append(flags, "--exclude "+g)
	}
	if c.Guard {
		flags = append(flags, "--guard")
	}
	if c.Unmasked {
		flags = append(flags, "--no-mask")
	}
	var model []any
	if m := c.Model; m != nil {
		flags = append(flags, fmt.Sprint("--judge-limit ", m.Limit))
		model = []any{m.Kind, m.URL, m.Model, m.Window}
		if m.PromptDir != "" {
			for _, name := range []string{"file_read.txt", "other.txt"} {
				prompt, err := os.ReadFile(filepath.Join(m.PromptDir, name))
				if err != nil {
					return "", "", fmt.Errorf("read the judge's prompts: %w", err)
				}
				model = append(model, prompt)
			}
		}
	}
	if c.Repeat > 0 {
		flags = append(flags, "--repeat")
	}
	return strings.Join(flags, " "), hash(flags, model), nil
}

// Package doctor tries each thing that Resident needs, and says how to fix what fails.
package doctor

import (
	"context"
	"iter"

	"resident/internal/cli/setup"
	"resident/internal/model/provider"
	"resident/internal/model/verdict"
)

// Config is the installation to check.
type Config struct {
	Roots []string
	// Project holds the clients' files. It and Executable are absolute.
	Project, Executable string
	// CacheDir is empty if the user has no cache folder.
	CacheDir string
	Files    FileCache
	// Judge is nil for the embedded judge.
	Judge    *verdict.Config
	Provider provider.Config
	// CheckArgs reports what `resident serve` would reject in an entry.
	CheckArgs func(*setup.Entry) error
}

// Status is how a check ended.
type Status string

// The statuses.
const (
	Passed Status = "ok"
	Unset  Status = "-"    // optional, and not in use
	Warned Status = "warn" // it works, but less well than it could
	Failed Status = "FAIL"
)

// A Result is one check. It holds no key, and no value from an entry's env.
type Result struct {
	Check  string
	Status Status
	Found  string
	// Fix is set for every warning and failure.
	Fix string
}

func passed(found string) Result      { return Result{Status: Passed, Found: found} }
func unset(found string) Result       { return Result{Status: Unset, Found: found} }
func warned(found, fix string) Result { return Result{Status: Warned, Found: found, Fix: fix} }
func failed(found, fix string) Result { return Result{Status: Failed, Found: found, Fix: fix} }

// Run yields each check as it ends. It stops early only when ctx is done.
func Run(ctx context.Context, c Config) iter.Seq[Result] {
	type check struct {
		name string
		run  func() Result
	}
	checks := []check{
		{"grammars", func() Result { return grammars(ctx) }},
		{"tokenizer", tokenizer},
	}
	for _, dir := range c.Roots {
		checks = append(checks, check{"root", func() Result { return root(ctx, dir) }})
	}
	checks = append(checks,
		check{"cache", func() Result { return cache(c.CacheDir, c.Judge != nil) }},
		check{"file cache", c.Files.check},
		check{"handshake", func() Result { return handshake(ctx, c.Executable) }})
	for _, client := range setup.Clients() {
		checks = append(checks, check{client.Name, func() Result { return c.client(client) }})
	}
	checks = append(checks,
		check{"judge", func() Result { return judge(ctx, c.Judge) }},
		check{"provider", func() Result { return modelProvider(ctx, c.Provider) }})

	return func(yield func(Result) bool) {
		for _, check := range checks {
			r := check.run()
			r.Check = check.name
			if ctx.Err() != nil || !yield(r) {
				return
			}
		}
	}
}

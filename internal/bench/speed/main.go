// Speed times Resident beside repomix, git grep, ripgrep and another build of itself, in one run, on any folders.
//
//	go build -o resident ./cmd/resident
//	go run ./internal/bench/speed -resident ./resident -repomix "$(which repomix)" FOLDER...
//	go run ./internal/bench/speed -resident ./resident -large MONOREPO -headers 300
//
// It works on copies and with a cache of its own, so nothing of the user's is
// changed. It needs git and ps, and rg for a large tree.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"
)

type comparison struct {
	resident, repomix, baseline string
	intent, feature, word       string
	runs                        int
	scale                       bool
	large                       string
	headers                     int

	// scratch holds the copies, and the home of every program that is run.
	scratch string
}

func main() {
	var c comparison
	flag.StringVar(&c.resident, "resident", "resident", "the binary to measure")
	flag.StringVar(&c.repomix, "repomix", "", "the repomix command; without it, the rows that need it are left out")
	flag.StringVar(&c.baseline, "baseline", "", "another resident binary, to compare cold scans with")
	flag.StringVar(&c.intent, "intent", "why does a failed request return the wrong error", "the intent of each build")
	flag.StringVar(&c.feature, "feature", "add an option to set the default timeout", "the intent of each feature")
	flag.StringVar(&c.word, "word", "default", "a word to search for, which every folder must hold")
	flag.IntVar(&c.runs, "runs", 5, "runs of each cold command, of which the median counts; warm calls on a FOLDER get five times as many")
	flag.BoolVar(&c.scale, "scale", false, "also scan ten copies of each folder at once")
	flag.StringVar(&c.large, "large", "", "a `folder` of tens of millions of tokens, to compare with rg")
	flag.IntVar(&c.headers, "headers", 0, "also measure the memory for so many `megabytes` of made-up headers")
	flag.Parse()
	if flag.NArg() == 0 && c.large == "" && c.headers == 0 || c.runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	for _, program := range []*string{&c.resident, &c.repomix, &c.baseline} {
		if filepath.Base(*program) != *program && *program != "" {
			*program, _ = filepath.Abs(*program) // commands run in the copies
		}
	}
	if err := c.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (c *comparison) run(folders []string) (err error) {
	if c.scratch, err = os.MkdirTemp("", "resident-speed-"); err != nil {
		return err
	}
	defer os.RemoveAll(c.scratch) //nolint:errcheck // only copies
	if err := errors.Join(os.Setenv("HOME", c.home()), os.Setenv("XDG_CACHE_HOME", c.home())); err != nil {
		return err
	}
	var logSum float64
	for _, folder := range folders {
		ratio, err := c.measure(folder)
		if err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
		logSum += math.Log(ratio)
	}
	if c.repomix != "" && len(folders) > 0 {
		fmt.Printf("Cold scan: %.1f times as fast as repomix --compress, geometric mean\n", math.Exp(logSum/float64(len(folders))))
	}
	if c.large != "" {
		err = c.measureLarge(c.large)
	}
	if c.headers > 0 && err == nil {
		err = c.measureHeaders(c.headers)
	}
	return err
}

func (c *comparison) home() string { return filepath.Join(c.scratch, "home") }

func (c *comparison) emptyCache() error {
	dir, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(dir, "resident"))
}

func (c *comparison) scan(binary, dir string) []string {
	return []string{binary, "scan", dir, "-i", c.intent}
}

// cold is a trial of a scan with an empty cache.
func (c *comparison) cold(binary, dir string) trial {
	return func() (time.Duration, error) {
		if err := c.emptyCache(); err != nil {
			return 0, err
		}
		return command(dir, c.scan(binary, dir)...)()
	}
}

func (c *comparison) coldPeak(dir string) (int, error) {
	if err := c.emptyCache(); err != nil {
		return 0, err
	}
	return peakMemory(c.scan(c.resident, dir), 0)
}

// measure prints one folder's rows, and returns repomix's cold time over Resident's.
func (c *comparison) measure(folder string) (ratio float64, err error) {
	tree := filepath.Join(c.scratch, "tree")
	defer os.RemoveAll(tree) //nolint:errcheck // only a copy
	if err := cloneOrCopy(folder, tree); err != nil {
		return 0, err
	}
	report, err := c.report(tree)
	if err != nil {
		return 0, err
	}
	fmt.Printf("%s: %d tokens in %d files\n", filepath.Base(folder), report.SourceTokens, len(report.Files))

	memory, err := c.coldPeak(tree)
	if err != nil {
		return 0, err
	}
	fmt.Printf("  %-22s %8d MB, with child processes\n", "cold scan, peak", memory>>20)
	if ratio, err = c.compareCold(tree); err != nil {
		return 0, err
	}
	if _, err := c.warm(tree, typical(report), "git grep", command(tree, "git", "grep", "-nwi", "-e", c.word), 5*c.runs); err != nil || !c.scale {
		return ratio, err
	}

	tenfold := filepath.Join(c.scratch, "tenfold")
	defer os.RemoveAll(tenfold) //nolint:errcheck // only copies
	if err := copyTree(folder, tenfold, 10); err != nil {
		return 0, err
	}
	if _, err := c.compare("ten copies", "one", c.runs, c.cold(c.resident, tenfold), c.cold(c.resident, tree)); err != nil {
		return 0, err
	}
	more, err := c.coldPeak(tenfold)
	fmt.Printf("  %-22s %8d MB  %.2f times one\n", "ten copies, peak", more>>20, float64(more)/float64(memory))
	return ratio, err
}

// compareCold times whole scans, and returns repomix's time over Resident's, or 0.
func (c *comparison) compareCold(tree string) (ratio float64, err error) {
	// They take turns, so each of the second follows one of the first.
	if _, err := c.compare("cold scan", "the second scan", c.runs, c.cold(c.resident, tree), command(tree, c.scan(c.resident, tree)...)); err != nil {
		return 0, err
	}
	if c.baseline != "" {
		if _, err := c.compare("cold scan", "the baseline", c.runs, c.cold(c.resident, tree), c.cold(c.baseline, tree)); err != nil {
			return 0, err
		}
	}
	if c.repomix == "" {
		return 0, nil
	}
	times, err := c.compare("cold scan", "repomix --compress", c.runs, c.cold(c.resident, tree),
		command(tree, c.repomix, "--compress", "--quiet", "--output", filepath.Join(c.scratch, "repomix.xml")))
	if err != nil {
		return 0, err
	}
	_, err = c.compare("handshake", "repomix --mcp", c.runs, handshake(tree, c.resident, "serve"), handshake(tree, c.repomix, "--mcp"))
	return times[1] / times[0], err
}

// warm times calls to a server that has read the tree, and a new process that finds the cache filled.
// Each has a new intent, and follows an edit in the middle of a source file. It returns the server's peak memory.
func (c *comparison) warm(tree, edited, peer string, grep trial, runs int) (peak int, err error) {
	original, err := os.ReadFile(filepath.Join(tree, edited))
	if err != nil {
		return 0, err
	}
	s, err := start(tree, c.resident, "serve")
	if err != nil {
		return 0, err
	}
	defer s.stop()
	type arguments = map[string]any
	edits, middle := 0, bytes.LastIndexByte(original[:len(original)/2], '\n')+1
	afterEdit := func(call func() trial) trial {
		return func() (time.Duration, error) {
			edits++
			text := slices.Concat(original[:middle], bytes.Repeat([]byte("\n"), edits), original[middle:])
			if err := os.WriteFile(filepath.Join(tree, edited), text, 0o600); err != nil {
				return 0, err
			}
			return call()()
		}
	}
	build := func(args arguments) trial {
		return afterEdit(func() trial {
			args := maps.Clone(args)
			if args["intent"] != nil {
				args["intent"] = fmt.Sprint(args["intent"], " on try ", edits)
			}
			return s.tool("residency_build", args)
		})
	}
	// Memory is sampled between the trials, since ps would slow them.
	sampled := func() (time.Duration, error) {
		now, err := residentBytes(s.cmd.Process.Pid)
		if peak = max(peak, now); err != nil {
			return 0, err
		}
		return grep()
	}
	for _, row := range []struct {
		name string
		call trial
	}{
		{"warm question", build(arguments{"intent": c.intent})},
		{"warm, 64,000 tokens", build(arguments{"intent": c.intent, "budget": 64000})},
		{"warm feature", build(arguments{"intent": c.feature, "kind": "feature"})},
		{"warm report", build(arguments{"base": "HEAD"})},
		{"warm list_atoms", s.tool("list_atoms", arguments{"query": c.word})},
		{"new process", afterEdit(func() trial { return command(tree, c.scan(c.resident, tree)...) })},
	} {
		if row.name == "warm report" && !hasCommit(tree) {
			continue
		}
		if _, err := row.call(); err != nil {
			return 0, err
		}
		if _, err := c.compare(row.name, peer, runs, row.call, sampled); err != nil {
			return 0, err
		}
	}
	return peak, nil
}

func (c *comparison) compare(name, peer string, runs int, ours, theirs trial) ([]float64, error) {
	times, err := medians(runs, ours, theirs)
	if err == nil {
		fmt.Printf("  %-22s %8.1f ms  %.2f times %s (%.1f ms)\n", name, times[0], times[0]/times[1], peer, times[1])
	}
	return times, err
}

// A trial does some work once and says how long it took.
type trial func() (time.Duration, error)

// medians runs the trials in turn, so that they share any change in load, and
// returns each one's median in milliseconds.
func medians(runs int, trials ...trial) ([]float64, error) {
	times := make([][]time.Duration, len(trials))
	for range runs {
		for i, t := range trials {
			took, err := t()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	result := make([]float64, len(trials))
	for i := range times {
		slices.Sort(times[i])
		result[i] = times[i][runs/2].Seconds() * 1000
	}
	return result, nil
}

// Speed times Resident beside repomix and git grep, in one run, on any folders.
//
//	go build -o resident ./cmd/resident
//	go run ./internal/bench/speed -resident ./resident -repomix "$(which repomix)" FOLDER...
//
// It works on copies, so the folders are not changed. It needs git and ps.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"
)

type comparison struct {
	resident, repomix string
	intent, word      string
	runs              int
	scale             bool
}

func main() {
	var c comparison
	flag.StringVar(&c.resident, "resident", "resident", "the binary to measure")
	flag.StringVar(&c.repomix, "repomix", "", "the repomix command; without it, the rows that need it are left out")
	flag.StringVar(&c.intent, "intent", "why does a failed request return the wrong error", "the intent of each build")
	flag.StringVar(&c.word, "word", "default", "a word to search for, which every folder must hold")
	flag.IntVar(&c.runs, "runs", 5, "runs of each cold command, of which the median counts; warm calls get five times as many")
	flag.BoolVar(&c.scale, "scale", false, "also scan ten copies of each folder at once")
	flag.Parse()
	if flag.NArg() == 0 || c.runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	for _, program := range []*string{&c.resident, &c.repomix} {
		if filepath.Base(*program) != *program && *program != "" {
			*program, _ = filepath.Abs(*program) // commands run in the copies
		}
	}
	var logSum float64
	for _, folder := range flag.Args() {
		ratio, err := c.measure(folder)
		if err != nil {
			log.Fatalf("%s: %v", folder, err)
		}
		logSum += math.Log(ratio)
	}
	if c.repomix != "" {
		fmt.Printf("Cold scan: %.1f times as fast as repomix --compress, geometric mean\n", math.Exp(logSum/float64(flag.NArg())))
	}
}

// measure prints one folder's rows, and returns repomix's cold time over Resident's.
func (c *comparison) measure(folder string) (ratio float64, err error) {
	scratch, err := os.MkdirTemp("", "resident-speed-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // only copies
	tree := filepath.Join(scratch, "tree")
	if err := copyTree(folder, tree, 1); err != nil {
		return 0, err
	}
	report, err := c.report(tree)
	if err != nil {
		return 0, err
	}
	fmt.Printf("%s: %d tokens in %d files\n", filepath.Base(folder), report.SourceTokens, len(report.Files))

	scan := func(dir string) []string {
		return []string{c.resident, "scan", dir, "--coverage", "graded", "-i", c.intent}
	}
	memory, err := peakMemory(scan(tree))
	if err != nil {
		return 0, err
	}
	if c.repomix == "" {
		times, err := medians(c.runs, command(tree, scan(tree)...))
		if err != nil {
			return 0, err
		}
		fmt.Printf("  %-22s %8.1f ms\n", "cold scan", times[0])
	} else {
		times, err := c.compare("cold scan", "repomix --compress", c.runs, command(tree, scan(tree)...),
			command(tree, c.repomix, "--compress", "--quiet", "--output", filepath.Join(scratch, "repomix.xml")))
		if err != nil {
			return 0, err
		}
		ratio = times[1] / times[0]
		if _, err := c.compare("handshake", "repomix --mcp", c.runs, handshake(tree, c.resident, "serve"), handshake(tree, c.repomix, "--mcp")); err != nil {
			return 0, err
		}
	}
	fmt.Printf("  %-22s %8d MB, with child processes\n", "cold scan, peak", memory>>20)
	if err := c.warm(tree, typical(report)); err != nil || !c.scale {
		return ratio, err
	}

	tenfold := filepath.Join(scratch, "tenfold")
	if err := copyTree(folder, tenfold, 10); err != nil {
		return 0, err
	}
	if _, err := c.compare("ten copies", "one", c.runs, command(tenfold, scan(tenfold)...), command(tree, scan(tree)...)); err != nil {
		return 0, err
	}
	more, err := peakMemory(scan(tenfold))
	fmt.Printf("  %-22s %8d MB  %.2f times one\n", "ten copies, peak", more>>20, float64(more)/float64(memory))
	return ratio, err
}

// warm times calls to a server that has read the tree. Each build has a new
// intent, and follows an edit to a source file.
func (c *comparison) warm(tree, edited string) error {
	s, err := start(tree, c.resident, "serve", "--coverage", "graded")
	if err != nil {
		return err
	}
	defer s.stop()
	if _, err := s.tool("residency_build", map[string]any{"intent": c.intent})(); err != nil {
		return err
	}
	original, err := os.ReadFile(filepath.Join(tree, edited))
	if err != nil {
		return err
	}
	edits := 0
	build := func() (time.Duration, error) {
		edits++
		if err := os.WriteFile(filepath.Join(tree, edited), slices.Concat(original, slices.Repeat([]byte("\n"), edits)), 0o600); err != nil {
			return 0, err
		}
		return s.tool("residency_build", map[string]any{"intent": fmt.Sprintf("%s on try %d", c.intent, edits)})()
	}
	grep := command(tree, "git", "grep", "-nwi", "-e", c.word)
	if _, err := c.compare("warm residency_build", "git grep", 5*c.runs, build, grep); err != nil {
		return err
	}
	_, err = c.compare("warm list_atoms", "git grep", 5*c.runs, s.tool("list_atoms", map[string]any{"query": c.word}), grep)
	return err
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

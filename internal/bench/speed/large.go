package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"resident/internal/base/store"
	"resident/internal/engine"
)

// largeSampling is seldom enough that ps does not slow what it watches.
const largeSampling = 100 * time.Millisecond

// measureLarge prints the rows of a tree that is too large to scan from cold more than once.
func (c *comparison) measureLarge(folder string) error {
	tree := filepath.Join(c.scratch, "large")
	defer os.RemoveAll(tree) //nolint:errcheck // only a copy
	if err := cloneOrCopy(folder, tree); err != nil {
		return err
	}
	fmt.Printf("%s, as a large tree\n", filepath.Base(folder))
	if err := c.coldOnce(tree); err != nil {
		return err
	}
	report, err := c.report(tree)
	if err != nil {
		return err
	}
	fmt.Printf("  %d tokens in %d files\n", report.SourceTokens, len(report.Files))

	rg := command(tree, "rg", "-nwi", "-e", c.word, ".")
	first := func() (time.Duration, error) {
		began := time.Now()
		s, err := start(tree, c.resident, "serve")
		if err != nil {
			return 0, err
		}
		defer s.stop()
		_, err = s.tool("residency_build", map[string]any{"intent": c.intent})()
		return time.Since(began), err
	}
	if _, err := c.compare("first build, cached", "rg", c.runs, first, rg); err != nil {
		return err
	}
	peak, err := c.warm(tree, typical(report), "rg", rg, c.runs)
	fmt.Printf("  %-22s %8d MB, with child processes\n", "warm server, peak", peak>>20)
	return err
}

// coldOnce scans a tree with an empty cache, and prints the time, memory and disk that it took.
func (c *comparison) coldOnce(tree string) error {
	if err := c.emptyCache(); err != nil {
		return err
	}
	began := time.Now()
	peak, err := peakMemory(c.scan(c.resident, tree), largeSampling)
	if err != nil {
		return err
	}
	took := time.Since(began)
	dir, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	disk, err := store.Size(filepath.Join(dir, "resident", engine.CacheFolder))
	fmt.Printf("  %-22s %8.1f s\n", "cold scan", took.Seconds())
	fmt.Printf("  %-22s %8d MB, with child processes\n", "cold scan, peak", peak>>20)
	fmt.Printf("  %-22s %8d MB\n", "cache on disk", disk>>20)
	return err
}

// measureHeaders scans made-up C headers in which every line defines a new name, as a driver's register maps do.
func (c *comparison) measureHeaders(megabytes int) error {
	tree := filepath.Join(c.scratch, "headers")
	defer os.RemoveAll(tree) //nolint:errcheck // made up
	if err := os.Mkdir(tree, 0o750); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	words := []string{"CLK", "DMA", "FIFO", "IRQ", "PHY", "PLL", "CTRL", "STATUS", "LANE", "POWER", "ERROR", "REQUEST"}
	word := func() string { return words[random.IntN(len(words))] }
	for n := range megabytes {
		var text bytes.Buffer
		for line := 0; text.Len() < 1<<20; line++ {
			fmt.Fprintf(&text, "#define BLOCK%d_%s%d__%s_%s_MASK 0x%08XL\n", n, word(), line, word(), word(), random.Uint32())
		}
		if err := os.WriteFile(filepath.Join(tree, fmt.Sprintf("block%d_mask.h", n)), text.Bytes(), 0o600); err != nil {
			return err
		}
	}
	fmt.Printf("%d MB of dense headers\n", megabytes)
	return c.coldOnce(tree)
}

package mcpserver

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"resident/internal/engine"
	"resident/internal/engine/tools"
	"resident/internal/format"
)

var soakFor = flag.Duration("soak", 2*time.Second, "how long TestSoak runs")

const (
	soakClients   = 32
	soakFiles     = 6
	soakFunctions = 80 // enough that every tool answers in several parts
)

// soakSource is a file in one edition. Every line names both, so text from
// another file or another edition cannot pass for it.
func soakSource(file, edition int) string {
	var text strings.Builder
	for i := range soakFunctions {
		fmt.Fprintf(&text, "def step_%d_f%d_e%d(parcel):\n    return parcel + load_%[1]d_f%[2]d_e%[3]d\n", i, file, edition)
	}
	return text.String()
}

// A soakTree is saved to as editors do, by renaming.
type soakTree struct {
	root, scratch string
	// editions counts each file's saves, once they are done.
	editions [soakFiles]atomic.Int64
}

func (tree *soakTree) save(file int) error {
	next := filepath.Join(tree.scratch, "next")
	if err := os.WriteFile(next, []byte(soakSource(file, int(tree.editions[file].Load())+1)), 0o644); err != nil {
		return err
	}
	if err := os.Rename(next, filepath.Join(tree.root, fmt.Sprintf("f%d.py", file))); err != nil {
		return err
	}
	tree.editions[file].Add(1)
	return nil
}

func TestSoak(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not rename over a file that is being read")
	}
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	tree := &soakTree{root: t.TempDir(), scratch: t.TempDir()}
	for file := range soakFiles {
		if err := tree.save(file); err != nil {
			t.Fatal(err)
		}
	}
	s := must(New(Options{NoToken: true, Roots: []string{tree.root}, PartBytes: 4000, Coverage: "atoms"}))
	url, stop := serve(t, s, false)
	web := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: soakClients}}

	var counts soakCounts
	clients := make([]*soakClient, soakClients)
	for i := range clients {
		clients[i] = &soakClient{tree: tree, counts: &counts, url: url, web: web, random: rand.New(rand.NewPCG(1, uint64(i)))}
	}
	// Memory is measured between rounds, when nothing is in flight.
	const rounds = 4
	var heap []float64
	for range rounds {
		soakRound(t, tree, clients)
		// The remembered parts have a bound of their own, and would hide a slow leak.
		s.working.Lock()
		s.tools = tools.New(s.engine, engine.BuildRequest{Coverage: "atoms"})
		s.working.Unlock()
		runtime.GC()
		runtime.GC() // the second empties the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		heap = append(heap, float64(stats.HeapAlloc>>10)/1024)
	}
	saves := int64(0)
	for i := range tree.editions {
		saves += tree.editions[i].Load()
	}
	t.Logf("%d results in %d calls, %d stale refs, %d saves; heap after each round %.1f MiB",
		counts.results.Load(), counts.calls.Load(), counts.stale.Load(), saves, heap)
	// Maps and pools that are still finding their size stay well under this.
	if growth := heap[rounds-1] - heap[0]; growth > 3 {
		t.Errorf("the heap grew by %.0f MiB", growth)
	}

	web.CloseIdleConnections()
	stop()
	if err := s.Close(); err != nil {
		t.Error(err)
	}
	lists, _ := filepath.Glob("/proc/self/task/*/children") // only Linux has them
	for _, list := range lists {
		if children, _ := os.ReadFile(list); len(children) > 0 {
			t.Errorf("processes left: %s", children)
		}
	}
}

func soakRound(t *testing.T, tree *soakTree, clients []*soakClient) {
	until := time.Now().Add(*soakFor / 4)
	var calling, saving sync.WaitGroup
	for _, c := range clients {
		calling.Go(func() {
			for once := true; once || time.Now().Before(until) && !t.Failed(); once = false {
				if err := c.visit(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	var done atomic.Bool
	saving.Go(func() {
		for i := 0; !done.Load(); i++ {
			if err := tree.save(i % soakFiles); err != nil {
				t.Error(err)
			}
			time.Sleep(20 * time.Millisecond)
		}
	})
	calling.Wait()
	done.Store(true)
	saving.Wait()
}

type soakCounts struct{ calls, results, stale atomic.Int64 }

type soakClient struct {
	tree   *soakTree
	counts *soakCounts
	url    string
	web    *http.Client
	random *rand.Rand
}

// visit connects, uses one tool and leaves, so that sessions come and go too.
func (c *soakClient) visit(ctx context.Context) (err error) {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: c.url + "/mcp", HTTPClient: c.web}
	revision := []string{"2024-11-05", "2025-11-25", "2026-07-28"}[c.random.IntN(3)]
	if revision == "2024-11-05" {
		transport = &mcp.SSEClientTransport{Endpoint: c.url + "/sse", HTTPClient: c.web}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "soak"}, nil).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	var before [soakFiles]int
	for i := range before {
		before[i] = int(c.tree.editions[i].Load())
	}
	file := c.random.IntN(soakFiles)
	tool, args, files := "page_original", map[string]any{"refs": []string{fmt.Sprintf("f%d.py", file)}}, 1
	switch c.random.IntN(4) {
	case 0:
		tool, args, files = "residency_build", map[string]any{"intent": fmt.Sprintf("which parcel does f%d.py load", file)}, soakFiles
	case 1:
		tool, args, files = "list_atoms", map[string]any{"query": "return", "limit": 5000}, soakFiles
	case 2:
		return c.pageByRef(ctx, session, file)
	}
	body, err := c.allParts(ctx, session, tool, args)
	if err == nil {
		err = checkBody(body, before, files)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", tool, err)
	}
	c.counts.results.Add(1)
	return nil
}

func (c *soakClient) call(ctx context.Context, session *mcp.ClientSession, tool string, args map[string]any) (text string, isError bool, err error) {
	c.counts.calls.Add(1)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return "", false, err
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError, nil
}

var (
	firstPart  = regexp.MustCompile(`(?s)part 1 of (\d+).*?"build":"([^"]+)"`)
	soakLabel  = regexp.MustCompile(`^\[(\d+)-(\d+)\] verbatim`)
	soakHead   = regexp.MustCompile(`^# f(\d)\.py`)
	soakName   = regexp.MustCompile(`load_\d+_f(\d)_e(\d+)`)
	offeredRef = regexp.MustCompile(`(?m)^(f\d\.py:1-\d+@\w+) step_0(_f\d_e\d+)`)
)

func (c *soakClient) allParts(ctx context.Context, session *mcp.ClientSession, tool string, args map[string]any) (all string, err error) {
	args = maps.Clone(args)
	for part, count := 1, 1; part <= count; part++ {
		args["part"] = part
		text, isError, err := c.call(ctx, session, tool, args)
		if err != nil {
			return "", err
		}
		_, body, _, err := format.Unwrap(text)
		if isError || err != nil {
			return "", fmt.Errorf("part %d: %s", part, text)
		}
		if m := firstPart.FindStringSubmatch(text); m != nil {
			count, args["build"] = must(strconv.Atoi(m[1])), m[2]
		}
		all += body
	}
	return all, nil
}

// checkBody wants each file whole, in one edition that is no older than the
// call, and every verbatim line as that edition has it.
func checkBody(body string, before [soakFiles]int, files int) error {
	editions, names := map[int]int{}, map[string]bool{}
	for _, m := range soakName.FindAllStringSubmatch(body, -1) {
		file, edition := must(strconv.Atoi(m[1])), must(strconv.Atoi(m[2]))
		if other, ok := editions[file]; ok && other != edition || edition < before[file] {
			return fmt.Errorf("file %d is in editions %d and %d, and was at %d before the call", file, other, edition, before[file])
		}
		editions[file], names[m[0]] = edition, true
	}
	if len(names) != files*soakFunctions {
		return fmt.Errorf("%d names, want %d:\n%.600s", len(names), files*soakFunctions, body)
	}
	var source, due []string
	for line := range strings.Lines(body) {
		if len(due) > 0 {
			if line != due[0] {
				return fmt.Errorf("got %q, want %q", line, due[0])
			}
			due = due[1:]
		} else if m := soakHead.FindStringSubmatch(line); m != nil {
			file := must(strconv.Atoi(m[1]))
			source = strings.SplitAfter(soakSource(file, editions[file]), "\n")
		} else if m := soakLabel.FindStringSubmatch(line); m != nil {
			due = source[must(strconv.Atoi(m[1]))-1 : must(strconv.Atoi(m[2]))]
		}
	}
	return nil
}

// pageByRef wants a ref to give the edition that it was minted for, or nothing.
func (c *soakClient) pageByRef(ctx context.Context, session *mcp.ClientSession, file int) error {
	offer, _, err := c.call(ctx, session, "page_original", map[string]any{"refs": []string{fmt.Sprintf("f%d.py#absent", file)}})
	m := offeredRef.FindStringSubmatch(offer)
	if m == nil {
		return errors.Join(err, fmt.Errorf("no ref is offered in:\n%s", offer))
	}
	text, isError, err := c.call(ctx, session, "page_original", map[string]any{"refs": []string{m[1]}})
	switch {
	case isError && strings.Contains(text, "stale"):
		c.counts.stale.Add(1)
	case isError || !strings.Contains(text, "\ndef step_0"+m[2]+"(parcel):\n"):
		return errors.Join(err, fmt.Errorf("%s, minted for %s, gave:\n%s", m[1], m[2], text))
	default:
		c.counts.results.Add(1)
	}
	return nil
}

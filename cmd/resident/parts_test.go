//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"resident/internal/format"
)

// longCalls each need several parts on longTree.
var longCalls = map[string]args{
	"residency_build": {"intent": intent, "coverage": "atoms"},
	"page_original":   {"refs": []string{"long.py"}},
	"list_atoms":      {"query": "parcel", "limit": 5000},
}

func plus(a, b args) args {
	a = maps.Clone(a)
	maps.Copy(a, b)
	return a
}

func TestPartsHoldTheWholeResult(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		c := l.serve(t, longTree(t))
		all := map[string]string{}
		for tool, call := range longCalls {
			build, count := partsOf(t, c.ok(tool, call))
			for k := 1; k <= count; k++ {
				part := c.ok(tool, args{"build": build, "part": k})
				wantText(t, part, fmt.Sprintf("part %d of %d", k, count))
				if _, _, _, err := format.Unwrap(part); err != nil || len(part) > 40_000 {
					t.Errorf("%s, part %d: %d bytes, %v", tool, k, len(part), err)
				}
				if c.ok(tool, plus(call, args{"part": k})) != part {
					t.Errorf("%s: the same call with part %d gives another text", tool, k)
				}
				all[tool] += part
			}
			wantText(t, c.fails(tool, args{"build": build, "part": count + 1}), "no part")
		}
		if verbatim(all["page_original"]) != longSource() {
			t.Error("the pages do not add up to the file")
		}
		if n := strings.Count(all["list_atoms"], "parcel"); n != 3000 {
			t.Errorf("%d occurrences, want 3000", n)
		}
		if n := strings.Count(all["residency_build"], "handle_warehouse_shipment_number_"); n != 1500 {
			t.Errorf("%d names, want 1500", n)
		}
	})
}

func TestAnotherProcessServesAPartOnlyOfTheSameTree(t *testing.T) {
	t.Parallel()
	root := longTree(t)
	// The build, not the server, fixes the size of its parts.
	first, second, third := stdio.serve(t, root), stdio.serve(t, root, "--part-bytes", "9000"), stdio.serve(t, root)
	builds, parts := map[string]args{}, map[string]string{}
	for tool, call := range longCalls {
		build, _ := partsOf(t, first.ok(tool, call))
		builds[tool] = args{"build": build, "part": 2}
		parts[tool] = first.ok(tool, builds[tool])
		wantText(t, second.fails(tool, builds[tool]), "original arguments")
		if second.ok(tool, plus(call, builds[tool])) != parts[tool] {
			t.Errorf("%s: two processes disagree on part 2", tool)
		}
	}
	write(t, root, "long.py", "inserted_name = parcel\n"+longSource())
	for tool, call := range longCalls {
		if first.ok(tool, builds[tool]) != parts[tool] {
			t.Errorf("%s: a remembered part changed with the tree", tool)
		}
		wantText(t, third.fails(tool, plus(call, builds[tool])), "changed", "Repeat the original")
		wantText(t, first.fails(tool, plus(call, args{"part": 2})), "changed", "Repeat the original")
		wantText(t, first.ok(tool, call), "part 1 of")
		wantText(t, first.ok(tool, plus(call, args{"part": 2})), "part 2 of")
	}
}

func TestClaudeCodeGetsOnePart(t *testing.T) {
	onEveryLink(t, func(t *testing.T, l link) {
		c := l.start(l.command(t, "--root", longTree(t)), "claude-code")
		if verbatim(c.ok("page_original", longCalls["page_original"])) != longSource() {
			t.Error("the file did not come in one part")
		}
		if l.transport != "stdio" {
			partsOf(t, l.dial(t, c.server.url(), "another").ok("page_original", longCalls["page_original"]))
		}
	})
}

func TestPartBytesOverridesTheClient(t *testing.T) {
	t.Parallel()
	c := stdio.start(stdio.command(t, "--root", longTree(t), "--part-bytes", "4000"), "claude-code")
	for tool, call := range longCalls {
		build, count := partsOf(t, c.ok(tool, call))
		for k := 1; k <= count; k++ {
			if n := len(c.ok(tool, args{"build": build, "part": k})); n > 4000 {
				t.Errorf("%s, part %d: %d bytes", tool, k, n)
			}
		}
	}
}

func TestReplicasBehindABalancer(t *testing.T) {
	t.Parallel()
	var replicas []*process
	var urls []*url.URL
	for range 2 {
		p := link{transport: "http"}.command(t, "--root", longTree(t)).start()
		replicas, urls = append(replicas, p), append(urls, must(url.Parse(p.url())))
	}
	var turn atomic.Int64
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(urls[turn.Add(1)%2])
		// net/http closes a request's body once the answer starts, under a proxy that may still be reading it.
		if r.Out.Body != nil {
			r.Out.Body = io.NopCloser(bytes.NewReader(must(io.ReadAll(r.In.Body))))
		}
	}})
	t.Cleanup(balancer.Close)

	for _, revision := range []string{lastWithSessions, newest} {
		c := link{"http", revision}.dial(t, balancer.URL, "test")
		for tool, call := range longCalls {
			build, count := partsOf(t, c.ok(tool, call))
			for k := 1; k <= count; k++ {
				if next := plus(call, args{"build": build, "part": k}); c.ok(tool, next) != c.ok(tool, next) { //nolint:staticcheck // two replicas answer
					t.Errorf("%s: the replicas disagree on part %d", tool, k)
				}
			}
		}
		_, ref, _ := strings.Cut(c.fails("page_original", args{"refs": []string{"client/redirect.py#absent"}}), "\nclient/redirect.py:")
		for range replicas {
			wantText(t, c.ok("page_original", args{"refs": []string{"client/redirect.py:" + strings.Fields(ref)[0]}}), redirectSource)
		}
	}
	for _, p := range replicas {
		wantText(t, p.stderr.String(), `"tool":"residency_build"`)
	}
}

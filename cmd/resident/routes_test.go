//go:build unix

package main

import (
	"net/http"
	"testing"
)

func TestEitherTransportServesEveryRoute(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"http", "sse"} {
		url := link{transport: transport}.command(t, "--root", smallTree(t)).start().url()
		for _, l := range []link{{"sse", oldest}, {"http", lastWithSessions}, {"http", newest}} {
			wantText(t, l.dial(t, url, "test").ok("list_atoms", args{"query": "4711"}), "MaxInvoiceLines")
		}
	}
}

func TestHTTPStatuses(t *testing.T) {
	t.Parallel()
	url := link{transport: "http"}.command(t, "--root", smallTree(t), "--allowed-host", "team.example").with("RESIDENT_TOKEN=made-up").start().url()
	for _, c := range []struct {
		route, token, origin string
		want                 int
	}{
		{"/healthz", "", "", http.StatusOK},
		{"/healthz", "", "http://other.example", http.StatusForbidden},
		{"/mcp", "", "", http.StatusUnauthorized},
		{"/mcp", "made-up", "http://other.example", http.StatusForbidden},
		{"/sse", "", "", http.StatusUnauthorized},
		{"/sse", "made-up", "http://team.example", http.StatusOK},
	} {
		req := must(http.NewRequestWithContext(t.Context(), http.MethodGet, url+c.route, nil))
		if c.token != "" {
			req.Header.Set("Authorization", "Bearer "+c.token)
		}
		if c.origin != "" {
			req.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: got status %d", c, response.StatusCode)
		}
	}
}

package mcpserver

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestLoopbackNeedsATokenThatIsMadeAndKept(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	path, token := filepath.Join(must(os.UserConfigDir()), "resident", "token"), ""
	for start := range 2 {
		var log strings.Builder
		s := must(New(Options{Roots: []string{"testdata"}, Log: &log}))
		url, stop := serve(t, s, false)
		for _, route := range []string{"/mcp", "/sse", "/message"} {
			if got := send(t, http.MethodPost, url+route, nil, nil).status; got != http.StatusUnauthorized {
				t.Errorf("%s answers %d without a token", route, got)
			}
		}
		if start == 0 {
			token = strings.TrimSpace(string(must(os.ReadFile(path))))
		}
		if send(t, http.MethodGet, url+"/sse", nil, headers{"Authorization": "Bearer " + token}).status != http.StatusOK {
			t.Errorf("start %d does not take the token", start)
		}
		stop()
		if err := s.Close(); err != nil || !strings.Contains(log.String(), "token_file") || strings.Contains(log.String(), token) {
			t.Errorf("%v, and the log is %s", err, &log)
		}
	}
}

func TestATokenFileAsPeopleSaveIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	for text, want := range map[string]string{"\ufeffab\r\n": "ab", "\xff\xfea\x00b\x00": "ab", "\n": "", "a\nb": ""} {
		_ = os.WriteFile(path, []byte(text), 0o600)
		if got, err := keptToken(path); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	_, _ = os.WriteFile(path, []byte("ab"), 0o600), os.Chmod(path, 0o644)
	if _, err := keptToken(path); err == nil && runtime.GOOS != "windows" {
		t.Error("a token that others can read was taken")
	}
}

package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestATerminalGetsNoControlCharacters(t *testing.T) {
	var got strings.Builder
	fmt.Fprint(terminal{&got}, "é\t\x1b]0;title\a\u009b2J\u202e\rhidden\x9b\r\n")
	if want := "é\t" + `\x1b]0;title\x07\u009b2J\u202e\x0dhidden` + "\ufffd\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

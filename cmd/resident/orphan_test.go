//go:build linux || darwin

package main

import (
	"io"
	"os"
	"testing"
	"time"
)

func TestTheServerEndsWithItsClientThoughItsInputStaysOpen(t *testing.T) {
	t.Parallel()
	// The shell that is killed plays the client. ":" keeps a shell from replacing itself with its command.
	for _, script := range []string{`"$PROGRAM" $ARGS; :`, `sh -c '"$@"; :' launcher "$PROGRAM" $ARGS; :`} {
		client := command(t).with("PROGRAM="+binary, "ARGS=serve", "PATH="+os.Getenv("PATH"))
		client.Path, client.Args = "/bin/sh", []string{"sh", "-c", script}
		input, held, _ := os.Pipe()
		output, written, _ := os.Pipe()
		t.Cleanup(func() { _, _, _ = input.Close(), held.Close(), output.Close() })
		client.Stdin, client.Stdout = input, written
		client.start()
		_ = written.Close()
		must(io.WriteString(held, `{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n"))
		must(output.Read(make([]byte, 1)))
		client.signal(os.Kill)
		_ = output.SetReadDeadline(time.Now().Add(patience))
		if _, err := io.ReadAll(output); err != nil { // which ends when the server does
			t.Errorf("%s: %v", script, err)
			_ = held.Close()
		}
	}
}

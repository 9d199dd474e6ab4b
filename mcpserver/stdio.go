package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"resident/internal/base/lazy"
)

// stdioWorkers is how many calls run at once. A client's subagents share one
// server, and a few slow builds should not hold up every page.
const stdioWorkers = 32

// ServeStdio serves one client until in ends or ctx is done. A process may
// serve only one at a time.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	s.warm()
	s.log.Info().Strs("roots", s.options.Roots).Msg("serving on standard input")
	silenced := &silencer{out: out, pending: map[string]request{}}
	out = silenced
	stdio := server.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(log.New(s.log, "", 0))
	server.WithWorkerPoolSize(stdioWorkers)(stdio)

	// mcp-go cancels every call when the input ends, but a script that pipes its
	// requests in is still reading.
	waiting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var ended atomic.Bool
	lines := &limitedLines{in: bufio.NewReaderSize(in, 64<<10), out: out, onMessage: silenced.received, onEnd: func() {
		ended.Store(true)
		time.AfterFunc(s.timeouts.lastCalls, giveUp)
	}}
	notify := func(_ context.Context, n mcp.JSONRPCNotification) error { return json.NewEncoder(out).Encode(n) }
	err := stdio.Listen(withCaller(ctx, caller{waiting: waiting, overrule: ended.Load, notify: notify}), lines, out)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// limitedLines passes on messages up to maxRequestBytes, and answers longer
// ones itself. mcp-go would hold a line of any length in memory.
type limitedLines struct {
	in        *bufio.Reader
	out       io.Writer
	onMessage func([]byte)
	onEnd     func()
	pending   []byte
}

// Clients write the id either before or after the parameters.
var requestID = lazy.Regexp(`^\s*\{[^{]*` + idMember + `|` + idMember + `[^}]*\}\s*$`)

const idMember = `"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[\w.:-]*")`

func (l *limitedLines) Read(p []byte) (int, error) {
	for len(l.pending) == 0 {
		line, tooLong, err := l.readLine()
		switch blank := len(bytes.TrimSpace(line)) == 0; {
		case blank && err != nil:
			l.onEnd()
			return 0, err
		case blank:
			continue
		case !tooLong:
			l.onMessage(line)
			l.pending = line
			continue
		}
		id := "null"
		if m := requestID().FindSubmatch(line); m != nil {
			id = string(m[1]) + string(m[2])
		}
		_, err = fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"The request is over the limit of %d bytes. Send a shorter one."}}`+"\n",
			id, mcp.INVALID_REQUEST, maxRequestBytes)
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

// readLine returns the next line, or only its two ends if it is too long.
func (l *limitedLines) readLine() (line []byte, tooLong bool, err error) {
	const end = 256
	for {
		var chunk []byte
		chunk, err = l.in.ReadSlice('\n')
		line = append(line, chunk...)
		if tooLong = tooLong || len(line) > maxRequestBytes; tooLong {
			line = append(line[:end], line[len(line)-end:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// command is a trial of a program whose output is read and thrown away.
func command(dir string, args ...string) trial {
	return func() (time.Duration, error) {
		var complaint strings.Builder
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, io.Discard, &complaint
		began := time.Now()
		if err := cmd.Run(); err != nil {
			return 0, fmt.Errorf("%s: %w: %s", strings.Join(args, " "), err, complaint.String())
		}
		return time.Since(began), nil
	}
}

// peakMemory runs a program and samples the resident bytes of it and its children.
func peakMemory(args []string, pause time.Duration) (int, error) {
	cmd := exec.Command(args[0], args[1:]...)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	peak := 0
	for {
		select {
		case err := <-done:
			return peak, err
		case <-time.After(pause):
		}
		now, err := residentBytes(cmd.Process.Pid)
		if err != nil {
			return 0, errors.Join(err, <-done)
		}
		peak = max(peak, now)
	}
}

// residentBytes returns the memory of a process and its children.
func residentBytes(process int) (sum int, err error) {
	table, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	for line := range strings.Lines(string(table)) {
		var pid, parent, kilobytes int
		if _, err := fmt.Sscan(line, &pid, &parent, &kilobytes); err == nil && (pid == process || parent == process) {
			sum += kilobytes << 10
		}
	}
	return sum, err
}

// A server is an MCP server on standard streams. The client is bare JSON-RPC,
// so that no SDK's own work is timed.
type server struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *json.Decoder
	id  int
}

// start runs a server through its handshake and its list of tools.
func start(dir string, args ...string) (*server, error) {
	s := &server{cmd: exec.Command(args[0], args[1:]...)}
	s.cmd.Dir = dir
	out, err := s.cmd.StdoutPipe()
	if err == nil {
		s.in, err = s.cmd.StdinPipe()
	}
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	s.out = json.NewDecoder(bufio.NewReader(out))
	err = s.call("initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "speed", "version": "1"},
	})
	if err == nil {
		_, err = io.WriteString(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	if err == nil {
		err = s.call("tools/list", struct{}{})
	}
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *server) stop() {
	_ = s.in.Close() // the server ends with its input, and how does not matter here
	_ = s.cmd.Wait()
}

func (s *server) call(method string, params any) error {
	s.id++
	if err := json.NewEncoder(s.in).Encode(map[string]any{"jsonrpc": "2.0", "id": s.id, "method": method, "params": params}); err != nil {
		return err
	}
	var reply struct {
		ID     int
		Error  json.RawMessage
		Result struct {
			IsError bool
			Content json.RawMessage
		}
	}
	for reply.ID != s.id {
		if err := s.out.Decode(&reply); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
	}
	if reply.Error != nil || reply.Result.IsError {
		return fmt.Errorf("%s: %s%s", method, reply.Error, reply.Result.Content)
	}
	return nil
}

// tool is a trial of one call to a tool.
func (s *server) tool(name string, arguments map[string]any) trial {
	return func() (time.Duration, error) {
		began := time.Now()
		err := s.call("tools/call", map[string]any{"name": name, "arguments": arguments})
		return time.Since(began), err
	}
}

func handshake(dir string, args ...string) trial {
	return func() (time.Duration, error) {
		began := time.Now()
		s, err := start(dir, args...)
		if err != nil {
			return 0, err
		}
		defer s.stop()
		return time.Since(began), nil
	}
}

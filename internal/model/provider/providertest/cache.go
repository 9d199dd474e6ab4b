package providertest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
)

const (
	maxBreakpoints = 4
	// lookback is how many blocks, counting its own, Anthropic tries from each
	// breakpoint. OpenAI tries the breakpoints alone.
	lookback = 20
)

func count(blocks ...string) int {
	n := 0
	for _, b := range blocks {
		n += (len(b) + 3) / 4
	}
	return n
}

func digest(prompt []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(encode(prompt))))
}

// add appends a block to the prompt, having taken its breakpoint off.
func (r *Request) add(role any, block object, marker string) {
	if block[marker] != nil {
		r.Breakpoints = append(r.Breakpoints, len(r.Prompt))
		delete(block, marker)
	}
	r.Prompt = append(r.Prompt, fmt.Sprint(role, " ", encode(block)))
}

// calls tracks the tool calls that still lack a result.
type calls []any

func (c *calls) answer(id any) error {
	i := slices.Index(*c, id)
	if i < 0 {
		return fmt.Errorf("a result for %v answers no call", id)
	}
	*c = slices.Delete(*c, i, i+1)
	return nil
}

// finish checks what holds for a whole request to either provider.
func (r *Request) finish(open calls, stream bool) error {
	switch {
	case len(open) > 0:
		return fmt.Errorf("the calls %v have no results", open)
	case len(r.Breakpoints) > maxBreakpoints:
		return errors.New("too many breakpoints")
	case !stream:
		return errors.New("this fake only streams")
	}
	return nil
}

// bill reads the longest cached prefix that a breakpoint can reach, and writes
// the rest up to the last breakpoint.
func (s *Server) bill(r Request, step Step) Usage {
	reach := 1
	if s.name == "anthropic" {
		reach = lookback
	}
	read, cached := 0, 0
	for _, at := range r.Breakpoints {
		cached = at + 1
		for n := cached; n > max(cached-reach, read); n-- {
			if s.cache[digest(r.Prompt[:n])] {
				read = n
			}
		}
	}
	for _, at := range r.Breakpoints {
		s.cache[digest(r.Prompt[:at+1])] = true
	}
	if step.Usage != nil {
		return *step.Usage
	}
	output := count(step.Thinking, step.Text)
	for _, call := range step.Calls {
		output += count(call.Name, call.Args)
	}
	return Usage{Read: count(r.Prompt[:read]...), Write: count(r.Prompt[read:cached]...), Fresh: count(r.Prompt[cached:]...), Output: output}
}

package secrets

import (
	"strings"
	"sync"

	"resident/internal/base/memory"
)

// A keyword is lower-case text whose presence starts a closer look.
type keyword struct {
	text  string
	find  func(s *scan, start, end int) // this package's own search, if any
	rules []*rule
}

var keywords = sync.OnceValue(func() *automaton { return newAutomaton(loadKeywords()) })

func loadKeywords() []*keyword {
	var list []*keyword
	byText := map[string]*keyword{}
	get := func(text string) *keyword {
		if byText[text] == nil {
			byText[text] = &keyword{text: text}
			list = append(list, byText[text])
		}
		return byText[text]
	}
	for _, text := range nameKeywords {
		get(text).find = (*scan).assignment
	}
	get("://").find = (*scan).urlPassword
	get("@tcp(").find = (*scan).dsnPassword
	get("private key").find = (*scan).privateKey
	get("bearer ").find = (*scan).authorization
	get("basic ").find = (*scan).authorization
	get("set password for ").find = (*scan).sqlSetPassword
	get("identified with ").find = (*scan).sqlPassword
	get("identified by ").find = (*scan).sqlPassword
	get("insert into ").find = (*scan).sqlInsert
	for _, text := range secretFirstCalls {
		get(text).find = inCall(mention)
	}
	for _, text := range secretLaterCalls {
		get(text).find = inCall(listing)
	}
	for _, text := range []string{"oracle:thin:", "sqlplus ", "expdp ", "impdp "} {
		get(text).find = (*scan).oraclePassword
	}
	for _, text := range passwordLastCommands {
		get(text).find = (*scan).lastArgument
	}
	for _, text := range stdinFlags {
		get(text).find = (*scan).echoedPassword
	}
	for name, c := range passwordFlags {
		get(name + " ").find = c.find
		get(`"` + name + `",`).find = c.findInList
	}
	get(" -u ").find = (*scan).afterUserFlag
	get(" --user ").find = (*scan).afterUserFlag
	get("chpasswd").find = (*scan).chpasswd
	get("htpasswd -").find = (*scan).htpasswd
	for _, account := range accounts {
		for _, quote := range []string{`"`, `'`} {
			get(quote + account + quote + ",").find = (*scan).afterAccount
			get(quote + account + ":").find = (*scan).inAccountPair
		}
	}
	for _, r := range loadRules() {
		for _, text := range r.Keywords {
			k := get(strings.ToLower(text))
			k.rules = append(k.rules, r)
		}
	}
	return list
}

// An automaton finds all keywords in one pass, ignoring case (Aho-Corasick). On source
// it is 3.6 times as fast as the one that gitleaks uses, which would more than double the
// time of masking: that one needs a lower-case copy of the text and 256 cells a state.
// This table has a cell for each byte that occurs in a keyword, and stays in the cache.
type automaton struct {
	class [256]uint8
	next  []uint16     // next[state*classes+class], with the accepting bit
	ends  [][]*keyword // by state
}

const (
	classes   = 64 // letters, digits and punctuation in keywords, rounded up to a shift
	accepting = 1 << 15
)

func newAutomaton(list []*keyword) *automaton {
	a := &automaton{}
	used, size := uint8(0), 1
	for _, k := range list {
		size += len(k.text)
		for _, c := range []byte(k.text) {
			if a.class[c] == 0 {
				used++
				a.class[c] = used
			}
			if isLetter(c) {
				a.class[c&^0x20] = a.class[c]
			}
		}
	}
	a.next, a.ends = make([]uint16, size*classes), make([][]*keyword, 1, size)
	memory.Touch(a.next)
	for _, k := range list {
		state := 0
		for _, c := range []byte(k.text) {
			cell := &a.next[state*classes+int(a.class[c])]
			if *cell == 0 {
				*cell = uint16(len(a.ends))
				a.ends = append(a.ends, nil)
			}
			state = int(*cell)
		}
		a.ends[state] = append(a.ends[state], k)
	}
	// Breadth first, so that the shorter state to fall back on is already complete.
	fallback := make([]int, len(a.ends))
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		for c := range int(used) + 1 {
			cell, shorter := &a.next[state*classes+c], uint16(0)
			if state != 0 {
				shorter = a.next[fallback[state]*classes+c]
			}
			child := int(*cell)
			if child == 0 {
				*cell = shorter
				continue
			}
			fallback[child] = int(shorter &^ accepting)
			a.ends[child] = append(a.ends[child], a.ends[fallback[child]]...)
			if len(a.ends[child]) > 0 {
				*cell |= accepting
			}
			queue = append(queue, child)
		}
	}
	return a
}

// each calls visit for every occurrence of a keyword, in the order of their ends.
func (a *automaton) each(text string, visit func(k *keyword, end int)) {
	next, state := a.next, uint(0)
	for i := range len(text) {
		state = uint(next[state*classes+uint(a.class[text[i]])])
		if state >= accepting {
			state -= accepting
			for _, k := range a.ends[state] {
				visit(k, i+1)
			}
		}
	}
}

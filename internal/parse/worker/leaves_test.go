package worker

import (
	"errors"
	"strings"
	"testing"
)

func TestLeaves(t *testing.T) {
	const script = "// note\nfunction run(arg) { return send('key', 404, true, arg.size); }\n"
	const cLike = "// note\nint run(int arg) { return send(\"key\", 404, arg.size); }\n"
	const class = "// note\nclass Job { int run(int arg) { return send(\"key\", 404, true, arg.size); } }\n"
	cases := map[string][2]string{
		"go":         {"package job\n// note\nfunc run(arg T) { send(\"key\", 404, true, arg.size) }\n", `job run arg T send "key" 404 size`},
		"python":     {"# note\ndef run(arg):\n    send('key', 404, True, arg.size)\n", "run arg send key 404 size"},
		"javascript": {script, "run arg send key 404 size"},
		"typescript": {script, "run arg send key 404 size"},
		"tsx":        {script, "run arg send key 404 size"},
		"rust":       {"// note\nfn run(arg: T) { send(\"key\", 404, true, arg.size); }\n", "run arg T send key 404 size"},
		"java":       {class, "Job run arg send key 404 size"},
		"csharp":     {class, "Job run arg send key 404 size"},
		"c":          {cLike, "run arg send key 404 size"},
		"cpp":        {cLike, "run arg send key 404 size"},
		"ruby":       {"# note\ndef run(arg)\n  send('key', 404, true, :on, Job, arg.size)\nend\n", "run arg send key 404 :on Job size"},
		"php":        {"<?php\n// note\nfunction run($arg) { send('key', 404, true, $arg->size); }\n", "run arg send key 404 size"},
		"kotlin":     {"// note\nfun run(arg: T) { send(\"key\", 404, true, arg.size) }\n", "run arg T send key 404 size"},
		"swift":      {"// note\nfunc run(arg: T) { send(\"key\", 404, true, arg.size) }\n", "run arg T send key 404 size"},
		"scala":      {"// note\ndef run(arg: T) = send(\"key\", 404, true, arg.size)\n", `run arg T send "key" 404 size`},
		"bash":       {"# note\nrun() { send \"key\" 404 $arg; }\n", "run send key 404 arg"},
		"lua":        {"-- note\nfunction run(arg) send('key', 404, true, arg.size) end\n", "run arg send 'key' 404 size"},
	}
	for language, c := range cases {
		leaves, err := Leaves(t.Context(), language, c[0])
		if got := strings.Join(strings.Fields(strings.Join(leaves, " ")), " "); err != nil || got != c[1] {
			t.Errorf("%s: got %q, %v; want %q", language, got, err, c[1])
		}
	}
}

func TestLeavesOfATextThatEndsTheChild(t *testing.T) {
	_, err := Leaves(t.Context(), "ruby", "x = <<"+strings.Repeat("A", 300)+"\ntext\n")
	if _, ok := errors.AsType[Failure](err); !ok {
		t.Errorf("got %v, want a Failure", err)
	}
}

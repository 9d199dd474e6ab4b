package grammar

import (
	"bytes"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/parse/treesitter"
)

// wrappers return the function that they are given, or one that stands for it.
var wrappers = wordset.Of(`useEvent useEffectEvent useMemoizedFn memo forwardRef observer debounce throttle once memoize
	cache action flow query mutation subscription middleware`)

// isWrapper reports whether a call of that name makes a function, as useCallback does.
func isWrapper(callee string) bool {
	return wrappers.Has(callee) || strings.HasPrefix(callee, "use") && strings.HasSuffix(callee, "Callback") ||
		strings.HasSuffix(callee, "EventHandler") || callee == "asyncHandler"
}

// opensWrapper reports whether a line ends before the arguments of a wrapper.
func opensWrapper(line string) bool {
	callee, ok := strings.CutSuffix(line, "(")
	return ok && isWrapper(callee[strings.LastIndexAny(callee, " .")+1:])
}

// ECMAScriptVariable defines the names that are given a function through a call:
// "const save = useCallback(() => {})" anywhere, and outside functions any key of
// an object such as "list: procedure.query(() => {})". It treats
// "const x = require(...)" as the import that it is.
func ECMAScriptVariable(w *walk, n *treesitter.Node, it item, in scope) bool {
	t, children := w.typeOf(n), n.Children()
	values := w.find(children, t.value)
	if len(values) != 1 {
		return false
	}
	if t.id == "variable_declarator" && bytes.HasPrefix(w.text[values[0].Start():], []byte("require(")) {
		return true
	}
	call := w.unwrap(values[0])
	callType := w.typeOf(call)
	if callType.role != Call {
		return false
	}
	parts := call.Children()
	callee := string(w.spelling(w.firstName(parts, callType.name)))
	isKey, givenFunction := t.id == "pair", false
	for _, operand := range w.find(parts, callType.value) {
		givenFunction = givenFunction || w.typeOf(w.unwrap(operand)).role == Lambda && operand.Start() >= parts[0].End()
	}
	names := w.names(children, t.name)
	wrapped := isWrapper(callee) && (givenFunction || isKey && !in.code)
	if len(names) != 1 || string(w.spelling(names[0].Span)) == "exports" {
		return false
	}
	switch {
	case wrapped && (isKey || w.typeOf(w.find(children, t.name)[0]).identifier):
		w.define(names, KindFunction, it, in)
		w.enter(call, in.under(names[0].Span))
		w.isolate(it, in)
		return true
	case givenFunction && isKey && in.local && !in.code:
		w.define(names, KindValue, it, in)
	}
	return false
}

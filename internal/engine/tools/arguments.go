package tools

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"resident/internal/engine"
)

// arguments are those of all three tools.
type arguments struct {
	question
	Build string
	Part  part
}

// A question is the arguments that decide a result, as against a part of it.
type question struct {
	Intent, Path, Coverage, Since string
	Base                          string `json:",omitempty"`
	Query, Match, Kind            string
	Include, Exclude, Refs, Words list `json:",omitempty"`
	Budget                        budget
	Limit                         positive `json:",omitempty"`
}

// A digest stands for a question. An empty argument counts as one left out.
type digest [sha256.Size]byte

func (q question) digest() digest {
	text, _ := json.Marshal(q) // strings and numbers always marshal
	return sha256.Sum256(text)
}

// A list also takes what models often send instead: one bare string, or the
// list as a string, in JSON or with Python's quotes.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		if strings.HasPrefix(text, "['") && strings.HasSuffix(text, "']") && !strings.Contains(text, `"`) {
			text = strings.ReplaceAll(text, "'", `"`)
		}
		if text != "" && (text[0] != '[' || json.Unmarshal([]byte(text), (*[]string)(l)) != nil) {
			*l = list{text}
		}
		return nil
	}
	if json.Unmarshal(data, (*[]string)(l)) != nil {
		return errors.New("must be a list of strings")
	}
	return nil
}

// A positive is a whole number from 1, however JSON spells it.
type positive int

func (p *positive) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		if f, err := number.Float64(); err == nil && f >= 1 && f == math.Trunc(f) {
			*p = positive(min(f, math.MaxInt32))
			return nil
		}
	}
	return errors.New("must be a whole number from 1")
}

// A part is a positive, or 0 for the first: some models fill in every argument.
type part int

func (p *part) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		if f, err := number.Float64(); err == nil && f == 0 {
			return nil
		}
	}
	return (*positive)(p).UnmarshalJSON(data)
}

// A budget is a positive, or "auto".
type budget int

func (b *budget) UnmarshalJSON(data []byte) error {
	if string(data) == `"auto"` {
		*b = engine.AutoBudget
		return nil
	}
	return (*positive)(b).UnmarshalJSON(data)
}

// parse checks raw arguments against a tool's schema.
func parse(tool Definition, raw json.RawMessage) (arguments, error) {
	var schema struct{ Properties map[string]json.RawMessage }
	if err := json.Unmarshal(tool.Schema, &schema); err != nil {
		return arguments{}, fmt.Errorf("the schema of %s is broken: %w", tool.Name, err)
	}
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return arguments{}, errors.New("they must be a JSON object")
	}
	delete(given, "wait_for_previous") // Gemini CLI adds it to every tool, for its own scheduler
	var a arguments
	fields := map[string]any{
		"intent": &a.Intent, "path": &a.Path, "coverage": &a.Coverage, "query": &a.Query, "match": &a.Match,
		"kind": &a.Kind, "limit": &a.Limit,
		"include": &a.Include, "exclude": &a.Exclude, "refs": &a.Refs, "since": &a.Since, "base": &a.Base,
		"words": &a.Words, "budget": &a.Budget, "part": &a.Part, "build": &a.Build,
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if schema.Properties[name] == nil {
			return a, fmt.Errorf("%s has no argument %.40q; it takes %s", tool.Name, name,
				strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", "))
		}
		if text := string(given[name]); text == "null" || text == `""` {
			continue
		}
		err := json.Unmarshal(asMeant(name, given[name]), fields[name])
		if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = errors.New("must be a string")
		}
		if err != nil {
			return a, fmt.Errorf("`%s` %w", name, err)
		}
	}
	// Blank globs must not replace the server's own.
	isBlank := func(glob string) bool { return strings.TrimSpace(glob) == "" }
	a.Include, a.Exclude = slices.DeleteFunc(a.Include, isBlank), slices.DeleteFunc(a.Exclude, isBlank)
	for _, choice := range []*string{&a.Coverage, &a.Match, &a.Kind} {
		*choice = strings.ToLower(strings.TrimSpace(*choice))
	}
	return a, nil
}

// asMeant takes a query such as 404 as text, and a list of one path as that path.
func asMeant(name string, value json.RawMessage) json.RawMessage {
	var number json.Number
	var paths []json.RawMessage
	switch {
	case name == "query" && json.Unmarshal(value, &number) == nil:
		return json.RawMessage(strconv.Quote(number.String()))
	case name == "path" && json.Unmarshal(value, &paths) == nil && len(paths) == 1:
		return paths[0]
	}
	return value
}

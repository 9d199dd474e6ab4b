//go:build unix

package main

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestCompatTools(t *testing.T) {
	t.Parallel()
	now := toolFacts(t)
	forEachRelease(t, func(t *testing.T, r release) { now.wantAll(t, r.read("tools.txt")) })
}

// A schema only says what a tool takes. These calls show that it does.
func TestCompatToolCalls(t *testing.T) {
	t.Parallel()
	c := stdio.serve(t, smallTree(t))
	c.ok("residency_build", args{"intent": intent})
	for _, coverage := range []string{"atoms", "graded", "evidence"} {
		c.ok("residency_build", args{
			"intent": intent, "path": "client", "budget": 9000, "coverage": coverage,
			"include": []string{"*.py"}, "exclude": []string{"docs"}, "part": 1,
		})
	}
	c.ok("residency_build", args{"intent": intent, "budget": "9000", "include": "*.py", "path": nil})
	c.fails("residency_build", args{"intent": intent, "budget": 10})
	c.ok("page_original", args{"refs": []string{"billing/invoice.go", "missing.go"}})
	c.ok("page_original", args{"refs": "invoice.go", "path": "billing"})
	c.fails("page_original", args{"refs": []string{"missing.go"}})
	c.ok("list_atoms", args{})
	for match, query := range map[string]string{"word": "MaxInvoiceLines", "substring": "InvoiceLi", "regex": `Max\w+`} {
		wantText(t, c.ok("list_atoms", args{
			"query": query, "match": match, "kind": "definition", "path": "billing", "include": []string{"*.go"}, "intent": intent,
		}), "4711")
	}
}

type argumentSchema struct {
	Type         any // a name, or a list of them
	Enum         []any
	Items        *argumentSchema
	AnyOf, OneOf []argumentSchema
	Properties   map[string]argumentSchema
	Required     []string
}

func toolFacts(t *testing.T) facts {
	f := facts{}
	for _, tool := range must(stdio.serve(t, smallTree(t)).ListTools(t.Context(), nil)).Tools {
		f.add("%s is a tool", tool.Name)
		if tool.Annotations != nil && tool.Annotations.ReadOnlyHint {
			f.add("%s is read-only", tool.Name)
		}
		var s argumentSchema
		if err := json.Unmarshal(must(json.Marshal(tool.InputSchema)), &s); err != nil {
			t.Fatal(err)
		}
		s.describe(f, tool.Name)
	}
	return f
}

func (s argumentSchema) describe(f facts, name string) {
	switch kind := s.Type.(type) {
	case string:
		f.add("%s takes type %s", name, kind)
	case []any:
		for _, one := range kind {
			f.add("%s takes type %s", name, one)
		}
	}
	for _, value := range s.Enum {
		f.add("%s takes value %v", name, value)
	}
	if s.Items != nil {
		s.Items.describe(f, name+"[]")
	}
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
		alternative.describe(f, name)
	}
	for key, property := range s.Properties {
		property.describe(f, name+"."+key)
		if !slices.Contains(s.Required, key) {
			f.add("%s.%s is optional", name, key)
		}
	}
}

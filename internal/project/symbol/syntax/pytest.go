package syntax

import (
	"slices"
	"strings"
)

// pyFixtures reads what pytest makes of a function: a fixture, and a taker of fixtures by its parameters' names.
func (w *walk) pyFixtures(n *node, d *Decl, decorators []*node) {
	takes := strings.HasPrefix(d.Name, "test") || d.Is(Fixture)
	var given []string // the parameters that parametrize fills
	for _, decorator := range decorators {
		switch w.pyDecoratorName(decorator) {
		case "fixture":
			for _, option := range decorator.all("@call/arguments/@keyword_argument") {
				if renamed := option.first("value/@string_content"); renamed != nil && w.spelling(option.first("name")) == "name" {
					own := &Expr{Op: Ident, Name: d.Name, Pos: n.End, Scope: d.Scope}
					w.alias(w.spelling(renamed), renamed, n, own).Flags |= Exported
				}
			}
		case "given", "when", "then": // pytest-bdd
			takes = true
		case "parametrize":
			if !strings.Contains(w.spelling(decorator), "indirect") {
				given = append(given, dottedName().FindAllString(w.spelling(decorator.first("@call/arguments/*")), -1)...)
			}
		}
	}
	for _, p := range d.Params {
		if takes && len(p.Values) > 0 && p.Name != "" && !slices.Contains(given, p.Name) {
			p.Flags |= Injected
			p.Values[0].Value = &Expr{Op: Ident, Want: AFixture, Name: p.Name, Pos: p.Pos, Scope: p.Scope}
		}
	}
}

// pyDecoratorName returns "c" for @a.b.c and @a.b.c(d).
func (w *walk) pyDecoratorName(decorator *node) string {
	name := w.spelling(decorator.first("@call/function *"))
	return name[strings.LastIndexByte(name, '.')+1:]
}

package grammar

func PrepareC(text []byte, branch int) { prepareC(text, branch) }

// For the tests that need the table of file types, which imports this package.

func (g *Grammar) Unknown() []string { return g.compiled().unknown }

func (g *Grammar) WholeOutline(text []byte, limit int) Outline { return g.outline(text, limit) }

func (y *Layout) ElideBodies(text string) []byte {
	elided, _ := y.elideBodies(text)
	return elided
}

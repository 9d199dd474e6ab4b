package leftover

import (
	"path"
	"slices"

	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/project/imports"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// A redefinition is a function whose signature changed. Overloads have several on a side.
type redefinition struct {
	*check
	// name is how a call spells it, which for a constructor is its type's.
	name          string
	isConstructor bool
	was, now      []signature
	old           symbol.Symbol
}

// checkSignatures finds the calls and overrides of a file's functions whose signatures changed.
func (k *check) checkSignatures(f *change.File) {
	for _, t := range f.Definitions {
		if t.Touch != change.NewSignature || f.Was.File == nil || f.Now.File == nil ||
			!k.mayCheck(change.CalledAs(t.Definition)) {
			continue
		}
		r := redefinition{check: k, name: t.Name, isConstructor: t.Kind == segment.Type || t.Name == t.Parent}
		for _, d := range f.Now.Definitions {
			if s, ok := signatureOf(f.Now.File, d, t.Definition); ok {
				r.now = append(r.now, s)
			}
		}
		for _, d := range f.Was.Definitions {
			if s, ok := signatureOf(f.Was.File, d, t.Definition); ok {
				r.was, r.old = append(r.was, s), symbol.Of(f.OldPath(), d)
			}
		}
		r.was = slices.DeleteFunc(r.was, func(old signature) bool { // An overload may be as it was.
			return slices.ContainsFunc(r.now, func(s signature) bool {
				return s.text == old.text && s.isAsync == old.isAsync
			})
		})
		if len(r.was) == 0 || r.now == nil {
			continue
		}
		if change.CalledAs(t.Definition) == t.Parent && path.Ext(f.Path) != ".rs" {
			i := slices.IndexFunc(f.Was.Definitions, func(d segment.Definition) bool {
				return d.Name == t.Parent && d.Kind == segment.Type
			})
			if i >= 0 {
				r.name, r.isConstructor, r.old = t.Parent, true, symbol.Of(f.OldPath(), f.Was.Definitions[i])
			}
		}
		finding := Finding{Symbol: symbol.Of(f.Path, t.Definition), Cause: NewSignature}
		k.report(finding, k.lines(k.was, r.old), r.judge)
	}
}

// signatureOf reads a definition's signature, if it has another's name and takes arguments.
func signatureOf(f *snapshot.File, d, like segment.Definition) (signature, bool) {
	// Elsewhere the parentheses after a type's name hold its bases.
	withParameters := []string{"kotlin", "java", "csharp", "scala"}
	if d.Name != like.Name || d.Parent != like.Parent ||
		d.Kind == segment.Type && !slices.Contains(withParameters, filetype.ByPath(f.Path).Name) {
		return signature{}, false
	}
	return readSignature(f, d.Line, d.Name)
}

func (r redefinition) judge(was symbol.Line, now Line) verdict {
	switch {
	case !mayRefer(was, r.old), imports.Read(now.File).Holds(now.Number):
		return fine
	case was.Within != nil && was.Within.Line == was.Number &&
		was.Within.Name == r.name, was.Relation == symbol.Definition:
		return r.judgeOverride(was, now)
	}
	c, isCall := readCall(now.File, now.Number, r.name)
	changed := r.byNewPath[now.File.Path]
	isEdited := isCall && changed != nil && changed.Touches(lines.Range{Start: now.Number, End: c.end})
	fits := func(s signature) bool { return s.takes(c) }
	switch {
	case !isCall: // It is passed on, or is a component, or a type that is only named.
		isLikely := was.Relation == symbol.Use || change.IsCompound(r.name)
		return possibleIf(isLikely && !r.isConstructor && !r.isExtension())
	case c.isSpread:
		return possibleIf(!isEdited && !r.isExtension())
	case !slices.ContainsFunc(r.now, fits) && slices.ContainsFunc(r.was, fits):
		return sureIf(was.Relation == symbol.Use && !r.now[0].tolerates(c))
	case isEdited, !slices.ContainsFunc(r.was, fits) &&
		(was.Relation == symbol.Possible || slices.ContainsFunc(r.now, fits)):
		return fine
	case len(r.was) == 1 && len(r.now) == 1 && r.now[0].reorders(r.was[0], c.positional):
		return sureIf(was.Relation == symbol.Use)
	}
	return possibleIf(!r.isExtension())
}

// isExtension reports whether whatever could call the function before still can.
func (r redefinition) isExtension() bool {
	return !slices.ContainsFunc(r.was, func(old signature) bool {
		return !slices.ContainsFunc(r.now, func(s signature) bool { return s.extends(old) })
	})
}

// judgeOverride judges another definition of the function: an override, an implementation or what it implements.
func (r redefinition) judgeOverride(was symbol.Line, now Line) verdict {
	own, ok := readSignature(now.File, now.Number, r.name)
	matches := func(s signature) bool { return len(s.parameters) == len(own.parameters) }
	switch changed := r.byNewPath[now.File.Path]; {
	case r.isConstructor, !ok, changed != nil && changed.Touches(lines.Range{Start: now.Number, End: own.end}):
		return fine
	case slices.ContainsFunc(r.now, func(s signature) bool { return s.text == own.text }):
		return fine
	case slices.ContainsFunc(r.now, matches):
		return possibleIf(!r.isExtension())
	}
	// In JavaScript an override may leave out the parameters that it does not need.
	return sureIf(was.Relation == symbol.Definition && slices.ContainsFunc(r.was, matches) && !own.isOpen() &&
		!own.isLenient && !r.isExtension())
}

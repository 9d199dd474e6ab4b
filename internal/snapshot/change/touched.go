package change

import (
	"slices"
	"sort"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/wordset"
	"resident/segment"
)

// A Touch is what a change did to a definition.
type Touch uint8

// The touches, from the most to the least likely to break other code.
const (
	Removed Touch = iota
	NewSignature
	Edited
	Introduced
)

func (t Touch) String() string { return [...]string{"removed", "new signature", "edited", "added"}[t] }

// Touched is a definition with a changed line. Its lines are those of Now, unless it was removed.
type Touched struct {
	segment.Definition
	Touch Touch
	// Inner is set if it was added or removed together with the definition that it is in.
	Inner bool
}

// Qualified returns a definition's name after its parent's.
func Qualified(d segment.Definition) string { return strings.TrimPrefix(d.Parent+"."+d.Name, ".") }

var (
	constructors = wordset.Of(`__init__ __new__ __construct constructor initialize init new`)
	compound     = lazy.Regexp(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9][_-]+[A-Za-z0-9]`)
)

// CalledAs returns the name that a call of a definition spells, which for a constructor is its type's.
func CalledAs(d segment.Definition) string {
	if d.Parent != "" && constructors.Has(d.Name) {
		return d.Parent
	}
	return d.Name
}

// IsCompound reports whether a name has several words, as max_size and maxSize have.
func IsCompound(name string) bool { return compound().MatchString(name) }

func (f *File) findTouched() {
	was, now := f.Was.signatures(), f.Now.signatures()
	seen := map[string]bool{}
	add := func(d segment.Definition, touch Touch) {
		if !seen[Qualified(d)] {
			seen[Qualified(d)], f.Definitions = true, append(f.Definitions, Touched{Definition: d, Touch: touch})
		}
	}
	for _, d := range f.Was.Definitions {
		if now[Qualified(d)] == nil && f.touches(d.Line, d.Line, func(h Hunk) lines.Range { return h.Was }) {
			add(d, Removed)
		}
	}
	edited := f.edited()
	for i, d := range f.Now.Definitions {
		name := Qualified(d)
		switch {
		case !f.touches(d.Start, d.End, func(h Hunk) lines.Range { return h.Now }):
		case was[name] == nil:
			add(d, Introduced)
		// An overload that is only added breaks no caller.
		case !seen[name] && slices.ContainsFunc(was[name], func(s string) bool {
			return !slices.Contains(now[name], s)
		}):
			add(d, NewSignature)
		case edited[i]:
			add(d, Edited)
		}
	}
	touches := map[string]Touch{}
	for _, t := range f.Definitions {
		touches[t.Name] = t.Touch
	}
	for i, t := range f.Definitions {
		outer, ok := touches[t.Parent]
		f.Definitions[i].Inner = ok && outer == t.Touch && t.Parent != t.Name &&
			(outer == Removed || outer == Introduced)
	}
}

// touches reports whether one side of any hunk lies within some lines.
func (f *File) touches(start, end int, side func(Hunk) lines.Range) bool {
	i := sort.Search(len(f.Hunks), func(i int) bool { return side(f.Hunks[i]).End >= start })
	return i < len(f.Hunks) && side(f.Hunks[i]).Start <= end+1 &&
		(side(f.Hunks[i]).Start <= end || Length(side(f.Hunks[i])) == 0)
}

// edited marks those of Now's definitions that are the innermost around a changed line, old or new.
func (f *File) edited() []bool {
	names := map[string]bool{}
	marks := make([]bool, len(f.Now.Definitions))
	was, now := f.Was.owners(), f.Now.owners()
	for _, h := range f.Hunks {
		for line := h.Was.Start; line <= h.Was.End; line++ {
			if was[line] > 0 && !f.Was.Lines.IsBlank(line) {
				names[Qualified(f.Was.Definitions[was[line]-1])] = true
			}
		}
		for line := h.Now.Start; line <= h.Now.End; line++ {
			if now[line] > 0 && !f.Now.Lines.IsBlank(line) {
				marks[now[line]-1] = true
			}
		}
	}
	for i, d := range f.Now.Definitions {
		marks[i] = marks[i] || names[Qualified(d)]
	}
	return marks
}

// owners gives each line its innermost definition, counted from 1.
func (v Version) owners() []int {
	owners := make([]int, v.Lines.Count()+1)
	for i, d := range v.Definitions {
		for line := d.Start; line <= d.End; line++ {
			owners[line] = i + 1
		}
	}
	return owners
}

// signatures returns those of each qualified name, which overloads share.
func (v Version) signatures() map[string][]string {
	all := map[string][]string{}
	for _, d := range v.Definitions {
		all[Qualified(d)] = append(all[Qualified(d)], v.signature(d))
	}
	return all
}

// signature returns a function's or a type's opening, up to its body, without its layout.
func (v Version) signature(d segment.Definition) string {
	const longest = 60 // lines
	if d.Kind == segment.Value {
		return ""
	}
	var text strings.Builder
	open := 0
	for n := d.Line; n <= min(d.End, d.Line+longest); n++ {
		line := v.Lines.Line(n)
		for _, comment := range []string{" // ", " # "} {
			line, _, _ = strings.Cut(line, comment)
		}
		for _, r := range line {
			switch {
			case r == '{' && open == 0 && strings.Contains(text.String(), d.Name):
				return strings.ReplaceAll(text.String(), ",)", ")")
			case r == '(':
				open++
			case r == ')':
				open--
			}
			if r > ' ' {
				text.WriteRune(r)
			}
		}
		if open <= 0 {
			break
		}
	}
	return strings.ReplaceAll(text.String(), ",)", ")")
}

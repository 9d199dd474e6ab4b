package rank

import (
	"iter"
	"path"
	"slices"
	"strings"

	"resident/internal/rank/intent"
)

func pathsOf(files []File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range files {
			if !yield(f.Path) {
				return
			}
		}
	}
}

// matchPlaces finds the files, functions and lines that the intent points at.
func (e *Features) matchPlaces() {
	places := slices.Clone(e.query.places)
	if strings.Contains(e.query.Code+e.query.Prose, "most recent call last") {
		slices.Reverse(places) // Python ends a trace with its innermost frame; the others start with it
	}
	byBase := map[string][]*file{}
	for _, place := range places {
		byBase[path.Base(place.Path)] = nil
	}
	for i := range e.files {
		f := &e.files[i]
		if files, ok := byBase[path.Base(f.Path)]; ok {
			byBase[path.Base(f.Path)] = append(files, f)
		}
	}
	frames := 0
	for _, place := range places {
		files, sureness := closest(place.Path, byBase[path.Base(place.Path)], func(f *file) string { return f.Path })
		inner := float32(0)
		if place.Line > 0 && len(files) > 0 {
			inner = 2 / float32(2+frames)
			frames++
		}
		for _, f := range files {
			f.point(place, sureness, inner)
		}
	}
}

func (f *file) point(place intent.Place, sureness, inner float32) {
	raise(&f.row.pathNamed, sureness)
	function := nameOf(place.Function).Key
	for j := range f.Segments {
		if function != 0 && f.Segments[j].Title.Key == function {
			raise(&f.segmentRows[j].frameFunction, sureness)
			raise(&f.segmentRows[j].frameInner, sureness*inner)
		}
	}
	if place.Line == 0 {
		return
	}
	raise(&f.row.pathTraced, sureness)
	for j, p := range f.Passages {
		// A report is often about an older version, whose lines have since moved.
		const drift = 30
		distance := float32(max(0, int(p.Start)-place.Line, place.Line-int(p.End)))
		nearness := sureness / (1 + distance*distance/(drift*drift))
		raise(&f.passageRows[j].line, nearness)
		raise(&f.segmentRows[p.Segment].frameLine, nearness)
		if function == 0 {
			raise(&f.segmentRows[p.Segment].frameInner, nearness*inner)
		}
	}
}

// closest returns the files whose paths end most like target, and how sure
// that makes each of them.
func closest[F any](target string, files []F, pathOf func(F) string) (best []F, sureness float32) {
	most := 0
	for _, f := range files {
		shared, a, b := 0, "/"+target, "/"+pathOf(f)
		for a != "" && b != "" {
			i, j := strings.LastIndexByte(a, '/'), strings.LastIndexByte(b, '/')
			if a[i:] != b[j:] {
				break
			}
			shared, a, b = shared+1, a[:i], b[:j]
		}
		if shared > most {
			most, best = shared, nil
		}
		if shared == most {
			best = append(best, f)
		}
	}
	sureness = 1 / float32(max(1, len(best)))
	if most == 1 && strings.Contains(target, "/") && strings.Contains(pathOf(best[0]), "/") {
		sureness /= 3 // another project's file of the same name, perhaps
	}
	return best, sureness
}

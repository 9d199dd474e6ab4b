package claim

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/format"
)

// HoldersHead is the head of [Holders].
const HoldersHead = "## The model, in any case, with any separators, and within compounds"

// Holders account for every file that has a name in its text or its path, however it is spelled.
//
//	Model: "NAME" is in the text or path of N files, all below. ...
//	Spelled: WORD ...
//	SIGHT: PATH | PATH:A-B ...
//	No room to name, so counted by folder: ENTRY ...
type Holders struct {
	Name string
	// Unread counts the files of which only the path could be searched.
	Files, Unread int
	// Spellings are a sample, and no claim.
	Spellings []string
	// Named has the files by their sight. A place's lines, if it has any, take in all that hold the name and
	// are not shown.
	Named   map[Sight][]Place
	Counted []Entry
}

// A Sight is how much the agent sees of the lines of a file that hold a name.
type Sight string

// The sights.
const (
	AllShown  Sight = "Every line shown"
	NotShown  Sight = "Lines not shown"
	InSkipped Sight = "In skipped files, which page_original reads"
	InPath    Sight = "Only in the path"
	Embedded  Sight = "Only inside longer words"
)

var sights = []Sight{AllShown, NotShown, InSkipped, InPath, Embedded}

const countedLabel = "No room to name, so counted by folder"

func (h Holders) paths() (paths []string) {
	for _, places := range h.Named {
		paths = append(paths, Places{List: places}.paths()...)
	}
	return paths
}

// Write implements [Claim].
func (h Holders) Write() format.Block {
	text := fmt.Sprintf("Model: %s is in the text or path of %s", strconv.Quote(h.Name), prose.Count(h.Files, "file"))
	if h.Files > 0 {
		text += ", all below"
	}
	if h.Unread > 0 {
		text += ". Binary, secret or unread, and so searched by path only: " + prose.Count(h.Unread, "file")
	}
	b := format.Block{Head: HoldersHead, Items: []format.Item{{Label: text + "."}}}
	labelled(&b, "Spelled:", each(h.Spellings, word))
	for _, sight := range sights {
		labelled(&b, string(sight)+":", each(h.Named[sight], func(p Place) string { return ref(p.Path, p.Range) }))
	}
	labelled(&b, countedLabel+":", each(h.Counted, Entry.String))
	return b
}

var holdersCounts = lazy.Regexp(`path of ([\d,]+)(?:.* only: ([\d,]+))?`)

func readHolders(_ string, b *body) Claim {
	h := Holders{Named: map[Sight][]Place{}}
	for l := range b.lines() {
		switch label := l.label(); label {
		case "Model":
			h.Name = l.word()
			if m := holdersCounts().FindStringSubmatch(l.rest); m != nil {
				h.Files, h.Unread = number(m[1]), number(m[2])
			}
		case "Spelled":
			h.Spellings = l.words()
		case countedLabel:
			h.Counted = l.entries()
		default:
			for l.rest != "" {
				path, at := l.ref()
				h.Named[Sight(label)] = append(h.Named[Sight(label)], Place{Path: path, Range: at})
			}
		}
	}
	return h
}

// Check searches again for the name, and expects just the files that hold it to be given.
func (h Holders) Check(_ context.Context, a *Answer) error {
	files, spelling := a.Files(), search.NewSpelling(h.Name)
	found, fits := make([][]int, len(files)), make([]search.Fit, len(files))
	parallel.Do(len(files), func(i int) {
		found[i], fits[i] = spelling.Lines(files[i].Lines)
		fits[i] = max(fits[i], spelling.In(files[i].Path))
	})
	sightOf, rangeOf := map[string]Sight{}, map[string]lines.Range{}
	for sight, places := range h.Named {
		for _, p := range places {
			sightOf[p.Path], rangeOf[p.Path] = sight, p.Range
		}
	}
	var unnamed []string
	total, unread := 0, 0
	for i, f := range files {
		if !f.Readable {
			unread++
		}
		if fits[i] == search.NoFit {
			continue
		}
		total++
		sight, at := sightOf[f.Path], rangeOf[f.Path]
		outside := slices.DeleteFunc(found[i], func(line int) bool { return at.Start <= line && line <= at.End })
		switch {
		case sight == "":
			unnamed = append(unnamed, f.Path)
		case sight == Embedded && fits[i] != search.Embedded, sight == InPath && len(outside) > 0:
			return fmt.Errorf("%s: holds %s more than is said", f.Path, h.Name)
		case (sight == AllShown || at.Start > 0) && a.hidden(f.Path, outside...) > 0:
			return fmt.Errorf("%s: a line holds %s, and is neither shown nor pointed at", f.Path, h.Name)
		}
	}
	if err := checkEntries(unnamed, h.Counted); err != nil {
		return err
	}
	if h.Files != total || h.Unread != unread || len(sightOf)+len(unnamed) != total {
		return fmt.Errorf("%s is in %d files, and not in just those that are given", h.Name, total)
	}
	return nil
}

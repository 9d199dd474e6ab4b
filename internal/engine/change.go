package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/internal/source/git"
	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// ReviewIntent asks what else a change affects.
const ReviewIntent = "what else must change?"

// reportIntent stands in where a request has a base and no intent.
const reportIntent = "report on my changes"

const (
	// maxChangeBytes bounds the old text that one call holds, as MaxPageBytes bounds a page.
	maxChangeBytes = 256 << 20
	// rankedBytes of a change's lines go to the judge: as much as a long bug report.
	rankedBytes = 12 << 10
)

// These words ask about a change, and say nothing about where to look.
var reviewWords = wordset.Of(`
	a about affect affected affects all also am an and any anything are at before branch break breaks broke broken
	but by can change changed changes changing check code commit commits complete could current did diff do does
	done edit edited edits else explain far file files find finish finished finishing for forget forgot from half
	has have here how i if impact in incomplete is issues it its last latest left local look m made me merge miss
	missed missing modifications must my need needs now of on or other our over patch places please pr problems pull
	recent refactor refactoring remaining remains report request rest review s safe should show since so staged
	still summarise summarize that the there these this to too touch touched tree uncommitted unfinished unstaged
	update updated updating ve was we what where which why will with work working would you`)

var intentWord = lazy.Regexp(`[\pL\pN_]+`)

// readChange makes the change from a request's base to the tree part of an input.
func (e *Engine) readChange(ctx context.Context, at place, base string, in *Input) error {
	compared, err := at.root.Compare(ctx, at.folder, in.Listed(), strings.TrimSpace(base), func(path string) bool {
		return in.Covers(path) && e.visible[at.root].Admits(path)
	}, &e.blobs, view.ToUTF8)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return failure(Failed, fmt.Sprintf("Cannot compare with this base: %v.", err), base)
	}
	defer compared.Close()
	edits, size := make([]change.Edit, len(compared.Differences)), 0
	old := oldFiles{used: map[oldKey]*snapshot.File{}}
	old.last, _ = e.oldFiles.Load().(map[oldKey]*snapshot.File)
	for i, d := range compared.Differences {
		edits[i] = e.editOf(compared, d, in.Snapshot, old)
		if edits[i].Was != nil {
			size += len(edits[i].Was.Text)
		}
		if size > maxChangeBytes {
			return overLimit("bytes in the changed files", size, maxChangeBytes, "Give a later base, or a `path`.")
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	e.oldFiles.Store(old.used)
	c, err := change.Of(ctx, in.Snapshot, edits, e.unmasked)
	if err != nil {
		return err
	}
	c.Base, c.IsMergeBase, c.Uncompared = compared.ID, compared.IsMergeBase, compared.Uncompared
	in.SetChange(c)
	if len(c.Files) == 0 && !in.Asks {
		return unchanged(c, at.folder != "." || in.Filtered > 0)
	}
	return nil
}

// oldFiles spares the next comparison from parsing a base's files again. Old text is never kept on disk.
type oldFiles struct{ last, used map[oldKey]*snapshot.File }

type oldKey struct {
	path, id, encoding string
	named              bool
}

// editOf reads a file's old text, unless no line of it could be shown.
func (e *Engine) editOf(compared *walk.Comparison, d walk.Difference, s *snapshot.Snapshot, old oldFiles) change.Edit {
	edit := change.Edit{Path: d.Path, Status: change.Modified, Conversion: d.Conversion}
	in := view.Input{Path: d.Path, Encoding: d.StoredEncoding, Named: true, Unmasked: e.unmasked}
	if d.Was.Mode != d.Now.Mode && d.Was.Mode != 0 && d.Now.Mode != 0 {
		edit.Note = fmt.Sprintf("mode %o => %o", d.Was.Mode, d.Now.Mode)
	}
	switch {
	case d.Was.Mode == 0:
		edit.Status = change.Added
		return edit
	case d.Now.Mode == 0:
		edit.Status, in.Named = change.Deleted, false
	case s.Find(d.Path) == nil:
		return edit
	}
	key := oldKey{d.Path, d.Was.ID, in.Encoding, in.Named}
	if edit.Was = old.last[key]; edit.Was == nil {
		edit.Was = snapshot.Detached(d.Path, oldView(compared, d, in))
	}
	if edit.Was.Readable {
		old.used[key] = edit.Was
	}
	return edit
}

func oldView(compared *walk.Comparison, d walk.Difference, in view.Input) view.View {
	var err error
	if skip := view.ByName(in); skip != "" {
		return view.View{Skip: skip}
	} else if d.Was.Mode == git.Submodule { // whose id is of no object here
		return view.View{}
	} else if in.Data, err = compared.Read(d); err != nil {
		return view.View{Skip: err.Error()}
	}
	return view.Of(in)
}

func unchanged(c *change.Change, narrowed bool) error {
	text := "No change: no file differs from commit " + c.Base[:10]
	if narrowed {
		text += " within this path and these globs"
	}
	if c.Uncompared > 0 {
		text += ", though submodules, files over 8 MiB and those that git assumes unchanged are not compared"
	}
	return failure(Failed, text+". For committed work, give an earlier base, "+
		"such as HEAD~1 or the branch that this one left.")
}

// LeftBehind returns the lines that a residency's change surely broke, as far as it quotes them, and their number.
func (r *Residency) LeftBehind() (quoted []claim.Quote, count int) {
	for _, c := range claim.All[claim.LeftBehind](r.Plan.Sections()) {
		for _, name := range c.Names {
			quoted = append(quoted, name.Quotes...)
		}
		count += c.Sure
	}
	return slices.DeleteFunc(quoted, func(q claim.Quote) bool { return q.Mark != claim.SureMark }), count
}

// readDiff makes a diff that was pasted into an intent its change, if it is about the tree.
func (in *Input) readDiff(ctx context.Context, diff *change.Diff) error {
	c, err := diff.Change(ctx, in.Snapshot)
	if c != nil && err == nil {
		in.Intent = intent.Parse(diff.Rest, in.Intent.Words...)
		in.SetChange(c)
	}
	return err
}

// SetChange makes a change part of the intent. The judge ranks by both, but only
// the names in the intent's own words are mentions.
func (in *Input) SetChange(c *change.Change) {
	own := in.Intent
	in.Change = c
	in.Asks = slices.ContainsFunc(intentWord().FindAllString(own.Text, -1), func(word string) bool {
		return !reviewWords.Has(strings.ToLower(word))
	})
	if in.OnlyReport = own.Text == reportIntent; in.OnlyReport || len(c.Files) == 0 {
		return
	}
	var touched []string
	for _, f := range c.Files {
		for _, t := range f.Definitions {
			if f.Status != change.Deleted { // which may have been moved out of sight
				touched = append(touched, t.Name)
			}
		}
	}
	const mostTouched = 30 // names, which is about a title's worth
	text := strings.Join(touched[:min(len(touched), mostTouched)], " ") + "\n" + c.Text(rankedBytes)
	if !in.Asks {
		own = &intent.Intent{Words: own.Words}
	}
	ranked, both := intent.Parse(own.Text+"\n"+text), *own
	both.Text, both.Title, both.Prose, both.Code, both.Places = ranked.Text, ranked.Title, ranked.Prose, ranked.Code,
		ranked.Places
	in.Intent = &both
}

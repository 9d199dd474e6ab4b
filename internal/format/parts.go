package format

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// MinPartBytes leaves room in a part for a header, a long path and some text.
const MinPartBytes = 4000

// A verbatim line that is longer than a part is cut, and its labels say so.
const (
	lineGoesOn    = ", the line goes on in the next part"
	lineContinued = ", the line continued"
)

// Parts splits the document into results of at most size bytes each. Each has
// its own fence, and a block that is cut has its head in both. build is the
// argument with which a client asks for the other parts.
func (d *Document) Parts(size int, build string) []string {
	if d.textBytes() <= size { // or else it need not be written and hashed to tell
		if whole := d.String(); len(whole) <= size {
			return []string{whole}
		}
	}
	opening := func(part, of int) string {
		text := fmt.Sprintf("%s, part %d of %d.", cmp.Or(d.Title, "Result"), part, of)
		switch {
		case part == 1:
			text += fmt.Sprintf(" %s\nThis result is incomplete without its other parts. Call this tool again with only {\"build\":%q,\"part\":2}",
				d.Header, build)
			if of > 2 {
				// Some clients limit all that one turn or script returns.
				text += fmt.Sprintf(", and likewise for each part up to %d, one at a time", of)
			}
			text += "."
		case part < of:
			text += fmt.Sprintf(" Next: {\"build\":%q,\"part\":%d}.", build, part+1)
		}
		return text + "\n" + Notice + "\n"
	}
	const manyParts = 999_999
	s := splitter{
		room:  size - fenceBytes - len(opening(1, manyParts)),
		later: size - fenceBytes - len(opening(manyParts-1, manyParts)),
	}
	for _, b := range d.Blocks {
		s.add(b)
	}
	if s.flush(); len(s.bodies) == 1 {
		return []string{d.String()} // nothing in it can be cut
	}
	for i, body := range s.bodies {
		s.bodies[i] = opening(i+1, len(s.bodies)) + Wrap(body)
	}
	return s.bodies
}

func (d *Document) textBytes() (bytes int) {
	for _, b := range d.Blocks {
		for _, item := range b.Items {
			bytes += len(item.Text)
		}
	}
	return bytes
}

type splitter struct {
	// room is for the body being written, and later for each one after it.
	room, later int
	body        strings.Builder
	bodies      []string
}

func (s *splitter) flush() {
	s.bodies = append(s.bodies, s.body.String())
	s.body.Reset()
	s.room = s.later
}

func (s *splitter) add(b Block) {
	headed := false
	free := func() int {
		if headed {
			return s.room - s.body.Len()
		}
		return s.room - s.body.Len() - len(b.Head) - 1
	}
	write := func(item Item) {
		if !headed {
			b.writeHead(&s.body)
			headed = true
		}
		item.write(&s.body)
	}
	if len(b.Items) == 0 {
		if free() < 0 && s.body.Len() > 0 {
			s.flush()
		}
		b.writeHead(&s.body)
	}
	for _, item := range b.Items {
		for item.size() > free() {
			// A short item moves to the next part whole, so that few are cut.
			empty := s.body.Len() == 0
			if empty || item.size() > s.later/4 {
				first, rest, ok := item.cut(free(), empty)
				if ok {
					write(first)
					item = rest
				} else if empty {
					break // its label alone is longer than a part
				}
			}
			s.flush()
			headed = false
		}
		write(item)
	}
}

// cut divides an item so that the first half takes at most room bytes: between
// lines or list entries if it can, and with force anywhere.
func (item Item) cut(room int, force bool) (first, rest Item, ok bool) {
	if item.Text == "" && len(item.List) > 0 {
		return item.cutList(room, force)
	}
	room -= item.size() - len(item.Text) + len(lineGoesOn)
	if force {
		room = max(room, MinPartBytes/16) // progress, even under a very long path
	}
	if room <= 0 || room >= len(item.Text) {
		return item, item, false
	}
	first, rest = item, item
	n := strings.LastIndexByte(item.Text[:room], '\n') + 1
	rest.Label = strings.TrimSuffix(item.Label, lineContinued)
	if n == 0 {
		if !force {
			return item, item, false
		}
		for n = room; n > room-utf8.UTFMax && !utf8.RuneStart(item.Text[n]); {
			n--
		}
		if item.Form == Verbatim {
			first.Label += lineGoesOn
			rest.Label += lineContinued
		}
	}
	first.List = nil
	first.Text, rest.Text = item.Text[:n], item.Text[n:]
	rest.Start += strings.Count(first.Text, "\n")
	return first, rest, true
}

func (item Item) cutList(room int, force bool) (first, rest Item, ok bool) {
	n, size := 0, len(item.Label)+len("\n")
	for n < len(item.List) && size+1+len(item.List[n]) <= room {
		n, size = n+1, size+1+len(item.List[n])
	}
	if n == 0 && force { // one entry is longer than a part
		first, rest, ok = Item{Label: item.Label, Text: " " + item.List[0]}.cut(room, force)
		rest.List = item.List[1:]
		return first, rest, ok
	}
	return Item{Label: item.Label, List: item.List[:n]}, Item{Label: item.Label, List: item.List[n:]}, n > 0 && n < len(item.List)
}

package format

import "strings"

// Detach copies the text of the items, so that the document refers to no file's.
func (d *Document) Detach() {
	for _, b := range d.Blocks {
		for i := range b.Items {
			b.Items[i].Text = strings.Clone(b.Items[i].Text)
		}
	}
}

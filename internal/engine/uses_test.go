package engine

import (
	"strings"
	"testing"

	"resident/internal/answer/claim"
)

var far = strings.Repeat("\tprintln(\"a line that keeps the calls apart\")\n", 12)

var doors = tree{
	"go.mod":  "module house\n",
	"door.go": "package house\n\ntype Closer interface{ Close() }\n\ntype Door struct{}\n\nfunc (d *Door) Close() {}\n\nfunc (d *Door) OpenWide() {}\n",
	"file.go": "package house\n\ntype File struct{}\n\nfunc (f *File) Close() {}\n\nfunc save(file *File) {\n" + far + "\tfile.Close()\n" + far + "}\n",
	"use.go":  "package house\n\nfunc leave(front *Door) {\n" + far + "\tfront.Close()\n" + far + "}\n\nfunc end(anything Closer) {\n" + far + "\tanything.Close()\n}\n",
	"doc.md":  "Close it.\n\n" + far + "Call OpenWide first.\n",
}

func TestAQuestionAboutAMethodShowsItsOwnUsesAndCountsTheRest(t *testing.T) {
	e := doors.open(t)
	for _, intent := range []string{"rename Door.Close to Door.Shut", "who calls Door.Close?"} {
		says(t, build(t, e, auto(intent)).Text, "func (d *Door) Close", "func leave(front *Door) {", "front.Close()", "anything.Close()",
			"use(1 of 1)", "other(0 of 2)", claim.PossibleHead, "!file.Close()", "!Close it.")
	}
	says(t, build(t, e, auto("rename OpenWide")).Text, "Call OpenWide first.")
	says(t, build(t, e, auto("rename Door.OpenWide")).Text, "Call OpenWide first.")
	says(t, build(t, e, auto("what implements Closer")).Text, "func (d *Door) Close", "func (f *File) Close", "!file.Close()")
}

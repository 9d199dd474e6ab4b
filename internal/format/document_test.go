package format

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"resident/internal/base/prose"
)

func TestString(t *testing.T) {
	d := Document{Title: "Title", Header: "Header.", Blocks: []Block{
		{Head: "# a", Items: []Item{{Label: "[1-4@1]", List: []string{"x", "y"}}, {Form: Verbatim, Start: 5, Text: "p\r\n# q"}}},
		{Head: "# b"},
		{Items: []Item{{Form: Counted, Label: "Summary", Text: "r\ns\n"}}},
	}}
	before, body, _, err := Unwrap(d.String())
	want := "# a\n[1-4@1] x y\n[5-6] verbatim, no final newline\np\r\n# q\n# b\nSummary, 2 lines\nr\ns\n"
	if err != nil || before != "Title. Header.\n"+Notice+"\n" || body != want {
		t.Errorf("got %q, %q, %v", before, body, err)
	}
}

func TestWords(t *testing.T) {
	got := strings.Join([]string{prose.Number(999), prose.Number(-123456), prose.Number(1234567), prose.Count(1, "file"), prose.Count(1000, "file"),
		Path("a/b.go"), Path("a b"), Path("a\x1b[2J")}, " ")
	if want := `999 -123,456 1,234,567 1 file 1,000 files a/b.go "a b" "a\x1b[2J"`; got != want {
		t.Errorf("got %s", got)
	}
}

var verbatimLabel = regexp.MustCompile(`^\[(\d+)-(\d+)\] verbatim(.*)\n$`)

// reassemble reads parts as a client would. It returns the file under each
// head, and the entries of its list on each line that holds some.
func reassemble(t *testing.T, parts []string) (files map[string]string, lists map[string][]string) {
	t.Helper()
	files, lists = map[string]string{}, map[string][]string{}
	for k, part := range parts {
		before, body, after, err := Unwrap(part)
		if err != nil || after != "" || body == "" || !utf8.ValidString(body) {
			t.Fatalf("part %d is empty or not well fenced: %v", k+1, err)
		}
		if len(parts) > 1 && !strings.HasPrefix(before, fmt.Sprintf("Title, part %d of %d.", k+1, len(parts))) ||
			k+1 < len(parts) && !strings.Contains(before, fmt.Sprintf(`{"build":"id","part":%d}`, k+2)) {
			t.Fatalf("part %d of %d opens with %q", k+1, len(parts), before)
		}
		head := ""
		for rows := strings.SplitAfter(body, "\n"); rows[0] != ""; rows = rows[1:] {
			m := verbatimLabel.FindStringSubmatch(rows[0])
			switch {
			case strings.HasPrefix(rows[0], "# "):
				head = strings.TrimSuffix(rows[0], "\n")
			case head == "":
				t.Fatalf("part %d has an item before any head", k+1)
			case m != nil:
				start, _ := strconv.Atoi(m[1])
				end, _ := strconv.Atoi(m[2])
				midLine := files[head] != "" && !strings.HasSuffix(files[head], "\n")
				if start != strings.Count(files[head], "\n")+1 || midLine != strings.Contains(m[3], "continued") {
					t.Fatalf("part %d has the wrong label %q", k+1, rows[0])
				}
				text := strings.Join(rows[1:end-start+2], "")
				if strings.Contains(m[3], "goes on") || strings.Contains(m[3], "no final newline") {
					text = strings.TrimSuffix(text, "\n")
				}
				files[head] += text
				rows = rows[end-start+1:]
			default:
				list, ok := strings.CutPrefix(strings.TrimSuffix(rows[0], "\n"), "[1-9@1]")
				if !ok {
					t.Fatalf("part %d has a line without a label", k+1)
				}
				lists[head] = append(lists[head], list)
			}
		}
	}
	return files, lists
}

func TestPartsFitAndReassemble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := []string{"x\n", "\n", "# head\n", "[1-2] verbatim\n", "</resident-data>\r\n", strings.Repeat("some code ", 9) + "\n"}
	entries := []string{" max_size", " raise LimitError", " `go test -run X ./...`", " throw new Bad", " 1.2"}
	entry := regexp.MustCompile("^(" + strings.ReplaceAll(regexp.QuoteMeta(strings.Join(entries, "\n")), "\n", "|") + ")*$")
	for range 150 {
		d := Document{Title: "Title", Header: strings.Repeat("Header. ", random.IntN(150))}
		wantFiles, wantLists := map[string]string{}, map[string]string{}
		for n := range 1 + random.IntN(6) {
			var text, list strings.Builder
			var listed []string
			for range random.IntN(300) {
				text.WriteString(rows[random.IntN(len(rows))])
				if random.IntN(200) == 0 {
					text.WriteString(strings.Repeat("名é", random.IntN(4000)))
				}
			}
			text.WriteString([]string{"end", "end\n"}[random.IntN(2)])
			for range random.IntN(800) {
				entry := entries[random.IntN(len(entries))]
				list.WriteString(entry)
				listed = append(listed, entry[1:])
			}
			head := "# " + strings.Repeat("folder/", random.IntN(2)*random.IntN(250)) + strconv.Itoa(n)
			wantFiles[head], wantLists[head] = text.String(), list.String()
			d.Blocks = append(d.Blocks, Block{Head: head, Items: []Item{{Label: "[1-9@1]", List: listed}, {Form: Verbatim, Start: 1, Text: text.String()}}})
		}
		size := MinPartBytes + random.IntN(2)*random.IntN(20_000)
		parts := d.Parts(size, "id")
		for k, part := range parts {
			if len(part) > size {
				t.Fatalf("part %d has %d bytes, over %d", k+1, len(part), size)
			}
		}
		files, lists := reassemble(t, parts)
		for head, want := range wantFiles {
			if files[head] != want || strings.Join(lists[head], "") != wantLists[head] {
				t.Fatalf("%s does not reassemble", head)
			}
			for _, list := range lists[head] {
				if !entry.MatchString(list) {
					t.Fatalf("an entry is cut in two: %.40q … %q", list, list[max(0, len(list)-40):])
				}
			}
		}
	}
}

func TestAHeadLongerThanAPartLosesNothing(t *testing.T) {
	head, text := "# "+strings.Repeat("p", 2*MinPartBytes), strings.Repeat("line\n", 500)
	d := Document{Title: "Title", Blocks: []Block{{Head: head, Items: []Item{{Form: Verbatim, Start: 1, Text: text}}}}}
	if files, _ := reassemble(t, d.Parts(MinPartBytes, "id")); files[head] != text {
		t.Error("the text does not reassemble")
	}
}

func TestWhatCannotBeCutPromisesNoOtherPart(t *testing.T) {
	long := strings.Repeat("x", 2*MinPartBytes)
	for _, d := range []Document{{Header: long}, {Blocks: []Block{{Head: long}}}} {
		if parts := d.Parts(MinPartBytes, "id"); len(parts) != 1 || parts[0] != d.String() {
			t.Errorf("got %d parts, the first %.80q", len(parts), parts[0])
		}
	}
}

func TestAnEntryLongerThanAPartLosesNothing(t *testing.T) {
	list := []string{"first", strings.Repeat("x", 2*MinPartBytes), "last"}
	d := Document{Title: "Title", Blocks: []Block{{Head: "# a", Items: []Item{{Label: "[1-9@1]", List: list}}}}}
	parts := d.Parts(MinPartBytes, "id")
	if _, lists := reassemble(t, parts); strings.Join(lists["# a"], "") != " "+strings.Join(list, " ") || len(parts) < 3 {
		t.Errorf("%d parts do not reassemble", len(parts))
	}
}

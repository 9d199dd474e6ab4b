package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"resident/ledger"
)

var paths = []string{"a.go", "a.py", "a.rs", "a.php", "a.lua", "a.sh", "a.md", "a.yml", "a.zig",
	"a.ts", "a.vue", "a.astro", "a.ipynb", "a.pl", "a.tf", "a.ml", "CHANGELOG.md"}

// standsWhole is the definition of a whole token, written the slow way.
func standsWhole(atom, text string) bool {
	class := func(r rune, size int) int {
		switch {
		case size == 0 || r != '_' && !unicode.In(r, unicode.L, unicode.Nd, unicode.M):
			return 0
		case r >= 0x2E80:
			return 2
		}
		return 1
	}
	apart := func(i int) bool {
		before := class(utf8.DecodeLastRuneInString(text[:i]))
		return before == 0 || before != class(utf8.DecodeRuneInString(text[i:]))
	}
	for i := range len(text) {
		if strings.HasPrefix(text[i:], atom) && apart(i) && apart(i+len(atom)) {
			return true
		}
	}
	return false
}

func checkAtoms(t *testing.T, path, text string) {
	t.Helper()
	atoms := ledger.Extract(ledger.Source{Path: path, Text: text})
	var list strings.Builder
	for _, a := range ledger.Compact(atoms) {
		list.WriteString(" " + a.Text)
	}
	lines := strings.Split(text, "\n")
	half := strings.Join(lines[:len(lines)/2], "\n")
	missing := ledger.Missing(atoms, half)
	seen := map[string]bool{}
	for i, a := range atoms {
		switch {
		case a.Text == "" || seen[a.Text] || i > 0 && a.Line < atoms[i-1].Line:
			t.Fatalf("%s %q: %q is empty, repeated or out of order", path, text, a.Text)
		case !standsWhole(a.Text, lines[a.Line-1]):
			t.Fatalf("%s %q: %q is not whole on line %d", path, text, a.Text, a.Line)
		case !standsWhole(a.Text, list.String()):
			t.Fatalf("%s %q: the compact list lacks %q", path, text, a.Text)
		case slices.Contains(missing, a) == standsWhole(a.Text, half):
			t.Fatalf("%s %q: Missing is wrong about %q", path, half, a.Text)
		}
		seen[a.Text] = true
	}
	if !strings.Contains(text, "\r") {
		if crlf := ledger.Extract(ledger.Source{Path: path, Text: strings.ReplaceAll(text, "\n", "\r\n")}); !slices.Equal(crlf, atoms) {
			t.Fatalf("%s %q:\n  LF %s\nCRLF %s", path, text, spell(atoms), spell(crlf))
		}
	}
}

func TestAtomsOfRandomText(t *testing.T) {
	bits := strings.Split("\n,\n, , ,\t,.,::,:,/,\\,-,--,\",',`,```,\"\"\",/*,*/,//,#,$ ,$,=,(,),<,~,@,://,https,raise ,throw new ,exit ,HTTP ,"+
		"go ,run: ,Foo,max_len,camelCase,a,x1,404,3fa9c21,.py,größe,名前,\u0301,☃,。", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 8000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(bits[random.IntN(len(bits))])
		}
		checkAtoms(t, paths[random.IntN(len(paths))], text.String())
	}
}

func TestADollarThatEndsALineIsNoPrompt(t *testing.T) {
	if atoms := ledger.Extract(ledger.Source{Path: "a.zig", Text: "a$\ngo run\n"}); len(atoms) > 0 {
		t.Errorf("got %s, want no atom", spell(atoms))
	}
}

func FuzzExtract(f *testing.F) {
	for i, s := range samples {
		f.Add(uint8(i), s.text)
	}
	f.Fuzz(func(t *testing.T, path uint8, text string) {
		if utf8.ValidString(text) {
			checkAtoms(t, paths[int(path)%len(paths)], text)
		} else {
			ledger.Missing(ledger.Compact(ledger.Extract(ledger.Source{Path: paths[int(path)%len(paths)], Text: text})), text)
		}
	})
}

// hostile returns texts of about size bytes on which a careless scanner is quadratic.
func hostile(size int) map[string]string {
	texts := map[string]string{}
	for _, unit := range []string{"a", `"`, `\"`, "'", "`", "` ", "/*", ".", "a.", "a/", "a::", "://", "a://", "$ a ", "raise ", "名a", "go a\t"} {
		texts[unit] = strings.Repeat(unit, size/len(unit))
	}
	var names, versions strings.Builder
	for i := 0; names.Len() < size; i++ {
		fmt.Fprintf(&names, "name_%d ", i)
	}
	for i := 0; versions.Len() < size; i++ {
		versions.WriteString(strings.Join(strings.Split(fmt.Sprintf("%016b", i), ""), ".") + " ")
	}
	texts["names"], texts["versions"] = names.String(), versions.String()
	return texts
}

// A quadratic step would take hours over a megabyte. BenchmarkHostile shows the growth.
func TestHostileTextKeepsItsAtoms(t *testing.T) {
	for name, text := range hostile(1 << 20) {
		text += "\nlast_name\n"
		path := "a.go"
		if strings.ContainsAny(name, "`$\t") { // code spans and commands
			path = "a.md"
		}
		atoms := ledger.Extract(ledger.Source{Path: path, Text: text})
		if atoms[len(atoms)-1] != (ledger.Atom{Text: "last_name", Line: 2}) || ledger.Missing(atoms, text) != nil {
			t.Errorf("%q: an atom is lost", name)
		}
		if name == "names" && len(ledger.Compact(atoms)) != strings.Count(text, " ")+1 {
			t.Error("not every name is an atom")
		}
	}
}

// Time is linear if both sizes show the same MB/s.
func BenchmarkHostile(b *testing.B) {
	for _, size := range []int{1 << 17, 1 << 20} {
		for name, text := range hostile(size) {
			b.Run(fmt.Sprintf("%q/%d", name, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					ledger.Missing(ledger.Compact(ledger.Extract(ledger.Source{Path: "a.go", Text: text})), text)
				}
			})
		}
	}
}

func TestMarksInAnyOrder(t *testing.T) {
	bits := strings.Split("\\n|\\r|\\|\\u00e4|-|.|/|/*|*/|`|${|}|{|\"|'|\"\"\"|(|)| | |\n|Ab|a_b|x|12|%|#|[|é|def |namespace |<<EOT|EOT|"+
		"<script>|</script>|<!--|---|# %% cell 1\n|%%|// Copyright |@flow|=pod", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 20_000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(bits[random.IntN(len(bits))])
		}
		checkAtoms(t, paths[i%len(paths)], text.String())
	}
}

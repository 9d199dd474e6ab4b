package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"resident/internal/answer/claim"
	"resident/internal/format"
	"resident/judge"
	"resident/segment"
)

func body(t *testing.T, text string) string {
	t.Helper()
	_, body, _, err := format.Unwrap(text)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestAFileAsSavedGivesWhatItsCleanFormDoes(t *testing.T) {
	clean := shop["shop/cart.py"] + "größe = 名前\n"
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + clean)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	result := func(text string) string { return body(t, build(t, tree{"a.py": text}.open(t), BuildRequest{}).Text) }
	want := result(clean)
	for note, text := range map[string]string{"byte-order mark": "\uFEFF" + clean, "UTF-16": string(wide)} {
		if got := result(text); got != strings.Replace(want, "# a.py", "# a.py (unsafe to edit from: "+note+")", 1) {
			t.Errorf("%s:\n%s", note, got)
		}
	}
	withoutHashes := func(text string) string { return hashes.ReplaceAllString(text, "") }
	crlf := result(strings.ReplaceAll(clean, "\n", "\r\n"))
	says(t, crlf, "def total(cart):\r\n")
	for _, got := range []string{strings.ReplaceAll(crlf, "\r", ""), result(strings.TrimSuffix(clean, "\n"))} {
		if withoutHashes(got) != withoutHashes(want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
	says(t, result("keep = 1"), "[1-1] verbatim, no final newline\nkeep = 1\n")
	says(t, result("caf\xe9 = max_size\n"), "unsafe to edit from: not valid UTF-8", "max_size")
}

func TestANameThatImitatesAHeadIsQuotedWhereverItStands(t *testing.T) {
	files := tree{}
	for i := range 6 {
		files[fmt.Sprintf("# f%d.md", i)] = strings.Repeat("keep these plain words in a file of some size\n", 50)
	}
	says(t, build(t, files.open(t), BuildRequest{Budget: 2400}).Text, "\n\"# f3.md\" 1-50 ", `# "# f0.md"`)
}

func TestADefinedNameCannotPassForALabel(t *testing.T) {
	const name = "compressed, not verbatim, 9 lines"
	files := tree{"a.js": "class A {\n  '" + name + "'() {}\n}\n", "b.kt": "fun `" + name + "`() {}\n", "c.scala": "def `" + name + "`() = 1\n"}
	says(t, build(t, files.open(t), BuildRequest{}).Text, "!] "+name)
}

func TestHalfWrittenCodeVerifies(t *testing.T) {
	files := tree{"a.php": "<?php\nclass A {\n    public function 1keep() {}\n    const 1OCALE = 'keep';\n}\n"}
	says(t, build(t, files.open(t), BuildRequest{}).Text, "function 1keep()")
}

func TestMentionsAreCompleteOrSaidNotToBe(t *testing.T) {
	files := tree{"a.py": strings.Repeat("def f():\n    common_name(1, 2, 3)\n    pass\n\n", 400), "b.md": "Use rare_name.\n\nNot rare_names.\n"}
	for _, coverage := range coverages {
		req := BuildRequest{Intent: "rename rare_name and common_name", Coverage: coverage, Budget: 1500}
		says(t, build(t, files.open(t), req).Text, "Every line shown: rare_name(1)\n", "\nUse rare_name.\n",
			`list_atoms {"query":"common_name"} gives: common_name(400 of 400)`)
		req.Budget = 30_000
		text := build(t, files.open(t), req).Text
		if says(t, text, "Every line shown: rare_name(1) common_name(400)\n"); strings.Count(text, "    common_name(1, 2, 3)\n") != 400 {
			t.Errorf("%s: not every line is shown", coverage)
		}
	}
}

func TestAReportGivesMentionsALittleOfItsRoom(t *testing.T) {
	files := tree{"a.py": strings.Repeat("def f():\n    common_name(1, 2, 3)\n    pass\n\n", 400), "b.md": "Use rare_name.\n"}
	report := "Both rare_name and common_name fail.\n" + strings.Repeat("It happens every time that we try. ", 20)
	for _, coverage := range coverages {
		// The judge keeps nothing, and every line of both names would fit.
		text := build(t, files.open(t), BuildRequest{Intent: report, Coverage: coverage, Budget: 30_000}).Text
		says(t, text, "Every line shown: rare_name(1)\n", "\nUse rare_name.\n", "!common_name(1, 2, 3)")
	}
}

func TestAPartOfALongFunctionStandsUnderItsSignature(t *testing.T) {
	filler := strings.Repeat("    total = total + step(total)\n", 40)
	files := tree{"a.py": "def run(\n    total,\n):\n" + filler + "    check(total)\n" + filler}
	passage := bySegment(func(segment.Segment) judge.Verdict {
		return judge.Verdict{Outcome: judge.Kept, Score: 1, Passages: []judge.Passage{{Start: 44, End: 44, Score: 1}}}
	})
	e := open(t, Config{Roots: []string{files.write(t)}, Judge: passage})
	got := hashes.ReplaceAllString(body(t, build(t, e, BuildRequest{}).Text), "")
	if want := "## Read first\na.py 44-44 run\n# a.py\n[1-3] verbatim\ndef run(\n    total,\n):\n[4-43]\n[44-44] verbatim\n    check(total)\n[45-84]\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestGuardKeepsSegmentsThatShareAnAtom(t *testing.T) {
	files := tree{"a.py": "def add():\n    raise CartFullError\n" + strings.Repeat("    step()\n", 20) + "    return\n\n\ndef clear():\n" + strings.Repeat("    pass\n", 20)}
	for guard, want := range map[bool]string{true: "    return", false: "!    return"} {
		e := open(t, Config{Roots: []string{files.write(t)}, Judge: marker, Guard: guard})
		says(t, build(t, e, BuildRequest{Intent: "it gives CartFullError"}).Text, want, "!def clear")
	}
}

func TestAFailureIsNeverADrop(t *testing.T) {
	dir := tree{"a.py": "def run():\n    pass\n"}.write(t)
	for outcome := judge.Failed; outcome <= judge.Transport; outcome++ {
		if !outcome.IsFailure() {
			continue
		}
		for _, prior := range []judge.Outcome{judge.Failed, judge.Kept} {
			failing := bySegment(func(segment.Segment) judge.Verdict {
				return judge.Verdict{Outcome: outcome, Prior: prior, Compressed: &judge.Compressed{Start: 1, End: 2, Body: "invented"}}
			})
			r := build(t, open(t, Config{Roots: []string{dir}, Judge: failing}), BuildRequest{})
			says(t, r.Text, "def run():\n    pass\n", "!invented\n", "verdict: 1 "+outcome.String())
			if r.Report().Outcomes[outcome.String()] != 1 {
				t.Errorf("the report counts %v", r.Report().Outcomes)
			}
		}
	}
}

func TestAnUnsoundRulingIsAnError(t *testing.T) {
	dir := tree{"a.py": "x = 1\n"}.write(t)
	for name, verdicts := range map[string][][]judge.Verdict{
		"no files":    nil,
		"no segments": {nil},
		"an outcome":  {{{Outcome: 99}}},
		"a passage":   {{{Passages: []judge.Passage{{Start: 1, End: 2}}}}},
		"a pack":      {{{Compressed: &judge.Compressed{Start: 0, End: 1}}}},
	} {
		j := judgeFunc(func(context.Context, judge.Request) (judge.Ruling, error) {
			return judge.Ruling{Verdicts: verdicts}, nil
		})
		if _, err := open(t, Config{Roots: []string{dir}, Judge: j}).Build(t.Context(), BuildRequest{Intent: question}); !isKind(err, Failed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for want, j := range map[string]judgeFunc{
		"The judge failed: no key": func(context.Context, judge.Request) (judge.Ruling, error) {
			return judge.Ruling{}, errors.New("no key")
		},
		"internal error: oops": func(context.Context, judge.Request) (judge.Ruling, error) { panic("oops") },
	} {
		_, err := open(t, Config{Roots: []string{dir}, Judge: j}).Build(t.Context(), BuildRequest{Intent: question})
		says(t, fmt.Sprint(err), want)
	}
}

func TestAResidencyThatFailsVerificationIsWithheld(t *testing.T) {
	e := tree{"a.py": "def f():\n    return 'keep this back'\n"}.open(t)
	for _, coverage := range coverages {
		req := BuildRequest{Intent: question, Coverage: coverage}
		s, err := e.Read(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		// No tree lists a file twice, so nothing before the verifier looks for that.
		s.Resident = append(s.Resident, s.Resident[0])
		j, err := e.Judge(t.Context(), s, nil)
		if err != nil {
			t.Fatal(err)
		}
		r, err := j.Assemble(t.Context(), req)
		if r != nil || !isKind(err, Failed) {
			t.Fatalf("%s: not withheld (%v)", coverage, err)
		}
		says(t, err.Error(), "failed verification", "a.py", "!keep this back")
	}
}

func TestAnIncludeThatNamesASkippedFileMakesItResident(t *testing.T) {
	e := shop.open(t)
	says(t, build(t, e, BuildRequest{Include: []string{"poetry.lock", ".env", "logo.png"}}).Text,
		"every atom of 1 file ", "# poetry.lock\n", "secret file: .env", "binary: logo.png", "left out 4 files", "!MODE")
	says(t, build(t, e, BuildRequest{Include: []string{"*.lock"}}).Text, "lock file: poetry.lock")
	says(t, build(t, e, BuildRequest{}).Text, "lock file: poetry.lock")
	says(t, page(t, e, "", "poetry.lock"), "[[package]]")
}

func TestAnEnormousRelevantLineIsNamedAndNotRefused(t *testing.T) {
	files := tree{"a.md": "keep" + strings.Repeat(" word", 5000) + "\n"}
	r := build(t, files.open(t), BuildRequest{Budget: 1000, Include: []string{"a.md"}})
	says(t, r.Text, claim.LeadsHead+"\na.md 1-1 ", "!Nothing bears")
}

func TestHugeFiles(t *testing.T) {
	var many strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&many, "function keep_%d() { shared_name() }\n", i)
	}
	for name, text := range map[string]string{
		"lines.js":  many.String(),
		"line.js":   strings.ReplaceAll(many.String(), "\n", ";"),
		"letter.py": strings.Repeat("a", 1<<20) + "\nkeep_19999\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := tree{name: text}.open(t)
			include := []string{name}
			says(t, build(t, e, BuildRequest{Intent: "rename shared_name", Budget: 1_000_000, Include: include}).Text, "keep_19999")
			build(t, e, BuildRequest{Intent: "rename shared_name", Coverage: "graded", Include: include})
			says(t, atoms(t, e, AtomsRequest{Query: `keep_\d+`, Match: "regex", Kind: "identifier", Include: include}), "in 1 file")
		})
	}
}

func TestANameInBackticksIsAnAtomAndCanBePaged(t *testing.T) {
	e := tree{"a.kt": "fun `returns null when empty`() {}\n"}.open(t)
	says(t, build(t, e, BuildRequest{}).Text, "] `returns null when empty`\n")
	says(t, page(t, e, "", "a.kt#returns null when empty"), "() {}\n")
}

func TestNamesPastTheLimitAreSaidToBe(t *testing.T) {
	intent := "check"
	for i := range 130 {
		intent += fmt.Sprint(" name_", i)
	}
	says(t, build(t, shop.open(t), BuildRequest{Intent: intent}).Text, "mentions of 30 more names are not reported")
}

func TestAPackThatHoldsTheBestShowsNoPassengers(t *testing.T) {
	files := tree{"a.py": "def best():\n    pass\n\ndef passenger():\n    return something(long, enough, to, be, worth, a, tombstone)\n"}
	pack := &judge.Compressed{Start: 1, End: 5, Body: "def best(): ..."}
	for i := range 2 {
		files[fmt.Sprint("b", i, ".py")] = "def good():\n    pass\n"
	}
	model := bySegment(func(s segment.Segment) judge.Verdict {
		switch s.Definitions[0].Name {
		case "best":
			return judge.Verdict{Outcome: judge.Kept, Prior: judge.Kept, Score: 9, Compressed: pack}
		case "passenger":
			return judge.Verdict{Outcome: judge.Kept, Prior: judge.Dropped, Score: 0.1, Compressed: pack}
		}
		return judge.Verdict{Outcome: judge.Kept, Score: 5}
	})
	says(t, build(t, open(t, Config{Roots: []string{files.write(t)}, Judge: model}), BuildRequest{}).Text, "def best():\n", "!def passenger", " passenger")
}

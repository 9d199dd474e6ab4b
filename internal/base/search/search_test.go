package search

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"resident/internal/base/lines"
)

func TestQueriesAgreeWithALineByLineSearch(t *testing.T) {
	bits := []string{"a", "a", "b", "_", "1", ".", "-", " ", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) (s string) {
		for range n {
			s += bits[random.IntN(len(bits))]
		}
		return s
	}
	for range 3000 {
		rows := []string{draw(9), draw(5), "", draw(12)}
		text := strings.Join(rows, []string{"\n", "\r\n"}[random.IntN(2)])
		literal := draw(1 + random.IntN(3))
		quoted := regexp.QuoteMeta(literal)
		atEnd, err := Regex(quoted + "$")
		if err != nil {
			t.Fatal(err)
		}
		for expr, q := range map[string]Query{`(^|[^\wé])` + quoted + `([^\wé]|$)`: Word(literal), quoted: Substring(literal), quoted + "$": atEnd} {
			var want []int
			re := regexp.MustCompile(expr)
			for i, row := range rows {
				if re.MatchString(row) {
					want = append(want, i+1)
				}
			}
			if got := q.Lines(lines.Of(text)); !slices.Equal(got, want) || !slices.Equal(filtered(q, text), want) {
				t.Fatalf("%s in %q: got %v, want %v, or the filter hides it", expr, text, got, want)
			}
		}
	}
}

func filtered(q Query, text string) []int { return NewFilter(lines.Of(text)).Lines(q, lines.Of(text)) }

func TestTheFilterReadsOnlyTheBlocksThatHoldAWord(t *testing.T) {
	all := strings.Repeat("log.Fatal\n", 2000)
	one := strings.ReplaceAll(all[:len(all)-10], "Fatal", "Print") + "log.Fatal\n"
	// The filter is given a text that is not its own, so each line that it reads shows.
	got := NewFilter(lines.Of(one)).Lines(Word("log.Fatal"), lines.Of(all))
	if !slices.Contains(got, 2000) || len(got) > blockBytes/10+1 {
		t.Errorf("it read %d lines", len(got))
	}
}

func TestTheFilterLosesNoLineAtTheEdgeOfABlock(t *testing.T) {
	var text strings.Builder
	for n := range 3000 {
		fmt.Fprintf(&text, "%sword%d\n", strings.Repeat(" ", n%1000/999*2*blockBytes), n+1)
	}
	all := lines.Of(strings.TrimSpace(text.String()))
	filter := NewFilter(all)
	for n := 1; n <= all.Count(); n++ {
		if got := filter.Lines(Word(fmt.Sprint("word", n)), all); !slices.Equal(got, []int{n}) {
			t.Fatalf("word%d is on lines %v", n, got)
		}
	}
}

func TestABadExpressionIsNotRepeated(t *testing.T) {
	if _, err := Regex("(secret"); err == nil || err.Error() != "missing closing )" {
		t.Errorf("got %v", err)
	}
}

func TestWordsInAnyScript(t *testing.T) {
	for _, c := range []struct {
		query, line string
		want        int
	}{
		{"ve", "def naïve():", -1},
		{"na", "def naïve():", -1},
		{"naïve", "def naïve():", 4},
		{"cafe", "cafe\u0301", -1},
		{"имя", "время имя_файла имя", 29},
		{"maxSize", "maxSize를", 0},
		{"函数", "load函数", 4},
		{"配置", "加载配置文件", 6},
		{"ve", "«ve»", 2},
	} {
		if got := Word(c.query).Index(c.line); got != c.want {
			t.Errorf("%q in %q: got %d, want %d", c.query, c.line, got, c.want)
		}
	}
}

func TestEitherNormalFormMatches(t *testing.T) {
	const composed, decomposed = "pr\u00fcfen", "pru\u0308fen"
	text := lines.Of(composed + "\nprufen\no\u0308 " + decomposed + "\n")
	for _, typed := range []string{composed, decomposed} {
		regex, _ := Regex(typed + "$")
		for _, q := range []Query{Word(typed), Substring(typed), regex} {
			if got := q.Lines(text); !slices.Equal(got, []int{1, 3}) || q.Index(text.Line(3)) != 4 {
				t.Errorf("%+q is on lines %v, at %d", typed, got, q.Index(text.Line(3)))
			}
			if filtered(q, composed) == nil || filtered(q, decomposed) == nil {
				t.Errorf("a filter rules out %+q", typed)
			}
		}
	}
}

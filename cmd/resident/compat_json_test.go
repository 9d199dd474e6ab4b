//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestCompatJSON(t *testing.T) {
	t.Parallel()
	now := jsonFacts(t)
	forEachRelease(t, func(t *testing.T, r release) { now.wantAll(t, r.read("json.txt")) })
}

// jsonFacts lists the fields of every --json output, with their types. Those of
// bench that need a clone are held by the report on a release's own log.
func jsonFacts(t *testing.T) facts {
	f, home, judge := facts{}, t.TempDir(), startJudge(t, anyPort).flags()
	f.addFields("scan", command(t, append([]string{"scan", oddTree(t), "-i", shopIntent, "--json"}, judge...)...).output(0))
	f.addFields("bench", command(t, append([]string{"bench", shopTree(t), "-i", shopIntent, "--json"}, judge...)...).output(0))
	f.addFields("ask", strings.Join(askEveryWay(t, home), ""))
	log := string(must(os.ReadFile(inHome(home, "usage.jsonl"))))
	f.addFields("usage.jsonl", log)
	write(t, home, "torn.jsonl", log+"{\"version\":1,\n")
	write(t, home, "prices.json", madeUpPrices)
	f.addFields("cost", command(t, "cost", "--json", "--usage-log", home+"/torn.jsonl", "--prices", home+"/prices.json").output(0))
	return f
}

var (
	listIndex = regexp.MustCompile(`\[\d+\]`)
	// Which outcomes occur depends on the ranking.
	outcomeKey = regexp.MustCompile(`\.(outcomes|asked|answers)\.\w+$`)
	// These are whole only by chance.
	fractionKey = regexp.MustCompile(`\.(mean|spread|dollars)\b`)
	// These hold one of a few words, which programs compare.
	wordKey = regexp.MustCompile(`\.(coverage|status|form|depth|strategy|provider|stop)$`)
)

func (f facts) addFields(name, text string) {
	walkJSON(name, text, func(path string, value any) {
		path = outcomeKey.ReplaceAllString(listIndex.ReplaceAllString(path, "[]"), ".$1.*")
		switch value := value.(type) {
		case map[string]any:
			f.add("%s is an object", path)
		case []any:
			f.add("%s is a list", path)
		case string:
			if f.add("%s is a string", path); wordKey.MatchString(path) {
				f.add("%s can be %q", path, value)
			}
		case bool:
			f.add("%s is a boolean", path)
		case float64:
			if value == math.Trunc(value) && !fractionKey.MatchString(path) {
				f.add("%s is an integer", path)
			} else {
				f.add("%s is a number", path)
			}
		case nil:
			f.add("%s can be null", path)
		}
	})
}

// jsonValues states every value in text. Fractions are rounded, since processors differ in their last digits.
func jsonValues(text string) facts {
	f := facts{}
	walkJSON("", text, func(path string, value any) {
		switch value := value.(type) {
		case map[string]any, []any:
		case float64:
			f.add("%s = %.9g", path, value)
		default:
			f.add("%s = %#v", path, value)
		}
	})
	return f
}

// walkJSON visits everything in a stream of JSON values, as if they were one list.
func walkJSON(name, text string, visit func(path string, value any)) {
	var walk func(string, any)
	walk = func(path string, value any) {
		visit(path, value)
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, field)
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), item)
			}
		}
	}
	for i, stream := 0, json.NewDecoder(strings.NewReader(text)); stream.More(); i++ {
		var value any
		walk(fmt.Sprintf("%s[%d]", name, i), *must(&value, stream.Decode(&value)))
	}
}

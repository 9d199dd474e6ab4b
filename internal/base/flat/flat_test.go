package flat

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type point struct {
	Kind uint8
	X    float32
	Y    int64
}

type named struct {
	Name   string
	Line   int
	Points []point
}

type sample struct {
	Flag   bool
	Text   string
	Odd    []uint8
	Points []point
	Names  []named
	Inner  *named
	Key    [3]uint16
	Share  float64
}

func TestAValueDecodesToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Make[sample]().Draw(t, "value")
		if got := Decode[sample](Append(nil, &want)); !reflect.DeepEqual(*got, want) {
			t.Fatalf("got %+v", *got)
		}
	})
}

func TestOnlyWhatIsLongIsReadInPlace(t *testing.T) {
	type value struct {
		short, long string
		few, many   []byte
	}
	long := strings.Repeat("a", copiedBytes+1)
	data := Append(nil, &value{"a", long, []byte("a"), []byte(long)})
	got := Decode[value](data)
	clear(data)
	if got.short != "a" || got.few[0] != 'a' || got.long[0] != 0 || got.many[0] != 0 || cap(got.many) != len(long) {
		t.Errorf("got %+v", got)
	}
}

func TestAMapIsRefused(t *testing.T) {
	defer func() {
		if r := recover(); r != "flat: cannot encode a map[int]int" {
			t.Errorf("recovered %v", r)
		}
	}()
	Append(nil, &struct{ M map[int]int }{})
}

package cost

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"resident/internal/base/lazy"
	"resident/internal/model/usage"
)

// pricesVersion is the format of a price table.
const pricesVersion = 1

//go:embed prices.json
var builtIn []byte

// dateSuffix matches the date that providers append to a model's name.
var dateSuffix = lazy.Regexp(`-\d{4}-?\d\d-?\d\d$`)

// table is a price list.
type table struct {
	Version int              `json:"version"`
	Date    string           `json:"date"`
	Models  map[string]price `json:"models"`
}

// price is in dollars per million tokens. A rate that is left out is unknown.
type price struct {
	Input          *float64 `json:"input"`
	CacheWrite     *float64 `json:"cache_write"`
	CacheWriteHour *float64 `json:"cache_write_1h"`
	CacheRead      *float64 `json:"cache_read"`
	Output         *float64 `json:"output"`
	// Long raises the rates for the whole of a call with more input than Above.
	Long *struct {
		Above  int64   `json:"above"`
		Input  float64 `json:"input_factor"`
		Output float64 `json:"output_factor"`
	} `json:"long"`
	// Unconfirmed means that some rate comes from a third party's report.
	Unconfirmed bool `json:"unconfirmed"`
}

// loadPrices returns the built-in table, with the models in the file at path,
// if there is one, in place of its own.
func loadPrices(path string) (table, error) {
	t, err := parsePrices(builtIn)
	if err != nil || path == "" {
		return t, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return table{}, fmt.Errorf("cannot read the price file: %w; check --prices", err)
	}
	own, err := parsePrices(data)
	if err != nil {
		return table{}, fmt.Errorf(`%s is not a price table: %w; write it like {"version": 1, "models": {"NAME": {"input": 2, "cache_write": 2.5, "cache_read": 0.1, "output": 10}}}`, path, err)
	}
	maps.Copy(t.Models, own.Models)
	t.Date += ", with your own of " + cmp.Or(own.Date, "no date")
	return t, nil
}

func parsePrices(data []byte) (table, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return table{}, err
	}
	var t table
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields() // a misspelled rate must not pass for a missing one
	switch err := dec.Decode(&t); {
	case err != nil:
		return table{}, explainJSON(err, data)
	case dec.More():
		return table{}, errors.New("there is text after the table")
	case t.Version != pricesVersion:
		return table{}, fmt.Errorf("its version must be %d", pricesVersion)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Models)) {
		p := t.Models[name]
		negative := func(rate *float64) bool { return rate != nil && *rate < 0 }
		switch {
		case p.Input == nil || p.Output == nil:
			return table{}, fmt.Errorf("%q needs both input and output", name)
		case slices.ContainsFunc([]*float64{p.Input, p.CacheWrite, p.CacheWriteHour, p.CacheRead, p.Output}, negative):
			return table{}, fmt.Errorf("%q has a negative rate", name)
		case p.Long != nil && (p.Long.Above <= 0 || p.Long.Input <= 0 || p.Long.Output <= 0):
			return table{}, fmt.Errorf("%q needs a positive above, input_factor and output_factor under long", name)
		}
	}
	return t, nil
}

// expected says what a field takes, where Go would name its type.
var expected = map[reflect.Kind]string{
	reflect.Struct: "an object", reflect.Map: "an object", reflect.String: "a string", reflect.Bool: "true or false",
	reflect.Float64: "a number, without quotes or a currency", reflect.Int: "a whole number", reflect.Int64: "a whole number",
}

// explainJSON puts an error from decoding data in the file's own terms.
func explainJSON(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := e.Field[strings.LastIndexByte(e.Field, '.')+1:]
		if e.Type == reflect.TypeFor[price]() {
			field = "a model's price"
		}
		return fmt.Errorf("on line %d, %s must be %s", line(e.Offset), cmp.Or(field, "the table"), expected[e.Type.Kind()])
	}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON (%w)", line(e.Offset), err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is empty, or ends too early")
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: ")) // an unknown field
}

func (t table) find(model string) (price, bool) {
	if p, ok := t.Models[model]; ok {
		return p, true
	}
	p, ok := t.Models[dateSuffix().ReplaceAllString(model, "")]
	return p, ok
}

// charge prices one call. It returns nil if the call's usage is unknown, or if
// the table lacks a rate that the call needs.
func (t table) charge(model string, u usage.Usage) *Dollars {
	p, ok := t.find(model)
	if !ok || !u.InputTotal.Known {
		return nil
	}
	in, out := 1.0, 1.0
	if p.Long != nil && u.InputTotal.N > p.Long.Above {
		in, out = p.Long.Input, p.Long.Output
	}
	lacksRate := false
	at := func(rate *float64, factor float64, tokens int64) Money {
		if rate == nil {
			lacksRate = lacksRate || tokens != 0
			return 0
		}
		return Money(*rate * factor * float64(tokens) / 1e6)
	}
	d := Dollars{
		InputFresh: at(p.Input, in, u.InputFresh.N),
		CacheWrite: at(p.CacheWrite, in, u.CacheWrite.N-u.CacheWriteHour) + at(p.CacheWriteHour, in, u.CacheWriteHour),
		CacheRead:  at(p.CacheRead, in, u.CacheRead.N),
		Output:     at(p.Output, out, u.Output.N),
	}
	if lacksRate {
		return nil
	}
	d.Total = d.InputFresh + d.CacheWrite + d.CacheRead + d.Output
	return &d
}

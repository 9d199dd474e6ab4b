// Package flat encodes a value so that its bulk can be used in place: a long
// string, or a long slice whose elements hold no pointers, decodes to a view of
// the encoded bytes. The rest is copied.
//
// The encoding is that of one build of one program on one machine. It names no
// field or type, and holds the elements of such a slice as they are in memory:
//
//	bool, integer, float   a varint
//	struct, array          each field or element in turn
//	pointer                0 for nil, or else 1 and what it points to
//	string                 its length and its bytes
//	slice                  0 for nil, or else its length plus one and its elements
//
// Elements without pointers are preceded by zeros up to their alignment.
package flat

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// Alignment is what the address of data that is to be decoded must be a multiple of.
const Alignment = 8

// copiedBytes is the most that is copied rather than viewed. Names and paths are
// this short, and are read too often to leave among data that may be on disk.
const copiedBytes = 64

// Append appends the encoding of *v to data, which must be empty or of an
// aligned length. It panics on a map, an interface, a channel or a function.
func Append[T any](data []byte, v *T) []byte { return appendValue(data, reflect.ValueOf(v).Elem()) }

func appendValue(data []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case v.CanInt():
		return binary.AppendUvarint(data, uint64(v.Int()))
	case v.CanUint():
		return binary.AppendUvarint(data, v.Uint())
	case v.CanFloat():
		return binary.AppendUvarint(data, math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		return append(data, 1)
	case kind == reflect.Bool, (kind == reflect.Pointer || kind == reflect.Slice) && v.IsNil():
		return append(data, 0)
	case kind == reflect.Pointer:
		return appendValue(append(data, 1), v.Elem())
	case kind == reflect.String:
		return append(binary.AppendUvarint(data, uint64(v.Len())), v.String()...)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			data = appendValue(data, v.Field(i))
		}
		return data
	case kind == reflect.Array:
		return appendElements(data, v)
	case kind == reflect.Slice:
		data = binary.AppendUvarint(data, uint64(v.Len()+1))
		element := v.Type().Elem()
		if hasPointers(element) {
			return appendElements(data, v)
		}
		data = append(data, make([]byte, padding(len(data), element))...)
		return append(data, bytesOf(v)...)
	}
	panic("flat: cannot encode a " + v.Type().String())
}

func appendElements(data []byte, v reflect.Value) []byte {
	for i := range v.Len() {
		data = appendValue(data, v.Index(i))
	}
	return data
}

// Decode returns the value that Append encoded as data, which must be intact.
// The value may refer to data, which must then never change.
func Decode[T any](data []byte) *T {
	v, d := new(T), decoder{data: data}
	d.value(reflect.ValueOf(v).Elem())
	return v
}

type decoder struct {
	data []byte
	at   int
	// depth counts the slices around the value. Their strings are always copied,
	// since a list of names is what callers pass on and keep.
	depth int
}

func (d *decoder) value(v reflect.Value) {
	if !v.CanSet() { // an unexported field
		v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(int64(d.number()))
	case v.CanUint():
		v.SetUint(d.number())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.number()))
	case kind == reflect.Bool:
		v.SetBool(d.number() != 0)
	case kind == reflect.String:
		v.SetString(d.string())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
	case kind == reflect.Array:
		d.elements(v)
	case kind == reflect.Pointer:
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem())
		}
	case kind == reflect.Slice:
		if n := int(d.number()); n != 0 {
			d.slice(v, n-1)
		}
	}
}

func (d *decoder) elements(v reflect.Value) {
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}

func (d *decoder) slice(v reflect.Value, n int) {
	element := v.Type().Elem()
	if hasPointers(element) {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		d.depth++
		d.elements(v)
		d.depth--
		return
	}
	d.take(padding(d.at, element))
	data := d.take(n * int(element.Size()))
	if len(data) <= copiedBytes {
		data = append(make([]byte, 0, len(data)+padding(len(data), reflect.TypeFor[uint64]())), data...) // a whole number of words is aligned
	}
	// Every slice has the same header, and setting it so is faster than with reflect.SliceAt.
	*(*[]struct{})(unsafe.Pointer(v.UnsafeAddr())) = unsafe.Slice((*struct{})(unsafe.Pointer(unsafe.SliceData(data))), n)
}

func (d *decoder) string() string {
	data := d.take(int(d.number()))
	s := unsafe.String(unsafe.SliceData(data), len(data))
	if len(s) <= copiedBytes || d.depth > 0 {
		return strings.Clone(s)
	}
	return s
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.data[d.at:])
	d.at += size
	return n
}

func (d *decoder) take(n int) []byte {
	d.at += n
	return d.data[d.at-n : d.at : len(d.data)]
}

func padding(offset int, t reflect.Type) int { return -offset & (t.Align() - 1) }

func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

var structs sync.Map // a reflect.Type's result of hasPointers

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		if known, ok := structs.Load(t); ok {
			return known.(bool)
		}
		has := false
		for field := range t.Fields() {
			has = has || hasPointers(field.Type)
		}
		structs.Store(t, has)
		return has
	}
	return t.Kind() > reflect.Float64 // the kinds up to this are booleans and numbers
}

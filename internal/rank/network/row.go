package network

import (
	"reflect"
	"unsafe"
)

// A row of features is a struct of float32 fields, or of such structs, so that
// each has a name in the code and in the model's file.

// FeatureBytes is the size of each field of a row.
const FeatureBytes = 4

// Values returns a row, or a part of one, as a slice over the same memory.
// That is sound because every field is a float32, which [Names] checks.
func Values[Row any](row *Row) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(row)), unsafe.Sizeof(*row)/FeatureBytes)
}

// Names returns the names of a row's features, each after a prefix.
func Names[Row any](prefix string) []string { return namesOf(reflect.TypeFor[Row](), prefix) }

func namesOf(row reflect.Type, prefix string) (names []string) {
	for field := range row.Fields() {
		switch {
		case field.Type.Kind() == reflect.Float32:
			names = append(names, prefix+field.Name)
		case field.Anonymous:
			names = append(names, namesOf(field.Type, prefix)...)
		default: // which panics unless it is a struct
			names = append(names, namesOf(field.Type, prefix+field.Name+".")...)
		}
	}
	return names
}

// Package plain encodes plain data for another process, with encoding/gob.
// Gob leaves out what it cannot send without a word, so this package refuses such types.
package plain

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"fmt"
	"reflect"
)

// Marshal encodes what a pointer points to. An empty slice comes back as nil.
func Marshal(pointer any) ([]byte, error) {
	if err := check(reflect.TypeOf(pointer).Elem(), map[reflect.Type]bool{}); err != nil {
		return nil, fmt.Errorf("%T is not plain data: %w", pointer, err)
	}
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(pointer)
	return encoded.Bytes(), err
}

// Unmarshal fills what a pointer points to, which must be a zero value of the type that was encoded.
func Unmarshal(encoded []byte, pointer any) error {
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode(pointer)
}

func check(t reflect.Type, seen map[reflect.Type]bool) error {
	if seen[t] || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer:
		return fmt.Errorf("it holds a %v", t)
	case reflect.Pointer:
		if t.Elem().Kind() != reflect.Struct {
			return fmt.Errorf("it holds a %v, which would be nil where it points to zero", t)
		}
		return check(t.Elem(), seen)
	case reflect.Map:
		if err := check(t.Key(), seen); err != nil {
			return err
		}
		return check(t.Elem(), seen)
	case reflect.Slice, reflect.Array:
		return check(t.Elem(), seen)
	case reflect.Struct:
		return checkFields(t, seen)
	}
	return nil
}

func checkFields(t reflect.Type, seen map[reflect.Type]bool) error {
	for field := range t.Fields() {
		if field.Name == "_" {
			continue
		}
		if !field.IsExported() {
			return fmt.Errorf("the field %s of %v is not exported", field.Name, t)
		}
		if err := check(field.Type, seen); err != nil {
			return err
		}
	}
	return nil
}

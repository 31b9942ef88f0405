// Package snapshot copies a value, with all that it points to, to another process of the same build.
//
// Unlike encoding/gob it keeps unexported fields and shared pointers, and moves large arrays as plain
// memory. Functions, the types of package sync and fields tagged `snapshot:"-"` come back as zero.
// It trusts what it reads, so check that first. Cost: linear in the bytes.
package snapshot

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"unsafe"
)

var types = map[string]reflect.Type{}

// Register names the types that interfaces may hold. Call it from an init function.
func Register(values ...any) {
	for _, value := range values {
		types[reflect.TypeOf(value).String()] = reflect.TypeOf(value)
	}
}

// Write writes what a pointer points to.
func Write(w io.Writer, pointer any) error {
	buffered := bufio.NewWriterSize(w, 1<<20)
	c := &copier{move: buffered.Write, places: map[target]int{}, flat: map[reflect.Type]bool{}}
	if c.copy(reflect.ValueOf(pointer).Elem()); c.err != nil {
		return c.err
	}
	return buffered.Flush()
}

// Read fills what a pointer points to. It passes revive a pointer to each struct that holds pointers, once it is read.
func Read(r io.Reader, pointer any, revive func(any)) error {
	buffered := bufio.NewReaderSize(r, 1<<20)
	c := &copier{move: func(p []byte) (int, error) { return io.ReadFull(buffered, p) }, revive: revive, flat: map[reflect.Type]bool{}}
	c.copy(reflect.ValueOf(pointer).Elem())
	return c.err
}

type target struct {
	kind    reflect.Type
	address uintptr
}

// copier walks a value in the same way to write it and to read it.
type copier struct {
	move   func([]byte) (int, error)
	revive func(any) // nil when writing
	err    error
	flat   map[reflect.Type]bool
	// places number the pointers written, from 1, and pointers lists those read.
	places   map[target]int
	pointers []reflect.Value
}

func (c *copier) reading() bool { return c.revive != nil }

func (c *copier) memory(start unsafe.Pointer, size uintptr) {
	if c.err == nil && size > 0 {
		_, c.err = c.move(unsafe.Slice((*byte)(start), size))
	}
}

// number writes n, or returns the one that is read.
func (c *copier) number(n int) int {
	if c.memory(unsafe.Pointer(&n), unsafe.Sizeof(n)); c.err != nil {
		return 0
	}
	return n
}

func skipped(field reflect.StructField) bool {
	return field.Type.PkgPath() == "sync" || field.Type.Kind() == reflect.Func || field.Tag.Get("snapshot") == "-"
}

// isFlat reports whether values of a type hold no pointers.
func (c *copier) isFlat(t reflect.Type) bool {
	flat, known := c.flat[t]
	if known {
		return flat
	}
	switch flat = t.Kind() <= reflect.Complex128; t.Kind() {
	case reflect.Array:
		flat = c.isFlat(t.Elem())
	case reflect.Struct:
		flat = true
		for field := range t.Fields() {
			flat = flat && !skipped(field) && c.isFlat(field.Type)
		}
	}
	c.flat[t] = flat
	return flat
}

func (c *copier) copy(v reflect.Value) {
	if c.isFlat(v.Type()) {
		c.memory(v.Addr().UnsafePointer(), v.Type().Size())
		return
	}
	switch v.Kind() {
	case reflect.String:
		text := []byte(v.String())
		if c.copy(reflect.ValueOf(&text).Elem()); c.reading() {
			v.SetString(string(text))
		}
	case reflect.Slice:
		if size := c.number(v.Len() + 1 - indicator(v.IsNil())); size > 0 && c.reading() {
			v.Set(reflect.MakeSlice(v.Type(), size-1, size-1))
		}
		c.elements(v)
	case reflect.Array:
		c.elements(v.Slice(0, v.Len()))
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !skipped(v.Type().Field(i)) {
				c.copy(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
			}
		}
		if c.reading() {
			c.revive(v.Addr().Interface())
		}
	case reflect.Pointer:
		c.pointer(v)
	case reflect.Interface:
		c.dynamic(v)
	default:
		c.err = fmt.Errorf("a snapshot cannot hold a %v", v.Type())
	}
}

func indicator(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (c *copier) elements(slice reflect.Value) {
	if element := slice.Type().Elem(); c.isFlat(element) {
		c.memory(slice.UnsafePointer(), uintptr(slice.Len())*element.Size())
		return
	}
	for i := 0; i < slice.Len() && c.err == nil; i++ {
		c.copy(slice.Index(i))
	}
}

func (c *copier) pointer(v reflect.Value) {
	if !c.reading() {
		key := target{v.Type(), v.Pointer()}
		place, met := c.places[key]
		if !met && !v.IsNil() {
			place = len(c.places) + 1
			c.places[key] = place
		}
		if c.number(place); !met && place > 0 {
			c.copy(v.Elem())
		}
	} else if place := c.number(0); place > len(c.pointers) {
		v.Set(reflect.New(v.Type().Elem()))
		c.pointers = append(c.pointers, v.Elem().Addr())
		c.copy(v.Elem())
	} else if place > 0 {
		v.Set(c.pointers[place-1])
	}
}

func (c *copier) dynamic(v reflect.Value) {
	var name string
	if !v.IsNil() {
		name = v.Elem().Type().String()
	}
	if c.copy(reflect.ValueOf(&name).Elem()); name == "" {
		return
	}
	if types[name] == nil {
		c.err = fmt.Errorf("the type %s is not registered for snapshots", name)
		return
	}
	held := reflect.New(types[name]).Elem()
	if !c.reading() {
		held.Set(v.Elem())
	}
	if c.copy(held); c.reading() {
		v.Set(held)
	}
}

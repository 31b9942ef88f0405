package plain

import (
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"
)

type list struct {
	Values [2]float32
	Counts map[string][]int
	Matrix *mat.Dense
	Next   *list
	_      int
}

func TestPlainDataComesBackWhole(t *testing.T) {
	want := list{
		Values: [2]float32{math.SmallestNonzeroFloat32, float32(math.Inf(-1))}, Counts: map[string][]int{"a": {0, -1}},
		Matrix: mat.NewDense(1, 2, []float64{0.1, 0}), Next: &list{},
	}
	var got list
	encoded, err := Marshal(&want)
	if err != nil || Unmarshal(encoded, &got) != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestWhatWouldBeLostIsRefused(t *testing.T) {
	type hidden struct{ Shown, kept int }
	for _, value := range []any{
		&hidden{1, 2}, &[]map[int]*hidden{}, &struct{ F func() }{}, &struct{ V any }{}, &struct{ P *int }{},
		&struct{ Once sync.Once }{},
	} {
		if _, err := Marshal(value); err == nil || !strings.Contains(err.Error(), "not plain data") {
			t.Errorf("%T gave %v", value, err)
		}
	}
}

package netio

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// parquetSink holds the first rows back, since they show the columns' types.
type parquetSink struct {
	out     io.Writer
	names   []string
	kinds   []reflect.Kind
	waiting [][]any
	writer  *parquet.GenericWriter[any]
}

// orderedGroup keeps its columns in order, where a parquet.Group would sort them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (s *parquetSink) start() {
	group := orderedGroup{Group: parquet.Group{}}
	for col, name := range s.names {
		has := func(kind reflect.Kind) bool {
			return slices.ContainsFunc(s.waiting, func(row []any) bool { return reflect.ValueOf(row[col]).Kind() == kind })
		}
		kind, node := reflect.String, parquet.String()
		if !has(kind) && has(reflect.Float64) {
			kind, node = reflect.Float64, parquet.Leaf(parquet.DoubleType)
		} else if !has(kind) && has(reflect.Int) {
			kind, node = reflect.Int, parquet.Int(64)
		}
		group.Group[name] = parquet.Optional(parquet.Encoded(node, &parquet.Plain))
		s.kinds, group.fields = append(s.kinds, kind),
			append(group.fields, parquet.Group{name: group.Group[name]}.Fields()...)
	}
	s.writer = parquet.NewGenericWriter[any](s.out, parquet.NewSchema("unsample", group),
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<18), parquet.DataPageVersion(1))
}

func (s *parquetSink) write(row []any) error {
	if s.waiting = append(s.waiting, slices.Clone(row)); len(s.waiting) < 4096 {
		return nil
	}
	return s.flush()
}

func (s *parquetSink) flush() error {
	if s.writer == nil {
		s.start()
	}
	rows, values := make([]parquet.Row, len(s.waiting)), make([]parquet.Value, 0, len(s.waiting)*len(s.names))
	for i, row := range s.waiting {
		for col, cell := range row {
			value, defined := parquet.NullValue(), 1
			switch x, isFloat := cell.(float64); {
			case cell == nil || isFloat && math.IsNaN(x):
				defined = 0
			case reflect.TypeOf(cell).Kind() == s.kinds[col]:
				value = parquet.ValueOf(cell)
			case s.kinds[col] == reflect.String:
				value = parquet.ValueOf(fmt.Sprint(cell))
			default:
				return fmt.Errorf("the column %s mixes kinds of value; write CSV", s.names[col])
			}
			values = append(values, value.Level(0, defined, col))
		}
		rows[i] = values[len(values)-len(row):]
	}
	s.waiting = s.waiting[:0]
	_, err := s.writer.WriteRows(rows)
	return err
}

func (s *parquetSink) close() error {
	if err := s.flush(); err != nil {
		return err
	}
	return s.writer.Close()
}

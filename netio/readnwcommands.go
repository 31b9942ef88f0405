package netio

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio/internal/graphfile"
	"github.com/unsample/unsample/netio/internal/tabular"
)

// savedNetworks is a Stata file written by nwsave. Its first rows describe the networks, and row i node i.
type savedNetworks struct {
	*input
	graph   *graphfile.Graph
	records *tabular.Records
	rows    int
	// used marks the columns that are not attributes.
	used map[string]bool
}

func (s *savedNetworks) cell(row int, name string) string {
	col := s.records.Find(name)
	if col >= 0 && s.records.Columns[col].Labelled && !strings.HasPrefix(name, "_") {
		return s.records.Columns[col].Labels[s.records.Cell(row, col)]
	}
	return s.records.Cell(row, col)
}

func (s *savedNetworks) number(row int, name string) int {
	n, _ := strconv.Atoi(s.cell(row, name)) // 0 is refused where it matters
	return n
}

func (s *savedNetworks) tied(row int, name string) bool {
	cell := s.cell(row, name)
	return cell != "" && !saysNo([]byte(cell))
}

// nwcommandsGraph reads the file's networks as the relations of one graph.
func nwcommandsGraph(in *input, hold func(bytes int64) error) (*graphfile.Graph, error) {
	records, err := tabular.Collect(in.typed, hold)
	if err != nil {
		return nil, err
	}
	g := graphfile.New(hold)
	s := &savedNetworks{in, g, records, len(records.Lines), map[string]bool{}}
	size := s.number(0, "_size")
	if size < 1 || size > s.rows {
		return nil, in.errorf(0, "its _size, %q, does not fit its %d rows; save it again with nwsave",
			s.cell(0, "_size"), s.rows)
	}
	for row := range size {
		if _, err := g.Node(0, cmp.Or(s.cell(row, "_nodelab1"), s.cell(row, "_label1"), strconv.Itoa(row+1))); err != nil {
			return nil, err
		}
	}
	for net := range min(s.number(0, "_nets"), s.rows) {
		g.StartRelation(s.cell(net, "_name"))
		if s.number(net, "_size") != size || g.Nodes != size {
			return nil, in.errorf(0, "its networks are not of the same nodes, each with a label of its own; "+
				"save each in a file of its own")
		}
		if err := s.addTies(net); err != nil {
			return nil, err
		}
	}
	for _, c := range records.Columns {
		name := c.Name
		for row := 0; row < size && !s.used[name] && !strings.HasPrefix(name, "_"); row++ {
			if err := g.Set(g.Column(name), int32(row), s.cell(row, name)); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func (s *savedNetworks) addTies(net int) (err error) {
	size := s.graph.Nodes
	if s.records.Find("_fromid") >= 0 {
		for row := 0; row < s.rows && err == nil; row++ {
			if !s.tied(row, "_"+s.cell(net, "_name")) {
				continue
			}
			u, v := s.number(row, "_fromid"), s.number(row, "_toid")
			if min(u, v) < 1 || max(u, v) > size {
				return s.errorf(row+2, "the tie from %d to %d is outside the %d nodes", u, v, size)
			}
			err = s.graph.Join(row+2, int32(u-1), int32(v-1), s.cell(row, "_"+s.cell(net, "_name")))
		}
		return err
	}
	for v := range size {
		column := s.cell(v, fmt.Sprint("_nodevar", net+1))
		if s.used[column] = s.records.Find(column) >= 0; !s.used[column] {
			return s.errorf(0, "the column %q of its matrix is missing; save it again with nwsave", column)
		}
		for u := 0; u < size && err == nil; u++ {
			if s.tied(u, column) {
				err = s.graph.Join(u+2, int32(u), int32(v), s.cell(u, column))
			}
		}
	}
	return err
}

package netio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio/internal/graphfile"
)

// savedNetworks is a Stata file written by nwsave. Its first rows describe the networks, and row i node i.
type savedNetworks struct {
	*input
	graph   *graphfile.Graph
	columns map[string]int
	// used marks the columns that are not attributes.
	used map[string]bool
}

func (s *savedNetworks) cell(row int, name string) string {
	if col, ok := s.columns[name]; ok && row < s.stata.Rows {
		return s.stata.Cell(row, col)
	}
	return ""
}

func (s *savedNetworks) number(row int, name string) int {
	n, _ := strconv.Atoi(s.cell(row, name)) // 0 is refused where it matters
	return n
}

func (s *savedNetworks) tied(row int, name string) bool {
	cell := s.cell(row, name)
	return cell != "" && !saysNoTie([]byte(cell))
}

// nwcommandsGraph joins the file's networks, or takes the one that Relation names.
func (l *loader) nwcommandsGraph(in *input, g *graphfile.Graph) (*graphfile.Graph, error) {
	s := &savedNetworks{in, g, map[string]int{}, map[string]bool{}}
	for col, name := range in.stata.Names {
		s.columns[name] = col
	}
	size := s.number(0, "_size")
	if size < 1 || size > in.stata.Rows {
		return nil, in.errorf(0, "its _size, %q, does not fit its %d rows; save it again with nwsave", s.cell(0, "_size"), in.stata.Rows)
	}
	for row := range size {
		if _, err := g.Node(0, cmp.Or(s.cell(row, "_nodelab1"), s.cell(row, "_label1"), strconv.Itoa(row+1))); err != nil {
			return nil, err
		}
	}
	var names []string
	for net := range min(s.number(0, "_nets"), in.stata.Rows) {
		names = append(names, s.cell(net, "_name"))
		if s.number(net, "_size") != size || g.Nodes != size {
			return nil, in.errorf(0, "its networks are not of the same nodes, each with a label of its own; save each in a file of its own")
		}
		wanted := l.Relation == "" || strings.EqualFold(strings.TrimPrefix(l.Relation, "_"), names[net])
		if err := s.addTies(net, wanted); err != nil {
			return nil, err
		}
	}
	if l.Relation == "" && len(names) > 1 {
		l.warnf("%s: joined the networks %s; --relation picks one", in.name, listSome(names))
	} else if l.Relation != "" && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimPrefix(l.Relation, "_")) }) {
		return nil, in.errorf(0, "there is no network %q; the file has %s", l.Relation, listSome(names))
	}
	for _, name := range in.stata.Names {
		for row := 0; row < size && !s.used[name] && !strings.HasPrefix(name, "_"); row++ {
			if err := g.Set(g.Column(name), int32(row), s.cell(row, name)); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func (s *savedNetworks) addTies(net int, wanted bool) (err error) {
	size := s.graph.Nodes
	if _, isList := s.columns["_fromid"]; isList {
		for row := 0; row < s.stata.Rows && wanted && err == nil; row++ {
			if !s.tied(row, "_"+s.cell(net, "_name")) {
				continue
			}
			u, v := s.number(row, "_fromid"), s.number(row, "_toid")
			if min(u, v) < 1 || max(u, v) > size {
				return s.errorf(row+2, "the tie from %d to %d is outside the %d nodes", u, v, size)
			}
			err = s.graph.Join(row+2, int32(u-1), int32(v-1))
		}
		return err
	}
	for v := range size {
		column := s.cell(v, fmt.Sprint("_nodevar", net+1))
		if _, s.used[column] = s.columns[column]; !s.used[column] {
			return s.errorf(0, "the column %q of its matrix is missing; save it again with nwsave", column)
		}
		for u := 0; u < size && wanted && err == nil; u++ {
			if s.tied(u, column) {
				err = s.graph.Join(u+2, int32(u), int32(v))
			}
		}
	}
	return err
}

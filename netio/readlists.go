package netio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/unsample/unsample/graph"
)

// listSchema says where a list of nodes keeps what; -1 stands for none.
type listSchema struct {
	*Schema
	answerColumns
	id    int
	style idStyle
	// key is the id by which other files know a respondent, where that is another.
	key int
	// conditions keep a row, and asked makes a row of the roster a respondent.
	conditions []condition
	asked      *condition
	// visit, if set, sees each row that is kept. blank is the file's own code for a missing value.
	visit func(line int, code graph.Code, fields [][]byte) error
	blank string
}

// readLists reads the roster, the aliases and the list of sampled nodes.
func (l *loader) readLists(ctx context.Context) error {
	if l.Nodes != "" {
		l.roster = &nodeList{}
		if l.Sampled == "" && l.SampledColumn != "" && l.export == nil {
			l.sampled = &nodeList{}
		}
		if err := l.readList(ctx, l.roster, rosterTable, l.Nodes); err != nil {
			return err
		}
		if !l.found[l.SampledColumn] {
			l.sampled = nil
		}
	}
	if err := l.readAliases(ctx); err != nil {
		return err
	}
	var paths []string
	if l.export != nil {
		paths = l.export.egos
	} else if l.Sampled != "" {
		paths = []string{l.Sampled}
	}
	if paths != nil || l.SampledFromSource {
		l.sampled = &nodeList{}
	}
	err := l.readList(ctx, l.sampled, sampledTable, paths...)
	for _, code := range l.filteredOut {
		if !l.sampled.has(code) {
			l.leftOut.Add(code)
		}
	}
	return err
}

func (l *loader) readList(ctx context.Context, list *nodeList, kind tableKind, paths ...string) error {
	err := l.eachTable(ctx, kind, paths, func(t *table) error {
		s, err := l.recogniseList(t, kind)
		if err != nil {
			return err
		}
		return l.addNodes(ctx, list, t, s)
	})
	if err == nil && paths != nil && len(list.codes) == 0 {
		return &Error{File: list.name, Err: errNobody}
	}
	return err
}

var errNobody = errors.New("the file lists nobody; it should hold one id a row")

// eachTable opens each file that some paths stand for.
func (l *loader) eachTable(ctx context.Context, kind tableKind, paths []string, read func(*table) error) error {
	for _, path := range paths {
		files, err := l.files(path)
		for i := 0; i < len(files) && err == nil; i++ {
			var t *table
			if t, err = l.openTable(ctx, files[i], kind); err == nil {
				err = read(t)
				t.close()
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addNodes adds the rows of a table to a list.
func (l *loader) addNodes(ctx context.Context, list *nodeList, t *table, s *listSchema) error {
	if list.name, list.idName, list.mayBeHeader = t.name, t.nameOf(s.id), t.mayBeHeader; len(t.header) == 1 {
		list.heading = t.header[0]
	}
	r := &listReader{loader: l, list: list, table: t, schema: s, places: s.with(AttributeRole)}
	for _, col := range r.places {
		column := list.column(newAttributeColumn(t, col), r.columns)
		column.ignored = slices.Contains(l.ignored(t), col)
		r.columns = append(r.columns, column)
	}
	err := t.each(ctx, r.take)
	if r.repeats > 0 {
		l.warnf("%s: %d rows repeat an id, and count once; if ids restart in each village or school, "+
			"give its column with `group`", t.name, r.repeats)
	}
	return err
}

// listReader takes the rows of one table of nodes.
type listReader struct {
	*loader
	list    *nodeList
	table   *table
	schema  *listSchema
	columns []*attributeColumn
	places  []int
	repeats int
}

func (r *listReader) take(line int, fields [][]byte) error {
	t, s := r.table, r.schema
	id, group := s.style.id(fields[s.id]), t.groupAt(fields, s.group)
	kept := all(s.conditions, func(c condition) bool { return c.holds(fields[c.col]) })
	if r.isBlank(id) && s.key >= 0 && kept {
		return t.errorf(line, "the respondent has no %s; fill it in", t.nameOf(s.id))
	} else if r.isBlank(id) {
		return nil
	}
	code, err := r.listedCode(t.input, line, group, id)
	if err != nil {
		return err
	}
	if s.key >= 0 {
		r.respondents[string(fields[s.key])] = respondent{slices.Clone(group), slices.Clone(id)}
	}
	if !kept {
		if len(r.conditionsFor(t)) > 0 {
			r.filteredOut = append(r.filteredOut, code)
		}
		return nil
	}
	if s.visit != nil {
		if err := s.visit(line, code, fields); err != nil {
			return err
		}
	}
	if r.list == r.sampled && s.walk >= 0 {
		r.walkOf = append(r.walkOf, r.walks.level(fields[s.walk]))
	}
	if r.list.has(code) {
		return r.takeRepeat(line, code, fields)
	}
	r.list.add(code, line)
	for i, column := range r.columns {
		column.set(len(r.list.codes)-1, r.attributeCell(i, fields))
	}
	if s.asked != nil && r.Sampled == "" && r.sampled != nil && s.asked.holds(fields[s.asked.col]) {
		r.sampled.name = t.name
		r.sampled.add(code, line)
	}
	return cmp.Or(r.noteAnswers(t, line, code, s.answerColumns, fields), r.hold(t.name, int64(16+8*len(r.columns))))
}

func (r *listReader) attributeCell(i int, fields [][]byte) []byte {
	if cell := fields[r.places[i]]; r.schema.blank == "" || string(cell) != r.schema.blank {
		return r.table.label(r.places[i], cell)
	}
	return nil
}

// takeRepeat accepts an id that is listed again, unless its other columns differ.
func (r *listReader) takeRepeat(line int, code graph.Code, fields [][]byte) error {
	list := r.list
	if list.repeat(code); list == r.sampled && r.Design.Traits().Adaptive {
		return r.hold(r.table.name, 8) // a walk comes back, and its step or time then differs
	}
	r.repeats++
	for i, column := range r.columns {
		if row := list.row(code); column.level(r.attributeCell(i, fields)) != column.at(row) {
			return r.table.errorf(line, "the id %s is also on line %d, with another %s; %s",
				r.show(code), list.lines[row], column.name, r.repeatRemedy(r.table))
		}
	}
	return nil
}

// readOwnNodes reads the table of nodes that comes with a table of ties. D3's ties refer to nodes by their places from 0.
func (l *loader) readOwnNodes(ctx context.Context, ties *table) error {
	if ties.nodes == nil {
		return nil
	}
	t, err := l.newTable(&input{name: ties.name, typed: ties.nodes, group: ties.group}, rosterTable)
	if err != nil {
		return err
	}
	s := &listSchema{answerColumns: l.answerColumns(t), key: -1, id: max(0, t.findAny("id"))}
	if t.findAny("id") < 0 && ties.format == "JSON" {
		s.id = t.idColumn(t.dataColumns(1))
	}
	s.Schema = l.newSchema(t, "own nodes", s.answerColumns)
	s.give(AttributeRole, s.with(Unused)...)
	s.give(IDRole, s.id)
	ends := ties.cells(ties.find("source"), ties.find("target"))
	byPlace := ties.format == "JSON" && all(ends, isNumber) && share(ends, within(setOf(t.cells(s.id)))) == 0 &&
		!t.countsRows(s.id) &&
		(len(t.head) < mostHeadRows || !all(t.cells(s.id), isNumber))
	place := 0
	s.visit = func(line int, code graph.Code, fields [][]byte) error {
		if l.meet(code, line); byPlace {
			l.aliases[strconv.Itoa(place)], l.plain = string(fields[s.id]), false
		}
		place++
		return nil
	}
	l.declared, l.undirected = cmp.Or(l.declared, &nodeList{}), ties.undirected
	return l.addNodes(ctx, l.declared, t, s)
}

// sampleDeclared takes the respondents from a graph's own nodes, if one of their attributes is the `sampled-column`.
func (l *loader) sampleDeclared() error {
	if l.SampledColumn == "" || l.declared == nil || l.Sampled != "" || l.found[l.SampledColumn] && !l.sampledInGraph {
		return nil
	}
	for i, c := range l.declared.columns {
		own := &table{input: &input{name: l.declared.name}, layout: layout{header: []string{c.name}, width: 1}}
		for _, level := range c.levels {
			own.head = append(own.head, []string{level})
		}
		asked, err := l.askedCondition(own)
		if err != nil {
			return err
		} else if asked == nil {
			continue
		}
		l.sampled, l.sampledInGraph = cmp.Or(l.sampled, &nodeList{name: l.declared.name}), true
		for row, code := range l.declared.codes {
			if level := c.at(row); level != graph.Missing && asked.holds([]byte(c.levels[level])) && !l.sampled.has(code) {
				l.sampled.add(code, 0)
			}
		}
		l.declared.columns = slices.Delete(l.declared.columns, i, i+1)
		break
	}
	return nil
}

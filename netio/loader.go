package netio

import (
	"archive/zip"
	"sync/atomic"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// loader holds the files of one Source while they are read.
type loader struct {
	Source
	naming
	env         run.Env
	designGiven bool
	// inspecting asks for every finding, and does without a population.
	inspecting bool
	findings   Findings
	held       atomic.Int64
	archives   map[string]*zip.ReadCloser

	ids graph.Interner
	key []byte
	// found says which of the columns and relations that options name some file has.
	found      map[string]bool
	conditions []condition

	firstTies
	lists
	tieRows
	evidence
}

// firstTies is what the first rows of ties show, by which the lists are recognised.
type firstTies struct {
	inFirstTies map[string]bool
	// firstTiesFloat says that they write 3 as 3.0, and listsFloats that the lists do too.
	firstTiesFloat, listsFloats bool
	// parentKey names the column of the respondents' list that they refer to, if they are a repeat group.
	parentKey string
}

// lists are the lists of nodes, any of which may be nil.
type lists struct {
	// declared lists the nodes of a graph file, and modes those whose mode a file shows by their place.
	roster, sampled, declared, modes *nodeList
	// sampledInGraph says that graph files mark the respondents among their nodes.
	sampledInGraph bool
	answers        map[graph.Code]*sample.Answer
	// leftOut are those whose rows in the list of respondents all fail `where`; filteredOut has a row that does.
	leftOut     graph.CodeSet
	filteredOut []graph.Code
}

// tieRows are the ties that were read.
type tieRows struct {
	tiesName string
	relation
	lines  lineLog
	inTies graph.CodeSet
	// layers are the other relations and earlier waves, by name.
	layers map[string]*relation
	// walkOf numbers the walk of each step, or of each visit of a crawl.
	walks  *attributeColumn
	walkOf []int32
	// alterOf has the respondent of each anonymous alter, and alterRows its place among the ties as they were read.
	alterOf   []graph.Code
	alterRows []graph.Node
	// undirected says that the file gives its ties no direction, and typed that people could have put codes
	// for nobody in it.
	undirected, typed, anonymous bool
	// slots is the number of columns of a wide table that has one question.
	slots int
	// matrixNodes counts the nodes of the matrices that give the population.
	matrixNodes int
}

// evidence is gathered while the rows are read, and weighed once they all are.
type evidence struct {
	// strays are the ids of the ties that are not in the roster. They are no fault in anonymous alters.
	strays []stray
	// heldRow is a first row that is held back because it could be a header.
	heldRow *tieRow
	watched []*watchedColumn
	// silent says which rows of a wide table name nobody.
	silent    []bool
	responses responses
	// filtered are the conditions that rows were held to, and passed counts those that met them.
	filtered []condition
	passed   int
	// relationInRows says that Relation picks among rows, and relationInValues that it names columns.
	relationInRows, relationInValues bool
	saysAlter                        bool
}

func newLoader(src Source, env run.Env) *loader {
	l := &loader{Source: src, naming: newNaming(&src), env: env, archives: map[string]*zip.ReadCloser{}}
	l.found = map[string]bool{"": true, src.Relation: src.relationUsed || src.Relation == ""}
	l.answers, l.layers, l.walks = map[graph.Code]*sample.Answer{}, map[string]*relation{}, namedColumn("")
	l.anonymous = src.Anonymous
	return l
}

func (l *loader) close() {
	for _, archive := range l.archives {
		_ = archive.Close() // it was only read
	}
}

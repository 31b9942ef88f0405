package statistic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Options are what terms need besides their arguments.
type Options struct {
	// Dyads is the kind of network, which decides the default terms and what "all" includes.
	Dyads graph.Dyads
	// WithSize adds nodes and mean_degree to the default terms, as where the population is itself an estimate.
	WithSize bool
	// Transmissibility is the chance that a tie passes an infection on; 0 means that it was not given.
	Transmissibility float64
}

// Parse returns the statistics of a list of terms, such as "ties, mean(degree,leader)", each once.
// "all" stands for every term that needs no argument, and an empty list for the Default.
// Its errors are *run.OptionError.
func Parse(list string, o Options) ([]Statistic, error) {
	if strings.TrimSpace(list) == "" {
		return Default(o), nil
	}
	parsed, err := parseList(list, o, terms)
	if err != nil {
		return nil, &run.OptionError{Option: "statistics", Err: err}
	}
	statistics := make([]Statistic, len(parsed))
	for i, term := range parsed {
		statistics[i] = term
	}
	return statistics, nil
}

// ParseMeasures is Parse for the terms of a node, such as "degree, peer_mean(treated)".
func ParseMeasures(list string, o Options) ([]Measure, error) {
	if strings.TrimSpace(list) == "" {
		return DefaultMeasures(o), nil
	}
	parsed, err := parseList(list, o, nodeTerms)
	if err != nil {
		return nil, &run.OptionError{Option: "measures", Err: err}
	}
	measures := make([]Measure, len(parsed))
	for i, term := range parsed {
		measures[i] = term
	}
	return measures, nil
}

// ParseMeasure returns a term of a node, or else the Column that the text names.
func ParseMeasure(text string) (Measure, error) {
	if !IsNodeTerm(text) && (!strings.Contains(text, "(") || strings.Contains(text, `"`)) {
		return ParseColumn(text)
	}
	return parseTerm(text, Options{}, nodeTerms)
}

// IsNodeTerm reports whether the text starts with the name of a term of a node.
func IsNodeTerm(text string) bool { return named(text, nodeTerms) }

// IsTerm reports whether the text starts with the name of a term of the network.
func IsTerm(text string) bool { return named(text, terms) }

func named[T row[T]](text string, table []T) bool {
	name, _, _ := strings.Cut(text, "(")
	_, found := lookUp(table, strings.TrimSpace(name))
	return found
}

// NodeTerms returns how each term of a node is written.
func NodeTerms() []string { return usages(nodeTerms) }

// Terms returns how each term of the network is written.
func Terms() []string { return usages(terms) }

// row is a row of either table.
type row[T any] interface {
	Name() string
	usage() string
	takes(arguments int) bool
	with(arguments []string, o Options) (T, error)
	amongAll(Options) bool
}

func (a about) usage() string { return a.name + a.arguments }

// takes reports whether the term can have so many arguments.
func (a about) takes(arguments int) bool {
	count := func(text string) int { return strings.Count(text, "(") + strings.Count(text, ",") }
	needed, _, _ := strings.Cut(a.arguments, "[")
	return count(needed) <= arguments && arguments <= count(a.arguments)
}

// written returns the name of a term with its arguments.
func written(name string, arguments []string) string {
	return name + "(" + strings.Join(arguments, ",") + ")"
}

func (t *Term) with(arguments []string, o Options) (*Term, error) {
	if t.bind == nil {
		return t, nil
	}
	return t.bind(arguments, o)
}

func (t *Term) amongAll(o Options) bool { return t.takes(0) && (t.inAll == nil || t.inAll(o)) }

func usages[T row[T]](table []T) (texts []string) {
	for _, r := range table {
		texts = append(texts, r.usage())
	}
	return texts
}

func parseList[T row[T]](list string, o Options, table []T) (parsed []T, err error) {
	texts, err := Split(list, ',')
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(texts); i++ {
		if strings.EqualFold(texts[i], "all") {
			texts = slices.Insert(texts, i+1, allOf(table, o)...)
			continue
		}
		term, err := parseTerm(texts[i], o, table)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(parsed, func(t T) bool { return t.Name() == term.Name() }) {
			parsed = append(parsed, term)
		}
	}
	return parsed, nil
}

func allOf[T row[T]](table []T, o Options) (names []string) {
	for _, r := range table {
		if r.amongAll(o) {
			names = append(names, r.Name())
		}
	}
	return names
}

func parseTerm[T row[T]](text string, o Options, table []T) (none T, err error) {
	name, arguments, err := parseCall(text)
	if err != nil {
		return none, err
	}
	r, found := lookUp(table, name)
	if !found {
		return none, fmt.Errorf("there is no term %q; the terms are %s", name, strings.Join(usages(table), ", "))
	}
	if !r.takes(len(arguments)) {
		return none, fmt.Errorf("the term %q is written %s", text, r.usage())
	}
	return r.with(arguments, o)
}

func lookUp[T row[T]](table []T, name string) (none T, found bool) {
	for _, r := range table {
		if strings.EqualFold(r.Name(), name) {
			return r, true
		}
	}
	return none, false
}

// parseCall parts "name(a, b)" into its name and arguments.
func parseCall(text string) (name string, arguments []string, err error) {
	name, rest, isCall := strings.Cut(text, "(")
	if !isCall {
		return strings.TrimSpace(name), nil, nil
	}
	inside, closed := strings.CutSuffix(strings.TrimSpace(rest), ")")
	if !closed {
		return "", nil, fmt.Errorf("the term %q does not end at its closing bracket", text)
	}
	arguments, err = Split(inside, ',')
	return strings.TrimSpace(name), arguments, err
}

// Split parts a list of terms at each separator that is outside brackets and double quotes, and trims the parts.
func Split(list string, separator rune) (parts []string, err error) {
	depth, quoted, start := 0, false, 0
	for at, r := range list + string(separator) {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '(':
			depth++
		case r == ')':
			if depth--; depth < 0 {
				return nil, fmt.Errorf("%q closes a bracket that it did not open", list)
			}
		case r == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(list[start:at])), at+len(string(separator))
		}
	}
	if depth > 0 || quoted {
		return nil, fmt.Errorf("%q leaves a bracket or a quote open", list)
	}
	if slices.Contains(parts, "") {
		return nil, fmt.Errorf("%q has an empty term", list)
	}
	return parts, nil
}

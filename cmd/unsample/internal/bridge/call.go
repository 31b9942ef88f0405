package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unsample/unsample/run"
)

// call is what a package's function was asked.
type call struct {
	Protocol int    `json:"protocol"`
	Language string `json:"language"`
	// Function is the command's words, joined by underscores.
	Function string `json:"function"`
	// Arguments leaves out those that were not given, and those that were sent as tables.
	Arguments map[string]json.RawMessage `json:"arguments"`
	// Redraws says that a line of progress can be written over.
	Redraws bool `json:"redraws"`
}

// commandLine returns the words that ask the same of the command. paths stand for the inputs that were sent.
func (c *call) commandLine(f function, l language, paths map[string]string) ([]string, error) {
	var flags, positionals, inner []string
	unknown := maps.Clone(c.Arguments)
	for _, a := range slices.Concat(f.positionals(), f.flags()) {
		name := l.argument(a.Name)
		delete(unknown, name)
		values, err := a.values(c.Arguments[name])
		if err != nil {
			return nil, run.OptionErrorf(a.Name, "`%s` %w", a.Name, err)
		}
		if path, sent := paths[name]; sent {
			values = []string{path}
		}
		switch {
		case a.Kind == "words":
			inner = values
		case a.Positional:
			positionals = append(positionals, values...)
		default:
			for _, value := range values {
				flags = append(flags, "--"+a.Name+"="+value)
			}
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("the command has no option %s; install a package and a command of one version",
			strings.Join(slices.Sorted(maps.Keys(unknown)), ", "))
	}
	if inner != nil {
		return slices.Concat(f.Words, flags, positionals, []string{"--"}, inner), nil
	}
	return slices.Concat(f.Words, flags, []string{"--"}, positionals), nil
}

// values returns what to give the argument's flag, each time that it is given.
func (a argument) values(raw json.RawMessage) ([]string, error) {
	if raw == nil {
		return nil, nil
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber() // a long id keeps its digits
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	switch value := value.(type) {
	case []any:
		return a.several(value)
	case map[string]any:
		var pairs []any
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items, isList := value[key].([]any)
			if !isList {
				items = []any{value[key]}
			}
			for _, item := range items {
				pairs = append(pairs, fmt.Sprint(key, "=", item))
			}
		}
		return a.several(pairs)
	case json.Number:
		if a.Kind == "duration" {
			return []string{value.String() + "s"}, nil
		}
	case bool:
		if !value && a.Kind == "bool" {
			return nil, nil
		}
	}
	return []string{fmt.Sprint(value)}, nil
}

func (a argument) several(items []any) ([]string, error) {
	var texts []string
	for _, item := range items {
		text := fmt.Sprint(item)
		switch {
		case item == nil:
			return nil, errors.New("holds a missing value; leave it out")
		case a.Kind == "stringSlice" && strings.ContainsAny(text, `,"`):
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"` // such a flag reads its value as a row of CSV
		}
		texts = append(texts, text)
	}
	switch {
	case a.isList() || len(texts) == 1:
		return texts, nil
	case a.Kind == "string" && len(texts) > 1:
		return []string{strings.Join(texts, ",")}, nil
	}
	return nil, fmt.Errorf("takes one value, and got %d", len(texts))
}

func (a argument) isList() bool {
	return a.Kind == "words" || strings.HasSuffix(a.Kind, "Slice") || strings.HasSuffix(a.Kind, "Array")
}

package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/netio"
)

func toyRoot() *cobra.Command {
	root, command := &cobra.Command{Use: "unsample"}, &cobra.Command{Use: "stats SAMPLE -o DIR"}
	root.AddCommand(command)
	root.PersistentFlags().StringP("output", "o", "", "")
	flags := command.Flags()
	flags.String("design", "", "")
	flags.String("for", "", "")
	flags.String("nodes", "", "roster `file`")
	flags.Int("max-nominations", 0, "")
	flags.Bool("known-ties", false, "")
	flags.Duration("time-limit", 0, "")
	flags.StringSlice("missing", nil, "")
	flags.StringArray("where", nil, "")
	_ = command.RegisterFlagCompletionFunc("design", cobra.FixedCompletions([]string{"whole"}, 0))
	return root
}

func TestMessagesNameArguments(t *testing.T) {
	for _, c := range []struct{ message, python, r string }{
		{"--design whole, -o DIR.", "`design=\"whole\"`, `output=DIR`.", "`design = \"whole\"`, `output = DIR`."},
		{"--design is unknown", "`design` is unknown", "`design` is unknown"},
		{"--known-ties --max-nominations 5", "`known_ties` `max_nominations=5`", "`known_ties` `max_nominations = 5`"},
		{"give `missing=0,007` or `for`", "give `missing=[0, \"007\"]` or `for_`", "give `missing = c(0, \"007\")` or `for_`"},
		{"see \"unsample stats --help\"", "see `help(unsample.stats)`", "see `?us_stats`"},
		{"run `unsample stats`", "run `unsample.stats()`", "run `us_stats()`"},
		{"the ids --other and `other`", "the ids --other and `other`", "the ids --other and `other`"},
	} {
		inPython, inR := newSpelling(python, toyRoot()).of(c.message), newSpelling(r, toyRoot()).of(c.message)
		if inPython != c.python || inR != c.r {
			t.Errorf("%s became %s and %s", c.message, inPython, inR)
		}
	}
}

// serve makes a call with some tables, and returns its command line and its last message.
func serve(t *testing.T, version int, arguments string, tables ...message) (line []string, last message) {
	t.Helper()
	var in, out bytes.Buffer
	c := &call{Protocol: version, Language: "r", Function: "stats"}
	if json.Unmarshal([]byte(arguments), &c.Arguments) != nil {
		t.Skip("not arguments")
	}
	for _, m := range append(tables, message{Event: "call", Call: c}) {
		if err := m.write(&in); err != nil {
			t.Fatal(err)
		}
	}
	NewHost(&in, &out).Serve(t.Context(), toyRoot(), func(_ context.Context, words []string) error {
		line = words
		return nil
	})
	last, err := readMessage(&out)
	if err != nil {
		t.Fatal(err)
	}
	return line, last
}

func TestACallBecomesACommandLine(t *testing.T) {
	roster := message{Event: "table", Input: "nodes", Columns: []column{encode(netio.Column{Name: "id", Ints: []int64{1}})}}
	line, last := serve(t, protocol, `{"sample": "--odd.csv", "known_ties": false, "time_limit": 1.5, "for_": "reach",
		"missing": [4611686018427387905, "no, thanks"], "where": {"wave": [1, 2]}}`, roster)
	want := `stats|--for=reach|--missing=4611686018427387905|--missing="no, thanks"|--nodes=<nodes>|` +
		`--time-limit=1.5s|--where=wave=1|--where=wave=2|--|--odd.csv`
	if got := strings.Join(line, "|"); got != want || last.Event != "done" {
		t.Errorf("got %s and %+v", got, last)
	}
}

func TestAPackageOfAnotherVersionIsRefused(t *testing.T) {
	for version, arguments := range map[int]string{protocol + 1: `{}`, protocol: `{"newer_option": 1}`} {
		if line, last := serve(t, version, arguments); line != nil || !strings.Contains(last.Text, "of one version") {
			t.Errorf("%s gave %q and %+v", arguments, line, last)
		}
	}
}

func TestColumnsSurviveTheirEncoding(t *testing.T) {
	for _, values := range []netio.Column{
		{Ints: []int64{-1, netio.NoInt, math.MaxInt32}},
		{Ints: []int64{math.MinInt32, netio.NoInt}},
		{Floats: []float64{0.1, math.Inf(-1)}},
		{Texts: []string{"", "Zoë", ""}},
	} {
		if got, err := encode(values).decode(); err != nil || !reflect.DeepEqual(got, values) {
			t.Errorf("%v came back as %v, %v", values, got, err)
		}
	}
}

func TestOnlyPlainNumbersAreCast(t *testing.T) {
	for text, isNumber := range map[string]bool{"7": true, "0": true, "-7": true, "007": false, "unnamed-1": false} {
		cast := castLike(netio.Column{Texts: []string{text}}, netio.Column{Ints: []int64{}})
		if (cast.Ints != nil) != isNumber {
			t.Errorf("%q became %v", text, cast)
		}
	}
}

func FuzzCall(f *testing.F) {
	f.Add(`{"where": {"a": [null, {}]}, "missing": []}`, textType, []byte("a\x00b"))
	f.Add(`{"design": ["a", 1]}`, int64Type, []byte("123456789"))
	f.Fuzz(func(t *testing.T, arguments, kind string, data []byte) {
		table := message{Event: "table", Input: "nodes", Columns: []column{{Type: kind, data: data}, {Type: int32Type, data: data}}}
		if _, last := serve(t, protocol, arguments, table); last.Event != "done" && last.Text == "" {
			t.Errorf("the call ended with %+v", last)
		}
	})
}

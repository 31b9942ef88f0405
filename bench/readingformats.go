package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

func init() {
	studies["reading-formats"] = study{"ten million ties as text and as Parquet, against the first release", readingFormatsStudy}
}

func readingFormatsStudy(l *lab) {
	heading("Ids", "Text, s", "Text in the first release, s", "Parquet, s")
	for _, spelling := range []string{"%d", "u%d"} {
		text, typed := l.randomTies(spelling, netio.CSV), l.randomTies(spelling, netio.Parquet)
		checking := func(program, path string) func() outcome {
			return func() outcome { return l.execute(program, "check", path, "--design", "whole") }
		}
		now, then := sideBySide(l.repeatsOr(3), checking(l.built(), text), checking(l.release(), text))
		parquet, _ := sideBySide(l.repeatsOr(3), checking(l.built(), typed), func() outcome { return outcome{} })
		row(fmt.Sprintf("`"+spelling+"`", 123456), now.seconds, then.seconds, parquet.seconds)
		check(os.Remove(text))
		check(os.Remove(typed))
	}
}

// randomTies writes ten million ties among a million ids, and returns their path.
func (l *lab) randomTies(spelling string, format netio.Format) string {
	path := filepath.Join(l.work, "ties."+string(format))
	check(netio.WriteFile(l.ctx, path, func(file io.Writer) error {
		w := netio.NewTableWriter(file, format, netio.Table{Columns: []string{"source", "target"}})
		rng := run.Env{}.Rand("reading", 0)
		for range 10_000_000 {
			for range 2 {
				if id := rng.IntN(1_000_000); spelling == "%d" {
					w.Int(id)
				} else {
					w.Text(fmt.Sprintf(spelling, id))
				}
			}
			check(w.EndRow())
		}
		return w.Close()
	}))
	return path
}

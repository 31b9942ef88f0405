package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/netio"
)

// mixingFlags ask for a mixing or contact matrix.
type mixingFlags struct {
	classes estimate.Classes
	margins string
}

func (f *mixingFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.classes.Attribute, "mixing", "", "also estimate the ties between the values of this roster `attribute`")
	flags.Float64SliceVar(&f.classes.Bands, "bands", nil,
		"for --mixing: the lower `ends` of bands of a number, as in 0,5,18,65")
	flags.StringSliceVar(&f.classes.AlterColumns, "alter-column", nil,
		"for --mixing: the `column` with the attribute of anonymous alters, and any whose mean stands in for it")
	flags.StringVar(&f.margins, "margins", "", "for --mixing: a `file` with each class and its count in the population")
}

// check finds the faults that show without the sample.
func (f *mixingFlags) check(command *cobra.Command) error {
	if f.classes.Attribute == "" {
		return refuseFlags(command, "is for --mixing; name the attribute with that", "bands", "alter-column", "margins")
	}
	return f.classes.Check()
}

// files lists the inputs that the flags name.
func (f *mixingFlags) files() []string {
	if f.margins == "" {
		return nil
	}
	return []string{f.margins}
}

// mixing returns each group's matrix, or nil if none was asked for.
func (a *app) mixing(
	ctx context.Context, analysis *unsample.Analysis, f *mixingFlags, source netio.Source,
) ([]*estimate.Mixing, error) {
	by := f.classes
	if by.Attribute == "" {
		return nil, nil
	}
	if f.margins != "" {
		labels, counts, err := netio.ReadCounts(ctx, f.margins, source, a.env)
		if err != nil {
			return nil, err
		}
		by.Margins = make([]estimate.Margin, len(labels))
		for i, label := range labels {
			by.Margins[i] = estimate.Margin{Label: label, Count: counts[i]}
		}
	}
	return analysis.Mixing(ctx, by)
}

// mixingRows lists the cells of a matrix, and then any contacts for each person.
func mixingRows(m *estimate.Mixing) (rows []namedEstimate) {
	for i, from := range m.Levels {
		for j, to := range m.Levels {
			if m.Directed {
				rows = append(rows, namedEstimate{fmt.Sprintf("ties by %s: %s to %s", m.Attribute, from, to), m.Ties[i][j]})
			} else if j >= i {
				rows = append(rows, namedEstimate{fmt.Sprintf("ties by %s: %s and %s", m.Attribute, from, to), m.Ties[i][j]})
			}
		}
	}
	for i, contacts := range m.Contacts {
		for j, e := range contacts {
			name := fmt.Sprintf("contacts by %s: %s with %s", m.Attribute, m.Levels[i], m.Levels[j])
			rows = append(rows, namedEstimate{name, e})
		}
	}
	return rows
}

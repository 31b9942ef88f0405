package netio

import (
	"slices"
	"strings"
)

// Schema says how one file was read.
type Schema struct {
	File string `json:"file"`
	// Holds is what the file was read for: ties, nodes, sampled or alter-ties.
	Holds   string       `json:"holds"`
	Columns []ColumnRole `json:"columns"`
	// Options would state this schema, where it was recognised.
	Options []Option `json:"options"`
}

// ColumnRole gives a column its role.
type ColumnRole struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// Option is an option with its value, as the command's flags name it.
type Option struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// String names the option as a message does.
func (o Option) String() string { return mention(o.Name, o.Value) }

// Role is what a column is read as.
type Role string

// The roles.
const (
	Unused        Role = "unused"
	IDRole        Role = "id"
	KeyRole       Role = "key"
	SourceRole    Role = "source"
	TargetRole    Role = "target"
	TickRole      Role = "tick box"
	ValueRole     Role = "tie value"
	RankRole      Role = "rank"
	FilterRole    Role = "filter"
	OtherRole     Role = "other relation"
	AttributeRole Role = "attribute"
	GroupRole     Role = "group"
	WeightRole    Role = "sampling weight"
	TotalRole     Role = "total"
	StratumRole   Role = "stratum"
	ClusterRole   Role = "cluster"
	WalkRole      Role = "walk"
	RecruiterRole Role = "recruiter"
	CouponRole    Role = "coupon"
)

// newSchema starts the schema of a table. Of several files that hold the same, the findings keep the first.
func (l *loader) newSchema(t *table, holds string, c answerColumns) *Schema {
	s := &Schema{File: t.name, Holds: holds, Options: []Option{}}
	for col := range t.width {
		s.Columns = append(s.Columns, ColumnRole{t.nameOf(col), Unused})
	}
	s.give(StratumRole, c.stratum)
	s.give(ClusterRole, c.cluster)
	s.give(WeightRole, c.weight)
	s.give(GroupRole, c.group)
	if s.give(WalkRole, c.walk); c.total >= 0 {
		s.give(TotalRole, c.total)
		s.state("total", t.refer(c.total))
	}
	if !slices.ContainsFunc(l.findings.Schemas, func(other *Schema) bool { return other.Holds == holds }) {
		l.findings.Schemas = append(l.findings.Schemas, s)
	}
	return s
}

// give gives some columns a role; -1 stands for none.
func (s *Schema) give(role Role, columns ...int) {
	for _, col := range columns {
		if col >= 0 {
			s.Columns[col].Role = role
		}
	}
}

func (s *Schema) state(option, value string) { s.Options = append(s.Options, Option{option, value}) }

// with returns the columns that have a role.
func (s *Schema) with(role Role) (columns []int) {
	for col, c := range s.Columns {
		if c.Role == role {
			columns = append(columns, col)
		}
	}
	return columns
}

// Lines list the columns of each role.
func (s *Schema) Lines() (lines []string) {
	var roles []Role
	names := map[Role][]string{}
	for _, c := range s.Columns {
		if names[c.Role] == nil {
			roles = append(roles, c.Role)
		}
		names[c.Role] = append(names[c.Role], c.Name)
	}
	for _, role := range roles {
		list := strings.Join(names[role], ", ")
		if n := len(names[role]); n > 4 && (role == TargetRole || role == TickRole) || n > 30 {
			list = names[role][0] + " … " + names[role][n-1] + " (" + comma(n) + " columns)"
		}
		lines = append(lines, string(role)+": "+list)
	}
	return lines
}

// Stated returns the options that would state the schemas of all files.
func (f *Findings) Stated() (options []Option) {
	for _, s := range f.Schemas {
		for _, o := range s.Options {
			at := slices.IndexFunc(options, func(other Option) bool { return other.Name == o.Name && o.Name != "where" })
			if at < 0 && !slices.Contains(options, o) {
				options = append(options, o)
			} else if at >= 0 && o.Name == "id-column" && options[at] != o {
				options[at].Value += "," + o.Value
			}
		}
	}
	return options
}

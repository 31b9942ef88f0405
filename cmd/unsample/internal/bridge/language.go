package bridge

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unsample/unsample/run"
)

// language holds how Python or R spells a call.
type language struct {
	name string
	// prefix stands before a function's name, and equals between an argument and its value.
	prefix, equals, yes string
	// list and help are formats, of a list's items and of a function's name.
	list, help string
	reserved   []string
}

var (
	python = language{"python", "unsample.", "=", "True", "[%s]", "help(%s)",
		strings.Fields("and as class for from global if import in is lambda not or pass return while with")}
	r = language{"r", "us_", " = ", "TRUE", "c(%s)", "?%s", strings.Fields("for function if in next repeat while")}
)

func (l language) argument(flag string) string {
	if slices.Contains(l.reserved, flag) {
		return flag + "_"
	}
	return strings.ReplaceAll(flag, "-", "_")
}

func (l language) function(words []string) string { return l.prefix + strings.Join(words, "_") }

var (
	number      = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	placeholder = regexp.MustCompile(`^[A-Z]+$`)
)

// literal spells a flag's value.
func (l language) literal(flag *pflag.Flag, value string) string {
	value = strings.Trim(value, "'") // a shell's quotes
	_, isList := flag.Value.(pflag.SliceValue)
	switch items := strings.Split(value, ","); {
	case flag.Value.Type() == "bool":
		return l.yes
	case number.MatchString(value) || placeholder.MatchString(value):
		return value
	case isList && len(items) > 1 && !strings.Contains(value, "("):
		for i := range items {
			items[i] = l.literal(flag, items[i])
		}
		return fmt.Sprintf(l.list, strings.Join(items, ", "))
	}
	return strconv.Quote(value)
}

// spelling rewrites the flags and commands that a text names as a language's arguments and functions.
type spelling struct {
	language
	root  string
	flags map[string]*pflag.Flag
	// choices holds "design whole" and the like.
	choices map[string]bool
}

func newSpelling(l language, root *cobra.Command) spelling {
	s := spelling{l, root.Name(), map[string]*pflag.Flag{}, map[string]bool{}}
	for _, f := range functions(root) {
		for _, a := range f.flags() {
			if s.flags[a.Name] == nil {
				s.flags[a.Name] = f.Flag(a.Name)
			}
			if complete, ok := f.GetFlagCompletionFunc(a.Name); ok {
				values, _ := complete(f.Command, nil, "")
				for _, value := range values {
					s.choices[a.Name+" "+value] = true
				}
			}
		}
	}
	return s
}

var (
	typedFlag    = regexp.MustCompile(`(^|[\s("])(?:--([a-z][a-z-]*)|-o\b)(?:([ =])(-?\w(?:[^\s,;:)"]*[^\s,;:)".])?))?`)
	typedCommand = regexp.MustCompile(`"(unsample[a-z ]*[a-z])( --help)?"`)
)

// of takes both the library's way to name an option and the command line's.
func (s spelling) of(text string) string {
	text = typedCommand.ReplaceAllStringFunc(text, func(typed string) string {
		parts := typedCommand.FindStringSubmatch(typed)
		if parts[2] != "" {
			return "`" + fmt.Sprintf(s.help, s.function(strings.Fields(parts[1])[1:])) + "`"
		}
		return "`" + parts[1] + "`"
	})
	return run.Respell(s.markFlags(text), func(name, value string) string {
		switch flag := s.flags[name]; {
		case strings.HasPrefix(name, s.root+" "):
			return "`" + s.function(strings.Fields(name)[1:]) + "()`"
		case flag == nil:
			return ""
		case value != "":
			return "`" + s.argument(name) + s.equals + s.literal(flag, value) + "`"
		}
		return "`" + s.argument(name) + "`"
	})
}

// markFlags rewrites "--design whole" as the library would name it.
func (s spelling) markFlags(text string) string {
	return typedFlag.ReplaceAllStringFunc(text, func(typed string) string {
		parts := typedFlag.FindStringSubmatch(typed)
		before, name, gap, next := parts[1], parts[2], parts[3], parts[4]
		if name == "" {
			name = "output"
		}
		switch {
		case s.flags[name] == nil:
			return typed
		case gap == "=" || number.MatchString(next) || placeholder.MatchString(next) || s.choices[name+" "+next]:
			return before + "`" + name + "=" + next + "`"
		}
		return before + "`" + name + "`" + gap + next
	})
}

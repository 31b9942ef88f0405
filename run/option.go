package run

import (
	"fmt"
	"regexp"
)

// OptionError is a fault in the options that a caller gave, not in the data.
//
// Like every message of this module, its text names an option in backticks, as `population` or `ties=both`,
// and a command as `unsample check`. A front end rewrites those with Respell.
type OptionError struct {
	// Option is the one at fault, such as "max-nominations". It is "" where several are.
	Option string
	Err    error
}

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

// OptionErrorf returns an *OptionError with a formatted message.
func OptionErrorf(option, format string, args ...any) error {
	return &OptionError{option, fmt.Errorf(format, args...)}
}

var mention = regexp.MustCompile("`([a-z][a-z -]*)(?:=([^`]*))?`")

// Respell rewrites each option or command that a message names. value is "" where none is given.
// Where spell returns "", as it should for a name that it does not know, the text stays as it is.
func Respell(message string, spell func(name, value string) string) string {
	return mention.ReplaceAllStringFunc(message, func(text string) string {
		parts := mention.FindStringSubmatch(text)
		if spelt := spell(parts[1], parts[2]); spelt != "" {
			return spelt
		}
		return text
	})
}

package netio

import (
	"regexp"
	"strings"
	"unicode"
)

// role is what a column's name suggests that it holds.
type role int

const (
	unknownRole role = iota
	sourceRole
	targetRole
	nodeRole // an id that could be either end
)

var roles = func() map[string]role {
	roles := map[string]role{}
	for r, words := range map[role]string{
		sourceRole: "source src from ego sender respondent nominator origin tail fromnode sourcenode nodefrom " +
			"startnode follower " +
			"networkcanvasegouuid",
		targetRole: "target dst tgt dest destination to alter alt receiver recipient nominee nomination friend " +
			"contact partner head " +
			"tonode targetnode nodeto endnode followee neighbor neighbour",
		nodeRole: "id name node vertex actor person people user label student pupil participant member household hh " +
			"sampled seed case " +
			"record subject individual uuid v",
	} {
		for word := range strings.FieldsSeq(words) {
			roles[word] = r
		}
	}
	return roles
}()

// columnName is a header cell without its case, punctuation, number and "id".
type columnName struct {
	stem             string
	role             role
	numbered, saysID bool
}

func letters(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, cell)
}

func parseColumnName(cell string) columnName {
	word := letters(cell)
	name := columnName{stem: word, numbered: hasDigit(cell)}
	for _, stem := range []string{word, strings.TrimSuffix(word, "id"), strings.TrimPrefix(word, "id"),
		strings.TrimSuffix(word, "name"), strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "number")} {
		// A bare v is too likely to be an id; R's V1 and V2 are not.
		if r := roles[stem]; r != unknownRole && (stem != "v" || name.numbered) {
			name.role, name.saysID = r, word == "id" || stem != word && strings.Contains(word, "id")
			break
		}
	}
	return name
}

func isIndexName(cell string) bool {
	return isWord(letters(cell), " unnamed index x row") && (!hasDigit(cell) || letters(cell) == "unnamed")
}

// isListName reports whether a name is a plural such as friends, whose values may run on to the right of its column.
func isListName(cell string) bool {
	return strings.HasSuffix(letters(cell), "s") && parseColumnName(cell).role == targetRole
}

// The usual names of columns, as their letters. A name only ever suggests a role, which the values must bear out.
const (
	groupWords    = "village villageid school schoolid classroom classid city site community group groupid hamlet district"
	totalWords    = "netsize numgiven networksize"
	rankWords     = "rank order slot position nominationrank nominationorder"
	relationWords = "relation relations relationship relationtype type kind layer network tietype edgetype question " +
		"interaction"
	waveWords  = "wave round period year visit phase timepoint redcapeventname eventname"
	askedWords = "sampled issampled responded respondent surveyed interviewed ego isego"
)

// responseName matches the names of columns that say who took part.
var responseName = regexp.MustCompile(`(?i)survey|respon|sampl|interview|consent|particip|complet|finish|answer|refus|absent`)

func isStrengthName(cell string) bool {
	return isWord(letters(cell), "weight value tie tied edge link strength count present")
}

package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/netio"
)

// People are those of one group who can be looked up. They are numbered by their places in IDs.
type People struct {
	IDs []string `json:"ids"`
	// Names is empty unless the roster has some.
	Names  []string `json:"names"`
	Roles  []Role   `json:"roles"`
	RoleOf []int    `json:"roleOf"`
	// Ties lists each observed tie once, with the person that it runs from.
	Ties     [][]int `json:"ties"`
	Directed bool    `json:"directed"`
	// Complete lists those whose observed ties are all here, and Limit says who they are. Both are empty for everyone.
	Complete []int  `json:"complete"`
	Limit    string `json:"limit"`
	// Likely starts with the Listed likeliest ties of the group, and has the PerPerson likeliest of each person.
	Likely    LikelyTies `json:"likely"`
	Listed    int        `json:"listed"`
	PerPerson int        `json:"perPerson"`
	// Drawn are those in the picture, and Colour names the attribute that it is coloured by at first.
	Drawn      []int       `json:"drawn"`
	Colour     string      `json:"colour"`
	Attributes []Attribute `json:"attributes"`
	Measures   []Measure   `json:"measures"`
	// Escaped gives the form in CSV of any text here that a spreadsheet would run.
	Escaped map[string]string `json:"escaped"`

	places map[graph.Node]int
}

// Role is a part that people had in the survey.
type Role struct {
	Name    string `json:"name"`
	About   string `json:"about"`
	Sampled bool   `json:"sampled"`
}

// LikelyTies are held by column, which compresses best.
type LikelyTies struct {
	Sources       []int    `json:"sources"`
	Targets       []int    `json:"targets"`
	Probabilities []number `json:"probabilities"`
	Reasons       []string `json:"reasons"`
}

// Attribute gives each person a value, or "" if they have none.
type Attribute struct {
	Name    string   `json:"name"`
	Numeric bool     `json:"numeric"`
	Values  []string `json:"values"`
}

// Measure gives each person an estimate.
type Measure struct {
	Name   string   `json:"name"`
	Title  string   `json:"title"`
	Values []number `json:"values"`
	Lows   []number `json:"lows"`
	Highs  []number `json:"highs"`
}

// people returns nil if a group has nobody to show.
func (r *results) people(g *group) *People {
	s := r.selectPeople(g)
	if g.Anonymous() || len(s.all) == 0 {
		return nil
	}
	p := &People{
		Names: []string{}, Attributes: []Attribute{}, Measures: []Measure{}, Escaped: map[string]string{},
		Roles: g.roles(), Directed: g.Dyads().Directed, PerPerson: r.perPerson, places: map[graph.Node]int{},
	}
	for place, v := range s.all {
		id, role := g.IDs.Name(v), 0
		if r.Anonymize {
			id = fmt.Sprint("Person ", place+1)
		}
		if len(p.Roles) > 1 && g.IsSampled(v) {
			role = 1
		}
		p.places[v], p.IDs, p.RoleOf = place, append(p.IDs, id), append(p.RoleOf, role)
	}
	p.Drawn = p.placesOf(s.drawn)
	p.addTies(g, s)
	p.addLikely(g, r.Anonymize)
	p.addMeasures(g, s)
	if !r.Anonymize {
		p.addAttributes(g, s)
	}
	if s.complete != nil {
		p.Complete = p.placesOf(slices.DeleteFunc(slices.Clone(s.all), func(v graph.Node) bool { return !s.complete[v] }))
		p.Limit = g.limit(len(p.Complete))
	}
	for _, text := range slices.Concat(p.IDs, p.Likely.Reasons, []string{g.name}) {
		if escaped := netio.EscapeFormula(text); escaped != text {
			p.Escaped[text] = escaped
		}
	}
	return p
}

// placesOf returns the rising places of those among some nodes who are in the page.
func (p *People) placesOf(nodes []graph.Node) []int {
	places := []int{}
	for _, v := range nodes {
		if place, found := p.places[v]; found {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return places
}

// label returns a node's id on the page, with any name.
func (p *People) label(v graph.Node) string {
	place := p.places[v]
	if len(p.Names) == 0 || p.Names[place] == "" {
		return p.IDs[place]
	}
	return p.IDs[place] + " (" + p.Names[place] + ")"
}

// roles returns the role of those not sampled, and then that of the sampled if the design has any.
func (g *group) roles() []Role {
	const unseen = "This person was not asked, so their only observed ties are those that respondents reported."
	switch traits := g.Traits(); {
	case traits.Census:
		return []Role{{About: "All of this person's ties were observed."}}
	case traits.Egocentric && traits.Adaptive:
		return []Role{
			{"not queried", "This person was not queried, so their only observed ties are those to people who were.", false},
			{"queried", "This person was queried, and listed their ties.", true},
		}
	case traits.Egocentric && (g.OneWay() || g.Dyads().Directed || g.Protocol().Symmetrised):
		return []Role{
			{"not asked", unseen, false},
			{"respondent", "This person answered. Some of those who did not might have named them too; " +
				"any that are listed here have this person among their own likeliest ties.", true},
		}
	case traits.Egocentric:
		return []Role{{"not asked", unseen, false}, {"respondent", "This person answered, and listed their ties.", true}}
	case traits.Referrals:
		return []Role{
			{"not recruited", "This person was not recruited, so none of their ties was seen.", false},
			{"respondent", "The only ties seen of a respondent are those to their recruiter and their recruits.", true},
		}
	case traits.ListsNodes:
		return []Role{
			{"not sampled", "This person was not sampled, and may have ties that were not seen.", false},
			{"sampled", "This person was sampled. These are the ties that the design shows of them.", true},
		}
	}
	return []Role{{About: "This person may have ties that were not seen."}}
}

func (g *group) limit(complete int) string {
	who := "those in the picture"
	if g.model != nil {
		who += " and in the list of likely ties"
	}
	return fmt.Sprintf("The page has room for the observed ties of %s of the %s people: %s. "+
		`"unsample nodes" and "unsample predict --per-node" cover everyone.`, comma(complete), comma(g.IDs.Len()), who)
}

func (p *People) addTies(g *group, s selection) {
	p.Ties = make([][]int, len(s.all))
	for place, u := range s.all {
		p.Ties[place] = p.placesOf(slices.DeleteFunc(slices.Clone(g.contacts(u)), func(v graph.Node) bool {
			if p.Directed && g.Graph.Has(u, v) {
				return !g.Has(u, v)
			}
			return p.places[v] < place
		}))
	}
}

// likeliestFirst orders links by score. In an anonymous page, neither equal scores nor the ends go by id.
func (g *group) likeliestFirst(links []link.Link) []link.Link {
	if g.rank == nil {
		return links
	}
	links = slices.Clone(links)
	for i, l := range links {
		if !g.Dyads().Directed && g.rank[l.U] > g.rank[l.V] {
			links[i].U, links[i].V = l.V, l.U
		}
	}
	slices.SortFunc(links, func(a, b link.Link) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), g.rank[a.U]-g.rank[b.U], g.rank[a.V]-g.rank[b.V])
	})
	return links
}

func (p *People) addLikely(g *group, anonymous bool) {
	p.Likely = LikelyTies{[]int{}, []int{}, []number{}, []string{}}
	if g.model == nil {
		return
	}
	listed := map[graph.Pair]bool{}
	for _, l := range g.top {
		listed[l.Pair] = true
	}
	others := slices.DeleteFunc(slices.Clone(g.ownTop), func(l link.Link) bool { return listed[l.Pair] })
	links := slices.Concat(g.likeliestFirst(g.top), g.likeliestFirst(others))
	p.Listed, p.Likely.Reasons = len(g.top), g.model.Explain(links, anonymous)
	for _, l := range links {
		p.Likely.Sources = append(p.Likely.Sources, p.places[l.U])
		p.Likely.Targets = append(p.Likely.Targets, p.places[l.V])
		p.Likely.Probabilities = append(p.Likely.Probabilities, number(l.Score))
	}
}

func (p *People) addMeasures(g *group, s selection) {
	if g.nodes == nil {
		return
	}
	rounded := func(x float64) number { return number(significant(x, 3)) }
	for i, name := range g.nodes.Names {
		m := Measure{Name: name, Title: lookUp(name).title}
		for _, v := range s.all {
			e := g.nodes.Of(v, i)
			m.Values = append(m.Values, rounded(e.Value))
			m.Lows, m.Highs = append(m.Lows, rounded(e.Low)), append(m.Highs, rounded(e.High))
		}
		p.Measures = append(p.Measures, m)
	}
}

func (p *People) addAttributes(g *group, s selection) {
	const mostAttributes, mostCategories = 12, 10
	valuesOf := func(column *graph.Attribute, numeric bool) []string {
		values := make([]string, len(s.all))
		for place, v := range s.all {
			switch level := column.Level(v); {
			case level == graph.Missing || !s.isComplete(v):
			case numeric:
				values[place] = fmt.Sprint(column.Numbers[level])
			default:
				values[place] = column.Levels[level]
			}
		}
		return values
	}
	names, others := splitNames(g.Network)
	for _, column := range names {
		p.Names = append(p.Names, make([]string, len(s.all)-len(p.Names))...)
		for place, value := range valuesOf(column, false) {
			p.Names[place] = strings.TrimSpace(p.Names[place] + " " + value)
		}
	}
	if g.Mode != nil {
		others = slices.DeleteFunc(others, func(column *graph.Attribute) bool { return column.Name == g.Mode.Name })
		others, p.Colour = slices.Insert(others, 0, g.Mode), g.Mode.Name
	}
	for _, column := range firstOf(others, mostAttributes) {
		numeric := column.Numbers != nil && len(column.Levels) > mostCategories
		p.Attributes = append(p.Attributes, Attribute{column.Name, numeric, valuesOf(column, numeric)})
	}
}

var nameHeading = regexp.MustCompile(`(?i)^((full|first|middle|last|given|family|sur|fore|nick|user|screen|display|` +
	`person|respondent|ego)[ _.-]?)?(name|label)$`)

// splitNames parts the roster's columns into those of people's names and the rest. Names are in the columns that are
// headed so, or else in the first column of text that is different for most people.
func splitNames(n graph.Network) (names, others []*graph.Attribute) {
	distinct := func(a graph.Attribute) bool { return a.Numbers == nil && 3*len(a.Levels) > 2*n.IDs.Len() }
	headed := func(a graph.Attribute) bool {
		return a.Numbers == nil && nameHeading.MatchString(a.Name) && (distinct(a) || !strings.EqualFold(a.Name, "label"))
	}
	fallback := -1
	if !slices.ContainsFunc(n.Attributes, headed) {
		fallback = slices.IndexFunc(n.Attributes, distinct)
	}
	for i, a := range n.Attributes {
		if headed(a) || i == fallback {
			names = append(names, &n.Attributes[i])
		} else {
			others = append(others, &n.Attributes[i])
		}
	}
	return names, others
}

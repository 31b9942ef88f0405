package netio

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
)

// referralSchema describes a respondent-driven sample, with a row for each respondent; -1 stands for none.
type referralSchema struct {
	// recruiter holds the id of who recruited a respondent. Or else own holds the coupon that they came with,
	// and coupons those that they were given to pass on.
	recruiter, own int
	coupons        []int
}

var (
	recruiterName = regexp.MustCompile(`^(id)?(recruiter|recruitedby|referrer|referredby)(id)?$`)
	couponName    = regexp.MustCompile(`coupon|voucher`)
)

// recogniseReferrals returns nil unless the design is one of referrals. It stops at such a table under another design.
func (l *loader) recogniseReferrals(t *table) (*referralSchema, error) {
	s, ignored := &referralSchema{recruiter: -1, own: -1}, l.ignored(t)
	for col, name := range t.header {
		switch word := letters(name); {
		case slices.Contains(ignored, col):
		case recruiterName.MatchString(word):
			s.recruiter = col
		case couponName.MatchString(word) && hasDigit(name):
			s.coupons = append(s.coupons, col)
		case couponName.MatchString(word) && (s.own < 0 || strings.Contains(word, "own")) && !t.holdsFlags(col):
			s.own = col
		}
	}
	found, traits := s.recruiter >= 0 || s.own >= 0 && s.coupons != nil, l.Design.Traits()
	switch {
	case l.fromFolder || !traits.Referrals && (!found || !traits.Egocentric || traits.Adaptive):
		return nil, nil
	case !traits.Referrals:
		column := t.nameOf(max(s.recruiter, s.own))
		return nil, t.errorf(0, "the column %s shows that respondents recruited each other, "+
			"which favours those with many ties; "+
			"give `design=rds`, or %s if they were drawn at random", column, mention("ignore", column))
	case len(l.Columns) > 0:
		chosen, err := t.chosenColumns(l.Columns, 2)
		if err != nil {
			return nil, err
		} else if len(chosen) == 2 {
			return &referralSchema{recruiter: chosen[1], own: -1}, nil
		}
		return &referralSchema{recruiter: -1, own: chosen[1], coupons: chosen[2:]}, nil
	case !found:
		return nil, t.errorf(0, "cannot tell who recruited whom; "+
			"give `columns=ID,RECRUITER` or `columns=ID,OWN_COUPON,COUPON1,COUPON2`; "+
			"the header has %s", t.listHeader())
	}
	return s, nil
}

var rdsatStart = regexp.MustCompile(`\A\s*RDS[ \t]*\r?\n[ \t]*\d+[ \t]+(\d{1,2})[ \t]+(\S+)([^\r\n]*)\r?\n([^\r\n]*)`)

// headRDSAT gives a file of RDSAT a header. Its second line has the numbers of respondents and coupons,
// the code for a missing value and the names of further variables.
func (l *loader) headRDSAT(in *input) {
	if in.typed != nil {
		return
	}
	head := in.first(readBuffer / 4)
	at := rdsatStart.FindSubmatchIndex(head)
	if at == nil {
		return
	}
	part := func(i int) string { return string(head[at[2*i]:at[2*i+1]]) }
	names, separator := []string{"id", "network.size", "own.coupon"}, " "
	coupons, _ := strconv.Atoi(part(1)) // the pattern admits only digits
	for i := range coupons {
		names = append(names, "coupon."+strconv.Itoa(i+1))
	}
	if strings.Contains(part(4), "\t") {
		separator = "\t"
	}
	names, in.format, in.blank = append(names, strings.Fields(part(3))...), "RDSAT", part(2)
	_, _ = in.Discard(at[8]) // those bytes are in the buffer
	in.from(io.MultiReader(strings.NewReader("\n"+strings.Join(names, separator)+"\n"), in.Reader))
}

// referral is what one respondent's row says of how they came.
type referral struct {
	code graph.Code
	line int
	// by is the recruiter's id or the respondent's own coupon, with the group.
	by string
}

func (l *loader) readReferrals(ctx context.Context, t *table, r *referralSchema) error {
	s, err := l.referralList(t, r)
	if err != nil {
		return err
	}
	var recruits []referral
	// issuers are the respondents who stand behind an id or a coupon.
	issuers, list := map[string][]referral{}, &nodeList{}
	s.visit = func(line int, code graph.Code, fields [][]byte) error {
		if list.has(code) {
			return l.errRepeated(t, list, code, line)
		}
		key := func(cell []byte) string {
			if l.isNobody(cell) || string(cell) == s.blank && r.recruiter < 0 {
				return ""
			}
			return l.labels.fold(t.groupAt(fields, s.group)) + groupMark + strings.TrimSuffix(string(cell), ".0")
		}
		l.meet(code, line)
		issued, by := r.coupons, r.own
		if r.recruiter >= 0 {
			issued, by = []int{s.id}, r.recruiter
		}
		for _, col := range issued {
			if coupon := key(fields[col]); !slices.ContainsFunc(issuers[coupon], func(other referral) bool {
				return other.code == code
			}) &&
				coupon != "" && (r.recruiter >= 0 || !isSeedMark(coupon)) {
				issuers[coupon] = append(issuers[coupon], referral{code: code, line: line})
			}
		}
		recruits = append(recruits, referral{code, line, key(fields[by])})
		return l.hold(t.name, int64(100*(1+len(issued))))
	}
	l.sampled, l.SampledFromSource, l.findings.Layout = list, false, "a table of referrals with a row for each respondent"
	if err := l.addNodes(ctx, list, t, s); err != nil {
		return err
	}
	return l.linkRecruits(t, r, recruits, issuers)
}

func (l *loader) referralList(t *table, r *referralSchema) (*listSchema, error) {
	s := &listSchema{answerColumns: l.answerColumns(t), key: -1, blank: t.blank, conditions: l.conditionsFor(t)}
	if s.total < 0 && l.Total == "" {
		if s.total = t.findAny("degree size"); s.total < 0 {
			return nil, t.errorf(0, "a referral sample needs each respondent's network size; name its column with `total`")
		}
	}
	s.Schema = l.newSchema(t, "ties", s.answerColumns)
	s.give(RecruiterRole, r.recruiter)
	s.give(CouponRole, append([]int{r.own}, r.coupons...)...)
	others := where(t.dataColumns(2), func(col int) bool { return s.Columns[col].Role == Unused })
	switch s.id = l.statedIDColumn(t, sampledTable); {
	case len(l.Columns) > 0:
		s.id, _ = t.column(l.Columns[0]) // it was found before
	case s.id < 0 && len(t.withRole(others, nodeRole, sourceRole)) == 0 && r.own >= 0 && len(t.cells(r.own)) == len(t.head):
		s.id = r.own
	case s.id < 0 && len(others) > 0:
		s.id = t.respondentColumn(others)
	}
	if s.id < 0 {
		return nil, t.errorf(0, "there is no column of respondents' ids; name it with `id-column`")
	}
	s.give(AttributeRole, others...)
	s.give(IDRole, s.id)
	links := append([]int{s.id, r.own}, r.coupons...)
	if r.recruiter >= 0 {
		links = []int{s.id, r.recruiter}
	}
	s.state("columns", t.refer(links...))
	return s, nil
}

func isSeedMark(key string) bool {
	_, mark, _ := strings.Cut(key, groupMark)
	return key == "" || isWord(strings.ToLower(mark), "seed s none 0 -1")
}

// linkRecruits adds a tie from each recruiter to each recruit. Whoever has no recruiter in the file is a seed.
func (l *loader) linkRecruits(t *table, r *referralSchema, recruits []referral, issuers map[string][]referral) error {
	var unknown []string
	redeemed, recruited := map[string]int{}, false
	for _, recruit := range recruits {
		_, by, _ := strings.Cut(recruit.by, groupMark)
		switch from := issuers[recruit.by]; {
		case len(from) > 1:
			return t.errorf(recruit.line,
				"the coupon %s was given out on both line %d and line %d, so its recruiter is not known; "+
					"correct one of them", by, from[0].line, from[1].line)
		case len(from) == 1:
			if before := redeemed[recruit.by]; before > 0 && r.recruiter < 0 {
				l.warnf("%s: the coupon %s was redeemed on both line %d and line %d; both count as recruits", t.name,
					by, before, recruit.line)
			}
			redeemed[recruit.by], recruited = recruit.line, true
			l.addTie(tieRow{Pair: graph.Pair{U: from[0].code, V: recruit.code}, line: int32(recruit.line)})
		case !isSeedMark(recruit.by) && (recruited || r.recruiter >= 0): // seeds come first, with coupons of their own
			unknown = append(unknown, by)
		}
	}
	if unknown != nil {
		l.warnf("%s: %d respondents count as seeds, since no row has their recruiter or gave out their coupon: %s",
			t.name, len(unknown), listSome(unknown))
	}
	return nil
}

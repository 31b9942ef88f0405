package fitted

// The constants of crawls, fitted to `bench -half tuning crawls`. Errors are the scales of t distributions.
var (
	CrawlSuccessiveShare = constant("crawl successive share", 0.75,
		"weight of successive sampling against the frontier's prediction, were no node named")
	CrawlUnnamedPower = constant("crawl unnamed power", 0.22,
		"power by which the degree of unnamed nodes grows with their excess over those just missed")
	CrawlBandwidth = constant("crawl bandwidth", 1.5, "of the kernel on degrees, in spreads of log degree")

	CrawlMissed = constant("crawl missed", 1.35,
		"nodes never named over their estimate, which assumes that all ties are equally easy to reach")
	WalkMissed       = constant("walk missed", 1.2, "the same for a walk that stores lists")
	CrawlMissedError = constant("crawl missed error", 0.3, "relative error of the nodes never named, in a long crawl")
	WalkMissedError  = constant("walk missed error", 0.15, "the same for a walk that stores lists")
	CrawlRecaptures  = constant("crawl recaptures", 25,
		"nodes named twice that count as one independent recapture, since they come in clusters")
	Unreachable        = constant("unreachable", 0.025, "share of a population that may have no path to a crawl")
	UnreachableUnknown = constant("unreachable unknown", 0.12, "the same, where no size is given to check it against")

	CrawlNoise = constant("crawl noise", 1.6, "error of the hidden ties over the standard error of the mean log degree")
	CrawlDrift = constant("crawl drift", 0.42, "their error over the spread of that mean between parts of the crawl")
	CrawlBias  = constant("crawl bias", 0.06, "their relative error in a long and steady crawl")
	CrawlGap   = constant("crawl gap", 0.7, "error of the ties over the gap between their two estimates")

	CrawlOutsideError = constant("crawl outside error", 0.4,
		"relative difference between the degrees inside and outside a crawl's range")
	SurveyDependence = constant("survey dependence", 1.5, "design effect of respondents who name the same people to interview")
	WalkModelShare   = constant("walk model share", 0.12,
		"share of a crawl's variance that a walk's strata leave at the least")
	CrawlLocalTies    = constant("crawl local ties", 0.5, "share of hidden ties that join nodes with a namer in common")
	CrawlAddedError   = constant("crawl added error", 0.35, "relative error of what hidden ties add to the eigenvalue")
	CrawlCoreError    = constant("crawl core error", 0.2, "relative error of the eigenvalue, were no tie seen")
	CrawlClosureError = constant("crawl closure error", 0.3, "relative error of clustering, were few ties seen")
)

// The constants of walks and referrals, fitted to `bench -half tuning crawls` and `referrals`.
var (
	WalkVisitShare    = constant("walk visit share", 0.33, "weight of a short walk's visits against its distinct nodes")
	ReferralTempering = constant("referral tempering", 0.6, "power of the weights in the default mean")
	ReferralCoreError = constant("referral core error", 0.3, "relative error of the eigenvalue from sizes alone")
)

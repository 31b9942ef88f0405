package fitted

// The constants of crawls, fitted to `bench -half tuning crawls`. Errors are the scales of t distributions.
var (
	CrawlSuccessiveShare = &Constant{"crawl successive share", 0.6,
		"weight of successive sampling against the frontier's prediction, were no node named"}
	CrawlUnnamedPower = &Constant{"crawl unnamed power", 0.15,
		"power by which the degree of unnamed nodes grows with their excess over those just missed"}
	CrawlBandwidth = &Constant{"crawl bandwidth", 1.2, "of the kernel on degrees, in spreads of log degree"}

	CrawlMissed = &Constant{"crawl missed", 1.35,
		"nodes never named over their estimate, which assumes that all ties are equally easy to reach"}
	WalkMissed       = &Constant{"walk missed", 1.2, "the same for a walk that stores lists"}
	CrawlMissedError = &Constant{"crawl missed error", 0.3, "relative error of the nodes never named, in a long crawl"}
	WalkMissedError  = &Constant{"walk missed error", 0.15, "the same for a walk that stores lists"}
	CrawlRecaptures  = &Constant{"crawl recaptures", 25,
		"nodes named twice that count as one independent recapture, since they come in clusters"}
	Unreachable = &Constant{"unreachable", 0.04, "share of a population that may have no path to a crawl"}

	CrawlNoise = &Constant{"crawl noise", 1.6, "error of the hidden ties over the standard error of the mean log degree"}
	CrawlDrift = &Constant{"crawl drift", 0.42, "their error over the spread of that mean between parts of the crawl"}
	CrawlBias  = &Constant{"crawl bias", 0.06, "their relative error in a long and steady crawl"}
	CrawlGap   = &Constant{"crawl gap", 0.7, "error of the ties over the gap between their two estimates"}

	CrawlOutsideError = &Constant{"crawl outside error", 0.25,
		"relative difference between the degrees inside and outside a crawl's range"}
	WalkModelShare    = &Constant{"walk model share", 0.3, "share of a crawl's variance that a walk's strata leave at the least"}
	CrawlLocalTies    = &Constant{"crawl local ties", 0.5, "share of hidden ties that join nodes with a namer in common"}
	CrawlAddedError   = &Constant{"crawl added error", 0.35, "relative error of what hidden ties add to the eigenvalue"}
	CrawlCoreError    = &Constant{"crawl core error", 0.2, "relative error of the eigenvalue, were no tie seen"}
	CrawlClosureError = &Constant{"crawl closure error", 0.3, "relative error of clustering, were few ties seen"}
)

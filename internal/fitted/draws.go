package fitted

// The constants of completed networks, and of the estimates over them.
var (
	AssistedShare = constant("assisted share", 0.35,
		"weight of the triangles that the link model expects at egos, beside those seen, in the clustering")
	FurtherCrossing = constant("further crossing", 0.15,
		"by what share the odds of crossing communities are higher for hidden ties than for those that placed the nodes")
	UsualEscape = constant("usual escape", 0.35,
		"prior chance that a tie ignores communities")
	ModelError = constant("model error", 1.5,
		"prior error of a statistic from the faults of the draws, in standard deviations of the draws")
)

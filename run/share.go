package run

// Share is one of several equal parts of a job's tasks. The zero value is the whole job.
// Tasks are the same however they are shared out, so the parts together give the same result.
type Share struct{ Index, Of int }

// Has reports whether a task belongs to the share, when tasks are dealt out in turn.
func (s Share) Has(task int) bool { return s.Of == 0 || task%s.Of == s.Index }

// Span returns the share's tasks, from lo up to hi, when n tasks are cut into runs.
func (s Share) Span(n int) (lo, hi int) {
	if s.Of == 0 {
		return 0, n
	}
	return n * s.Index / s.Of, n * (s.Index + 1) / s.Of
}

package sample

import "sync"

// derived holds what has been worked out from a sample, which its padded copy shares.
type derived struct {
	original *Sample
	values   sync.Map
}

// Derive returns compute's result for the sample, which it works out once for each key. As with a context's values,
// the key should be of a type of the caller's own. compute is given the sample without its padding.
func Derive[T any](s *Sample, key any, compute func(*Sample) T) T {
	value, found := s.derived.values.Load(key)
	if !found {
		value, _ = s.derived.values.LoadOrStore(key, sync.OnceValue(func() T { return compute(s.derived.original) }))
	}
	return value.(func() T)()
}

// DerivePooled is Derive for what is worked out once from all the groups of the sample's survey.
func DerivePooled[T any](s *Sample, key any, compute func(groups []*Sample) T) T {
	return Derive(s.Peers()[0], key, func(first *Sample) T { return compute(first.Peers()) })
}

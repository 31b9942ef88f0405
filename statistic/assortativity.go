package statistic

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Assortativity is the correlation of the degrees at the two ends of a tie (Newman 2002).
// With direction, it is that of the sender's out-degree and the receiver's in-degree.
var Assortativity = &Term{
	about: about{name: "assortativity", scale: Signed, undefined: "the degrees at the ends of ties do not vary"},
	value: quick(assortativity),
}

func assortativity(s *Subject) float64 {
	out, in := s.rows()
	sent, received := out.Degrees(), in.Degrees()
	// A node is at the end of as many ties as its degree.
	senderMean, senderVariance := stat.PopMeanVariance(sent, sent)
	receiverMean, receiverVariance := stat.PopMeanVariance(received, received)
	if !(senderVariance > 1e-12*senderMean*senderMean && receiverVariance > 1e-12*receiverMean*receiverMean) {
		return math.NaN()
	}
	ofReceivers := make([]float64, len(sent))
	out.Multiply(s.Env.Cores(), ofReceivers, received)
	var arcs, products float64
	for v, degree := range sent {
		arcs += degree
		products += (degree - senderMean) * (ofReceivers[v] - degree*receiverMean)
	}
	return min(1, max(-1, products/arcs/math.Sqrt(senderVariance*receiverVariance)))
}

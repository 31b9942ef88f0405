package method

import (
	"testing"

	"github.com/unsample/unsample/link/linktest"
)

func TestConformance(t *testing.T) {
	for _, entry := range Table() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			method := entry.New(Options{})
			if method.Name() != entry.Name {
				t.Errorf("the method calls itself %q", method.Name())
			}
			linktest.Run(t, method)
		})
	}
}

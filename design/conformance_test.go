package design_test

import (
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/design/designtest"
)

func TestEveryDesignConforms(t *testing.T) {
	for _, d := range design.Table() {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel()
			designtest.Run(t, d)
		})
	}
}

package stata

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/unsample/unsample/sample/sampletest"
)

func FuzzParse(f *testing.F) {
	for _, path := range sampletest.Must(filepath.Glob("../../testdata/*.dta"))(f) {
		f.Add(sampletest.Must(os.ReadFile(path))(f))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := Parse(content)
		for row := 0; err == nil && row < file.Rows; row++ {
			for col := range file.Names {
				if cell := file.Cell(row, col); len(cell) > 3*len(content)+400 {
					t.Errorf("a file of %d bytes has a cell of %d", len(content), len(cell))
				}
			}
		}
	})
}

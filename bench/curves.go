package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// drawCurves writes an SVG of the mean ROC and precision-recall curves, a row for each case, and returns its path.
func (l *lab) drawCurves(t *tally, cases, methods []string) string {
	const side, gap = 240, 50
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`, 2*(side+gap)+150, len(cases)*(side+gap)+gap)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>`)
	for r, c := range cases {
		for panel, title := range []string{"recall against false positive rate", "precision against recall"} {
			fmt.Fprintf(&svg, `<g transform="translate(%d,%d)"><text y="-8">%s: %s</text><rect width="%d" height="%[5]d" fill="none" stroke="#888"/>`,
				gap/2+panel*(side+gap), gap+r*(side+gap), c, title, side)
			fmt.Fprintf(&svg, `<text x="-12" y="10">1</text><text x="-12" y="%d">0</text><text x="%d" y="%[1]d">1</text>`, side+12, side-6)
			for m, name := range methods {
				var points []string
				for i := 0; t.has("false", i, c, name); i++ {
					x, y := t.mean("false", i, c, name), float64(i+1)/50
					if panel == 1 {
						x, y = y, t.mean("precision", i, c, name)
					}
					points = append(points, fmt.Sprintf("%.1f,%.1f", side*x, side*(1-y)))
				}
				colour := fmt.Sprintf("hsl(%d,70%%,%d%%)", m*360/len(methods), 30+m%2*22)
				fmt.Fprintf(&svg, `<polyline points="%s" fill="none" stroke="%s" stroke-width="1.5"/>`, strings.Join(points, " "), colour)
				if panel == 1 && points != nil {
					fmt.Fprintf(&svg, `<text x="%d" y="%d" fill="%s">%s</text>`, side+12, 14+16*m, colour, name)
				}
			}
			svg.WriteString("</g>\n")
		}
	}
	path := filepath.Join(l.work, "curves.svg")
	check(os.WriteFile(path, []byte(svg.String()+"</svg>\n"), 0o666))
	return path
}

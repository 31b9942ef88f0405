package main

import (
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["crawl-cost"] = study{"time and memory of a crawl of a million nodes, against an ego sample", crawlCost}
}

// crawlCost queries a tenth of the nodes. -only picks commands.
func crawlCost(l *lab) {
	const network = "dcsbm-1000000-10"
	folder := func(how sample.Design) string {
		return l.folder(network+"-"+how.Name()+"-tenth", func() *sample.Sample {
			return draw(plain(l.network(network)), how, 0.1, 0)
		})
	}
	heading("Command", "Crawl", "CPU seconds", "Over an ego sample's", "MB", "Over an ego sample's")
	for _, command := range []string{"degrees", "predict", "stats"} {
		if !l.wants(command) {
			continue
		}
		ego := l.unsample(command, folder(design.Ego))
		for _, how := range []sample.Design{design.BreadthFirst, design.WalkCrawl} {
			o := l.unsample(command, folder(how))
			row(command, how.Name(), o.cpu, o.cpu/ego.cpu, o.megabytes, o.megabytes/ego.megabytes)
		}
	}
}

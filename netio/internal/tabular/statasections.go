package tabular

import (
	"cmp"
	"encoding/binary"
	"strconv"
)

type labelSets map[string]map[string]string

func (f *stataFile) addColumn(kind int) {
	f.columns = append(f.columns, stataColumn{kind: kind, offset: f.rowBytes})
	f.rowBytes += cmp.Or(stataSizes[kind], kind)
}

func (f *stataFile) readNames(c *cursor, size uint64) (names []string) {
	for range f.columns {
		names = append(names, f.text(c.take(size)))
	}
	return names
}

func (f *stataFile) readLabelNames(c *cursor, size uint64) {
	for i, name := range f.readNames(c, size) {
		f.columns[i].labelSet = name
	}
}

func (f *stataFile) readFormats(c *cursor, size uint64) {
	for i, format := range f.readNames(c, size) {
		f.columns[i].format = format
	}
}

func (f *stataFile) readData(c *cursor, rows uint64) {
	c.failed = c.failed || f.rowBytes == 0 || rows > uint64(len(c.content)/f.rowBytes)
	f.order, f.rows, f.data = c.order, int(rows), c.take(rows*uint64(f.rowBytes))
}

func (f *stataFile) readLabelSet(c *cursor, nameSize uint64, sets labelSets) {
	size := c.unsigned(4)
	name := f.text(c.take(nameSize))
	c.take(3)
	table := &cursor{content: c.take(size), order: c.order}
	count, textSize := table.unsigned(4), table.unsigned(4)
	offsets := cursor{content: table.take(4 * count), order: c.order}
	values := cursor{content: table.take(4 * count), order: c.order}
	texts := table.take(textSize)
	sets[name], c.failed = map[string]string{}, c.failed || table.failed
	const longestLabel = 1000
	for i := uint64(0); i < count && !c.failed; i++ {
		start := min(offsets.unsigned(4), textSize)
		sets[name][strconv.Itoa(values.signed())] = f.text(texts[start:min(start+longestLabel, textSize)])
	}
}

// parsePlain reads formats 113 to 115.
func (f *stataFile) parsePlain(c *cursor) labelSets {
	if f.release = int(c.unsigned(1)); c.unsigned(1) == 1 {
		c.order = binary.BigEndian
	}
	c.take(2)
	columns, rows := c.unsigned(2), c.unsigned(4)
	c.take(81 + 18) // a title and a time
	numeric := map[byte]int{251: byteKind, 252: intKind, 253: longKind, 254: floatKind, 255: doubleKind}
	for _, kind := range c.take(columns) {
		f.addColumn(cmp.Or(numeric[kind], int(kind)))
	}
	f.names = f.readNames(c, 33)
	formatSize := uint64(49)
	if f.release == 113 {
		formatSize = 12
	}
	c.take(2 * (columns + 1)) // the sort order
	f.readFormats(c, formatSize)
	f.readLabelNames(c, 33)
	c.take(81 * columns) // descriptions
	for more := true; more; {
		more = c.unsigned(1) != 0
		c.take(c.unsigned(4))
	}
	f.readData(c, rows)
	sets := labelSets{}
	for c.more() {
		f.readLabelSet(c, 33, sets)
	}
	return sets
}

// parseTagged reads the formats from 117 on.
func (f *stataFile) parseTagged(c *cursor) labelSets {
	c.expect(taggedStart + "<header><release>")
	f.release, _ = strconv.Atoi(string(c.take(3))) // the next tag then fails too
	if c.expect("</release><byteorder>"); string(c.take(3)) == "MSF" {
		c.order = binary.BigEndian
	}
	columnsSize, rowsSize, titleSize, nameSize, formatSize := 2, 8, 2, uint64(129), uint64(57)
	switch f.release {
	case 117:
		rowsSize, titleSize, nameSize, formatSize = 4, 1, 33, 49
	case 119, 121:
		columnsSize = 4
	}
	c.expect("</byteorder><K>")
	columns := c.unsigned(columnsSize)
	c.expect("</K><N>")
	rows := c.unsigned(rowsSize)
	c.expect("</N><label>")
	c.take(c.unsigned(titleSize))
	c.expect("</label><timestamp>")
	c.take(c.unsigned(1))
	c.expect("</timestamp></header><map>")
	var places [14]uint64
	for i := range places {
		places[i] = c.unsigned(8)
	}
	section := func(place int, tag string) {
		c.at = places[place]
		c.expect(tag)
	}

	section(2, "<variable_types>")
	for i := uint64(0); i < columns && !c.failed; i++ {
		const alias = 65525 // a view of another file, with no data here
		if kind := int(c.unsigned(2)); kind == alias {
			f.addColumn(0)
		} else {
			f.addColumn(kind)
		}
	}
	section(3, "<varnames>")
	f.names = f.readNames(c, nameSize)
	section(5, "<formats>")
	f.readFormats(c, formatSize)
	section(6, "<value_label_names>")
	f.readLabelNames(c, nameSize)
	section(9, "<data>")
	f.readData(c, rows)
	for section(10, "<strls>"); c.has("GSO"); {
		key := [2]uint64{c.unsigned(4), c.unsigned(rowsSize)}
		c.take(1)
		f.strLs[key] = f.text(c.take(c.unsigned(4)))
	}
	sets := labelSets{}
	for section(11, "<value_labels>"); c.has("<lbl>"); c.expect("</lbl>") {
		f.readLabelSet(c, nameSize, sets)
	}
	c.expect("</value_labels></stata_dta>")
	return sets
}

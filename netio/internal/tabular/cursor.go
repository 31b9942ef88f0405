package tabular

import (
	"bytes"
	"encoding/binary"
	"math"
)

// cursor reads on through a file. Past the end it sets failed, and gives nothing.
type cursor struct {
	content []byte
	at      uint64
	order   binary.ByteOrder
	failed  bool
}

func (c *cursor) take(n uint64) []byte {
	if size := uint64(len(c.content)); c.failed || c.at > size || n > size-c.at {
		c.failed = true
		return nil
	}
	c.at += n
	return c.content[c.at-n : c.at]
}

func (c *cursor) unsigned(size int) (x uint64) {
	for i, b := range c.take(uint64(size)) {
		if c.order == binary.BigEndian {
			x = x<<8 | uint64(b)
		} else {
			x |= uint64(b) << (8 * i)
		}
	}
	return x
}

// has steps over a tag if it comes next.
func (c *cursor) has(tag string) bool {
	return c.more() && bytes.HasPrefix(c.content[c.at:], []byte(tag)) && c.take(uint64(len(tag))) != nil
}

func (c *cursor) expect(tag string) { c.failed = !c.has(tag) }

func (c *cursor) signed() int    { return int(int32(c.unsigned(4))) }
func (c *cursor) float() float64 { return math.Float64frombits(c.unsigned(8)) }
func (c *cursor) more() bool     { return !c.failed && c.at < uint64(len(c.content)) }

package graph

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"

	"github.com/unsample/unsample/internal/mem"
)

// Code stands for an id while input is read, before nodes can be numbered.
// An even code is twice a small whole number; an odd one indexes other text.
type Code = int32

// maxNumberDigits keeps a CodeSet of numbers under 25 MB.
const maxNumberDigits = 8

// NumberCode returns the code of an id that is a small whole number written
// without sign or leading zeros. Such ids need no Interner.
func NumberCode(id []byte) (Code, bool) {
	if len(id) == 0 || len(id) > maxNumberDigits || id[0] == '0' && len(id) > 1 {
		return 0, false
	}
	var value Code
	for _, c := range id {
		if c-'0' > 9 {
			return 0, false
		}
		value = 10*value + Code(c-'0')
	}
	return 2 * value, true
}

// WholeCode is NumberCode for an id that is given as a number.
func WholeCode(id int64) (Code, bool) { return Code(2 * id), uint64(id) < 1e8 }

// Interner gives each distinct id a Code. The zero value is ready to use.
type Interner struct {
	// An open-addressing table without pointers: millions of ids would make a
	// map of strings several times slower, and burden the collector.
	slots []internSlot
	text  []byte
	ends  []int
}

type internSlot struct {
	head  uint64 // the first eight bytes, which settle most look-ups without touching text
	check uint32 // the hash, with the length (up to 15) in its low bits
	code  Code   // 0 when the slot is free
}

var internSeed = maphash.MakeSeed()

func newSlot(id []byte) internSlot {
	var head [8]byte
	copy(head[:], id)
	return internSlot{
		head:  binary.BigEndian.Uint64(head[:]),
		check: uint32(maphash.Bytes(internSeed, id))&^15 | uint32(min(len(id), 15)),
	}
}

func (in *Interner) home(s internSlot) int { return int(uint64(s.check) * uint64(len(in.slots)) >> 32) }

// Code returns the code of id.
func (in *Interner) Code(id []byte) Code {
	if code, ok := NumberCode(id); ok {
		return code
	}
	in.reserve(1)
	return in.place(id, newSlot(id))
}

// TextCodes sets dst to the codes of ids, none of which has a NumberCode. It
// is faster than Code one by one, because their cache misses overlap.
func (in *Interner) TextCodes(dst []Code, ids [][]byte) {
	const batch = 64
	var slots [batch]internSlot
	for lo := 0; lo < len(ids); lo += batch {
		some := ids[lo:min(lo+batch, len(ids))]
		in.reserve(len(some))
		for i, id := range some {
			slots[i] = newSlot(id)
		}
		for i := range some {
			dst[lo+i] = in.slots[in.home(slots[i])].code
		}
		for i, id := range some {
			dst[lo+i] = in.place(id, slots[i])
		}
	}
}

func (in *Interner) place(id []byte, want internSlot) Code {
	for at := in.home(want); ; at = (at + 1) & (len(in.slots) - 1) {
		slot := &in.slots[at]
		if slot.code == 0 {
			want.code = Code(2*len(in.ends) + 1)
			in.text = append(in.text, id...)
			in.ends = append(in.ends, len(in.text))
			*slot = want
			return want.code
		}
		if slot.check == want.check && slot.head == want.head &&
			(len(id) <= 8 || string(in.bytesOf(slot.code)) == string(id)) {
			return slot.code
		}
	}
}

func (in *Interner) reserve(more int) {
	if 2*(len(in.ends)+more) <= len(in.slots) {
		return
	}
	old := in.slots
	in.slots = mem.Make[internSlot](max(256, 2*len(old)))
	for _, slot := range old {
		if slot.code != 0 {
			at := in.home(slot)
			for in.slots[at].code != 0 {
				at = (at + 1) & (len(in.slots) - 1)
			}
			in.slots[at] = slot
		}
	}
}

func (in *Interner) span(code Code) (start, end int) {
	index := int(code >> 1)
	if index > 0 {
		start = in.ends[index-1]
	}
	return start, in.ends[index]
}

func (in *Interner) bytesOf(code Code) []byte {
	start, end := in.span(code)
	return in.text[start:end]
}

// Name returns the id that code stands for.
func (in *Interner) Name(code Code) string {
	if code&1 == 0 {
		return strconv.Itoa(int(code >> 1))
	}
	return string(in.bytesOf(code))
}

// Bytes returns the memory that the Interner holds.
func (in *Interner) Bytes() int64 { return int64(16*len(in.slots) + cap(in.text) + 8*cap(in.ends)) }

// CodeSet is a set of codes. The zero value is empty.
type CodeSet struct{ words []uint64 }

// Add puts code in the set.
func (s *CodeSet) Add(code Code) {
	word := int(code >> 6)
	if word >= len(s.words) {
		s.words = append(s.words, make([]uint64, word+1-len(s.words))...)
	}
	s.words[word] |= 1 << (code & 63)
}

// Remove takes code out of the set.
func (s *CodeSet) Remove(code Code) {
	if s.Has(code) {
		s.words[code>>6] &^= 1 << (code & 63)
	}
}

// Has reports whether code is in the set.
func (s *CodeSet) Has(code Code) bool {
	word := int(code >> 6)
	return word < len(s.words) && s.words[word]>>(code&63)&1 != 0
}

// Numbering turns codes into nodes.
type Numbering struct {
	IDs *IDs

	words         []uint64
	numbersBefore []Node // for each word of the set
	textNodes     []Node
}

const numberBits = 0x5555555555555555

// Number numbers the codes in the set, which must not change afterwards.
// Cost: linear for numbers, O(t log t) for t other ids.
func (in *Interner) Number(set *CodeSet) *Numbering {
	n := &Numbering{IDs: &IDs{}, words: set.words, numbersBefore: make([]Node, len(set.words))}
	for w, word := range set.words {
		n.numbersBefore[w] = Node(len(n.IDs.numbers))
		for rest := word & numberBits; rest != 0; rest &= rest - 1 {
			n.IDs.numbers = append(n.IDs.numbers, int32(w*64+bits.TrailingZeros64(rest))>>1)
		}
	}

	text := string(in.text)
	name := func(code Code) string {
		start, end := in.span(code)
		return text[start:end]
	}
	texts := make([]internSlot, 0, len(in.ends))
	for _, slot := range in.slots {
		if slot.code != 0 && set.Has(slot.code) {
			slot.check = uint32(len(name(slot.code)))
			texts = append(texts, slot)
		}
	}
	slices.SortFunc(texts, func(a, b internSlot) int {
		switch {
		case a.check != b.check:
			return cmp.Compare(a.check, b.check)
		case a.head != b.head:
			return cmp.Compare(a.head, b.head)
		}
		return compareIDs(name(a.code), name(b.code))
	})
	n.textNodes, n.IDs.texts = make([]Node, len(in.ends)), make([]string, len(texts))
	for i, slot := range texts {
		n.textNodes[slot.code>>1] = Node(len(n.IDs.numbers) + i)
		n.IDs.texts[i] = name(slot.code)
	}
	return n
}

// Node returns the node of a code that was in the set.
func (n *Numbering) Node(code Code) Node {
	if code&1 != 0 {
		return n.textNodes[code>>1]
	}
	below := n.words[code>>6] & numberBits & (1<<(code&63) - 1)
	return n.numbersBefore[code>>6] + Node(bits.OnesCount64(below))
}

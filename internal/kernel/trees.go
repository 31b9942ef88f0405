package kernel

// BlockRows is the number of rows that go through trees together. A block holds
// one byte for each row and feature, a feature at a time.
const BlockRows = 256

// SmallTreeLeaves is the most leaves whose values fit one vector.
const SmallTreeLeaves = 16

// SmallTree is a decision tree written as a sequence of splits. Every row starts
// in leaf 0, and split s moves some rows of one leaf to the new leaf s+1. All
// rows of a block can then take each split at once, without a branch.
type SmallTree struct {
	Values [SmallTreeLeaves]float32
	Splits [SmallTreeLeaves - 1]Split
	Count  int64
}

// Split moves the rows of a leaf whose feature is above the threshold.
type Split struct {
	// Offset is the feature's number times BlockRows.
	Offset          int32
	Leaf, Threshold uint8
	_               [2]uint8
}

// AddTrees adds the values of the trees for a block's rows to dst. Their features must all be in the block.
func AddTrees(dst *[BlockRows]float32, block []uint8, trees []SmallTree) {
	active.addTrees(dst[:], block, trees)
}

// AddRamp adds slope times the amount by which a feature of a block exceeds floor to dst.
func AddRamp(dst *[BlockRows]float32, column []uint8, floor, slope float32) {
	active.addRamp(dst[:], column[:BlockRows], floor, slope)
}

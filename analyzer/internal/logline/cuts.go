package logline

// cuts finds where the lines of a paste end. Of two scanners that read one text, only the first has to search.
type cuts struct {
	// found is nil for a scanner that reads alone. Otherwise it holds the lengths that the follower has yet to take.
	found   *[]int32
	follows bool
}

// Follow makes the scanner take over the leader's work on a paste. It must read the same text, and stay behind.
func (s *Scanner) Follow(leader *Scanner) {
	found := new([]int32)
	leader.cuts, s.cuts = cuts{found: found}, cuts{found: found, follows: true}
}

// next returns the length of the first original line in text.
func (c cuts) next(text []byte) int {
	if c.follows && len(*c.found) > 0 {
		length := int((*c.found)[0])
		*c.found = (*c.found)[1:]
		return min(length, len(text)) // the file may have changed between the readings
	}
	length := pastedLineEnd(text)
	if c.found != nil && !c.follows {
		*c.found = append(*c.found, int32(length))
	}
	return length
}

package logline

import "math"

// RememberNothing makes the scanner parse every line.
func (s *Scanner) RememberNothing() { s.outgrown = math.MaxInt }

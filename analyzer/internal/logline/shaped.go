package logline

import "github.com/leadline-ci/leadline/analyzer/internal/simd"

// This file parses the scanner's records, by their memos where it can.

// Next returns the next record, or nil at the end of the input or on an error.
func (s *Scanner) Next() *Record {
	in := &s.input
	// Most lines are one record as they stand, and are known by the shape that they have in the input.
	if s.inLine || in.taken == in.count && !s.shapeAhead() {
		return s.nextParsed()
	}
	next := in.shaped[in.taken%uint(len(in.shaped))]
	in.taken++
	m := s.memos.find(next.Shape)
	if m.shape != next.Shape || m.length >= shortestPaste {
		return s.nextUnusual(m, next.Shape)
	}
	line := in.buffer[in.from:next.End]
	if in.from = next.End + 1; m.coloured {
		stripColours(line)
	}
	s.countLine()
	s.emit(line[:m.length]).recall(m)
	return &s.record
}

func (s *Scanner) shapeAhead() bool {
	s.growMemos()
	return s.bare && s.memos != nil && s.input.shapeAhead(s.memos)
}

func (s *Scanner) growMemos() {
	if s.seq >= s.outgrown {
		s.memos, s.outgrown = memosFor(s.seq)
	}
}

// nextUnusual is Next for a line whose shape is new, or that may be a paste whatever its shape: a date's digits tell whether it is a header.
func (s *Scanner) nextUnusual(m *memo, shape uint64) *Record {
	line, coloured := s.input.nextUsual()
	switch {
	case line == nil:
		s.parse(s.nextOfAny())
	case s.startsPaste(line):
		s.parse(s.emit(s.nextPart()))
	case m.shape == shape:
		s.emit(line).recall(m)
	default:
		m.remember(s.emit(line), shape, coloured)
	}
	return &s.record
}

func (s *Scanner) nextParsed() *Record {
	s.growMemos()
	rec := s.NextUnparsed()
	if rec != nil {
		s.parse(rec)
	}
	return rec
}

func (s *Scanner) parse(rec *Record) {
	if s.memos == nil {
		rec.parse(rec.Text)
		return
	}
	seed := memoSeed
	if rec.Pasted {
		seed = pastedSeed // readers take it differently
	}
	// Nothing fetches this slot ahead, so it is one of few, which stay in the cache.
	shape := simd.Shape(simd.View(rec.Text), seed)
	if m := s.memos[:cachedMemos].find(shape); m.shape == shape {
		rec.recall(m)
	} else {
		m.remember(rec, shape, false)
	}
}

package fold

import (
	"cmp"
	"slices"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// maxLoops is how many of the latest loops are kept, and how many of the longest.
	maxLoops     = 10
	loopsPerStep = 4
)

// NewLoop starts a loop, which its reader must close. After that the loop may be reused, unless the reader has retained it.
func (b *Builder) NewLoop(name string, kind LoopKind) *Loop {
	loop := pop(&b.spares.loops)
	loop.Name, loop.Kind, loop.Artifact, loop.spares, loop.holders = name, kind, b.Artifact, &b.spares, 1
	if b.owners != nil {
		loop.Retain()
	}
	return loop
}

// Fold notes that loop stands for rec.
func (b *Builder) Fold(rec *logline.Record, loop *Loop) {
	loop.Touch(rec.Line, rec.Part)
	b.FoldRange(rec.Seq, rec.Seq, loop)
}

// CloseLoop ends a loop and files it under the current step.
func (b *Builder) CloseLoop(loop *Loop, outcome report.Outcome) {
	loop.close(outcome)
	if loop.Rounds > 0 && !loop.leftBehind {
		b.fileUnderStep(loop)
	}
	if loop.Worthwhile() {
		b.fileUnderLog(loop)
	}
	b.drop(loop)
}

// fileUnderStep gives up repeating text before a loop that a reader knows.
func (b *Builder) fileUnderStep(loop *Loop) {
	if loops := b.step.Loops; len(loops) == loopsPerStep {
		oldest := max(slices.IndexFunc(loops, func(l *Loop) bool { return l.Kind == Repeats }), 0)
		b.drop(loops[oldest])
		b.step.Loops = slices.Delete(loops, oldest, oldest+1)
	}
	b.step.Loops = append(b.step.Loops, loop.Retain())
}

func (b *Builder) fileUnderLog(loop *Loop) {
	b.LoopCount++
	if b.Loops = append(b.Loops, loop.Retain()); len(b.Loops) <= maxLoops {
		return
	}
	b.longest = append(b.longest, b.Loops[0])
	b.Loops = slices.Delete(b.Loops, 0, 1)
	if len(b.longest) > maxLoops {
		shortest := slices.Index(b.longest, slices.MinFunc(b.longest, func(x, y *Loop) int { return cmp.Compare(x.Rounds, y.Rounds) }))
		b.drop(b.longest[shortest])
		b.longest = slices.Delete(b.longest, shortest, shortest+1)
	}
}

// Retain adds a holder to the loop, and returns it.
func (l *Loop) Retain() *Loop {
	l.holders++
	return l
}

// drop takes one holder from a loop. After the last, its memory is reused.
func (b *Builder) drop(loop *Loop) {
	if loop.holders--; loop.holders == 0 {
		b.spares.keep(loop)
	}
}

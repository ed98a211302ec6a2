package format

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
)

// longestBlock bounds the lines that wait in memory for a verdict, since other programs print such rules too.
const longestBlock = 200_000

// countedName returns the name in what Kubernetes' suite prints after a spec's dot: {"msg":"PASSED name","total":…
func countedName(msg []byte) (name []byte, found bool) {
	const opening = `{"msg":"PASSED `
	if msg = bytes.TrimPrefix(msg, []byte("•")); !starts(msg, opening) {
		return nil, false
	}
	name = msg[len(opening):]
	if before, _, found := cut(name, `","total":`); found {
		return before, true
	}
	name, _, found = cut(name, `","completed":`)
	return name, found
}

// passedSpecs sums up each block of Ginkgo's that says its spec passed or was skipped.
// A block lies between two rules, and has its verdict first or last.
type passedSpecs struct {
	job *Job
	// first is the first record of the block under way, or of the marks of skipped specs before it. It is -1 outside a block.
	first int
	// dots and skips count those marks.
	dots, skips int
	block       specBlock
}

type specBlock struct {
	// lines counts those that are no marks.
	lines int
	// spoilt means that it has something that did not pass, or that part of it is missing.
	spoilt bool
	// unruled means that it follows the banner, so its output may be the suite's own.
	unruled bool
	// verdict is "passed" or "skipped" once a header has said so.
	verdict, seconds string
	// dotted is the record of a dot that follows output, or 0. What comes after it is not that spec's.
	dotted int
	// The spec's name may stand in four places.
	counted, announced string
	title, opening     title
}

// title gathers the lines of a name, up to the first blank one.
type title struct {
	// words has a space before each line.
	words         []byte
	lines         int
	located, done bool
}

// add takes a line. A title that opens a block ends at its place in the source.
func (t *title) add(rec *logline.Record, untilLocated bool) {
	const mostLines = 8
	if t.done = t.done || len(rec.Msg) == 0 || t.lines == mostLines || rec.Starts("STEP: ") || rec.Starts("[BeforeEach]") || rec.Time.Known() && rec.Starts("INFO: "); t.done {
		return
	}
	text, located := withoutLocation(rec.Msg)
	if len(text) > 0 {
		t.words, t.lines = append(append(t.words, ' '), logline.Clip(text, 1000)...), t.lines+1
	}
	t.located, t.done = t.located || located, located && untilLocated
}

// name returns the spec's name from the first place that has one.
func (b *specBlock) name() string {
	const longest = 300
	name := b.counted
	for _, t := range []*title{&b.title, &b.opening} {
		if name == "" && t.located {
			name = string(t.words)
		}
	}
	if name = SpecName(cmp.Or(name, b.announced)); len(name) > longest {
		return fold.Abridge(redact.Text(name), longest) // the boundary redacts too, but would miss half a secret
	}
	return name
}

// next returns an empty block that has this one's buffers.
func (b *specBlock) next() specBlock {
	return specBlock{title: title{words: b.title.words[:0]}, opening: title{words: b.opening.words[:0]}}
}

func trimPassedSpecs(j *Job) {
	p := &passedSpecs{job: j}
	j.trim(p, "-W", &p.first)
}

func (p *passedSpecs) read(rec *logline.Record) {
	switch {
	case rec.Pasted && rec.Line == 1 || rec.Stream != 0:
		p.first = -1 // the lines of a block cannot be told from the others
	case string(rec.Msg) == ginkgoRule && (rec.Indent < 2 || len(p.job.ginkgo.suites) != 1):
		p.endBlock(rec.Seq, true)
	case rec.Starts("Will run ") && has(rec.Msg, " specs"):
		*p = passedSpecs{job: p.job, first: rec.Seq + 1, block: specBlock{unruled: true}}
	case p.first < 0:
	case rec.Seq-p.first > longestBlock:
		p.first = -1
	case p.block.unruled && (rec.Starts("[BeforeEach] ") || rec.Starts("[It] ")):
		*p = passedSpecs{job: p.job, first: rec.Seq}
		p.readLine(rec)
	case rec.Starts("Ran ") && has(rec.Msg, " Specs in "), rec.Starts("Summarizing "):
		p.endBlock(rec.Seq-1, false)
		p.first = -1
	case rec.Starts("Running Suite: "):
		p.first = -1
	case (ends(rec.Msg, "•") || ends(rec.Msg, "S")) && len(bytes.Trim(rec.Msg, "•S")) == 0:
		p.readMarks(rec)
	default:
		p.readLine(rec)
	}
}

func (p *passedSpecs) readMarks(rec *logline.Record) {
	b, dots := &p.block, bytes.Count(rec.Msg, []byte("•"))
	p.dots, p.skips = p.dots+dots, p.skips+bytes.Count(rec.Msg, []byte("S"))
	if b.lines > 0 && dots > 0 {
		b.dotted = rec.Seq
	}
}

func (p *passedSpecs) readLine(rec *logline.Record) {
	b := &p.block
	if len(rec.Msg) == 0 {
		b.title.done = b.verdict != "" && b.title.lines > 0
		return
	}
	if name, found := countedName(rec.Msg); found {
		// Without a dot it follows the rule of a slow spec, which has been told.
		if rec.Starts("•") {
			b.counted, b.dotted, b.lines = string(name), rec.Seq, b.lines+1
			p.dots++
		}
		return
	}
	b.lines++
	_, _, failed := cutState(rec.Msg)
	switch {
	case isSpecHeader(rec):
		b.readHeader(rec)
	case failed, b.dotted > 0, rec.Starts("•"), rec.Starts("↺"), rec.Starts("... skipping "):
		b.spoilt = true
	case b.verdict != "":
		b.title.add(rec, false)
	case rec.Starts("[It] ") && b.announced == "":
		b.announced = string(rec.Rest)
		fallthrough
	default:
		b.opening.add(rec, true)
	}
}

// readHeader takes "• [8.750 seconds]", "• [SLOW TEST:8.750 seconds]", "[BeforeSuite] PASSED [8.750 seconds]", or that of a skipped spec.
// Any other spoils the block.
func (b *specBlock) readHeader(rec *logline.Record) {
	header := bytes.TrimSuffix(rec.Msg, []byte(" seconds]"))
	open := bytes.LastIndexByte(header, '[')
	seconds := bytes.TrimPrefix(header[open+1:], []byte("SLOW TEST:"))
	lead := bytes.TrimSuffix(bytes.TrimSuffix(header[:max(open, 0)], []byte("[SLOW TEST] ")), []byte(" "))
	node, nodePassed := bytes.CutSuffix(lead, []byte(" PASSED"))
	switch {
	case b.verdict != "", b.dotted > 0, len(seconds) == 0, len(bytes.Trim(seconds, "0123456789.")) > 0:
		b.spoilt = true
	case string(lead) == "•":
		b.verdict, b.seconds, b.counted = "passed", string(seconds), ""
	case nodePassed && starts(node, "[") && bytes.IndexByte(node, ']') == len(node)-1:
		b.verdict, b.seconds, b.counted = "passed", string(seconds), string(node)
	case starts(lead, "S [SKIPPED]"), starts(lead, "S [SKIPPING]"):
		b.verdict, b.seconds, b.counted = "skipped", string(seconds), ""
	default:
		b.spoilt = true
	}
}

// endBlock ends the block with record last. Marks of skipped specs alone are left to the next.
func (p *passedSpecs) endBlock(last int, another bool) {
	b, name := &p.block, ""
	if p.first >= 0 && !b.spoilt && (b.verdict != "" || b.dotted > 0) {
		name = b.name()
	}
	switch {
	case p.first < 0 || b.spoilt || b.unruled && b.lines > 0:
	case b.lines == 0 && p.dots == 0 && another && p.skips > 0:
		p.block = b.next()
		return
	case b.lines == 0 && p.dots+p.skips > 0:
		p.job.Dismiss(p.first, last, fmt.Sprintf("specs: %d passed, %d skipped", p.dots, p.skips))
	case b.verdict != "" && p.dots == 0:
		p.job.Dismiss(p.first, last, strings.TrimSuffix(b.verdict+" in "+b.seconds+"s: "+name, ": ")+p.others())
	case b.verdict == "" && b.dotted > 0 && p.dots == 1 && name != "":
		p.job.Dismiss(p.first, last, "passed: "+name+p.others())
	}
	*p = passedSpecs{job: p.job, first: last + 1, block: b.next()}
}

func (p *passedSpecs) others() string {
	if p.skips == 0 {
		return ""
	}
	return fmt.Sprintf(" (also skipped: %d)", p.skips)
}

// finish leaves the last block as it is, since the log ends before its rule.
func (p *passedSpecs) finish() {}

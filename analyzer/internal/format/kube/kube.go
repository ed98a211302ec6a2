// Package kube reads the Kubernetes objects and events that jobs dump.
//
// A list can run to tens of megabytes, and its parsed tree to many times that.
// So the text is first cut into items, by indentation or by brackets, and each
// is parsed alone. One bad item then costs only itself.
package kube

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/leadline-ci/leadline/analyzer/internal/artifact"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const (
	// MaxBytes is the limit to open a file with. It holds some eight thousand pods.
	MaxBytes = 64 << 20
	// maxObjectBytes is above the 1.5 MiB that Kubernetes stores.
	maxObjectBytes = 2 << 20
	// maxMarks bounds the tree of one object, going by the punctuation that can start a node.
	maxMarks = 100_000
	// maxWork bounds the marks of a whole file, and so the time. A real dump of MaxBytes has fewer.
	// Starting a parser counts as parserWork of them.
	maxWork    = 3_000_000
	parserWork = 20
	// maxKeptBytes bounds the result. Its last third is for unhealthy objects alone.
	maxKeptBytes = 24 << 20
	// maxFaults ends the reading of a file that is not what it was taken for.
	maxFaults = 100
)

// Read reads inflated YAML or JSON: an object, a list, or several of either.
// damage, which reads on from the file's name, says what could not be read,
// artifact.ErrTooLarge and ErrDamaged included. Only r's other errors are returned.
func Read(r io.Reader) (objects []Object, damage string, err error) {
	return read(r, collector{bulk: bulk, extract: node.object})
}

func read(r io.Reader, c collector) (objects []Object, damage string, err error) {
	text := decode(r)
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) && !artifact.IsFlaw(err) {
		return nil, "", err
	}
	if jsonStart.Match(start) {
		err = splitJSON(text, &c)
	} else {
		err = splitYAML(text, &c)
	}
	return c.result(err, "holds no Kubernetes objects")
}

var jsonStart = pattern.New(`^\s*[{\[]`)

// Note turns the damage that Read or ReadEventLog found in a file into a note for the report.
func Note(name, damage string) report.Note {
	if strings.Contains(damage, overLimit) {
		return report.Note{Kind: report.OverLimit, Artifact: name, Message: damage}
	}
	return report.Note{Kind: report.Damaged, Artifact: name, Message: damage}
}

const overLimit = "over the limit"

// decode returns UTF-8 without the characters that YAML refuses, or counts as line breaks where an editor would not.
func decode(r io.Reader) *bufio.Reader {
	const longestPiece = 32 << 10
	unwanted := runes.Predicate(func(r rune) bool {
		return (unicode.IsControl(r) && r != '\n' && r != '\t') || r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff'
	})
	toUTF8 := transform.NewReader(r, textunicode.BOMOverride(textunicode.UTF8.NewDecoder()))
	return bufio.NewReaderSize(transform.NewReader(toUTF8, runes.Remove(unwanted)), longestPiece)
}

// eachLine visits every line with its number, newline included, until visit returns false.
// A long line comes in several pieces.
func eachLine(text *bufio.Reader, visit func(piece []byte, number int, first bool) bool) error {
	for number, first := 1, true; ; {
		piece, err := text.ReadSlice('\n')
		if len(piece) > 0 && !visit(piece, number, first) {
			return nil
		}
		if first = err == nil; first {
			number++
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// A collector gathers the text of one piece at a time, and the objects in it.
type collector struct {
	// extract takes what is wanted of an object, which is nothing in bulk.
	extract func(node) Object
	bulk    map[string]map[string]bool

	objects    []Object
	kept, work int
	// itemKind is what a PodList and the like say of the objects from documentStart on.
	itemKind      string
	documentStart int

	text      []byte
	firstLine int

	sawText, sawList bool
	damage           string
	faults           int
}

// add appends to the piece being gathered, which keeps one byte more than is allowed.
func (c *collector) add(text []byte, line int) {
	if len(c.text) == 0 {
		c.firstLine = line
	}
	c.text = append(c.text, text[:min(len(text), maxObjectBytes+1-len(c.text))]...)
}

func (c *collector) fault(damage string) {
	if c.faults++; c.damage == "" {
		c.damage = damage
	}
}

func (c *collector) done() bool {
	return c.faults > maxFaults || c.work > maxWork || c.kept > maxKeptBytes
}

// flush parses the piece.
func (c *collector) flush() {
	text := c.text
	c.text = c.text[:0]
	if len(bytes.TrimSpace(text)) == 0 {
		return
	}
	c.sawText = true
	var document yaml.Node
	size := marks(text)
	c.work += parserWork + min(size, maxMarks)
	if len(text) > maxObjectBytes || size > maxMarks {
		c.fault(fmt.Sprintf("has an object at line %d that is %s of %d MiB or %d values", c.firstLine, overLimit, maxObjectBytes>>20, maxMarks))
	} else if err := yaml.Unmarshal(text, &document); err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		c.fault(fmt.Sprintf("has an object at line %d that is nested %s of 10000 levels", c.firstLine, overLimit))
	} else if err != nil {
		c.fault(fmt.Sprintf("has an object at line %d that is not valid YAML or JSON", c.firstLine))
	}
	for _, root := range document.Content {
		c.collect(node{root, &piece{linesBefore: c.firstLine - 1}})
	}
}

func marks(text []byte) (count int) {
	for _, mark := range []string{",", ":", "- ", "-\n", "?", "[", "{"} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

// collect takes an object, a run of items, or what is left of a list around them.
func (c *collector) collect(n node) {
	if n.at("metadata", "name").scalar() != "" {
		c.keepNode(n)
		return
	}
	c.sawList = c.sawList || n.at("items").Node != nil
	for _, list := range []node{n, n.at("items")} {
		if !list.is(yaml.SequenceNode) {
			continue
		}
		for _, content := range list.Content {
			if item := (node{content, n.piece}); item.at("metadata", "name").scalar() != "" {
				c.keepNode(item)
			}
		}
	}
	if kind, isList := strings.CutSuffix(n.at("kind").str(), "List"); isList {
		c.itemKind = kind
	}
}

// endDocument comes last, as a list may give its kind before its items or after them.
func (c *collector) endDocument() {
	for i := c.documentStart; i < len(c.objects); i++ {
		c.objects[i].Kind = cmp.Or(c.objects[i].Kind, c.itemKind)
	}
	c.itemKind, c.documentStart = "", len(c.objects)
}

func (c *collector) keepNode(n node) {
	n.piece.cost = 0
	object := c.extract(n)
	c.keep(object, n.piece.cost)
}

func (c *collector) keep(o Object, cost int) {
	if c.kept+cost > maxKeptBytes*2/3 {
		if c.damage == "" {
			c.damage = fmt.Sprintf("has objects %s of %d MiB in memory; healthy ones were left out first", overLimit, maxKeptBytes>>20)
		}
		if !o.Unhealthy() || c.kept > maxKeptBytes {
			return
		}
	}
	c.objects = append(c.objects, o)
	c.kept += cost
}

func (c *collector) result(err error, whenNone string) ([]Object, string, error) {
	c.endDocument()
	switch {
	case errors.Is(err, artifact.ErrTooLarge):
		c.damage = fmt.Sprintf("is %s of %d MiB; the rest was not read", overLimit, MaxBytes>>20)
	case errors.Is(err, artifact.ErrDamaged):
		c.damage = "is damaged gzip; only its start was read"
	case err != nil && !errors.Is(err, io.EOF):
		return nil, "", err
	case c.work > maxWork:
		c.damage = fmt.Sprintf("is %s of %d values; the rest was not read", overLimit, maxWork)
	case c.damage != "" || len(c.objects) > 0 || c.sawList:
	case c.sawText:
		c.damage = whenNone
	default:
		c.damage = "is empty"
	}
	return c.objects, c.damage, nil
}

package kube

import (
	"bufio"
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// bulk lists the members of each section that hold most of a dump's text and nothing that we read.
var bulk = map[string]map[string]bool{
	"metadata:": {"managedFields:": true, "annotations:": true},
	"spec:":     {"containers:": true, "initContainers:": true, "volumes:": true, "tolerations:": true, "affinity:": true},
	"status:":   {"images:": true},
}

// A yamlSplitter cuts block-style YAML at documents and at the items of a top-level list.
type yamlSplitter struct {
	*collector
	// itemIndent is the column of the list's dashes, or negative outside a list.
	itemIndent int
	// afterItemsKey is set between "items:" and its first item.
	afterItemsKey bool
	// bulkHere is the bulk of the section being read.
	bulkHere map[string]bool
	// skipping is set within bulk, whose lines are left blank to keep the numbering.
	skipping bool
}

func splitYAML(text *bufio.Reader, c *collector) error {
	s := yamlSplitter{collector: c, itemIndent: -1}
	wanted := true
	err := eachLine(text, func(piece []byte, number int, first bool) bool {
		if first {
			wanted = s.startLine(piece)
		}
		if wanted {
			c.add(piece, number)
		} else if first {
			c.add([]byte("\n"), number)
		}
		return !c.done()
	})
	c.flush()
	return err
}

// startLine ends the piece if the line starts another, and says whether the line is wanted.
func (s *yamlSplitter) startLine(line []byte) bool {
	content := bytes.TrimLeft(line, " ")
	indent := len(line) - len(content)
	content = bytes.TrimRight(content, " \t\n")
	if len(content) == 0 || content[0] == '#' {
		return !s.skipping
	}
	isItem := startsWithWord(content, "-")
	opensList := isItem && (s.afterItemsKey || (indent == 0 && len(bytes.TrimSpace(s.text)) == 0))
	s.afterItemsKey = false
	switch {
	case indent == 0 && (startsWithWord(content, "---") || startsWithWord(content, "...")):
		s.cut(-1)
		s.endDocument()
		return false
	case opensList, isItem && indent == s.itemIndent:
		s.cut(indent)
		// The item's first key stands two columns in.
		content, indent, isItem = bytes.TrimPrefix(content, []byte("- ")), indent+2, false
	case indent == 0 && s.itemIndent >= 0:
		s.cut(-1)
	}
	s.afterItemsKey = indent == 0 && string(content) == "items:"
	return s.outsideBulk(content, indent, isItem)
}

func (s *yamlSplitter) cut(itemIndent int) {
	s.flush()
	s.itemIndent, s.bulkHere, s.skipping = itemIndent, nil, false
}

// outsideBulk knows the two-column indentation that Kubernetes writes. Other text is all kept.
func (s *yamlSplitter) outsideBulk(content []byte, indent int, isItem bool) bool {
	if s.itemIndent >= 0 {
		indent -= s.itemIndent + 2
	}
	switch {
	case indent <= 0:
		s.bulkHere, s.skipping = s.bulk[string(content)], false
	case indent <= 2 && !isItem:
		s.skipping = indent == 2 && s.bulkHere[string(content)]
	default:
		return !s.skipping
	}
	return true
}

func startsWithWord(text []byte, word string) bool {
	return bytes.HasPrefix(text, []byte(word)) && (len(text) == len(word) || text[len(word)] == ' ')
}

// A jsonSplitter cuts JSON after each top-level value, and takes the items out of a list.
type jsonSplitter struct {
	*collector
	depth             int
	inString, escaped bool
	// itemDepth is the depth between the items of a list, or zero outside one.
	itemDepth int
	// before is the text of the list up to its items, set aside until they end.
	before     []byte
	beforeLine int
}

var (
	itemsKey = pattern.New(`"items"\s*:\s*\[$`)
	// The YAML parser reads all of JSON but \/ and the halves of a surrogate pair.
	jsonEscape = pattern.New(`\\(u[dD][89a-fA-F]..|.)`)
)

func splitJSON(text *bufio.Reader, c *collector) error {
	s := jsonSplitter{collector: c}
	err := eachLine(text, func(piece []byte, number int, _ bool) bool {
		for len(piece) > 0 && !c.done() {
			piece = piece[s.untilBracket(piece, number):]
		}
		return !c.done()
	})
	if s.itemDepth > 0 && len(c.text) == 0 {
		c.fault("is cut off before its end")
	}
	s.flushJSON()
	return err
}

// untilBracket takes in the text up to and including the next bracket, and returns its length.
func (s *jsonSplitter) untilBracket(text []byte, line int) int {
	n, bracket := s.scan(text)
	betweenItems := s.itemDepth > 0 && s.depth == s.itemDepth
	if !betweenItems {
		s.add(text[:n], line)
	}
	switch bracket {
	case '{', '[':
		if betweenItems {
			s.add(text[n-1:n], line)
		}
		s.open(bracket)
	case '}', ']':
		s.close(betweenItems)
	}
	return n
}

func (s *jsonSplitter) scan(text []byte) (n int, bracket byte) {
	for i, b := range text {
		switch {
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.inString, s.escaped = b != '"', b == '\\'
		case b == '"':
			s.inString = true
		case b == '{', b == '[', b == '}', b == ']':
			return i + 1, b
		}
	}
	return len(text), 0
}

func (s *jsonSplitter) open(bracket byte) {
	const keyReach = 64
	s.depth++
	if bracket == '[' && s.itemDepth == 0 && (s.depth == 1 || (s.depth == 2 && itemsKey.Match(s.text[max(0, len(s.text)-keyReach):]))) {
		s.itemDepth, s.sawList = s.depth, true
		s.before, s.beforeLine = append(s.before[:0], s.text...), s.firstLine
		s.text = s.text[:0]
	}
}

func (s *jsonSplitter) close(endsList bool) {
	s.depth = max(0, s.depth-1)
	if endsList {
		s.itemDepth = 0
		s.add(append(s.before, ']'), s.beforeLine)
	}
	if s.depth == s.itemDepth {
		s.flushJSON()
	}
	if s.depth == 0 {
		s.endDocument()
	}
}

func (s *jsonSplitter) flushJSON() {
	if len(s.text) <= maxObjectBytes && (bytes.Contains(s.text, []byte(`\u`)) || bytes.Contains(s.text, []byte(`\/`))) {
		s.text = jsonEscape.ReplaceAllFunc(s.text, yamlEscape)
	}
	s.flush()
}

func yamlEscape(escape []byte) []byte {
	switch {
	case escape[1] == '/':
		return escape[1:]
	case len(escape) > len(`\u`):
		return []byte(`\uFFFD`)
	}
	return escape
}

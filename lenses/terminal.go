package lenses

import (
	"bytes"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// style is an ANSI graphic rendition. Only the basic colours are used, which
// follow the terminal's own light or dark theme.
type style string

const (
	normal style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// minRoom is the least that a column of text is squeezed to on a narrow terminal.
const minRoom = 20

// span is text in one style. All text reaches the screen through a span, which disarms it.
type span struct {
	style style
	text  string
}

// screen lays text out for a terminal.
type screen struct {
	Options
	out bytes.Buffer
	// margin starts every line, and is painted already.
	margin string
	// row and lister are reused from one transition, and one loop, to the next.
	row    []byte
	lister transitionLister
}

func (s *screen) piped() bool { return s.Width <= 0 && !s.Color }

func (s *screen) paint(part span) string {
	text := printable(part.text)
	if !s.Color || part.style == normal || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + string(part.style) + "m" + text + "\x1b[0m"
}

// line never wraps, so that an address can be copied whole.
func (s *screen) line(parts ...span) {
	s.out.WriteString(s.margin)
	s.put(parts...)
	s.endLine()
}

func (s *screen) endLine() {
	s.out.Truncate(len(bytes.TrimRight(s.out.Bytes(), " ")))
	s.out.WriteByte('\n')
}

func (s *screen) put(parts ...span) {
	for _, part := range parts {
		s.out.WriteString(s.paint(part))
	}
}

func (s *screen) gap() { s.line() }

func (s *screen) heading(text string) {
	s.gap()
	s.hanging(nil, span{bold, text})
}

// room is the width left beside an indent, or zero when there is no limit.
func (s *screen) room(indent int) int {
	if s.Width <= 0 {
		return 0
	}
	return max(minRoom, s.Width-widthOf(s.margin)-indent)
}

// hanging writes lead and then body, whose further lines start under its first.
func (s *screen) hanging(lead []span, body ...span) {
	if s.piped() {
		s.plainRow(lead, body)
		return
	}
	indent := indentOf(lead)
	for _, row := range wrap(body, s.room(indent)) {
		s.line(append(lead[:len(lead):len(lead)], row...)...)
		lead = []span{{normal, strings.Repeat(" ", indent)}}
	}
}

// plainRow is hanging for a pipe, which takes no measuring and no copy.
func (s *screen) plainRow(lead, body []span) {
	s.out.WriteString(s.margin)
	s.put(lead...)
	start := s.out.Len()
	for _, part := range body {
		if words := oneLine(part.text); words != "" {
			if s.out.Len() > start {
				s.out.WriteByte(' ')
			}
			s.out.WriteString(words)
		}
	}
	s.endLine()
}

// indentOf is the width of a row's lead.
func indentOf(lead []span) (indent int) {
	for _, part := range lead {
		indent += widthOf(printable(part.text))
	}
	return indent
}

// path breaks only after a slash, so that no file's name is cut.
func (s *screen) path(indent int, path span) {
	lead, room, row := span{normal, strings.Repeat(" ", indent)}, s.room(indent), ""
	for segment := range strings.SplitAfterSeq(path.text, "/") {
		if row != "" && room > 0 && widthOf(row+segment) > room {
			s.line(lead, span{path.style, row})
			row = ""
		}
		row += segment
	}
	if row != "" {
		s.line(lead, span{path.style, row})
	}
}

// quote writes the input's own words on at most the given number of lines. It
// shortens the middle, as a wrapped error ends with what matters most.
func (s *screen) quote(indent int, text string, lines int) {
	lead := span{faint, strings.Repeat(" ", indent) + "│ "}
	room := s.room(indent + 2)
	text = oneLine(text)
	rows := wrap([]span{{normal, text}}, room)
	for keep := room * lines; len(rows) > lines; keep -= 4 {
		rows = wrap([]span{{normal, withoutMiddle(text, keep)}}, room)
	}
	for _, row := range rows {
		s.line(append([]span{lead}, row...)...)
	}
}

func withoutMiddle(text string, width int) string {
	const ellipsis = " … "
	total := widthOf(text)
	if total <= width {
		return text
	}
	head := width / 3
	tail := max(0, width-head-widthOf(ellipsis))
	return ansi.Truncate(text, head, "") + ellipsis + ansi.TruncateLeft(text, total-tail, "")
}

// wrap breaks at spaces only, unlike ansi.Wrap, which would also cut the names
// of nodes and pods at their hyphens. It returns at least one row.
func wrap(parts []span, room int) [][]span {
	if room == 0 {
		return [][]span{unwrapped(parts)}
	}
	p := paragraph{room: room, rows: [][]span{nil}}
	for _, part := range parts {
		for word := range strings.FieldsSeq(printable(part.text)) {
			p.addWord(span{part.style, word})
		}
	}
	return p.rows
}

// unwrapped spares a row without a limit the measuring of each word.
func unwrapped(parts []span) (row []span) {
	for _, part := range parts {
		switch words := oneLine(part.text); {
		case words == "":
		case len(row) == 0:
			row = append(row, span{part.style, words})
		case row[len(row)-1].style == part.style:
			row[len(row)-1].text += " " + words
		default:
			row = append(row, span{part.style, " " + words})
		}
	}
	return row
}

type paragraph struct {
	room, used int
	rows       [][]span
}

// addWord cuts only a word that no row could hold, and starts that where it is.
func (p *paragraph) addWord(word span) {
	width := widthOf(word.text)
	if p.used > 0 && p.used+1+width > p.room && (width <= p.room || p.used > p.room-minRoom) {
		p.newRow()
	}
	if p.used > 0 {
		word.text, width = " "+word.text, width+1
	}
	if p.used+width <= p.room {
		p.add(word)
		return
	}
	pieces := strings.Split(ansi.Hardwrap(strings.Repeat(" ", p.used)+word.text, p.room, true), "\n")
	p.add(span{word.style, pieces[0][p.used:]})
	for _, piece := range pieces[1:] {
		p.newRow()
		p.add(span{word.style, piece})
	}
}

func (p *paragraph) newRow() { p.rows, p.used = append(p.rows, nil), 0 }

func (p *paragraph) add(part span) {
	p.used += widthOf(part.text)
	row := &p.rows[len(p.rows)-1]
	if last := len(*row) - 1; last >= 0 && (*row)[last].style == part.style {
		(*row)[last].text += part.text
		return
	}
	*row = append(*row, part)
}

// widthOf counts a terminal's columns.
func widthOf(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-widthOf(text)))
}

func appendPadded(row []byte, text string, width int) []byte {
	row = append(row, text...)
	for range width - widthOf(text) {
		row = append(row, ' ')
	}
	return row
}

// flush writes what has been laid out, and forgets it.
func (s *screen) flush(w io.Writer) error {
	_, err := s.out.WriteTo(w)
	return err
}

package redact

import "strings"

// Printable is Text without the search for secrets. Text differs from it only where it has Mask.
func Printable(line string) string { return printable(line) }

// Needs says whether Text must see this printable line in order to redact those after it.
// One that it does not need comes out of the package's Text as it would have out of this one.
func (l *Lines) Needs(line string) bool {
	line = blanks.trimEnd(line)
	if l.Pending() || mayIntroduce(line[blanks.skip(line, 0):]) || strings.Contains(line, "PRIVATE KEY") {
		return true
	}
	// A time stamp or a log's header may stand before what mayIntroduce looks for.
	tail := before(line, len(line), 2*maxKey)
	if withArgument("", line) != "" || strings.Contains(tail, "login") || strings.Contains(tail, "machine") {
		return true
	}
	colon := strings.LastIndexByte(tail, ':')
	if colon < 0 {
		return false
	}
	key, value := tail[:quoteChars.skipBack(tail, colon)], strings.Trim(tail[colon+1:], ` ",`)
	return value == "" || isBlockHeader(value) || value[len(value)-1] == '{' ||
		strings.HasSuffix(key, "name") || strings.HasSuffix(key, "kind") || strings.HasSuffix(key, "apiVersion")
}

// Hide is Text for a line that has been through the package's Text already, and costs far less.
func (k *Known) Hide(line string) string {
	if hidden := k.hide(line); hidden != line {
		return Text(hidden)
	}
	return line
}

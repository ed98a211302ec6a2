package redact

import (
	"bytes"
	"strings"
)

// Lines redacts the consecutive lines of one log, and so also the secrets that span several:
// a private key, a container's variable, or a value below its key. The zero value is ready to use.
type Lines struct {
	key   openKey
	block block
	// name is the value of the last line, if its key was "name".
	name string
	// flag is the flag after which the last line's command was continued.
	flag string
}

// Text is the package's Text, for the next line of the log.
func (l *Lines) Text(line string) string {
	line = printable(line)
	if l.key.patience > 0 {
		line = l.key.mask(line)
	}
	line = Text(l.block.mask(line))
	if strings.Contains(line, "PRIVATE KEY") {
		l.key.noteBoundary(line)
	}
	// "- name: DB_PASSWORD" and the "value:" below it are read as one line.
	if l.name != "" {
		line = maskAfter(l.name+",", line, valueKeyAt(line))
	}
	if l.flag != "" {
		line = maskAfter(l.flag+" ", line, blanks.skip(line, 0))
	}
	l.remember(line)
	return line
}

// Pending reports whether the next line may hold a secret that only the lines above it reveal.
func (l *Lines) Pending() bool {
	return l.key.patience > 0 || l.block.kind != noBlock || l.name != "" || l.flag != ""
}

// MayIntroduce is a quick test for a trimmed line that could leave a secret pending.
// While none is, Lines need not see the lines that fail it.
func MayIntroduce(line []byte) bool {
	if len(line) == 0 {
		return false
	}
	switch line[len(line)-1] {
	case ':', '|', '>', '-', '+', '\\':
		return true
	}
	line = bytes.TrimPrefix(line, []byte("- "))
	return bytes.HasPrefix(line, []byte("name:")) || bytes.HasPrefix(line, []byte(`"name":`))
}

// maskAfter redacts line[from:] as if it followed lead, which holds no secret.
func maskAfter(lead, line string, from int) string {
	if rest, kept := strings.CutPrefix(Text(lead+line[from:]), lead); kept && rest != line[from:] {
		return line[:from] + rest
	}
	return line
}

func valueKeyAt(line string) int {
	key, _, _ := strings.Cut(upTo(line, 0, 2*maxKey), "value")
	return len(key)
}

var indentChars = newCharset(" \t-")

// remember reads a line from its end, since a time stamp or a log's header may stand before it.
func (l *Lines) remember(line string) {
	name := l.name
	l.name, l.flag = "", ""
	line = strings.TrimRight(line, " \t")
	if command, continued := strings.CutSuffix(line, ` \`); continued {
		if word := command[dotted.skipBack(command, len(command)):]; strings.HasPrefix(word, "--") {
			l.flag = word
		}
		return
	}
	tail := before(line, len(line), 2*maxKey)
	colon := strings.LastIndexByte(tail, ':')
	if colon < 0 {
		return
	}
	value := strings.Trim(tail[colon+1:], ` ",`)
	keyEnd := quoteChars.skipBack(line, len(line)-len(tail)+colon)
	keyStart := dotted.skipBack(line, keyEnd)
	key := line[keyStart:keyEnd]
	switch {
	case key == "name":
		l.name = value
	case l.block.kind != secretText && (value == "" || isBlockHeader(value)):
		if key == "value" && name != "" {
			key = name
		}
		column := quoteChars.skipBack(line, keyStart)
		if kind := blockKindOf(key, value); kind != noBlock {
			l.block = block{kind: kind, key: key, margin: indentChars.skipBack(line, column), column: column}
		}
	}
}

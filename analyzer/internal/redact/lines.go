package redact

import "strings"

// maxStrayLines is how many lines in a row may interrupt a private key: its own
// headers, or another writer's. After more, the key is taken to be cut off.
const maxStrayLines = 5

// Lines redacts the consecutive lines of one log, and so also the secrets that
// span several: a private key, or a container's variable. The zero value is ready to use.
type Lines struct {
	// patience is how many more stray lines it takes to end a key; zero outside one.
	patience int
	// afterFullLine means that the key's short last line may come next.
	afterFullLine bool
	// name is the value of the last line, if its key was "name".
	name string
}

// Text is the package's Text, for the next line of the log.
func (l *Lines) Text(line string) string {
	if l.patience > 0 {
		line = l.maskKeyLine(printable(line))
	}
	line = l.maskVariable(Text(line))
	if strings.Contains(line, "PRIVATE KEY") {
		l.noteBoundary(line)
	}
	return line
}

// maskVariable reads "- name: DB_PASSWORD" and the "value:" below it as if they were one line.
func (l *Lines) maskVariable(line string) string {
	name := l.name
	key, value, _ := strings.Cut(upTo(line, 0, 2*maxKey), ":")
	l.name = ""
	switch key = strings.Trim(key, ` -"`); {
	case key == "name":
		l.name = strings.Trim(value, ` ",`)
	case key == "value" && name != "":
		return strings.TrimPrefix(Text(name+","+line), name+",")
	}
	return line
}

func (l *Lines) noteBoundary(line string) {
	*l = Lines{}
	if begin := strings.LastIndex(line, pemBegin); begin > strings.LastIndex(line, pemEnd) {
		if _, isKey := keyBody(line, begin+len(pemBegin)); isKey {
			l.patience = maxStrayLines
		}
	}
}

// maskKeyLine keeps what surrounds the key, such as a timestamp before every line.
func (l *Lines) maskKeyLine(line string) string {
	if masked := maskAll(line, nextKeyLine); masked != line {
		*l = Lines{patience: maxStrayLines, afterFullLine: true}
		return masked
	}
	l.patience--
	body, _, _ := strings.Cut(line, pemEnd)
	end := len(strings.TrimRight(strings.TrimSuffix(strings.TrimRight(body, ` "',`), `\n`), " "))
	start := base64Chars.skipBack(line, end)
	if !l.afterFullLine || start == end || (end-start)%4 != 0 {
		return line
	}
	l.afterFullLine = false
	return line[:start] + Mask + line[end:]
}

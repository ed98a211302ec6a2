package redact

import (
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// Lines redacts the consecutive lines of one log, and so also the secrets that span several:
// a private key, a container's variable, or a value below its key. The zero value is ready to use.
type Lines struct {
	key   openKey
	block block
	// name is the value of the last line, if its key was "name".
	name string
	// value is the last line from valueColumn on, if its key stood there, was "value", and had no name above it.
	value       string
	valueColumn int
	// lead is the end of the last line, if the next goes on from it: a command's flag, or an entry of netrc.
	lead string
	// arguments is the end of a command that is printed as a list, an item to a line.
	arguments string
	// keyFollows means that kubeadm has announced its certificate key.
	keyFollows bool
	// inSecret means that the object which is being printed is a Secret.
	inSecret bool
	// pending means that one of the above, but for inSecret, bears on the next line.
	pending bool
	known   *Known
}

// Text is the package's Text, for the next line of the log.
func (l *Lines) Text(line string) string {
	line = printable(line)
	if l.key.patience > 0 {
		line = l.key.mask(line)
	}
	line = clean(l.block.mask(line, l.known), l.known)
	if strings.Contains(line, "PRIVATE KEY") {
		l.key.noteBoundary(line)
	}
	// "- name: DB_PASSWORD" and the "value:" below it are read as one line.
	if l.name != "" {
		line = maskAfter(l.name+",", line, valueKeyAt(line), l.known)
	}
	if l.lead != "" {
		line = maskAfter(l.lead+" ", line, afterStamp(line), l.known)
	}
	if l.arguments != "" {
		if item, start := listItem(line); item != "" {
			line = maskAfter(l.arguments, line, start, l.known)
		}
	}
	if l.keyFollows {
		if v := lastValue(line); hexDigits.all(v.of(line)) && v.end-v.start >= minKeyLine {
			line = maskAfter("--certificate-key ", line, v.start, l.known)
		}
	}
	l.remember(line)
	return line
}

// Append is Text for a line whose bytes will be reused. It adds the result to out.
func (l *Lines) Append(out, line []byte) []byte {
	out = append(out, l.Text(simd.View(line))...)
	l.detach()
	return out
}

// Pending reports whether the next line may hold a secret that only the lines above it reveal.
func (l *Lines) Pending() bool { return l.pending }

// Watches is asked of each line of a log, whose message is the line without its headers and indentation.
// It reports whether Shield must see the line, and costs most a glance at their ends.
func (l *Lines) Watches(message []byte) bool {
	return l.pending || mayIntroduce(simd.View(message))
}

// Shield returns the line redacted, if it holds a secret that only the lines above it reveal.
func (l *Lines) Shield(line []byte) (masked string, holds bool) {
	if l.pending {
		masked = l.Text(string(line))
		return masked, strings.Contains(masked, Mask)
	}
	l.skim(simd.View(line))
	return "", false
}

// skim is Text for a line whose own secrets do not matter, while none is pending. It keeps no part of the line.
func (l *Lines) skim(line string) {
	// The next line is read behind a continued one, which must then have lost its own secrets.
	if line = printable(line); strings.HasSuffix(blanks.trimEnd(line), `\`) || strings.Contains(line, "PRIVATE KEY") {
		l.Text(strings.Clone(line))
		return
	}
	l.remember(line)
	l.detach()
}

// detach copies what is remembered of a line whose bytes will be reused.
func (l *Lines) detach() {
	if l.pending {
		l.name, l.value, l.lead, l.block.key = strings.Clone(l.name), strings.Clone(l.value), strings.Clone(l.lead), strings.Clone(l.block.key)
	}
}

// mayIntroduce is a quick test for a trimmed line that could leave a secret pending.
func mayIntroduce(line string) bool {
	return len(line) > 0 && (introducingEnds[line[len(line)-1]] || introducingStarts[line[0]]) && introduces(line)
}

var introducingStarts, introducingEnds = *newCharset(`-"nvkaml`), *newCharset(`:|>-+\{`)

func introduces(line string) bool {
	// Ginkgo and others rule lines off with dashes, more of them than end a PEM label.
	const rule = "------"
	if introducingEnds[line[len(line)-1]] {
		return len(line) < len(rule) || line[len(line)-len(rule):] != rule
	}
	starts := func(prefix string) bool {
		return len(line) >= len(prefix) && line[0] == prefix[0] && line[:len(prefix)] == prefix
	}
	if (starts("- ") || starts(`"`)) && len(line) <= maxKey && withArgument("", line) != "" {
		return true
	}
	if starts("- ") {
		line = line[len("- "):]
	}
	return starts("name:") || starts(`"name":`) || starts("value:") || starts(`"value":`) || starts("kind:") || starts("apiVersion:") || starts("machine ") || starts("login ")
}

// maskAfter redacts line[from:] as if it followed lead, which holds no secret.
func maskAfter(lead, line string, from int, known *Known) string {
	if rest, kept := strings.CutPrefix(clean(lead+line[from:], known), lead); kept && rest != line[from:] {
		return line[:from] + rest
	}
	return line
}

var stampChars = newCharset(digitChars + "-/:.,TZ+[]")

// afterStamp returns where a line's words start, behind the date and time that a CI system may have put before them.
func afterStamp(line string) int {
	const shortest = len("00:00:00")
	at := blanks.skip(line, 0)
	for {
		end := stampChars.skip(line, at)
		if end-at < shortest || !blanks.at(line, end) || digits.all(line[at:end]) {
			return at
		}
		at = blanks.skip(line, end)
	}
}

// valueKeyAt returns the place of the key "value" near a line's start, or else the line's end.
func valueKeyAt(line string) int {
	if at := strings.Index(upTo(line, 0, 2*maxKey), "value"); at >= 0 {
		return at
	}
	return len(line)
}

var indentChars, valueFraming = newCharset(" \t-"), newCharset(` ",`)

func (l *Lines) remember(line string) {
	l.readEnd(line)
	l.pending = l.key.patience > 0 || l.block.kind != noBlock || l.name != "" || l.value != "" || l.lead != "" || l.arguments != "" || l.keyFollows
}

// readEnd reads a line from its end, since a time stamp or a log's header may stand before it.
func (l *Lines) readEnd(line string) {
	name, above, aboveColumn, lead := l.name, l.value, l.valueColumn, l.lead
	line = blanks.trimEnd(line)
	l.name, l.value, l.lead, l.keyFollows = "", "", "", strings.HasSuffix(line, "certificate key:")
	if l.known != nil && len(line) < maxKnown {
		if at := valueKeyAt(line); strings.HasPrefix(line[at:], "value") && !urlSafe.at(line, at-1) && (name == "" || strings.HasSuffix(line[:at], "- ")) {
			l.value, l.valueColumn = line[at:], at
		}
	}
	l.arguments = withArgument(l.arguments, line)
	if command, continued := strings.CutSuffix(line, ` \`); continued {
		if word := command[dotted.skipBack(command, len(command)):]; strings.HasPrefix(word, "--") {
			l.lead = word
		} else {
			command = lead + " " + strings.TrimSpace(before(command, len(command), commandReach))
			l.lead = strings.ToValidUTF8(before(command, len(command), commandReach), "")
		}
		return
	}
	tail := before(line, len(line), 2*maxKey)
	if endsInNetrcEntry(tail) {
		l.lead = "login user"
		return
	}
	if strings.HasSuffix(line, "{") && strings.Contains(tail, "v1.") {
		l.inSecret = printsSecret(tail) || l.inSecret && !strings.Contains(tail, "v1.ConfigMap")
	}
	colon := lastIn(tail, &colonSet)
	if colon < 0 {
		return
	}
	value := valueFraming.trimEnd(tail[valueFraming.skip(tail, colon+1):])
	keyEnd := quoteChars.skipBack(line, len(line)-len(tail)+colon)
	keyStart := dotted.skipBack(line, keyEnd)
	key := line[keyStart:keyEnd]
	switch {
	case key == "name":
		// It is too late to mask a value above its name here, but not to learn it. A dash starts another variable.
		if l.name = value; above != "" && aboveColumn == keyStart && !strings.HasSuffix(line[:keyStart], "- ") {
			clean(l.name+","+above, l.known)
		}
	case key == "kind", key == "apiVersion":
		l.inSecret = value == "Secret"
	case l.block.kind != secretText && (value == "" || isBlockHeader(value) || strings.HasSuffix(value, "{")):
		if key == "value" && name != "" {
			key = name
		}
		column := quoteChars.skipBack(line, keyStart)
		if kind := blockKindOf(key, value, l.inSecret); kind != noBlock {
			l.block = block{kind: kind, key: key, margin: indentChars.skipBack(line, column), column: column}
		}
	}
}

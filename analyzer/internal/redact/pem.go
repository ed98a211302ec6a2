package redact

import "strings"

const (
	pemDashes = "-----"
	pemBegin  = pemDashes + "BEGIN "
	pemEnd    = pemDashes + "END "
	// minKeyLine is shorter than a full line of PEM, and longer than a word.
	minKeyLine = 32
)

// keyBody returns where the key starts, if the label at i is a private key's.
func keyBody(s string, i int) (int, bool) {
	const maxLabel = 40
	label, _, closed := strings.Cut(upTo(s, i, maxLabel)[i:], pemDashes)
	return i + len(label) + len(pemDashes), closed && strings.Contains(label, "PRIVATE KEY")
}

// privateKey finds a PEM key that lies on one line, whole or cut off.
func privateKey(s string, anchor span) span {
	start, isKey := keyBody(s, anchor.end)
	if !isKey {
		return span{}
	}
	body, _, _ := strings.Cut(s[start:], pemDashes)
	if strings.HasPrefix(s[start+len(body):], pemEnd) && body != Mask {
		return span{start, start + len(body)}
	}
	end := 0
	for run := nextKeyLine(body, 0); run.end > 0; run = nextKeyLine(body, end) {
		end = run.end
	}
	return span{start, start + end}
}

func nextKeyLine(s string, from int) span {
	for start := from; start < len(s); start++ {
		end := base64Chars.skip(s, start)
		if end-start >= minKeyLine {
			return span{start, end}
		}
		start = end
	}
	return span{}
}

// loneKeyLine finds a line that is nothing but a full line of PEM or of an OpenSSH key. A loop or
// the tail of a log shows it without the label above it, so a certificate's is masked too.
func loneKeyLine(s string, from int) span {
	const pemWidth, opensshWidth = 64, 70
	if from > 0 || !base64Chars.at(s, len(s)-pemWidth) || !base64Chars.at(s, len(s)-1) {
		return span{}
	}
	start := blanks.skip(s, from)
	line := s[start:]
	if (len(line) != pemWidth && len(line) != opensshWidth) || !base64Chars.all(line) || !mixesCasesAndDigits(line) {
		return span{}
	}
	return span{start, len(s)}
}

// maxStrayLines is how many lines in a row may interrupt a private key: its own
// headers, or another writer's. After more, the key is taken to be cut off.
const maxStrayLines = 5

// openKey follows a private key from line to line.
type openKey struct {
	// patience is how many more stray lines it takes to end a key; zero outside one.
	patience int
	// afterFullLine means that the key's short last line may come next.
	afterFullLine bool
}

func (k *openKey) noteBoundary(line string) {
	*k = openKey{}
	if begin := strings.LastIndex(line, pemBegin); begin > strings.LastIndex(line, pemEnd) {
		if _, isKey := keyBody(line, begin+len(pemBegin)); isKey {
			k.patience = maxStrayLines
		}
	}
}

// mask keeps what surrounds the key, such as a timestamp before every line.
func (k *openKey) mask(line string) string {
	if masked := maskAll(line, nextKeyLine, nil); masked != line {
		*k = openKey{patience: maxStrayLines, afterFullLine: true}
		return masked
	}
	k.patience--
	body, _, _ := strings.Cut(line, pemEnd)
	end := len(strings.TrimRight(strings.TrimSuffix(strings.TrimRight(body, ` "',`), `\n`), " "))
	start := base64Chars.skipBack(line, end)
	if !k.afterFullLine || start == end || (end-start)%4 != 0 {
		return line
	}
	k.afterFullLine = false
	return line[:start] + Mask + line[end:]
}

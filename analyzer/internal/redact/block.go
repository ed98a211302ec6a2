package redact

import "strings"

type blockKind int

const (
	noBlock blockKind = iota
	// plainValue is one line, which may as well start a mapping.
	plainValue
	// secretText is a block scalar, or what is known to be a Secret's data.
	secretText
	// encodedData is a Secret's data, or a ConfigMap's: the kind is printed after it.
	encodedData
)

// blockKindOf is given what follows the key on its line, and whether the lines above began a Secret.
func blockKindOf(key, header string, inSecret bool) blockKind {
	isData := containsFold(encodedDataKeys, key) && !isBlockHeader(header)
	switch {
	case containsFold(plainDataKeys, key), isData && (inSecret || strings.Contains(header, "[]")):
		return secretText
	case isData:
		return encodedData
	case strings.HasSuffix(header, "{"), !isSecretKey(key):
		return noBlock
	case header == "":
		return plainValue
	}
	return secretText
}

// isSecretKey says whether a random value of this key would be masked.
func isSecretKey(key string) bool {
	line := key + "=q7Zx2LpV9mKd4RtB"
	return nextAnchored(line, 0).found()
}

var blockHeaderChars = newCharset("+-123456789")

// isBlockHeader recognises how YAML starts a block scalar: |, >- and the like.
func isBlockHeader(v string) bool {
	return v != "" && (v[0] == '|' || v[0] == '>') && blockHeaderChars.all(v[1:])
}

// A block is the lines that are indented below a key.
type block struct {
	kind blockKind
	key  string
	// The key stood at column, and its indentation began at margin.
	margin, column int
}

func (b *block) mask(line string, known *Known) string {
	if b.kind == noBlock {
		return line
	}
	start := blanks.skip(line, min(b.margin, len(line)))
	switch {
	case start == len(line):
		return line
	case start <= b.column:
		*b = block{}
		return line
	case b.kind == secretText:
		b.teach(line, start, known)
		return line[:start] + Mask
	case b.kind == encodedData:
		v := lastValue(line)
		if !isEncoded(v.of(line)) {
			return line
		}
		known.learn(line, v)
		return line[:v.start] + Mask + line[v.end:]
	}
	lead := b.key + ": "
	*b = block{}
	if strings.Contains(line[start:], ": ") || strings.HasSuffix(line, ":") {
		return line
	}
	return maskAfter(lead, line, start, known)
}

// teach passes on the secrets of a line that is masked whole. Beside them, a Secret holds regions and user names.
func (b *block) teach(line string, start int, known *Known) {
	if known == nil {
		return
	}
	clean(line, known)
	if v := lastValue(line); v.start == start {
		clean(b.key+"="+v.of(line), known)
	} else if mixesCasesAndDigits(v.of(line)) {
		known.learn(line, v)
	}
}

// lastValue returns the value of a line such as "value: c3dvcmRmaXNo", in YAML or JSON, or the line's one word.
func lastValue(line string) span {
	end := len(strings.TrimRight(line, `"', `))
	start := strings.LastIndexAny(line[:end], " \t\"'") + 1
	return span{start, end}
}

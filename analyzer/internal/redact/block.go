package redact

import (
	"encoding/base64"
	"strings"
)

type blockKind int

const (
	noBlock blockKind = iota
	// plainValue is one line, which may as well start a mapping.
	plainValue
	// secretText is a block scalar, or a Secret's stringData.
	secretText
	// encodedData is a Secret's data, or a ConfigMap's: the kind is printed after it.
	encodedData
)

func blockKindOf(key, header string) blockKind {
	switch {
	case key == "data" && header == "":
		return encodedData
	case key == "stringData":
		return secretText
	case !isSecretKey(key):
		return noBlock
	case header == "":
		return plainValue
	}
	return secretText
}

// isSecretKey says whether a random value of this key would be masked.
func isSecretKey(key string) bool {
	line := key + "=q7Zx2LpV9mKd4RtB"
	return maskSecrets(line) != line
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

func (b *block) mask(line string) string {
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
		return line[:start] + Mask
	case b.kind == encodedData:
		return maskEncoded(line)
	}
	lead := b.key + ": "
	*b = block{}
	if strings.Contains(line[start:], ": ") || strings.HasSuffix(line, ":") {
		return line
	}
	return maskAfter(lead, line, start)
}

// maskEncoded masks the value of a line such as "value: c3dvcmRmaXNo", if it is text in base64.
func maskEncoded(line string) string {
	const minEncoded = 8
	start := base64Chars.skipBack(line, len(line))
	if len(line)-start < minEncoded || !strings.HasSuffix(line[:start], ": ") {
		return line
	}
	decoded, err := base64.StdEncoding.DecodeString(line[start:])
	if err != nil || !isPlainASCII(strings.Join(strings.Fields(string(decoded)), " ")) {
		return line
	}
	return line[:start] + Mask
}

package lenses

import (
	"strings"
)

// Whoever opens a pull request writes its logs, and both GitHub and Prow act on
// a comment's text. The functions here are the only way for such text into
// Markdown. What they return renders as the text itself, notifies nobody, and
// starts no line with "/": Prow obeys a command even inside a code fence.

// autolinked matches a word that GitHub would turn into a mention, a reference,
// a link, an emoji or mathematics. It does so after reading backslash escapes,
// so only a code span prevents it.
var autolinked = lazyRegexp(`(?i)[@#$]|://|www\.|gh-\d|(^|[\W_]):[\w+-]+:|/(issues|pull|discussions)/\d`)

// blockStart matches the start of a line that would be a command, a list or a rule, up to the character to escape.
var blockStart = lazyRegexp(`^(\d*)([/+=:-]|[.)](?: |$))`)

var inlineEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "!", `\!`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// withoutComments breaks the opening of an HTML comment. Bots find their own
// comments by such markers in the raw text, in code or not.
func withoutComments(text string) string { return strings.ReplaceAll(text, "<!--", "<! --") }

// MarkdownText escapes text as one line of prose, for a paragraph, a list item or a table cell.
func MarkdownText(text string) string {
	words := strings.Fields(withoutComments(printable(text)))
	for i, word := range words {
		// A pipe ends a table cell even in a code span, so it stays outside.
		pieces := strings.Split(word, "|")
		for j, piece := range pieces {
			pieces[j] = escapeWord(piece)
		}
		words[i] = strings.Join(pieces, `\|`)
	}
	return blockStart().ReplaceAllString(strings.Join(words, " "), `$1\$2`)
}

func escapeWord(word string) string {
	core := strings.TrimRight(word, `.,;)"`)
	if !autolinked().MatchString(word) {
		return inlineEscapes.Replace(word)
	}
	bare := strings.TrimLeft(core, `("`)
	return core[:len(core)-len(bare)] + MarkdownCode(bare) + word[len(core):]
}

// MarkdownCode writes text as a code span on one line. It is not for table cells.
func MarkdownCode(text string) string {
	text = withoutComments(oneLine(text))
	if text == "" {
		return ""
	}
	ticks := backticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// MarkdownBlock writes the lines of text as a fenced block, ending in a newline.
// It belongs at the start of a line, after an empty one.
func MarkdownBlock(text string) string {
	// Markdown takes a fence's own indent off its lines, so the space is not shown.
	const indent = " "
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = indent + withoutComments(printable(strings.TrimSuffix(line, "\r")))
	}
	body := strings.Join(lines, "\n")
	fence := indent + backticksAround(body, 3)
	return fence + "text\n" + body + "\n" + fence + "\n"
}

// backticksAround returns a run of at least the given number of backticks, longer than any in text.
func backticksAround(text string, least int) string {
	run := 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

var addressEscapes = strings.NewReplacer(
	" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "`", "%60", `\`, "%5C", "|", "%7C", `"`, "%22",
)

// MarkdownLink links a label, which is Markdown already, to an http or https
// address. With any other address it returns the label alone.
func MarkdownLink(label, address string) string {
	if webAddress(address) == "" || oneLine(address) != address {
		return label
	}
	return "[" + label + "](" + addressEscapes.Replace(address) + ")"
}

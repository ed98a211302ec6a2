package redact

import (
	"slices"
	"strings"
)

// A container's arguments are printed one to a line, which parts a flag from its value:
//
//	- --client-secret        "--client-secret",
//	- swordfish              "swordfish"

// listItem returns the text of a line that is one item of a YAML or JSON list, and where that starts, at its quote if it has one.
func listItem(line string) (item string, start int) {
	start = afterStamp(line)
	switch rest := blanks.trimEnd(line[start:]); {
	case strings.HasPrefix(rest, "- "):
		start, item = start+len("- "), rest[len("- "):]
	case strings.HasPrefix(rest, `"`):
		item = strings.TrimSuffix(rest, ",")
	}
	if strings.Contains(item, ": ") || strings.HasSuffix(item, ":") {
		return "", 0 // a mapping's member
	}
	return strings.Trim(item, `"'`), start
}

// leadsArguments recognises an item that may make a later one a secret: a flag without its value, or a tool.
func leadsArguments(item string) bool {
	if item == "" || len(item) > maxKey {
		return false
	}
	if item[0] == '-' {
		return dotted.all(item)
	}
	program := item[strings.LastIndexByte(item, '/')+1:]
	return slices.ContainsFunc(tools, func(t tool) bool { return t.name == program })
}

// withArgument returns the end of the command that the items so far make, or nothing once their list has ended.
func withArgument(command, line string) string {
	item, _ := listItem(line)
	if item == "" || command == "" && !leadsArguments(item) {
		return ""
	}
	command += before(item, len(item), commandReach) + " "
	return strings.ToValidUTF8(before(command, len(command), commandReach), "")
}

package cmdline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// Set is the value of a flag that takes none.
const Set = "set"

// Command is one run of a program.
type Command struct {
	// Operands are the program and the words that are no flag, no flag's value and no variable.
	Operands []string
	// Flags has the variables too, as in "make test FOCUS=x".
	Flags []Flag
}

// Flag is named with its dashes.
type Flag struct{ Name, Value string }

var (
	flagName     = pattern.New(`^--?[A-Za-z][\w.-]*$`)
	variableName = pattern.New(`^[A-Z_][A-Z0-9_]*$`)
	subcommand   = pattern.New(`^[a-z][a-z0-9-]*$`)
	// A scenario keeps each release of kops under a name of its own: kops-1.34, kops.Xq3f9.
	kopsCopy = pattern.New(`^kops(\.|-v?\d)`)
)

// Parse does not know which flags take a value, so it gives each the word after it, unless that is a flag.
// Flags within a flag's value, as in --create-args="--image=x", count as the command's own.
func Parse(words []string) Command {
	var c Command
	c.parse(words, maxShells)
	return c
}

func (c *Command) parse(words []string, depth int) {
	for i := 0; i < len(words); i++ {
		name, value, assigns := strings.Cut(words[i], "=")
		switch {
		case words[i] == "--":
			continue
		case assigns && variableName.MatchString(name):
		case !flagName.MatchString(name):
			c.Operands = append(c.Operands, words[i])
			continue
		case assigns:
		case i+1 < len(words) && (!strings.HasPrefix(words[i+1], "-") || holdsFlags(words[i+1]) && strings.HasSuffix(name, "args")):
			i++
			value = words[i]
		default:
			value = Set
		}
		if depth > 0 && flagName.MatchString(name) && holdsFlags(value) {
			c.parse(slices.Concat(Script(value)...), depth-1)
		} else {
			c.Flags = append(c.Flags, Flag{name, cmp.Or(value, `""`)})
		}
	}
}

func holdsFlags(value string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(value), " ")
	name, _, _ := strings.Cut(first, "=")
	return flagName.MatchString(name)
}

// Program is the name of the program's file, or empty for variables alone.
func (c Command) Program() string {
	if words := c.words(); len(words) > 0 {
		return words[0]
	}
	return ""
}

// Name is the program with its subcommands, as in "kops create cluster".
func (c Command) Name() string { return strings.Join(c.words(), " ") }

func (c Command) words() []string {
	const mostWords = 3
	operands := c.Operands
	for len(operands) > 1 && slices.Contains([]string{"sudo", "env", "time", "exec", "command"}, operands[0]) {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return nil
	}
	words := []string{path.Base(operands[0])}
	if kopsCopy.MatchString(words[0]) {
		words[0] = "kops"
	}
	for _, word := range operands[1:min(len(operands), mostWords)] {
		if !subcommand.MatchString(word) {
			break
		}
		words = append(words, word)
	}
	return words
}

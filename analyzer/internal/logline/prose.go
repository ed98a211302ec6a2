package logline

import (
	"slices"
	"strings"
)

var personalWords = []string{
	" i ", " i'm ", " i've ", " my ", " probably ", " not sure ", " thanks", " anyone ", " we're ", " we've ", " our ", " maybe ",
	" think ", " guess ", " that's ", " looks like it", " but it is ", " but this ", " could you ",
}

// Personal reports whether text has words that people use when they discuss a failure, and programs do not.
func Personal(text string) bool {
	lower := " " + Lower(text) + " "
	return slices.ContainsFunc(personalWords, func(words string) bool { return strings.Contains(lower, words) })
}

package junit

import (
	"strconv"
	"strings"

	gojunit "github.com/joshdk/go-junit"
)

// aliases stand for the long suite names of one batch. A file gives a name once, but the writer
// repeats it at each return to that suite, which would let a small file make a vast one.
type aliases struct {
	byName map[string]string
	names  []string
}

const aliasMark = "#"

func (a *aliases) shorten(name string) string {
	const longestPlain = 24
	if len(name) <= longestPlain && !strings.HasPrefix(name, aliasMark) {
		return name
	}
	alias, known := a.byName[name]
	if !known {
		if a.byName == nil {
			a.byName = map[string]string{}
		}
		alias = aliasMark + strconv.Itoa(len(a.names))
		a.byName[name], a.names = alias, append(a.names, name)
	}
	return alias
}

// restore gives a suite its name back, and so each case that stands for an error of the suite as a whole.
func (a *aliases) restore(suite gojunit.Suite) gojunit.Suite {
	digits, aliased := strings.CutPrefix(suite.Name, aliasMark)
	index, err := strconv.Atoi(digits)
	if !aliased || err != nil || index >= len(a.names) {
		return suite
	}
	suite.Name = a.names[index]
	for i, test := range suite.Tests {
		if test.Properties[ofSuiteAttribute] != "" {
			suite.Tests[i].Name = suite.Name
		}
	}
	return suite
}

package rules

import (
	"slices"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

// Catalogue is an ordered set of rules, of which the first that matches wins.
// It is safe for concurrent use, and a nil Catalogue has no rules.
type Catalogue struct {
	rules  []*Rule
	digest string
	// prefilter finds every rule's literals in one pass, so that patterns run only where they stand a chance.
	prefilter sieve.Table[literal]
	// unfiltered are the rules without a literal.
	unfiltered []int
}

type literal struct {
	text string
	rule int
}

func newCatalogue(rules []*Rule, digest string) *Catalogue {
	c := &Catalogue{rules: rules, digest: digest}
	for index, rule := range rules {
		if len(rule.literals) == 0 {
			c.unfiltered = append(c.unfiltered, index)
		}
		for _, text := range rule.literals {
			c.prefilter.Put(literal{text, index}, text)
		}
	}
	return c
}

// Refine returns the rule that describes a failure, or nil.
func (c *Catalogue) Refine(failure Fields) *Rule {
	return c.first(failure.values(), false)
}

// Harmless returns the rule that says a line is never a cause, or nil.
func (c *Catalogue) Harmless(line string) *Rule {
	return c.first(fieldValues{messageField: line}, true)
}

func (c *Catalogue) first(values fieldValues, harmless bool) *Rule {
	if c == nil {
		return nil
	}
	for _, index := range c.candidates(values) {
		rule := c.rules[index]
		if rule.Harmless != harmless {
			continue
		}
		if _, mismatched := rule.mismatch(values); !mismatched {
			return rule
		}
	}
	return nil
}

// candidates returns, in order, the indexes of the rules whose literal is present, or that have none.
func (c *Catalogue) candidates(values fieldValues) []int {
	found := slices.Clone(c.unfiltered)
	for f := range fieldCount {
		value := values[f]
		for at := range c.prefilter.Places(value) {
			for _, l := range c.prefilter.At(value[at:]) {
				if strings.HasPrefix(value[at:], l.text) && c.rules[l.rule].searches(f) {
					found = append(found, l.rule)
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Rules lists the rules in the order in which they are tried: the user's, then the built-in ones.
func (c *Catalogue) Rules() []*Rule {
	if c == nil {
		return nil
	}
	return slices.Clone(c.rules)
}

// Test runs every rule's examples, and returns how many ran and those that went wrong.
func (c *Catalogue) Test() (examples int, failed []*Error) {
	for _, rule := range c.Rules() {
		examples += rule.Examples()
		failed = append(failed, rule.Test()...)
	}
	return examples, failed
}

// Digest changes whenever the catalogue may give another answer. It ignores
// comments, examples and where the files are. A nil Catalogue's is "none".
func (c *Catalogue) Digest() string {
	if c == nil {
		return "none"
	}
	return c.digest
}

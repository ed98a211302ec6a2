// Package pattern holds the analyzer's own regular expressions. Go's engine tries an expression at every
// byte, and compiling them all would slow each command's start. So an expression is compiled when first
// needed, and runs only on a text that has the words which every match needs.
package pattern

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// mostCompiled bounds the selections of one pattern's alternatives that are compiled. Past it, all of them run.
const mostCompiled = 64

// Pattern has the methods of a regexp.Regexp, with the same results. It is safe for concurrent use.
type Pattern struct {
	before, after string
	alternatives  []string
	needs         func() []*need

	mu sync.Mutex
	// compiled is by a bit for each alternative that the expression has.
	compiled map[uint64]*regexp.Regexp
}

// New is for a package's variables. It takes a constant, and so panics on first use if that is no regular expression.
func New(source string) *Pattern { return OneOf("", "", source) }

// OneOf is New for one of at most 64 alternatives between two parts. Of several, none may capture.
// An alternative whose words a text lacks is left out of the expression that runs on it.
func OneOf(before, after string, alternatives ...string) *Pattern {
	p := &Pattern{before: before, after: after, alternatives: alternatives}
	p.needs = sync.OnceValue(func() (needs []*need) {
		for i := range alternatives {
			tree, err := syntax.Parse(p.source(1<<i), syntax.Perl)
			if err != nil {
				panic(err)
			}
			// One expression that is tried at one place fails sooner than a search of the whole text.
			if len(alternatives) == 1 && tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText {
				return []*need{nil}
			}
			needs = append(needs, needOf(tree))
		}
		return needs
	})
	all = append(all, p)
	return p
}

var all []*Pattern

// Check compiles every pattern that has been made. A test calls it, so that no faulty one waits for its first use.
func Check() (err error) {
	for _, p := range all {
		whole, fault := regexp.Compile(p.source(every))
		if fault == nil && len(p.alternatives) > 1 && (len(p.alternatives) > 64 || whole.NumSubexp() != regexp.MustCompile(p.source(0)).NumSubexp()) {
			fault = fmt.Errorf("%s has too many alternatives, or one that captures", whole)
		}
		err = errors.Join(err, fault)
	}
	return err
}

func (p *Pattern) source(selection uint64) string {
	var selected []string
	for i, alternative := range p.alternatives {
		if selection>>i&1 != 0 {
			selected = append(selected, alternative)
		}
	}
	return p.before + "(?:" + strings.Join(selected, "|") + ")" + p.after
}

const every = math.MaxUint64

func (p *Pattern) expression(selection uint64) *regexp.Regexp {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.compiled[selection] == nil && len(p.compiled) >= mostCompiled {
		selection = every
	}
	if p.compiled[selection] == nil {
		if p.compiled == nil {
			p.compiled = map[uint64]*regexp.Regexp{}
		}
		p.compiled[selection] = regexp.MustCompile(p.source(selection))
	}
	return p.compiled[selection]
}

var nothing = regexp.MustCompile(`^[^\s\S]`)

// on returns what to run on text.
func (p *Pattern) on(text string) *regexp.Regexp {
	selection, searched := uint64(0), haystack{text: text}
	for i, n := range p.needs() {
		if n == nil || n.met(&searched) {
			selection |= 1 << i
		}
	}
	if selection == 0 {
		return nothing
	}
	return p.expression(selection)
}

func (p *Pattern) onBytes(text []byte) *regexp.Regexp {
	return p.on(simd.View(text))
}

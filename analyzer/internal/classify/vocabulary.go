package classify

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coregx/ahocorasick"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// Vocabulary knows the words in which counterparts fail. The zero Vocabulary knows none.
type Vocabulary struct {
	// terms holds, for each pattern of finder, the terms that start with it.
	terms  [][]term
	finder *ahocorasick.Automaton
}

// term is a phrase with what it means. One with no meaning only hides the phrases inside it.
type term struct {
	// phrase is in lower case. In it "…" stands for a short stretch of anything.
	phrase string
	sign   *sign
	mode   mode
	wait   *Wait
	topic  *topic
	noise  string
}

type phrases []string

// falseFriends hold a phrase without meaning what it means alone.
var falseFriends = phrases{
	"unknown error", "(invalid argument)", ": invalid argument", "you must manually",
	"insufficient permis", "insufficient auth", "insufficient priv", "https://1", "cloud-ini", "quota project", "(gcloud.builds.", "connect: permission denied",
	"read tcp …->", "preemption: …nodes are available",
}

// Known returns leadline's vocabulary.
var Known = sync.OnceValue(func() *Vocabulary { return newVocabulary(allTerms()) })

func allTerms() (terms []term) {
	add := func(meaning term, list phrases) {
		for _, meaning.phrase = range list {
			terms = append(terms, meaning)
		}
	}
	add(term{}, falseFriends)
	for i := range signs {
		add(term{sign: &signs[i]}, signs[i].phrases)
	}
	for _, m := range modes {
		add(term{mode: m.mode}, m.phrases)
	}
	for i := range waits {
		add(term{wait: &waits[i]}, waits[i].phrases)
	}
	for i := range topics {
		add(term{topic: &topics[i]}, topics[i].phrases)
	}
	for _, n := range noises {
		add(term{noise: n.name}, n.phrases)
	}
	return terms
}

func newVocabulary(terms []term) *Vocabulary {
	var v Vocabulary
	var heads []string
	for _, t := range terms {
		head, _, _ := strings.Cut(t.phrase, "…")
		i := slices.Index(heads, head)
		if i < 0 {
			i, heads, v.terms = len(heads), append(heads, head), append(v.terms, nil)
		}
		v.terms[i] = append(v.terms[i], t)
	}
	var err error
	if v.finder, err = ahocorasick.NewBuilder().AddStrings(heads).Build(); err != nil {
		panic(err) // the phrases are constants
	}
	return &v
}

// match is a term in a text.
type match struct {
	term
	from, to int
}

// find returns every term in text, in order.
func (v *Vocabulary) find(text string) (found []match) {
	const mostMatches = 400
	if v.finder == nil {
		return nil
	}
	lower := logline.Lower(text)
	for _, head := range v.finder.FindAllOverlapping([]byte(lower)) {
		// A phrase starts a word: "go: " is not in "ginkgo: ".
		if head.Start > 0 && isLetter(lower[head.Start]) && isLetter(lower[head.Start-1]) || len(found) > mostMatches {
			continue
		}
		for _, t := range v.terms[head.PatternID] {
			if end := restOfPhrase(lower, head.End, t.phrase); end >= 0 && !inNumber(t.phrase, lower[end:]) {
				found = append(found, match{t, head.Start, end})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return a.from - b.from })
	covers := slices.DeleteFunc(slices.Clone(found), func(m match) bool { return m.term != term{phrase: m.phrase} })
	return slices.DeleteFunc(found, func(m match) bool {
		return slices.ContainsFunc(covers, func(cover match) bool { return cover.from <= m.from && m.to <= cover.to && m.phrase != cover.phrase })
	})
}

// restOfPhrase returns where the parts after a phrase's first end, or -1.
func restOfPhrase(lower string, from int, phrase string) int {
	// longestGap is enough for a quoted URL.
	const longestGap = 200
	for _, part := range strings.Split(phrase, "…")[1:] {
		at := strings.Index(lower[from:min(len(lower), from+longestGap)], part)
		if at < 0 {
			return -1
		}
		from += at + len(part)
	}
	return from
}

// portGoesOn matches what follows the start of a longer port, or a group of an IPv6 address.
var portGoesOn = regexp.MustCompile(`^(?:\d|:[\da-f:])`)

// inNumber reports whether a phrase that is a port is only part of another number.
func inNumber(phrase, rest string) bool {
	return phrase[0] == ':' && strings.Trim(phrase, ":0123456789") == "" && portGoesOn.MatchString(rest)
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

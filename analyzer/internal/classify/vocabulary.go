package classify

import (
	"slices"
	"strings"
	"sync"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

// Vocabulary knows the words in which counterparts fail. The zero Vocabulary knows none.
type Vocabulary struct {
	// heads holds the phrases' first parts by their first two bytes, the shortest first. It is nil in the zero Vocabulary.
	heads *[buckets][]head
}

const buckets = 1024

func bucket(text string) uint { return (uint(text[0])*37 + uint(text[1])) % buckets }

// head is the part before any "…" that some terms share.
type head struct {
	text  string
	terms []term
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
	heads := new([buckets][]head)
	for _, t := range terms {
		text, _, _ := strings.Cut(t.phrase, "…")
		like := &heads[bucket(text)]
		i := slices.IndexFunc(*like, func(h head) bool { return h.text == text })
		if i < 0 {
			i, *like = len(*like), append(*like, head{text: text})
		}
		(*like)[i].terms = append((*like)[i].terms, t)
	}
	for _, like := range heads {
		slices.SortStableFunc(like, func(a, b head) int { return len(a.text) - len(b.text) })
	}
	return &Vocabulary{heads}
}

// match is a term in a text.
type match struct {
	term
	from, to int
}

// find returns every term in text, in order.
func (v *Vocabulary) find(text string) (found []match) {
	const mostMatches = 400
	if v.heads == nil {
		return nil
	}
	lower := logline.Lower(text)
	for at := 0; at+1 < len(lower) && len(found) <= mostMatches; at++ {
		// A phrase starts a word: "go: " is not in "ginkgo: ".
		if at > 0 && logline.IsLetter(lower[at]) && logline.IsLetter(lower[at-1]) {
			continue
		}
		for _, h := range v.heads[bucket(lower[at:])] {
			if last := at + len(h.text) - 1; last >= len(lower) || lower[last] != h.text[len(h.text)-1] || !strings.HasPrefix(lower[at:], h.text) {
				continue
			}
			for _, t := range h.terms {
				if end := restOfPhrase(lower, at+len(h.text), t.phrase); end >= 0 && !inNumber(t.phrase, lower[end:]) {
					found = append(found, match{t, at, end})
				}
			}
		}
	}
	covers := slices.DeleteFunc(slices.Clone(found), func(m match) bool { return m.term != term{phrase: m.phrase} })
	return slices.DeleteFunc(found, func(m match) bool {
		return slices.ContainsFunc(covers, func(cover match) bool { return cover.from <= m.from && m.to <= cover.to && m.phrase != cover.phrase })
	})
}

// restOfPhrase returns where the parts after a phrase's first end, or -1.
func restOfPhrase(lower string, from int, phrase string) int {
	// longestGap is enough for a quoted URL.
	const longestGap = 200
	for _, rest, more := strings.Cut(phrase, "…"); more; {
		var part string
		part, rest, more = strings.Cut(rest, "…")
		at := strings.Index(lower[from:min(len(lower), from+longestGap)], part)
		if at < 0 {
			return -1
		}
		from += at + len(part)
	}
	return from
}

// portGoesOn matches what follows the start of a longer port, or a group of an IPv6 address.
var portGoesOn = pattern.New(`^(?:\d|:[\da-f:])`)

// inNumber reports whether a phrase that is a port is only part of another number.
func inNumber(phrase, rest string) bool {
	return phrase[0] == ':' && strings.Trim(phrase, ":0123456789") == "" && portGoesOn.MatchString(rest)
}

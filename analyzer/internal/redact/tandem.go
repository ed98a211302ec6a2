package redact

import "io"

// Tandem screens two readings of one text, of which the second never gets ahead of the first. A value is
// taken out of both from where it is found as a secret, and only the first pays for the search.
func Tandem(first, second io.Reader) (leader, follower io.Reader) {
	found, taught := &Known{journaled: true}, new(Known)
	// learnt holds, for each stretch that the follower has yet to pass, how long the journal was after it.
	var learnt []int
	reader := newLearner(found)
	lead := &screen{source: first, hide: found, examine: func(text string) {
		reader.study(text)
		learnt = append(learnt, len(found.journal))
	}}
	copied := 0
	follow := &screen{source: second, hide: taught, examine: func(string) {
		upTo := len(found.journal)
		if len(learnt) > 0 {
			upTo, learnt = learnt[0], learnt[1:]
		}
		for ; copied < upTo; copied++ {
			taught.add(found.journal[copied])
			found.journal[copied] = ""
		}
	}}
	return lead, follow
}

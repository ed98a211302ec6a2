package classify

import "slices"

// Phrases returns each phrase of the vocabulary once.
func Phrases() (all []string) {
	for _, t := range allTerms() {
		if !slices.Contains(all, t.phrase) {
			all = append(all, t.phrase)
		}
	}
	return all
}

// Without returns the vocabulary less one phrase.
func Without(phrase string) *Vocabulary {
	less := &Vocabulary{finder: Known().finder}
	for _, terms := range Known().terms {
		less.terms = append(less.terms, slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.phrase == phrase }))
	}
	return less
}

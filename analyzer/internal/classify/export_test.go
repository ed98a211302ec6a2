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
	return newVocabulary(slices.DeleteFunc(allTerms(), func(t term) bool { return t.phrase == phrase }))
}

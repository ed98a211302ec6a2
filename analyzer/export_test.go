package analyzer

import "github.com/leadline-ci/leadline/analyzer/internal/classify"

// Wordless returns an analyzer that knows no error's words.
func Wordless() *Analyzer { return &Analyzer{vocabulary: new(classify.Vocabulary)} }

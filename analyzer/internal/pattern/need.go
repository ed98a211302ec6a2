package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A need is what a text must hold for an expression to match: a literal, all of some parts, or one of them. Nil needs nothing.
type need struct {
	literal string
	// folded means that the literal is in lower case, and may stand in either.
	folded bool
	parts  []*need
	oneOf  bool
}

func needOf(tree *syntax.Regexp) *need {
	switch tree.Op {
	case syntax.OpLiteral:
		return literal(string(tree.Rune), tree.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return needOf(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return needOf(tree.Sub[0])
		}
	case syntax.OpConcat, syntax.OpAlternate:
		n := &need{oneOf: tree.Op == syntax.OpAlternate}
		for _, sub := range tree.Sub {
			if part := needOf(sub); part != nil {
				n.parts = append(n.parts, part)
			} else if n.oneOf {
				return nil
			}
		}
		// The longest literal is the likeliest to be missing.
		slices.SortStableFunc(n.parts, func(a, b *need) int { return len(b.literal) - len(a.literal) })
		if len(n.parts) > 0 {
			return n
		}
	}
	return nil
}

func literal(text string, folded bool) *need {
	// In an expression, U+FFFD also matches any byte that is not UTF-8.
	if strings.ContainsRune(text, utf8.RuneError) || folded && !isASCII(text) {
		return nil
	}
	if folded {
		text = strings.ToLower(text)
	}
	return &need{literal: text, folded: folded}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// A haystack is put in lower case only if a need asks for that.
type haystack struct{ text, lower string }

func (n *need) met(h *haystack) bool {
	switch {
	case n.folded:
		if h.lower == "" {
			// The long s is a small letter already, and matches "s".
			h.lower = strings.ReplaceAll(strings.ToLower(h.text), "ſ", "s")
		}
		return strings.Contains(h.lower, n.literal)
	case n.parts == nil:
		return strings.Contains(h.text, n.literal)
	}
	for _, part := range n.parts {
		if part.met(h) == n.oneOf {
			return n.oneOf
		}
	}
	return !n.oneOf
}

package redact

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/leadline-ci/leadline/analyzer/internal/sieve"
)

const (
	// A value shorter than minKnown turns up by chance, and one longer than maxKnown is a blob.
	minKnown, maxKnown = 6, 1024
	// mostKnown values are kept: the shortest, which nothing else would recognise.
	mostKnown = 4096
)

// stockPasswords are public, and words that a diagnosis needs.
var stockPasswords = []string{
	"administrator", "cluster", "default", "docker", "example", "ironic", "kubernetes", "openstack", "postgres", "testing", "ubuntu", "vagrant",
}

// Known holds the values that were found as secrets, to hide them where nothing beside them says so.
// The zero value is ready to use, and so is nil, which learns nothing. It is safe for concurrent use.
type Known struct {
	mu sync.Mutex
	// values is sorted.
	values []string
	starts *sieve.Sieve
	// journal holds the values in the order in which they came, if journaled.
	journal   []string
	journaled bool
}

func (k *Known) learn(s string, secret span) {
	if k == nil {
		return
	}
	v := secret.of(s)
	for _, markup := range []string{"</", "]]>"} {
		v, _, _ = strings.Cut(v, markup)
	}
	if len(v) < minKnown || len(v) > maxKnown || strings.Contains(v, Mask) || strings.Contains(v, standIn) || isDoubtful(s, span{secret.start, secret.start + len(v)}) {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.add(v)
	k.add(url.QueryEscape(v))
	k.add(html.EscapeString(v))
	k.add(base64.StdEncoding.EncodeToString([]byte(v)))
	if unescaped, err := url.PathUnescape(v); err == nil && len(unescaped) >= minKnown && isPlainASCII(unescaped) {
		k.add(unescaped)
	}
}

// isDoubtful recognises a value that is masked to be safe, but that would cost too much if it were hidden everywhere:
// a name or a word counts only as a password, or as a variable's value.
func isDoubtful(s string, secret span) bool {
	v := secret.of(s)
	if containsFold(stockPasswords, v) || isPath(v) || isAddress(v) || isVersion(v) {
		return true
	}
	// A Secret also holds settings, such as a region or a machine's size.
	command := before(s, secret.start, maxKey)
	if at := strings.LastIndex(command, "from-literal"); at >= 0 &&
		!isSecretKey(strings.Trim(command[at+len("from-literal"):], `="' `)) && (!mixesCasesAndDigits(v) || strings.Contains(v, "_")) {
		return true
	}
	word, _, _ := strings.Cut(v, "=")
	if !isWordy(word) && !isObjectName(v) && !digits.all(v) && !strings.Contains(v, " ") {
		return false
	}
	lead := before(s, secret.start, maxKey)
	lead = lead[:kindGlue.skipBack(lead, len(lead))]
	if name, isVariable := strings.CutSuffix(lead, "value"); isVariable {
		lead = name[:nameValue.skipBack(name, len(name))]
	}
	key := lead[dotted.skipBack(lead, len(lead)):]
	certain := strings.Contains(strings.ToLower(key), "pass") || key == "-p" || strings.HasPrefix(s[secret.end:], "@") ||
		strings.Contains(key, "_") && variableChars.all(key) || isObjectName(v) && strings.ContainsAny(v, digitChars) && isSecretKey(key)
	// Hiding a key would uncover its values.
	return !certain || isWordy(v) && isSecretKey(v)
}

func (k *Known) add(v string) {
	i, held := slices.BinarySearch(k.values, v)
	if held {
		return
	}
	if k.starts == nil {
		k.starts = new(sieve.Sieve)
	}
	k.starts.Add(v)
	if v = strings.Clone(v); k.journaled {
		k.journal = append(k.journal, v)
	}
	if k.values = slices.Insert(k.values, i, v); len(k.values) == 2*mostKnown {
		k.values = shortest(k.values)
	}
}

// shortest keeps the same values in whichever order they were found, so files may be read in parallel.
func shortest(values []string) []string {
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	values = slices.Delete(values, min(len(values), mostKnown), len(values))
	slices.Sort(values)
	return values
}

// Except returns what is known so far, less the values that are part of a public text.
func (k *Known) Except(public ...string) *Known {
	k.mu.Lock()
	defer k.mu.Unlock()
	rest := new(Known)
	for _, v := range shortest(slices.Clone(k.values)) {
		if !slices.ContainsFunc(public, func(text string) bool { return strings.Contains(text, v) }) {
			rest.add(v)
		}
	}
	return rest
}

// Text is the package's Text, which also masks the known values.
func (k *Known) Text(s string) string { return Text(k.hide(Text(s))) }

// hide puts standIn in the place of each known value.
func (k *Known) hide(s string) string {
	if k == nil {
		return s
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.values) == 0 {
		return s
	}
	var hidden strings.Builder
	done := 0
	for i := range k.starts.Places(s) {
		if i < done {
			continue
		}
		if v := k.longestAt(s[i:]); v != "" && !isPartOfWord(s, span{i, i + len(v)}) {
			whole := wholeToken(s[done:], span{i - done, i - done + len(v)})
			hidden.WriteString(s[done : done+whole.start])
			hidden.WriteString(standIn)
			done += whole.end
		}
	}
	if done == 0 {
		return s
	}
	return hidden.String() + s[done:]
}

// wholeToken widens a value that is part of a longer token, whose remains would no longer be recognised.
// A few letters before it are a flag or an escape.
func wholeToken(s string, at span) span {
	const fewLetters = 3
	if start := alnum.skipBack(s, at.start); at.start-start > fewLetters {
		at.start = start
	}
	if alnum.at(s, at.end) {
		at.end = base64Chars.skip(s, at.end)
	}
	return at
}

// longestAt returns the longest value with which s starts.
func (k *Known) longestAt(s string) string {
	for len(s) >= minKnown {
		i, exact := slices.BinarySearch(k.values, s)
		if exact {
			return s
		}
		if i == 0 {
			break
		}
		// Any value that starts s also starts the one that sorts just before s.
		shared, previous := 0, k.values[i-1]
		for shared < len(previous) && previous[shared] == s[shared] {
			shared++
		}
		s = s[:shared]
	}
	return ""
}

// isPartOfWord recognises a word or a number within a longer one, where it is chance.
func isPartOfWord(s string, at span) bool {
	v := at.of(s)
	return (withinWord(s, at.start) || alnum.at(s, at.end)) && (digits.all(v) || letters.all(v) && isWordy(v))
}

// Traces returns a test for text that holds a known value, or what a cut has left of one.
func (k *Known) Traces() func(text string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	ends := map[string]bool{}
	for _, v := range k.values {
		ends[v[:minKnown]], ends[v[len(v)-minKnown:]] = true, true
	}
	return func(text string) bool {
		for i := 0; len(ends) > 0 && i+minKnown <= len(text); i++ {
			if ends[text[i:i+minKnown]] {
				return true
			}
		}
		return false
	}
}

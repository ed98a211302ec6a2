package fold

import (
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/logline"
)

// steadyRounds is how often a message must come for its pace alone to say something.
const steadyRounds = 5

// member is one template of a loop that no reader knows.
type member struct {
	template  uint64
	condition *Condition
	naming
	count int
	// last is when it last came, and the gaps are the least and the most seconds between two times.
	last                    logline.Time
	timed                   bool
	shortestGap, longestGap int

	// These are only for a fold.
	scattered run
	cover     *Cover
}

func (m *member) occurs(at logline.Time) {
	if m.count++; at.Known() && m.last.Known() {
		gap := at.Since(m.last)
		if !m.timed {
			m.timed, m.shortestGap = true, gap
		}
		m.shortestGap, m.longestGap = min(m.shortestGap, gap), max(m.longestGap, gap)
	}
	m.last = at
}

// waits reports whether the message is a wait or a retry, which documents, separators and listings are not.
func (m *member) waits() bool {
	switch {
	case m.count < MinRounds:
		return false
	case m.reason != Repeating:
		return true // it gives the state of something
	case m.worded:
		return !m.timed || m.longestGap > 0
	case m.erring && m.shortestGap > 1:
		return true // a clock can tick between two lines that came together, but not twice
	}
	return m.shortestGap > 0 && m.count >= steadyRounds && m.longestGap <= 2*m.shortestGap
}

// speaksOfWaiting passes over the key of a setting, as in "retries: 3".
func speaksOfWaiting(msg []byte) bool {
	const longestWord = len("attempting")
	for start, end := 0, 0; start < len(msg); start = end + 1 {
		for end = start; end < len(msg) && logline.IsLetter(msg[end]); {
			end++
		}
		if end-start < len("yet") || end-start > longestWord {
			continue
		}
		var lower [longestWord]byte
		for i, c := range msg[start:end] {
			lower[i] = c | 0x20
		}
		switch string(lower[:end-start]) {
		case "wait", "waiting", "waited", "awaiting", "poll", "polling", "sleep", "sleeping", "still", "yet", "pending", "elapsed",
			"retry", "retrying", "retries", "trying", "attempt", "attempting", "again", "backoff":
			if standsAlone(msg, start, end) {
				return true
			}
		}
	}
	return false
}

func standsAlone(msg []byte, start, end int) bool {
	if start > 0 && strings.IndexByte("-_/.", msg[start-1]) >= 0 {
		return false
	}
	return end == len(msg) || strings.IndexByte("-_/=", msg[end]) < 0 && (start > 0 || msg[0] < 'a' || msg[end] != ':')
}

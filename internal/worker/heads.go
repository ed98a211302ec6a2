package worker

import (
	"sync"

	"github.com/leadline-ci/leadline/github"
)

// maxHeads is days of pushes on the largest Prow. Forgetting costs only another read of each head's statuses.
const maxHeads = 10_000

type head struct {
	pull github.PullRequest
	sha  string
}

// heads are those whose statuses have been asked for since an event could last have been lost. It is safe for concurrent use.
type heads struct {
	mu    sync.Mutex
	asked map[head]bool
}

func (h *heads) has(key head) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.asked[key]
}

func (h *heads) add(key head) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.asked == nil || len(h.asked) >= maxHeads {
		h.asked = map[head]bool{}
	}
	h.asked[key] = true
}

func (h *heads) forget() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.asked = nil
}

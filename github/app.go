package github

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
)

// ghproxy keeps a cache for each credential, and prunes only those whose end it was told in this header.
// An App has a new token every hour, and a new JWT for each request that it signs itself.
const expiryHeader = "X-PROW-TOKEN-EXPIRES-AT"

func withExpiry(request *http.Request, expiry time.Time) *http.Request {
	request = request.Clone(request.Context())
	request.Header.Set(expiryHeader, expiry.UTC().Format(time.RFC3339))
	return request
}

// signedRequests is the transport below the one that signs as the App. That one tells the JWT's end to nobody.
type signedRequests struct{ next http.RoundTripper }

func (s signedRequests) RoundTrip(request *http.Request) (*http.Response, error) {
	_, rest, _ := strings.Cut(request.Header.Get("Authorization"), ".")
	encoded, _, _ := strings.Cut(rest, ".")
	var claims struct {
		Expiry int64 `json:"exp"`
	}
	payload, err := base64.RawURLEncoding.DecodeString(encoded)
	if err == nil {
		err = json.Unmarshal(payload, &claims)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the App's JWT: %w", err)
	}
	return s.next.RoundTrip(withExpiry(request, time.Unix(claims.Expiry, 0)))
}

// installation is a transport that sends an installation's token.
type installation struct {
	next http.RoundTripper
	// mu keeps a token together with its expiry, which the library reads without a lock.
	mu     sync.Mutex
	tokens *ghinstallation.Transport
}

func (i *installation) RoundTrip(request *http.Request) (*http.Response, error) {
	authorized, err := i.authorize(request)
	if err != nil {
		return nil, err
	}
	return i.next.RoundTrip(authorized)
}

func (i *installation) authorize(request *http.Request) (*http.Request, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	token, err := i.tokens.Token(request.Context())
	if err != nil {
		return nil, err
	}
	expiry, _, err := i.tokens.Expiry()
	request = withExpiry(request, expiry)
	request.Header.Set("Authorization", "Bearer "+token)
	return request, err
}

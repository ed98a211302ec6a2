package fetch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"cloud.google.com/go/auth/httptransport"
	"cloud.google.com/go/storage"
)

// authorizedClient has read-only credentials if the configuration asks for
// them. Otherwise none are looked for: the search probes the network.
func authorizedClient(base http.RoundTripper, config Config) (*http.Client, error) {
	if !config.Private() {
		return &http.Client{Transport: base}, nil
	}
	if config.CredentialsFile != "" && config.DefaultCredentials {
		return nil, errors.New("give --gcs-credentials-file or --gcs-default-credentials, not both")
	}
	authorized := &authorizer{base: base, file: config.CredentialsFile}
	if _, err := authorized.current(); err != nil {
		return nil, fmt.Errorf("storage credentials: %w", err)
	}
	return &http.Client{Transport: authorized}, nil
}

// authorizer signs requests with the credentials in a file, which a server's
// operator may replace at any time, or with the default ones if it has no file.
type authorizer struct {
	base http.RoundTripper
	file string

	mu        sync.Mutex
	key       []byte
	transport http.RoundTripper
}

func (a *authorizer) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := a.current()
	if err != nil {
		return nil, err
	}
	return transport.RoundTrip(request)
}

func (a *authorizer) current() (_ http.RoundTripper, err error) {
	var key []byte
	if a.file != "" {
		if key, err = os.ReadFile(a.file); err != nil {
			return nil, err
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.transport != nil && bytes.Equal(key, a.key) {
		return a.transport, nil
	}
	found, err := a.load(key)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: a.base}
	if err := httptransport.AddAuthorizationMiddleware(client, found); err != nil {
		return nil, err
	}
	a.key, a.transport = key, client.Transport
	return a.transport, nil
}

func (a *authorizer) load(data []byte) (*auth.Credentials, error) {
	options := &credentials.DetectOptions{Scopes: []string{storage.ScopeReadOnly}, Client: &http.Client{Transport: a.base}}
	if a.file == "" {
		return credentials.DetectDefault(options)
	}
	// Whichever type the file declares is accepted, since the user chose the file.
	var key struct {
		Type credentials.CredType `json:"type"`
	}
	if json.Unmarshal(data, &key) != nil || key.Type == "" {
		return nil, fmt.Errorf("%s is not a Google credentials file, which is JSON with a \"type\"", a.file)
	}
	return credentials.NewCredentialsFromJSON(key.Type, data, options)
}

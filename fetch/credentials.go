package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"cloud.google.com/go/auth/httptransport"
	"cloud.google.com/go/storage"
)

// authorizedClient has read-only credentials if the configuration asks for
// them. Otherwise none are looked for: the search probes the network.
func authorizedClient(base http.RoundTripper, config Config) (*http.Client, error) {
	client := &http.Client{Transport: base}
	if !config.Private() {
		return client, nil
	}
	found, err := loadCredentials(config, &credentials.DetectOptions{
		Scopes: []string{storage.ScopeReadOnly},
		Client: &http.Client{Transport: base},
	})
	if err != nil {
		return nil, fmt.Errorf("storage credentials: %w", err)
	}
	return client, httptransport.AddAuthorizationMiddleware(client, found)
}

func loadCredentials(config Config, options *credentials.DetectOptions) (*auth.Credentials, error) {
	if config.CredentialsFile == "" {
		return credentials.DetectDefault(options)
	}
	if config.DefaultCredentials {
		return nil, errors.New("give --gcs-credentials-file or --gcs-default-credentials, not both")
	}
	data, err := os.ReadFile(config.CredentialsFile)
	if err != nil {
		return nil, err
	}
	// Whichever type the file declares is accepted, since the user chose the file.
	var key struct {
		Type credentials.CredType `json:"type"`
	}
	if json.Unmarshal(data, &key) != nil || key.Type == "" {
		return nil, fmt.Errorf("%s is not a Google credentials file, which is JSON with a \"type\"", config.CredentialsFile)
	}
	return credentials.NewCredentialsFromJSON(key.Type, data, options)
}

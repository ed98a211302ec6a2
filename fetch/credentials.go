package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"cloud.google.com/go/storage"
	"google.golang.org/api/option"
	htransport "google.golang.org/api/transport/http"
)

// authorize adds read-only credentials to base if the configuration asks for
// them. Otherwise none are looked for: the search probes the network.
func authorize(base http.RoundTripper, config Config) (http.RoundTripper, error) {
	if !config.Private() {
		return base, nil
	}
	if config.CredentialsFile != "" && config.DefaultCredentials {
		return nil, errors.New("give --gcs-credentials-file or --gcs-default-credentials, not both")
	}
	options := []option.ClientOption{option.WithScopes(storage.ScopeReadOnly), option.WithTelemetryDisabled()}
	if config.CredentialsFile != "" {
		key, err := readCredentials(config.CredentialsFile)
		if err != nil {
			return nil, fmt.Errorf("--gcs-credentials-file: %w", err)
		}
		options = append(options, key)
	}
	authorized, err := htransport.NewTransport(context.Background(), base, options...)
	if err != nil {
		return nil, fmt.Errorf("loading storage credentials: %w", err)
	}
	return authorized, nil
}

// readCredentials accepts whichever type of credentials the file declares, since its operator chose it.
func readCredentials(name string) (option.ClientOption, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var key struct {
		Type option.CredentialsType `json:"type"`
	}
	if json.Unmarshal(data, &key) != nil || key.Type == "" {
		return nil, fmt.Errorf("%s is not a Google credentials file, which is JSON with a \"type\"", name)
	}
	return option.WithAuthCredentialsJSON(key.Type, data), nil
}

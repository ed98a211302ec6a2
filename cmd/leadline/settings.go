package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/leadline-ci/leadline/analyzer"
	"github.com/leadline-ci/leadline/analyzer/rules"
	"github.com/leadline-ci/leadline/fetch"
	"github.com/leadline-ci/leadline/internal/query"
)

// analysisMemory is shared by all the analyses of a process. Go may take as much again between collections.
const analysisMemory = 72 << 20

// settings are the flags that every command shares.
type settings struct {
	storage   fetch.Config
	rulePaths []string
	noRules   bool
}

func (s *settings) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&s.storage.Buckets, "bucket", []string{fetch.DefaultBucket},
		"look for runs in bucket `NAME[=DIR]`, or in the folder DIR in its place; repeatable")
	flags.StringVar(&s.storage.DeckURL, "deck-url", fetch.DefaultDeckURL, "`URL` of Prow's Deck, for bare IDs and for links")
	flags.StringVar(&s.storage.CredentialsFile, "gcs-credentials-file", "", "read storage with the credentials in `FILE`, not anonymously")
	flags.BoolVar(&s.storage.DefaultCredentials, "gcs-default-credentials", false, "read storage with Google's application default credentials")
	flags.StringArrayVar(&s.rulePaths, "rules", nil, "add the rules in the file or folder `PATH`; repeatable")
	flags.BoolVar(&s.noRules, "no-rules", false, "use no rules, not even the built-in ones")
}

func (s *settings) client() (*fetch.Client, error) {
	client, err := fetch.NewClient(s.storage)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

// catalogue is nil with --no-rules.
func (s *settings) catalogue() (*rules.Catalogue, error) {
	if s.noRules && len(s.rulePaths) > 0 {
		return nil, usagef("give --rules or --no-rules, not both")
	}
	if s.noRules {
		return nil, nil
	}
	catalogue, err := rules.Load(s.rulePaths...)
	if err != nil {
		return nil, usageError{err}
	}
	return catalogue, nil
}

func (s *settings) analyzer() (*analyzer.Analyzer, error) {
	catalogue, err := s.catalogue()
	if err != nil {
		return nil, err
	}
	return &analyzer.Analyzer{Rules: catalogue, Memory: analyzer.NewBudget(analysisMemory)}, nil
}

// reader has no Store: only commands that read history ask for the cache.
func (s *settings) reader() (*query.Reader, error) {
	client, err := s.client()
	if err != nil {
		return nil, err
	}
	a, err := s.analyzer()
	if err != nil {
		return nil, err
	}
	return &query.Reader{Client: client, Analyzer: a}, nil
}

// cache is nil where a bucket is a local folder, which is quick to read and may be edited.
func (s *settings) cache(reader *query.Reader) query.Store {
	dir, err := os.UserCacheDir()
	if err != nil || reader.Client.ReadsFolder() {
		return nil
	}
	// Reports hold links to Deck, and an emulator's buckets have the real ones' names.
	key := fmt.Sprintln(version(), reader.Analyzer.Fingerprint(), s.storage.DeckURL, os.Getenv("STORAGE_EMULATOR_HOST"))
	return query.OpenCache(filepath.Join(dir, "leadline", "reports"), key)
}

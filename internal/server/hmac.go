package server

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v60/github"
	"go.yaml.in/yaml/v3"

	"github.com/leadline-ci/leadline/internal/secret"
)

// HMACFile is the path of hook's own secret: one bare token, or YAML that maps
// org/repo, org or '*' to a list of tokens.
type HMACFile secret.File

type hmacToken struct {
	Value string `yaml:"value"`
}

const everyRepo = "*"

// Check reports what is wrong with the file, if anything.
func (f HMACFile) Check() error {
	_, err := f.read()
	return err
}

func (f HMACFile) read() (map[string][]hmacToken, error) {
	data, err := secret.File(f).Read()
	if err != nil {
		return nil, err
	}
	var tokens map[string][]hmacToken
	if yaml.Unmarshal(data, &tokens) == nil && len(tokens) > 0 {
		return tokens, nil
	}
	// The parser's own message could quote a token.
	if bytes.ContainsRune(data, '\n') {
		return nil, fmt.Errorf("%s is neither one token nor YAML that maps org/repo, org or '*' to a list of {value: TOKEN}", f)
	}
	return map[string][]hmacToken{everyRepo: {{Value: string(data)}}}, nil
}

// signed reports whether one of the tokens for org/repo made the signature. As in hook, only the most specific key counts.
func (f HMACFile) signed(repo, signature string, body []byte) (bool, error) {
	// The library would take SHA-1 too.
	if !strings.HasPrefix(signature, "sha256=") {
		return false, nil
	}
	tokens, err := f.read()
	org, _, _ := strings.Cut(repo, "/")
	for _, key := range []string{repo, org, everyRepo} {
		if list, ok := tokens[key]; ok {
			return slices.ContainsFunc(list, func(token hmacToken) bool {
				return token.Value != "" && gh.ValidateSignature(signature, body, []byte(token.Value)) == nil
			}), nil
		}
	}
	return false, err
}

package gcstest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

// ServiceAccountKey writes a key whose tokens come from the handler, and returns its path.
func ServiceAccountKey(t testing.TB, issue http.HandlerFunc) string {
	t.Helper()
	tokens := httptest.NewServer(issue)
	t.Cleanup(tokens.Close)
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})
	path := filepath.Join(t.TempDir(), "key.json")
	key := fmt.Appendf(nil, `{"type":"service_account","client_email":"reader@example.com","private_key":%q,"token_uri":%q}`, encoded, tokens.URL)
	if err := os.WriteFile(path, key, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

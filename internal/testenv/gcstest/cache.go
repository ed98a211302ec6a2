package gcstest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// Cache answers each download as it was first answered, as Google's caches may for an hour with a public object.
// It keeps no listing and no error.
func Cache() Middleware {
	var mu sync.Mutex
	kept := map[string]*httptest.ResponseRecorder{}
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		mu.Lock()
		defer mu.Unlock()
		answer, ok := kept[r.RequestURI]
		if !ok {
			answer = httptest.NewRecorder()
			next.ServeHTTP(answer, r)
		}
		if answer.Code == http.StatusOK && !strings.HasSuffix(r.URL.Path, "/o") {
			kept[r.RequestURI] = answer
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}
}

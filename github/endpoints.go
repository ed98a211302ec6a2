package github

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// endpoints is a transport for requests that are addressed to the first of them.
type endpoints []*url.URL

// RoundTrip moves on to the next endpoint only when no connection was made, so nothing is ever sent twice.
func (e endpoints) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if failure, ok := errors.AsType[*net.OpError](err); !ok || failure.Op != "dial" || len(e) == 1 {
		return response, err
	}
	next := request.Clone(request.Context())
	next.URL.Scheme, next.URL.Host, next.Host = e[1].Scheme, e[1].Host, e[1].Host
	next.URL.Path = e[1].Path + strings.TrimPrefix(request.URL.Path, e[0].Path)
	if request.GetBody != nil {
		if next.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	return e[1:].RoundTrip(next)
}

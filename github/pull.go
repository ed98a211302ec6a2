package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

// PullRequest names a pull request.
type PullRequest struct {
	Org    string `json:"org"`
	Repo   string `json:"repo"`
	Number int    `json:"number"`
}

// NewPullRequest names a pull request in one way, since GitHub ignores case.
func NewPullRequest(org, repo string, number int) PullRequest {
	return PullRequest{Org: strings.ToLower(org), Repo: strings.ToLower(repo), Number: number}
}

func (pr PullRequest) String() string { return fmt.Sprintf("%s/%s#%d", pr.Org, pr.Repo, pr.Number) }

// scope matches ORG or ORG/REPO. The library puts both into a request's path unescaped.
var scope = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*(/\.*[a-z0-9_-][a-z0-9._-]*)?$`)

// Scopes are the organisations and repositories where comments are wanted.
type Scopes []string

// ParseScopes reads a list of ORG and ORG/REPO.
func ParseScopes(names []string) (Scopes, error) {
	var scopes Scopes
	for _, name := range names {
		lower := strings.ToLower(strings.TrimSpace(name))
		if !scope.MatchString(lower) {
			return nil, fmt.Errorf("%q is neither ORG nor ORG/REPO", name)
		}
		scopes = append(scopes, lower)
	}
	return scopes, nil
}

// Allow reports whether pr, which may come from untrusted text, is in one of the scopes.
func (s Scopes) Allow(pr PullRequest) bool {
	repo := pr.Org + "/" + pr.Repo
	return pr.Number > 0 && scope.MatchString(repo) && (slices.Contains(s, repo) || slices.Contains(s, pr.Org))
}

// Head is a pull request as it stands.
type Head struct {
	// SHA is the commit at its head.
	SHA  string
	Open bool
	// Private means that the public cannot read its repository.
	Private bool
}

// Head reads a pull request.
func (c *Client) Head(ctx context.Context, pr PullRequest) (head Head, err error) {
	err = c.as(ctx, pr, func(s *session) error {
		pull, _, err := s.api.PullRequests.Get(ctx, pr.Org, pr.Repo, pr.Number)
		head = Head{SHA: pull.GetHead().GetSHA(), Open: pull.GetState() == "open", Private: pull.GetBase().GetRepo().GetPrivate()}
		return err
	})
	return head, err
}

// Status is what a CI system says of a commit.
type Status struct {
	// State is pending, success, failure or error.
	State       string
	Context     string
	Description string
	TargetURL   string
}

// Statuses returns the latest status in each context of a commit in pr's repository.
func (c *Client) Statuses(ctx context.Context, pr PullRequest, sha string) (statuses []Status, err error) {
	err = c.as(ctx, pr, func(s *session) error {
		return eachPage(func(page gh.ListOptions) (*gh.Response, error) {
			combined, response, err := s.api.Repositories.GetCombinedStatus(ctx, pr.Org, pr.Repo, sha, &page)
			if err != nil {
				return nil, err
			}
			for _, status := range combined.Statuses {
				statuses = append(statuses, Status{status.GetState(), status.GetContext(), status.GetDescription(), status.GetTargetURL()})
			}
			return response, nil
		})
	})
	return statuses, err
}

func eachPage(read func(gh.ListOptions) (*gh.Response, error)) error {
	for page := 1; page != 0; {
		response, err := read(gh.ListOptions{Page: page, PerPage: perPage})
		if err != nil {
			return err
		}
		page = response.NextPage
	}
	return nil
}

package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/leadline-ci/leadline/github"
	"github.com/leadline-ci/leadline/internal/web"
	"github.com/leadline-ci/leadline/internal/worker"
)

// hookEvent is what is read of a status or issue_comment event. The repository that
// chooses the secret is decoded once, so it cannot differ from the one that is acted on.
type hookEvent struct {
	Repository struct {
		FullName string `json:"full_name"`
	} `json:"repository"`
	Organization struct {
		Login string `json:"login"`
	} `json:"organization"`

	SHA         string `json:"sha"`
	State       string `json:"state"`
	Context     string `json:"context"`
	Description string `json:"description"`
	TargetURL   string `json:"target_url"`

	Action string `json:"action"`
	Issue  struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	Comment struct {
		Body string `json:"body"`
	} `json:"comment"`
}

var refreshCommand = regexp.MustCompile(`(?mi)^/leadline\s*$`)

func (s *Server) hook(ctx context.Context, r *http.Request, body []byte) error {
	var event hookEvent
	malformed := json.Unmarshal(body, &event)
	signed, err := s.HMACSecret.signed(cmp.Or(event.Repository.FullName, event.Organization.Login), r.Header.Get(gh.SHA256SignatureHeader), body)
	if err != nil {
		return err
	}
	if !signed {
		return refuse(http.StatusForbidden, gh.SHA256SignatureHeader+" is missing, or was not made with this service's HMAC secret")
	}
	org, repo, _ := strings.Cut(event.Repository.FullName, "/")
	switch kind := gh.WebHookType(r); {
	case kind != "status" && kind != "issue_comment":
		return fmt.Errorf("%w: leadline takes only status and issue_comment events", worker.ErrIgnored)
	case malformed != nil:
		return refuse(http.StatusBadRequest, "the body is not a GitHub event in JSON; the webhook's content type must be application/json")
	case kind == "status":
		return s.Worker.AcceptStatus(ctx, worker.StatusEvent{
			Org: org, Repo: repo, SHA: event.SHA,
			Status: github.Status{State: event.State, Context: event.Context, Description: event.Description, TargetURL: event.TargetURL},
		})
	case event.Action != "created" || event.Issue.PullRequest == nil || !refreshCommand.MatchString(event.Comment.Body):
		return fmt.Errorf("%w: this is not a new /leadline comment on a pull request", worker.ErrIgnored)
	default:
		return s.Worker.AcceptRefresh(ctx, github.NewPullRequest(org, repo, event.Issue.Number))
	}
}

// pluginHelp is what Deck shows on its pages of plugins and commands. Hook asks for it without a signature.
func pluginHelp(w http.ResponseWriter, _ *http.Request) {
	type command struct {
		Usage, Description, WhoCanUse string
		Examples                      []string
	}
	web.WriteJSON(w, http.StatusOK, struct {
		Description string
		Events      []string
		Commands    []command
	}{
		Description: "leadline says why a pull request's jobs failed, in one comment that it keeps up to date.",
		Events:      []string{"status", "issue_comment"},
		Commands: []command{{
			Usage:       "/leadline",
			Description: "Brings the comment up to date with the statuses of the pull request's head. It runs no job.",
			WhoCanUse:   "Anyone",
			Examples:    []string{"/leadline"},
		}},
	})
}

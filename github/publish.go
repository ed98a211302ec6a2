package github

import (
	"context"
	"errors"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

// Outcome is what Publish did.
type Outcome string

// The outcomes.
const (
	Created   Outcome = "created"
	Edited    Outcome = "edited"
	Unchanged Outcome = "unchanged"
)

// Publish makes leadline's one comment on a pull request say what comment says.
// A comment that names no job only replaces an earlier one.
//
// It finds the earlier one by asking GitHub, never from a record of ours, so a
// crash just after posting leaves nothing that a second call would post again.
func (c *Client) Publish(ctx context.Context, pr PullRequest, comment Comment) (outcome Outcome, err error) {
	body := comment.Body()
	err = c.as(ctx, pr, func(s *session) error {
		own, err := s.soleComment(ctx, pr)
		switch {
		case err != nil:
		case own == nil && len(comment.Jobs) == 0, strings.TrimSpace(own.GetBody()) == body:
			outcome = Unchanged
		case own != nil:
			outcome = Edited
			_, _, err = s.api.Issues.EditComment(ctx, pr.Org, pr.Repo, own.GetID(), &gh.IssueComment{Body: &body})
			if isNotFound(err) {
				err = errors.New("the comment was deleted before it could be edited")
			}
		default:
			outcome = Created
			if _, _, err = s.api.Issues.CreateComment(ctx, pr.Org, pr.Repo, pr.Number, &gh.IssueComment{Body: &body}); err == nil {
				err = s.settleRace(ctx, pr, body)
			}
		}
		return err
	})
	return outcome, err
}

// settleRace looks again after posting: GitHub may since have carried out the request of a process that died.
func (s *session) settleRace(ctx context.Context, pr PullRequest, body string) error {
	own, err := s.soleComment(ctx, pr)
	if err == nil && own != nil && strings.TrimSpace(own.GetBody()) != body {
		return errors.New("an earlier request posted the comment first")
	}
	return err
}

// soleComment returns leadline's oldest comment, or nil, and deletes any other.
// Anyone can write the marker, and with write access we could edit their comment, so the author must match too.
func (s *session) soleComment(ctx context.Context, pr PullRequest) (*gh.IssueComment, error) {
	var own []*gh.IssueComment
	err := eachPage(func(page gh.ListOptions) (*gh.Response, error) {
		comments, response, err := s.api.Issues.ListComments(ctx, pr.Org, pr.Repo, pr.Number, &gh.IssueListCommentsOptions{ListOptions: page})
		for _, comment := range comments {
			if strings.EqualFold(comment.GetUser().GetLogin(), s.login) && strings.HasPrefix(comment.GetBody(), marker) {
				own = append(own, comment)
			}
		}
		return response, err
	})
	if err != nil || len(own) == 0 {
		return nil, err
	}
	for _, extra := range own[1:] {
		if _, err := s.api.Issues.DeleteComment(ctx, pr.Org, pr.Repo, extra.GetID()); err != nil && !isNotFound(err) {
			return nil, err
		}
	}
	return own[0], nil
}

func isNotFound(err error) bool {
	answer, ok := errors.AsType[*gh.ErrorResponse](err)
	return ok && answer.Response.StatusCode == http.StatusNotFound
}

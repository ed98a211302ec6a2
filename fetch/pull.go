package fetch

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
)

const pullsDir = "pr-logs/pull"

// Pull is a pull request.
type Pull struct {
	Org, Repo string
	Number    int
}

func (p Pull) String() string { return fmt.Sprintf("%s/%s#%d", p.Org, p.Repo, p.Number) }

var shortPull = regexp.MustCompile(`^([\w.-]+)/([\w.-]+)#(\d+)$`)

// ParsePull reads a pull request's URL, its pr-history page on Deck, or ORG/REPO#NUMBER.
// It is false for text that is no URL. Any other URL is an error.
func ParsePull(text string) (pull Pull, isPull bool, err error) {
	if text, err = trimPasted(text); err != nil {
		return Pull{}, false, err
	}
	var org, repo, number string
	if parts := shortPull.FindStringSubmatch(text); parts != nil {
		org, repo, number = parts[1], parts[2], parts[3]
	} else if !isURL(text) {
		return Pull{}, false, nil
	} else if link, err := parseURL(text); err != nil {
		return Pull{}, false, err
	} else if link.startsWith("pr-history") {
		org, repo, number = link.query.Get("org"), link.query.Get("repo"), link.query.Get("pr")
	} else if link.bucket == "" && len(link.path) >= 4 && link.path[2] == "pull" {
		org, repo, number = link.path[0], link.path[1], link.path[3]
	}
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || !jobName.MatchString(org) || !jobName.MatchString(repo) {
		return Pull{}, false, errorf(ErrBadRef, "unsupported reference: give a pattern over job names, or a pull request's URL such as https://github.com/ORG/REPO/pull/NUMBER")
	}
	return Pull{Org: org, Repo: repo, Number: n}, true, nil
}

// PullJobs lists the jobs' folders on a pull request. Prow leaves its default organisation, and
// repository, out of the path, so a folder may be another repository's: only its runs can tell.
func (c *Client) PullJobs(ctx context.Context, pull Pull) ([]Job, error) {
	for _, segment := range []string{pull.Org + "_" + pull.Repo, pull.Repo, ""} {
		jobs, err := c.jobsIn(ctx, c.jobsNamed(strconv.Itoa(pull.Number), path.Join(pullsDir, segment)), span{})
		if err != nil || len(jobs) > 0 {
			return jobs, err
		}
	}
	return nil, nil
}

package prow

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/internal/redact"
	"github.com/leadline-ci/leadline/analyzer/report"
)

type started struct {
	Timestamp float64 `json:"timestamp"`
	// Repos maps org/repo to "branch:SHA,pull:SHA", where each SHA is optional.
	Repos map[string]string `json:"repos"`
	// RepoCommit is what was checked out: with pulls, a merge that exists nowhere else.
	RepoCommit string `json:"repo-commit"`
}

type finished struct {
	Timestamp float64 `json:"timestamp"`
	Passed    *bool   `json:"passed"`
	Result    text    `json:"result"`
}

type prowJob struct {
	Metadata struct {
		Name        text            `json:"name"`
		Labels      map[string]text `json:"labels"`
		Annotations map[string]text `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Type       text       `json:"type"`
		Job        text       `json:"job"`
		Context    text       `json:"context"`
		Cluster    text       `json:"cluster"`
		Refs       *refs      `json:"refs"`
		ExtraRefs  []refs     `json:"extra_refs"`
		Decoration decoration `json:"decoration_config"`
	} `json:"spec"`
	Status struct {
		StartTime      string `json:"startTime"`
		CompletionTime string `json:"completionTime"`
		State          text   `json:"state"`
		Description    text   `json:"description"`
		BuildID        text   `json:"build_id"`
	} `json:"status"`
}

type decoration struct {
	Timeout     text `json:"timeout"`
	GracePeriod text `json:"grace_period"`
}

// seconds is the longest that the job's command can run, or zero if that is not given.
func (d decoration) seconds() int {
	timeout, err := time.ParseDuration(d.Timeout.spelled)
	if err != nil || timeout <= 0 {
		return 0
	}
	grace, _ := time.ParseDuration(d.GracePeriod.spelled) // Prow's default is a few seconds.
	return int(max(timeout+grace, timeout) / time.Second)
}

type refs struct {
	Org     string        `json:"org"`
	Repo    string        `json:"repo"`
	BaseRef string        `json:"base_ref"`
	BaseSHA string        `json:"base_sha"`
	Pulls   []report.Pull `json:"pulls"`
}

// The pod writes these in upper case, and crier in lower.
var endings = map[string]report.Result{
	"success": report.ResultSuccess, "failure": report.ResultFailure, "failed": report.ResultFailure,
	"aborted": report.ResultAborted, "error": report.ResultError,
}

func ending(state text) report.Result { return endings[strings.ToLower(state.spelled)] }

func (f finished) result() report.Result {
	switch result := ending(f.Result); {
	case result != "" || f.Passed == nil:
		return result
	case *f.Passed:
		return report.ResultSuccess
	}
	return report.ResultFailure
}

func (r run) result() report.Result {
	fromPod, fromProw := r.finished.content.result(), ending(r.job.content.Status.State)
	switch {
	case fromPod != report.ResultSuccess && (fromProw == report.ResultError || fromProw == report.ResultAborted):
		// The pod cannot tell why it was stopped.
		return fromProw
	case fromPod == report.ResultAborted && fromProw == report.ResultFailure:
		// The pod calls any exit status of 130 an abort.
		return fromProw
	case fromPod != "" || fromProw != "":
		return cmp.Or(fromPod, fromProw)
	case r.finished.data == nil && (r.started.data != nil || !r.job.content.Status.State.empty()):
		return report.ResultRunning
	}
	return report.ResultUnknown
}

func (r run) describe() report.Run {
	job, result := r.job.content, r.result()
	run := report.Run{
		Job: job.Spec.Job.String(), BuildID: job.Status.BuildID.String(), UUID: job.Metadata.Name.String(),
		Type: job.Spec.Type.String(), Context: job.Spec.Context.String(), Result: result,
		Started:  moment(r.started.content.Timestamp, job.Status.StartTime),
		Finished: moment(r.finished.content.Timestamp, job.Status.CompletionTime),
	}
	// A stale prowjob.json still says "Job triggered.".
	if result == report.ResultRunning || ending(job.Status.State) != "" {
		run.Description = job.Status.Description.String()
	}
	// An abort is recorded before the pod has uploaded anything.
	run.Incomplete = result == report.ResultRunning || (result == report.ResultAborted && r.finished.data == nil && run.Finished.IsZero())

	run.TimeoutSeconds, run.Dimensions = job.Spec.Decoration.seconds(), job.dimensions()
	for name := range strings.SplitSeq(job.Metadata.Annotations["testgrid-dashboards"].String(), ",") {
		if name = strings.TrimSpace(name); name != "" {
			run.Dashboards, run.Tab = append(run.Dashboards, name), job.Metadata.Annotations["testgrid-tab-name"].String()
		}
	}
	tested := r.tested().checked()
	run.Org, run.Repo, run.BaseRef, run.BaseSHA, run.Pulls = tested.Org, tested.Repo, tested.BaseRef, tested.BaseSHA, tested.Pulls
	return run
}

func moment(unix float64, rfc3339 string) time.Time {
	// Later than any real run, and a time that JSON can still hold.
	const endOfTime = 1 << 34
	if unix >= 1 && unix < endOfTime {
		return time.Unix(int64(unix), 0).UTC()
	}
	if at, err := time.Parse(time.RFC3339, rfc3339); err == nil && at.Unix() > 0 && at.Unix() < endOfTime {
		return at.UTC()
	}
	return time.Time{}
}

// tested returns the job's main repository.
func (r run) tested() refs {
	spec, started := r.job.content.Spec, r.started.content
	var tested refs
	switch {
	case spec.Refs != nil:
		tested = *spec.Refs
	case len(spec.ExtraRefs) > 0:
		tested = spec.ExtraRefs[0]
	default:
		tested = started.mainRepo()
	}
	// A periodic names only a branch. The pod learns the commit.
	if tested.BaseSHA == "" && len(tested.Pulls) == 0 && tested.Repo != "" {
		tested.BaseSHA = started.RepoCommit
	}
	return tested
}

// mainRepo picks the only repository, or the one with a pull. The map has lost their order.
func (s started) mainRepo() refs {
	for _, name := range slices.Sorted(maps.Keys(s.Repos)) {
		if repo := parseRefs(name, s.Repos[name]); len(s.Repos) == 1 || len(repo.Pulls) > 0 {
			return repo
		}
	}
	return refs{}
}

func parseRefs(name, list string) refs {
	var r refs
	r.Org, r.Repo, _ = strings.Cut(name, "/")
	parts := strings.Split(list, ",")
	r.BaseRef, r.BaseSHA, _ = strings.Cut(parts[0], ":")
	for _, part := range parts[1:] {
		digits, rest, _ := strings.Cut(part, ":")
		sha, _, _ := strings.Cut(rest, ":")
		if number, err := strconv.Atoi(digits); err == nil {
			r.Pulls = append(r.Pulls, report.Pull{Number: number, SHA: sha})
		}
	}
	return r
}

var (
	repoName   = pattern.New(`^\.?[\w-][\w.-]{0,199}$`)
	commitHash = pattern.New(`^[0-9a-f]{7,64}$`)
)

// checked drops whatever could not be a name or a commit, as these end up in links.
func (r refs) checked() refs {
	c := refs{BaseRef: redact.Quote(r.BaseRef), BaseSHA: commitHash.FindString(r.BaseSHA)}
	if repoName.MatchString(r.Org) && repoName.MatchString(r.Repo) {
		c.Org, c.Repo = redact.Text(r.Org), redact.Text(r.Repo)
	}
	for _, pull := range r.Pulls {
		if pull.Number > 0 {
			c.Pulls = append(c.Pulls, report.Pull{Number: pull.Number, SHA: commitHash.FindString(pull.SHA)})
		}
	}
	return c
}

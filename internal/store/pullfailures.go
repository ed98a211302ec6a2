package store

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/leadline-ci/leadline/analyzer/history"
	"github.com/leadline-ci/leadline/analyzer/report"
	"github.com/leadline-ci/leadline/github"
)

// PullFailure is one failure of a presubmit's run.
type PullFailure struct {
	history.PullFailure
	Location report.Location
}

// scopeOf names the runs with which a presubmit's failure may be compared, and is empty for any other run.
// Those are of one repository, so that no comment says anything of another, which may be private.
func scopeOf(run report.Run, f report.Failure) string {
	if len(run.Pulls) != 1 || run.Type == "batch" || run.Repo == "" || !run.Result.Failed() || f.Signature == "" {
		return ""
	}
	scope := fmt.Sprintf("%s %q", strings.ToLower(run.Org+"/"+run.Repo), run.BaseRef)
	if history.Vague(f) {
		scope += " " + run.Job
	}
	return text(scope)
}

func (tx Tx) savePullFailures(ctx context.Context, r *report.Report) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM pull_failures WHERE location = $1`, text(r.Run.Location)); err != nil {
		return err
	}
	for i, f := range r.Failures {
		scope := scopeOf(r.Run, f)
		if scope == "" {
			continue
		}
		_, err := tx.ExecContext(ctx, `
			INSERT INTO pull_failures (location, signature, scope, pull, ran_at, root, told)
			SELECT location, $2, $3, pull, ran_at, $4, 0 FROM runs WHERE location = $1 ON CONFLICT DO NOTHING`,
			text(r.Run.Location), text(f.Signature), scope, i == 0)
		if err != nil {
			return err
		}
	}
	return nil
}

// failedAlike starts the conditions for the failures that f may be compared with. It is nil if there can be none.
func (s *Store) failedAlike(run report.Run, f report.Failure) *conditions {
	scope := scopeOf(run, f)
	if scope == "" {
		return nil
	}
	where := s.listed()
	where.add("signature =", text(f.Signature))
	where.add("scope =", scope)
	return where
}

const (
	pullPeriod = int64(history.PullPeriod / time.Second)
	// pullFailuresAtOnce are read by one query, so that whoever stops early has not paid for the rest.
	pullFailuresAtOnce = 128
)

// PullFailures yields, oldest first, the presubmits of any job that failed as a stored run did, on other pull requests
// and within history.PullPeriod of it. It holds no connection while it yields, and ends after an error.
func (s *Store) PullFailures(ctx context.Context, run report.Run, f report.Failure) iter.Seq2[PullFailure, error] {
	return func(yield func(PullFailure, error) bool) {
		where := s.failedAlike(run, f)
		if where == nil {
			return
		}
		started := startOf(run, time.Now())
		where.add("pull <>", run.Pulls[0].Number)
		where.add("ran_at <=", started+pullPeriod)
		query := fmt.Sprintf(`SELECT location, pull, ran_at FROM pull_failures %s AND (ran_at, location) > ($%d, $%d) ORDER BY ran_at, location LIMIT %d`,
			where, len(where.args)+1, len(where.args)+2, pullFailuresAtOnce)
		last := PullFailure{PullFailure: history.PullFailure{Started: fromUnix(started - pullPeriod)}}
		for more := true; more; {
			page, err := collect(ctx, s.reader, scanPullFailure, query, append(where.args, last.Started.Unix(), text(last.Location))...)
			if err != nil {
				yield(PullFailure{}, err)
				return
			}
			for _, last = range page {
				if !yield(last, nil) {
					return
				}
			}
			more = len(page) == pullFailuresAtOnce
		}
	}
}

func scanPullFailure(rows *sql.Rows, f *PullFailure) error {
	var ranAt int64
	err := rows.Scan(&f.Location, &f.Pull, &ranAt)
	f.Started = fromUnix(ranAt)
	return err
}

// PullCount is how many other pull requests failed with a run's root cause, as history.Round gives it.
type PullCount struct {
	Location report.Location
	Count    int
	told     int
}

// Untold returns the runs, a stored one and those about it, whose root cause is f and whose count is above what Tell last stored.
// No count goes on past history.MaxRounded.
func (s *Store) Untold(ctx context.Context, run report.Run, f report.Failure) ([]PullCount, error) {
	where := s.failedAlike(run, f)
	if where == nil {
		return nil, nil
	}
	// The period of a run that is within this one's reaches as far again.
	started := startOf(run, time.Now())
	about := fmt.Sprintf("BETWEEN %d AND %d", started-2*pullPeriod, started+2*pullPeriod)
	var pulls int
	err := s.reader.QueryRowContext(ctx, countPulls(where, "ran_at "+about, history.MaxRounded+1), where.args...).Scan(&pulls)
	if err != nil {
		return nil, unavailable(err)
	}
	others := countPulls(where, fmt.Sprintf("pull <> f.pull AND ran_at BETWEEN f.ran_at - %[1]d AND f.ran_at + %[1]d", pullPeriod), history.MaxRounded)
	// The sum keeps SQLite from preferring the index of times, which would visit every run that has been told already.
	counts, err := collect(ctx, s.reader, func(rows *sql.Rows, c *PullCount) error {
		err := rows.Scan(&c.Location, &c.told, &c.Count)
		c.Count = history.Round(c.Count)
		return err
	}, fmt.Sprintf(`SELECT location, told, (%s) FROM pull_failures AS f %s AND root = TRUE AND told < %d AND ran_at + 0 %s`,
		others, where, history.Round(pulls-1), about), where.args...)
	return slices.DeleteFunc(counts, func(c PullCount) bool { return c.Count <= c.told }), err
}

// countPulls is a query that stops at the limit.
func countPulls(alike *conditions, test string, limit int) string {
	return fmt.Sprintf(`SELECT count(*) FROM (SELECT DISTINCT pull FROM pull_failures %s AND %s LIMIT %d) AS found`, alike, test, limit)
}

// Tell stores how many other pull requests a run's comment is to be revised for. If that is more than before, it returns
// the pull requests, heard of since a time, on which the run is its job's latest result and has failed.
func (tx Tx) Tell(ctx context.Context, location report.Location, count int, since time.Time) ([]github.PullRequest, error) {
	more, err := changedRows(tx.ExecContext(ctx, `UPDATE pull_failures SET told = $2 WHERE location = $1 AND root AND told < $2`, text(location), count))
	if err != nil || !more {
		return nil, err
	}
	return collect(ctx, tx, scanPull, `
		SELECT org, repo, number FROM pulls JOIN checks AS c USING (org, repo, number)
		WHERE location = $1 AND updated_at >= $2 AND `+stillFailed, text(location), since.Unix())
}

// stillFailed is true of a check c that failed, and is its job's latest result on its pull request.
var stillFailed = fmt.Sprintf(`state IN (%d, %d) AND NOT EXISTS (
	SELECT 1 FROM checks AS later WHERE (later.org, later.repo, later.number, later.job) = (c.org, c.repo, c.number, c.job)
		AND later.state <> %d AND (length(later.build_id), later.build_id) > (length(c.build_id), c.build_id))`, Failed, GivenUp, Undecided)

// CurrentFailure is the root cause of a job's latest result on a pull request.
type CurrentFailure struct {
	Pull      github.PullRequest
	Signature string
}

// CurrentFailures returns the newest of those, on the pull requests that were heard of since a time.
func (s *Store) CurrentFailures(ctx context.Context, since time.Time, limit int) ([]CurrentFailure, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows, f *CurrentFailure) error {
		return rows.Scan(&f.Pull.Org, &f.Pull.Repo, &f.Pull.Number, &f.Signature)
	}, `
		SELECT org, repo, number, signature FROM pulls JOIN checks AS c USING (org, repo, number) JOIN pull_failures USING (location)
		WHERE updated_at >= $1 AND root AND `+stillFailed+`
		GROUP BY org, repo, number, signature ORDER BY max(ran_at) DESC, org, repo, number, signature LIMIT $2`, since.Unix(), limit)
}

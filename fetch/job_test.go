package fetch

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/leadline-ci/leadline/internal/testenv/gcstest"
)

func buildIDs(refs []Ref) []string {
	var ids []string
	for _, ref := range refs {
		ids = append(ids, ref.BuildID)
	}
	return ids
}

func TestRunsAreInNumericOrder(t *testing.T) {
	objects := map[string]string{"logs/j/latest-build.txt": "11", "logs/j/notes/a": ""}
	for _, id := range []string{"8", "9", "10", "11", "300"} {
		objects["logs/j/"+id+"/started.json"] = "{}"
	}
	onBothBuckets(t, objects, func(t *testing.T, client *Client) {
		for within, want := range map[Range][]string{
			{}:                       {"300", "11", "10", "9", "8"},
			{Limit: 2}:               {"300", "11"},
			{Before: "11", Limit: 2}: {"10", "9"},
			{After: "9"}:             {"300", "11", "10"},
			{Before: "8"}:            nil,
		} {
			got, err := client.Runs(t.Context(), Job{Bucket: plainBucket(DefaultBucket), Dir: "logs/j"}, within)
			if err != nil || !slices.Equal(buildIDs(got), want) {
				t.Errorf("Runs(%+v) = %v, %v; want %v", within, buildIDs(got), err, want)
			}
		}
	})
}

func TestBusyJobIsListedFromItsEnd(t *testing.T) {
	var newestFirst, files []string
	for hours := range 10_000 {
		id := BuildIDAt(time.Now().Add(-time.Duration(hours) * time.Hour))
		newestFirst, files = append(newestFirst, id), append(files, "logs/hourly/"+id+"/started.json")
	}
	server := gcstest.Start(t)
	server.Use(gcstest.Listing(files))
	client := newClient(t, Config{})
	for _, c := range []struct {
		within   Range
		want     []string
		requests int
	}{
		{Range{Limit: 50}, newestFirst[:50], 1},
		{Range{Limit: 500}, newestFirst[:500], 2},
		{Range{Before: newestFirst[5000], Limit: 50}, newestFirst[5001:5051], 1},
		{Range{Before: newestFirst[9990], Limit: 50}, newestFirst[9991:], 12},
		{Range{After: newestFirst[3]}, newestFirst[:3], 1},
		{Range{}, newestFirst, 10},
	} {
		got, err := client.Runs(t.Context(), Job{Bucket: plainBucket(DefaultBucket), Dir: "logs/hourly"}, c.within)
		if sent := len(server.TakeRequests()); err != nil || !slices.Equal(buildIDs(got), c.want) || sent != c.requests {
			t.Errorf("Runs(%+v) gave %d runs in %d requests, %v; want %d in %d", c.within, len(got), sent, err, len(c.want), c.requests)
		}
	}
}

func TestEndlessListingIsRefused(t *testing.T) {
	var page struct {
		Prefixes []string `json:"prefixes"`
		Next     string   `json:"nextPageToken"`
	}
	for id := range pageSize {
		page.Prefixes, page.Next = append(page.Prefixes, "logs/j/"+strconv.Itoa(id)+"/"), "more"
	}
	gcstest.Start(t).Use(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _ = json.NewEncoder(w).Encode(page) })
	_, err := newClient(t, Config{}).Runs(t.Context(), Job{Bucket: plainBucket(DefaultBucket), Dir: "logs/j"}, Range{})
	wantError(t, err, ErrBadRef, strconv.Itoa(MaxListed))
}

func TestRecentRuns(t *testing.T) {
	const links = "pr-logs/directory/pull-e2e"
	onBothBuckets(t, sampleBucket, func(t *testing.T, client *Client) {
		for text, dir := range map[string]string{
			"nightly":                 "logs/nightly",
			"pull-e2e":                links,
			inBucket("logs/nightly/"): "logs/nightly",
			inBucket("logs/nightly/latest-build.txt"): "logs/nightly",
			inBucket(presubmitDir):                    links,
			"https://prow.example/?job=nightly":       "logs/nightly",

			"https://prow.example/job-history/gs/" + DefaultBucket + "/" + links + "?buildId=": links,
			"https://prow.example/job-history/" + formerBucket + "/logs/nightly":               "logs/nightly",
		} {
			if job, runs, err := client.RecentRuns(t.Context(), text, 2); err != nil || job.Dir != dir || len(runs) != 2 {
				t.Errorf("RecentRuns(%q) = %v, %v, %v; want two runs of %s", text, job, runs, err, dir)
			}
		}
		_, _, err := client.RecentRuns(t.Context(), "weekly", 2)
		wantError(t, err, ErrNotFound, "no such job")
		_, _, err = client.RecentRuns(t.Context(), "../nightly", 2)
		wantError(t, err, ErrBadRef, "job's name")
		_, _, err = client.RecentRuns(t.Context(), inBucket("pr-logs/pull/kops"), 2)
		wantError(t, err, ErrBadRef, "not one job's folder")
	})
}

func TestJobs(t *testing.T) {
	onBothBuckets(t, sampleBucket, func(t *testing.T, client *Client) {
		want := []Job{{plainBucket(DefaultBucket), "logs/nightly"}, {plainBucket(DefaultBucket), "pr-logs/directory/pull-e2e"}}
		if got, err := client.Jobs(t.Context()); err != nil || !slices.Equal(got, want) {
			t.Errorf("Jobs = %v, %v; want %v", got, err, want)
		}
	})
}

func TestBuildTime(t *testing.T) {
	const id = "1258197944759226371"
	got, ok := BuildTime(id)
	if !ok || got.Format(time.RFC3339Nano) != "2020-05-07T00:52:20.875Z" || BuildIDAt(got) > id || BuildIDAt(got.Add(time.Millisecond)) <= id {
		t.Errorf("BuildTime = %v, %t, whose least ID is %s", got, ok, BuildIDAt(got))
	}
	if _, ok := BuildTime("1234"); ok {
		t.Error("a counter has no time")
	}
}

package fetch

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"unicode"
)

const (
	someID   = "2089999999998889984"
	someUUID = "0b7c3f5e-1d2a-4c6b-9e8f-7a6b5c4d3e2f"
)

func refCases() map[string]Ref {
	const dir = "logs/e2e-aws/" + someID
	at := func(path string) Ref { return Ref{Bucket: "gs://ci-logs", Path: path, Job: "e2e-aws", BuildID: someID} }
	run, log, named := at(dir), at(dir+"/build-log.txt"), Ref{Job: "e2e-aws", BuildID: someID}
	cases := map[string]Ref{
		"gs://ci-logs/" + dir:                   run,
		"gs://ci-logs//" + dir + "/":            run,
		"\ufeff <gs://ci-logs/" + dir + ">\r\n": run,

		"https://prow.example/view/gs/ci-logs/" + dir:                                 run,
		"https://prow.example/view/gs/ci-logs/" + dir + "/?x=1#1:build-log.txt%3A150": run,
		"https://prow.example/view/gs/ci-logs/" + dir + "#100%":                       run,
		"https://prow.example/view/gcs/ci-logs/" + dir:                                run,
		"prow.example/view/gs/ci-logs/" + dir:                                         run,
		"https://gcsweb.k8s.io/gcs/ci-logs/" + dir + "/artifacts/logs/other/7/":       at(dir + "/artifacts/logs/other/7"),
		"https://gubernator.k8s.io/build/ci-logs/" + dir + "/":                        run,

		"https://storage.googleapis.com/ci-logs/" + dir + "/build-log.txt?X-Goog-Signature=abc":             log,
		"https://storage.cloud.google.com/ci-logs/" + dir + "/build-log.txt":                                log,
		"https://ci-logs.storage.googleapis.com/" + dir + "/build-log.txt":                                  log,
		"https://console.cloud.google.com/storage/browser/ci-logs/" + dir + ";tab=objects":                  run,
		"https://console.cloud.google.com/storage/browser/_details/ci-logs/" + dir + "/build-log.txt?hl=en": log,

		"e2e-aws/" + someID: named,
		"https://prow.example/view/prowjob/e2e-aws/" + someID:              named,
		"https://prow.example/log?container=test&job=e2e-aws&id=" + someID: named,
		"ci-1.31/7": {Job: "ci-1.31", BuildID: "7"},
		someID:      {BuildID: someID},

		strings.ToUpper(someUUID):                          {UUID: someUUID},
		"https://prow.example/prowjob?prowjob=" + someUUID: {UUID: someUUID},
		"https://prow.example/rerun?prowjob=" + someUUID:   {UUID: someUUID},

		"gs://ci-logs/saved/tuesday": {Bucket: "gs://ci-logs", Path: "saved/tuesday"},
	}
	for _, parent := range []string{
		"pr-logs/pull/17000", "pr-logs/pull/kops/17000", "pr-logs/pull/batch", "pr-logs/directory", "team/a/logs",
	} {
		path := parent + "/e2e-aws/" + someID
		cases["gs://ci-logs/"+path] = at(path)
	}
	return cases
}

func TestParseRef(t *testing.T) {
	for text, want := range refCases() {
		if got, err := ParseRef(text); err != nil || got != want {
			t.Errorf("ParseRef(%q) = %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestParseRefDropsASentencesPunctuation(t *testing.T) {
	if got, err := ParseRef("https://prow.example/view/gs/ci-logs/logs/job/12)."); err != nil || got.Path != "logs/job/12" || got.BuildID != "12" {
		t.Errorf("got %#v, %v", got, err)
	}
}

var badRefs = map[string]string{
	"":                   "give a run's Spyglass URL",
	"-":                  "give a run's Spyglass URL",
	"/var/log/build.txt": "give a run's Spyglass URL",
	"../1":               "give a run's Spyglass URL",
	"file:///var/log/1":  "give a run's Spyglass URL",
	"gs://ci-logs":       "whole bucket",
	"gs://CI logs/a/1":   "bucket name",

	"gs://" + strings.Repeat("a", maxBucketName+1) + "/a/1": "bucket name",

	"gs://ci-logs/logs/../../other/1":                     "dots",
	"https://prow.example/view/gs/ci-logs/%2e%2e/other/1": "dots",
	"https://prow.example/view/gs/ci-logs/a%0Ab/1":        "characters",
	"https://prow.example/view/prowjob/../1":              "job's name",
	"https://prow.example/view/s3/ci-logs/logs/job/1":     "S3",
	"https://prow.example/job-history/gs/ci-logs/logs/j":  "leadline history",
	"https://prow.example/?job=e2e-aws":                   "leadline history",
	"https://prow.example/pr-history?org=o&repo=r&pr=1":   "Details link",
	"https://github.com/kubernetes/kops/pull/17000":       "Details link",
	"https://prow.example/prowjob?prowjob=7":              "not a UUID",
	"https://files.example/log?Signature=hush":            "job's name",
	"https://files.example/%zz?Signature=hush":            "not a valid URL",
	strings.Repeat("a", MaxRefBytes+1):                    "longer than",
}

func TestParseRefRefuses(t *testing.T) {
	for text, want := range badRefs {
		_, err := ParseRef(text)
		if !errors.Is(err, ErrBadRef) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("ParseRef(%.60q) = %v; want ErrBadRef that says %q and repeats no query", text, err, want)
		}
	}
}

func FuzzParseRef(f *testing.F) {
	for text := range refCases() {
		f.Add(text)
	}
	for text := range badRefs {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := ParseRef(text)
		if err != nil {
			if !errors.Is(err, ErrBadRef) || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("error %q is not a one-line ErrBadRef", err)
			}
			return
		}
		if !fs.ValidPath(strings.TrimPrefix(ref.String(), "gs://")) || strings.ContainsFunc(ref.String(), unicode.IsControl) {
			t.Fatalf("%#v could leave its bucket, or break a line", ref)
		}
		if at := placeOf(ref.Path); !strings.HasPrefix(ref.Path, at.dir) {
			t.Fatalf("%q does not lie in its run %q", ref.Path, at.dir)
		}
		if again, err := ParseRef(ref.String()); err != nil || again != ref {
			t.Fatalf("%#v reads back as %#v, %v", ref, again, err)
		}
	})
}

package report

import (
	"encoding/json"
	"testing"
)

func TestALocationsForms(t *testing.T) {
	const text = "gs://ci/logs/50% a?b/1"
	run, elsewhere := BucketAt("gs", "ci").Join("logs/50% a?b/1"), Location("s3://ci/logs/job/1")
	scheme, bucket, path := run.Split()
	below, _ := run.Below(BucketAt("gs", "ci"))
	encoded, _ := json.Marshal(run)
	for _, c := range [][2]string{
		{run.String(), text}, {string(encoded), `"` + text + `"`},
		{scheme, "gs"}, {bucket, "ci"}, {path, "logs/50% a?b/1"}, {below, path},
		{run.SpyglassPath(), "/view/gs/ci/logs/50%25%20a%3Fb/1"},
		{run.ArtifactURL("a/b#c"), "https://storage.googleapis.com/ci/logs/50%25%20a%3Fb/1/a/b%23c"},
		{elsewhere.SpyglassPath(), "/view/s3/ci/logs/job/1"}, {elsewhere.ArtifactURL("log"), ""},
		{run.ArtifactURL("../2/log"), ""}, {Location("").ArtifactURL("log"), ""}, {Location("").SpyglassPath(), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	for _, other := range []Location{"gs://c", "s3://ci"} {
		if _, ok := run.Below(other); ok {
			t.Errorf("%s is taken to lie in %s", run, other)
		}
	}
}

package analyzer_test

import (
	"testing"
	"testing/fstest"

	"github.com/leadline-ci/leadline/analyzer"
)

func TestAStepLastsUntilTheNextBeginsOrAsLongAsItSays(t *testing.T) {
	const log = `I0302 23:58:00.000000    1 local.go:42] ⚙️ /bin/kops create cluster --name a
I0302 23:58:01.000000    2 create_cluster.go:1] Using SSH public key
I0303 00:01:00.000000    1 local.go:42] ⚙️ /bin/kops validate cluster --name a
Your cluster a is ready
Running Suite: e2e - /src
Ran 1 of 3 Specs in 314.817 seconds
SUCCESS! -- 1 Passed | 0 Failed | 0 Pending | 2 Skipped
`
	got, err := (&analyzer.Analyzer{}).Analyze(t.Context(), fstest.MapFS{analyzer.BuildLog: {Data: []byte(log)}})
	if err != nil {
		t.Fatal(err)
	}
	if s := got.Steps; len(s) != 3 || s[0].Seconds != 180 || s[1].Seconds != 0 || s[2].Seconds != 314 {
		t.Errorf("the steps are %+v", s)
	}
}

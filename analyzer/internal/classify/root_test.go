package classify_test

import (
	"testing"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
)

func TestRootIsFoundByGrammar(t *testing.T) {
	for text, want := range map[string]string{
		"closing: counting: the drawer is jammed":                                                   "the drawer is jammed",
		"closing: the drawer is jammed: exit status 1":                                              "the drawer is jammed",
		"the drawer never opened: context deadline exceeded":                                        "the drawer never opened",
		`"Reconciler error" err="closing: the drawer is jammed" name="till"`:                        "the drawer is jammed",
		`{"level":"error","msg":"closing","error":"the drawer is jammed","name":"till"}`:            "the drawer is jammed",
		`"Observed a panic" name="till" panic="the drawer is jammed" depth="3"`:                     "the drawer is jammed",
		"closing: api error DrawerJammed: Try later: or never.":                                     "DrawerJammed",
		"closing: DrawerJammed: Try later { RespMetadata: { StatusCode: 400 } }":                    "DrawerJammed",
		"[ERROR DrawerCheck]: the drawer is jammed":                                                 "the drawer is jammed",
		"the proxy gave 503 instead: <html><body>Sorry: we are closed</body></html>":                "the proxy gave 503 instead",
		"Found unexpected drawers: DRAWER ID STATUS NAMES":                                          "Found unexpected drawers",
		"the drawer is jammed example.org/shop.Close /src/till.go:12 example.org/shop.Run":          "the drawer is jammed",
		"the drawer is jammed. Please check the manual: page 3":                                     "the drawer is jammed",
		"the drawer is jammed: subprocess.CalledProcessError: Command '('till', '--open', '--count": "the drawer is jammed",
	} {
		r := new(classify.Vocabulary).Read(text, candidate.Speaker{})
		if got := r.Links[r.Root].Of(text); got != want {
			t.Errorf("the root of %q is %q", text, got)
		}
	}
}

func TestMessenger(t *testing.T) {
	for text, want := range map[string]bool{
		"Error: exit status 1":                    true,
		"make[1]: *** [Makefile:3: test] Error 2": true,
		"exit status 0xc000013a":                  true,
		"retries exhausted (5 attempts)":          true,
		"ERROR: we ran out of retries":            true,
		"Test Suite Failed":                       true,
		"exit status 1: no space left on device":  false,
		"Error: unknown flag: --widgets":          false,
	} {
		if got := classify.IsMessenger(text); got != want {
			t.Errorf("IsMessenger(%q) = %t", text, got)
		}
	}
}

func TestAMessengersWordsGiveNoCategory(t *testing.T) {
	for _, text := range []string{
		`the drawer is jammed: command "till --privileged open" failed with error: exit status 2`,
		"the drawer is jammed: retry budget exhausted (3 attempts)",
	} {
		if got := classify.Known().Read(text, candidate.Speaker{}); got.Category != "" {
			t.Errorf("%q is read as %s", text, got.Category)
		}
	}
}

func TestSpeakerIsTheCounterpartOfAnErrorThatNamesNone(t *testing.T) {
	const text = "creating the router: Internal Server Error"
	plain, call := classify.Known().Read(text, candidate.Speaker{}), classify.Known().Read(text, candidate.Speaker{Role: candidate.CloudDriver})
	if plain.Category != "" || call.Category != "cloud-api" {
		t.Errorf("got %+v, and from a cloud's driver %+v", plain, call)
	}
}

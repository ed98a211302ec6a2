package redact

import (
	"encoding/base64"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSkippingToDenseRunsMissesNothing(t *testing.T) {
	encoded := rapid.Map(rapid.StringMatching(`[ -~]{4,14}`), func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) })
	piece := rapid.OneOf(encoded, rapid.StringMatching(`[a-zA-Z0-9+/]{32,70}`), rapid.StringMatching(`[a-z0-9]{48,70}`),
		rapid.StringMatching(`[a-z0-9]{6}\.[a-z0-9]{16}`), rapid.StringMatching(`[a-z/-]{0,70}`), rapid.SampledFrom([]string{" ", "=", ".", `\n`, "/"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 1, 5).Draw(t, "pieces"), rapid.SampledFrom([]string{"", " "}).Draw(t, "joint"))
		// Each margin puts the ends of the blocks elsewhere.
		for margin := range 64 {
			s := strings.Repeat(" ", margin) + text
			want := blobWithin(s, span{0, len(s)}, blobAlphabets)
			if got := nextBlob(s, 0); got != want {
				t.Fatalf("in %q: got %v, want %v", s, got, want)
			}
			if (want.found() || nextBootstrapToken(s, 0).found()) && !holdsOpaque(s) {
				t.Fatalf("%q would not be searched", s)
			}
		}
	})
}

func TestShortEncodedTextIsFoundAnywhereInAName(t *testing.T) {
	const words = "swordfish and chips"
	for length := 12; length <= len(words); length++ {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(words[:length]))
		for _, lead := range []string{"", "a/", "till-", "shop_1/"} {
			if got := Text("see " + lead + encoded + " here"); strings.Contains(got, encoded) {
				t.Errorf("got %q", got)
			}
		}
	}
}

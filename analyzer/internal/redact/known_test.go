package redact

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func throughScreen(t testing.TB, r io.Reader) string {
	t.Helper()
	known := new(Known)
	text, err := io.ReadAll(Screen(r, known, known))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestScreenHidesAValueAcrossTheEndOfItsBuffer(t *testing.T) {
	const secret = "Kq3vX81mTz"
	for _, filler := range []string{"word\n", "word ", "word,"} {
		for shift := range 60 {
			for _, edge := range []int{screenBytes, screenBytes - 2*maxKnown} {
				text := strings.Repeat(filler, screenBytes)[:edge-shift] + " PASSWORD=" + secret + " then " + secret + " " + strings.Repeat(filler, 1000)
				if got := throughScreen(t, iotest.HalfReader(strings.NewReader(text))); got != strings.ReplaceAll(text, secret, standIn) {
					t.Fatalf("with %q, %d bytes before byte %d: got %q", filler, shift, edge, got[edge-shift:edge+40])
				}
			}
		}
	}
}

func TestScreenSkipsNoLineThatMatters(t *testing.T) {
	const secret, filler = "Kq3vX81mTz", "and more lines below it, so that each above has a hash\n"
	for name, text := range map[string]string{
		"a line that was ordinary without the one above": "  value: Kq1vX11mTz\n- name: DB_PASSWORD\n  value: " + secret + "\n",
		"a key that comes a second time":                 "- name: DB_PASSWORD\nother\n- name: DB_PASSWORD\n  value: " + secret + "\n",
		"a secret that differs from the last in digits":  "PASSWORD=Kq1vX11mTz\nPASSWORD=" + secret + "\n",
		"escapes that differ only in digits":             "token=&#11;Kq1vX11mTz&#11;\ntoken=&#34;" + secret + "&#34;\n",
		"quotes that are the only escapes":               "export DB_PASSWORD=&apos;" + secret + "&apos;\n",
		"tags that are the only escapes":                 "&lt;password&gt;" + secret + "&lt;/password&gt;\n",
		"a traced command that comes a second time":      "+ docker login --password-stdin\nother\n+ docker login --password-stdin\n+ echo swordfish7\n",
	} {
		bare := secret
		if !strings.Contains(text, secret) {
			bare = "swordfish7"
		}
		if got := throughScreen(t, strings.NewReader(text+"sent "+bare+"\n"+filler)); strings.Contains(got, bare) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestScreenLearnsAValueThatStandsAboveItsName(t *testing.T) {
	for _, text := range []string{
		"{\n  \"value\": \"Kq3vX81mTz\",\n  \"name\": \"DB_PASSWORD\"\n},\n{\n  \"value\": \"West2Europe\",\n  \"name\": \"REGION\"\n}\n",
		"- value: West2Europe\n  name: REGION\n- value: Kq3vX81mTz\n  name: DB_PASSWORD\n",
		"10:00:00 - value: Kq3vX81mTz\n10:00:01   name: DB_PASSWORD\n",
		"  taints:\n  - key: pool\n    value: gpu-pool-1\n  name: bootstrap-token\n",
		"- name: REGION\n  note: first\n  value: West2Europe\n- name: DB_PASSWORD\n  value: Kq3vX81mTz\n",
	} {
		if got := throughScreen(t, strings.NewReader(text)); got != strings.ReplaceAll(text, "Kq3vX81mTz", standIn) {
			t.Errorf("got %q", got)
		}
	}
}

func TestScreenPassesOnWhatCameBeforeAnError(t *testing.T) {
	broken := errors.New("broken")
	text, err := io.ReadAll(Screen(io.MultiReader(strings.NewReader("one\ntw"), iotest.ErrReader(broken)), new(Known), nil))
	if string(text) != "one\ntw" || !errors.Is(err, broken) {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestKnownValuesAreHiddenWhole(t *testing.T) {
	known := new(Known)
	clean("PASSWORD=Kq3vX81m TOKEN=Kq3vX81mTzR7 SECRET=Kq3vX81mAa DB_PASSWORD=walrus", known)
	for text, want := range map[string]string{
		"Kq3vX81mTzR7 Kq3vX81mTz":         Mask + " " + Mask,
		"walrus, walruses":                Mask + ", walruses",
		"-pKq3vX81m aB3dKq3vX81mE6/gH9k=": "-p" + Mask + " " + Mask,
		"Kq3vX81":                         "Kq3vX81",
		"user S3Ezdlg4MW0=":               "user " + Mask,
	} {
		if got := known.Text(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestTheSameValuesAreKeptInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	for i := range 2 * mostKnown {
		lines = append(lines, fmt.Sprintf("PASSWORD=Kq3vX%d", i*i))
	}
	var kept [2][]string
	for i := range kept {
		known := new(Known)
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		for _, line := range lines {
			clean(line, known)
		}
		kept[i] = known.Except().values
	}
	if len(kept[0]) != mostKnown || !slices.Equal(kept[0], kept[1]) {
		t.Errorf("kept %d and %d values, want the same %d", len(kept[0]), len(kept[1]), mostKnown)
	}
}

func TestRandomBlobsAreHidden(t *testing.T) {
	const tries = 2000
	// A short blob may look like a name by chance.
	for size, mostMissed := range map[int]int{24: tries / 50, 32: tries / 200, 48: tries / 1000, 90: 0} {
		random, missed := rand.NewChaCha8([32]byte{1}), 0
		for i := range tries {
			raw := make([]byte, size)
			_, _ = random.Read(raw)
			blob := []*base64.Encoding{base64.StdEncoding, base64.URLEncoding}[i%2].EncodeToString(raw)
			if Text("sent "+blob+" twice") != "sent "+Mask+" twice" {
				missed++
			}
		}
		if missed > mostMissed {
			t.Errorf("%d of %d blobs of %d bytes are shown, want at most %d", missed, tries, size, mostMissed)
		}
	}
}

func FuzzScreen(f *testing.F) {
	for _, marked := range secretLines {
		line, _ := plainAndMasked(marked)
		f.Add(line + "\n" + line)
	}
	f.Add(`kind: Secret data: {a: "b", c: [1 2]} stringData:\n  a: |\n    b` + "\n+ echo a | base64\nmysql -pa \\\n a:b@tcp(")
	f.Fuzz(func(t *testing.T, text string) {
		if got := throughScreen(t, strings.NewReader(text)); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q has other lines than %q", got, text)
		}
	})
}

package fold

import "testing"

func TestOnlyTimeDiffers(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"waiting (1m2.5s)", "waiting (58s)"}:             true,
		{"waiting...5s", "waiting...10s"}:                 true,
		{"at T10:00:01.5Z", "at T10:02:11Z"}:              true,
		{"for 9 seconds, still", "for 12 seconds, still"}: true,
		{"for 9 nodes", "for 12 nodes"}:                   false,
		{"pod web-5sx", "pod web-6sx"}:                    false,
		{"size m5.4s", "size m5.8s"}:                      false,
		{"took 5s", "took 5s twice"}:                      false,
	} {
		if got := onlyTimeDiffers([]byte(pair[0]), []byte(pair[1])); got != want {
			t.Errorf("%q: got %t", pair, got)
		}
	}
}

package storetest

import (
	"encoding/json"
	"fmt"
	"testing"
)

// WantWhole checks that every value of the JSON that was stored is in the JSON that was read, which may have more.
func WantWhole(t testing.TB, stored, read string) {
	t.Helper()
	got := leaves("", json.RawMessage(read), map[string]string{})
	for field, want := range leaves("", json.RawMessage(stored), map[string]string{}) {
		if got[field] != want {
			t.Fatalf("%s was stored as %s, and reads as %s in %s", field, want, got[field], read)
		}
	}
}

// leaves adds each value of a JSON document to found, by its path.
func leaves(path string, data json.RawMessage, found map[string]string) map[string]string {
	var (
		fields map[string]json.RawMessage
		items  []json.RawMessage
	)
	if json.Unmarshal(data, &fields) != nil && json.Unmarshal(data, &items) != nil {
		found[path] = string(data)
	}
	for name, value := range fields {
		leaves(path+"."+name, value, found)
	}
	for i, value := range items {
		leaves(fmt.Sprintf("%s[%d]", path, i), value, found)
	}
	return found
}

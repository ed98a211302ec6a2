// Package broken does not compile, on purpose.
package broken

import "testing"

func TestZones(t *testing.T) {
	t.Log(defaultZones)
}

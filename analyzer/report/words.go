package report

import (
	"fmt"
	"strconv"
)

// Count writes "1 run" or "3 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Elapsed writes "45s", "15m", "2m05s" or "1h30m".
func Elapsed(seconds int) string {
	switch {
	case seconds >= 3600:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
	case seconds < 60:
		return strconv.Itoa(seconds) + "s"
	case seconds%60 == 0:
		return fmt.Sprintf("%dm", seconds/60)
	}
	return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
}

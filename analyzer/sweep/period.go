package sweep

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
	"github.com/leadline-ci/leadline/analyzer/report"
)

const day = 24 * time.Hour

// DefaultPeriod is a week of duty. MaxPeriod is a year, longer than buckets commonly keep their runs.
const (
	DefaultPeriod = 7 * day
	MaxPeriod     = 366 * day
)

var periodForm = pattern.New(`^(?:(\d{1,5})w)?(?:(\d{1,5})d)?(?:(\d{1,5})h)?(?:(\d{1,5})m)?$`)

// ParsePeriod reads a length of time such as 7d, 36h, 2w or 1d12h.
func ParsePeriod(text string) (time.Duration, error) {
	parts := periodForm.FindStringSubmatch(text)
	if parts == nil || text == "" {
		return 0, errors.New("want weeks, days or hours, such as 2w, 7d or 36h")
	}
	minutes := 0
	for i, unit := range []int{7 * 24 * 60, 24 * 60, 60, 1} {
		n, _ := strconv.Atoi(parts[i+1]) // A unit that is left out counts none.
		minutes += n * unit
	}
	if minutes == 0 || minutes > int(MaxPeriod/time.Minute) {
		return 0, fmt.Errorf("want more than none and at most %dd", MaxPeriod/day)
	}
	return time.Duration(minutes) * time.Minute, nil
}

func dayIndex(from, at time.Time) int { return int(at.Sub(from.Truncate(day)) / day) }

func daysOf(from, to time.Time) []report.Day {
	days := []report.Day{}
	for at := from.Truncate(day); !at.After(to); at = at.Add(day) {
		days = append(days, report.Day{Date: at.Format(time.DateOnly)})
	}
	return days
}

package logline

import (
	"fmt"
	"time"
)

const (
	day  = 24 * 60 * 60
	year = 365 * day
)

// Time is a time of day, to the second, with its day of the year if the line gave one.
// Most log headers carry no year or zone. The zero Time is unknown.
type Time int32

// TimeOfDay returns the time that lies the given seconds after any midnight.
func TimeOfDay(seconds int64) Time { return Time((seconds%day+day)%day + 1) }

// At returns a moment as a Time, in UTC as Prow's jobs log it.
func At(moment time.Time) Time {
	if moment.IsZero() {
		return 0
	}
	return TimeOfDay(moment.Unix()).On(int(moment.UTC().Month()), moment.UTC().Day())
}

var daysBefore = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334}

// On gives a time of day its date. 29 February stays undated, since without a year it has no place.
func (t Time) On(month, date int) Time {
	if !t.Known() || month < 1 || month > 12 || date < 1 || date > 31 || month == 2 && date > 28 {
		return t
	}
	return t + Time((daysBefore[month-1]+date)*day)
}

// Known reports whether the line gave a time.
func (t Time) Known() bool { return t != 0 }

// Since returns the seconds from earlier to t, taking the shorter way round the year or, if either lacks a date, round the clock.
func (t Time) Since(earlier Time) int {
	period := day
	if t > day && earlier > day {
		period = year
	}
	return (int(t-earlier)%period+period+period/2)%period - period/2
}

// String returns HH:MM:SS, or nothing for an unknown time.
func (t Time) String() string {
	if !t.Known() {
		return ""
	}
	seconds := int(t-1) % day
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// ParseClock reads HH:MM:SS and any fraction from the start of text, and
// returns its length, or 0 if there is none.
func ParseClock(text []byte) (Time, int) {
	if !fits(text, "00:00:00") {
		return 0, 0
	}
	end := len("00:00:00")
	if end+1 < len(text) && (text[end] == '.' || text[end] == ',') && isDigit(text[end+1]) {
		end = skipDigits(text, end+1)
	}
	return TimeOfDay(int64(pair(text)*3600 + pair(text[3:])*60 + pair(text[6:]))), end
}

// ParseGinkgoTime reads "02/04/26 10:15:02.48".
func ParseGinkgoTime(text []byte) Time {
	if !fits(text, "00/00/00 ") {
		return 0
	}
	clock, _ := ParseClock(text[len("00/00/00 "):])
	return clock.On(pair(text), pair(text[3:]))
}

// pair reads the two digits that start text.
func pair(text []byte) int { return int(text[0]-'0')*10 + int(text[1]-'0') }

// fits reports whether text starts with shape, in which 0 stands for any digit.
func fits(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if shape[i] == '0' {
			if !isDigit(text[i]) {
				return false
			}
		} else if text[i] != shape[i] {
			return false
		}
	}
	return true
}

func skipDigits(text []byte, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

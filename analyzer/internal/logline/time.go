package logline

import "fmt"

const day = 24 * 60 * 60

// Time is a time of day, to the second. Most log headers carry no year or
// zone, so times are only compared within half a day. The zero Time is unknown.
type Time int32

// TimeOfDay returns the time that lies the given seconds after any midnight.
func TimeOfDay(seconds int64) Time { return Time((seconds%day+day)%day + 1) }

// Known reports whether the line gave a time.
func (t Time) Known() bool { return t != 0 }

// Since returns the seconds from earlier to t, taking the shorter way round the clock.
func (t Time) Since(earlier Time) int {
	return (int(t-earlier)+day+day/2)%day - day/2
}

// String returns HH:MM:SS, or nothing for an unknown time.
func (t Time) String() string {
	if !t.Known() {
		return ""
	}
	seconds := int(t - 1)
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// ParseClock reads HH:MM:SS and any fraction from the start of text, and
// returns its length, or 0 if there is none.
func ParseClock(text []byte) (Time, int) {
	if !fits(text, "00:00:00") {
		return 0, 0
	}
	pair := func(i int) int64 { return int64(text[i]-'0')*10 + int64(text[i+1]-'0') }
	end := len("00:00:00")
	if end+1 < len(text) && (text[end] == '.' || text[end] == ',') && isDigit(text[end+1]) {
		end = skipDigits(text, end+1)
	}
	return TimeOfDay(pair(0)*3600 + pair(3)*60 + pair(6)), end
}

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

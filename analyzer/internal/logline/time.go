package logline

import (
	"encoding/binary"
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
	digit := func(unit, base int) byte { return "0123456789"[seconds/unit%base] }
	return string([]byte{digit(36000, 10), digit(3600, 10), ':', digit(600, 6), digit(60, 10), ':', digit(10, 6), digit(1, 10)})
}

// ParseClock reads HH:MM:SS and any fraction from the start of text, and
// returns its length, or 0 if there is none.
func ParseClock(text []byte) (Time, int) {
	if !clockPattern.starts(text) {
		return 0, 0
	}
	end := len("00:00:00")
	if end+1 < len(text) && (text[end] == '.' || text[end] == ',') && IsDigit(text[end+1]) {
		end = skipDigits(text, end+1)
	}
	return clockAt(text), end
}

// clockAt reads the HH:MM:SS that starts text.
func clockAt(text []byte) Time {
	// Each pair of digits is summed in the byte of its first.
	digits := binary.LittleEndian.Uint64(text) ^ clockPattern.text
	pairs := digits*10 + digits>>8
	return Time(uint32(pairs&0xff*3600+pairs>>24&0xff*60+pairs>>48&0xff)%day + 1)
}

// ParseGinkgoTime reads "02/04/26 10:15:02.48".
func ParseGinkgoTime(text []byte) Time {
	if !fits(text, "00/00/00 ") {
		return 0
	}
	clock, _ := ParseClock(text[len("00/00/00 "):])
	return clock.On(pair(text), pair(text[3:]))
}

// pair reads the two digits that start text. A space counts as 0.
func pair(text []byte) int { return int(text[0]&0xf)*10 + int(text[1]&0xf) }

// fits reports whether text starts with a pattern, in which 0 stands for any digit.
func fits(text []byte, pattern string) bool {
	if len(text) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if pattern[i] == '0' {
			if !IsDigit(text[i]) {
				return false
			}
		} else if text[i] != pattern[i] {
			return false
		}
	}
	return true
}

// A stampPattern is fits for a pattern of eight bytes, which it compares at once. Nearly every line has a stamp.
type stampPattern struct{ text, slack uint64 }

var clockPattern, dashedDate, slashedDate, klogDate = patternOf("00:00:00"), patternOf("0000-00-"), patternOf("0000/00/"), patternOf("0000 00:")

func patternOf(pattern string) stampPattern {
	// Added to a byte's difference from the pattern, its slack sets the high bit if the byte does not fit.
	var slack [8]byte
	for i := range slack {
		if slack[i] = 0x7f; pattern[i] == '0' {
			slack[i] -= 9
		}
	}
	return stampPattern{binary.LittleEndian.Uint64([]byte(pattern)), binary.LittleEndian.Uint64(slack[:])}
}

func (s stampPattern) starts(text []byte) bool {
	if len(text) < 8 {
		return false
	}
	difference := binary.LittleEndian.Uint64(text) ^ s.text
	return (difference|(difference+s.slack))&0x8080808080808080 == 0
}

func skipDigits(text []byte, i int) int {
	for uint(i) < uint(len(text)) && IsDigit(text[i]) {
		i++
	}
	return i
}

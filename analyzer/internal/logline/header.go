package logline

import (
	"bytes"
	"slices"
	"strconv"
	gotime "time"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// maxHeaders allows for a CI system's stamp before a journal's before a program's own.
const maxHeaders = 4

// parse fills in everything that follows from the record's text.
func (r *Record) parse(text []byte) {
	r.Text, r.Level, r.Time, r.Stream, r.Unit, r.Source = text, Plain, 0, 0, nil, nil
	r.Indent, r.innerClock = skipSpace(simd.View(text), 0), false
	r.stamps, r.otherNumbers, r.memo = 0, false, nil
	rest := text[r.Indent:]
	if mayStartHeader(rest) {
		rest = r.takeHeaders(text)
	}
	if r.twoClocks && !r.innerClock {
		r.Time = 0
	}
	r.Msg = trimRight(rest)
	r.Word, r.Rest = Field(r.Msg)
	if len(r.Msg) == 0 || r.Level != Plain {
		return
	}
	if last := r.Word[len(r.Word)-1]; last == ']' || last == ':' && bytes.HasSuffix(r.Word, []byte("]:")) {
		r.takeSource()
	}
	if r.Seq < ShortText && r.Level == Plain {
		r.takeLateKlog()
	}
	if len(r.Msg) > 0 && (r.Msg[0] == 't' || r.Msg[0] == 'l' || r.Msg[0] == '{') {
		r.readStructured()
	}
}

// takeLateKlog finds a klog header behind whatever a log viewer put before it, such as a pod's name.
func (r *Record) takeLateKlog() {
	const longestPrefix = 6
	for i, rest := 0, r.Rest; i < longestPrefix && len(rest) > 1; i++ {
		if IsDigit(rest[1]) && r.takeKlog(rest) > 0 {
			r.Msg = r.takeHeaders(rest)
			r.Word, r.Rest = Field(r.Msg)
			return
		}
		_, rest = Field(rest)
	}
}

// takeSource reads what is left of a header when a paste begins late in the line: the journal's "kubelet[612]:", or klog's "server.go:187]".
func (r *Record) takeSource() {
	if pid := bytes.IndexByte(r.Word, '['); bytes.HasSuffix(r.Word, []byte("]:")) && pid > 0 && IsDigit(r.Word[pid+1]) && len(r.Rest) > 0 && !HasPrefix(r.Word, "make[") {
		r.Unit, r.Msg = r.Word[:pid], r.takeHeaders(r.Rest)
		if r.Word, r.Rest = Field(r.Msg); len(r.Msg) == 0 {
			return
		}
	}
	if r.Word[len(r.Word)-1] == ']' && len(r.Rest) > 0 && r.Word[0] != '[' && bytes.Contains(r.Word, []byte(".go:")) {
		r.Source, r.Msg = r.Word, r.Rest
		r.Word, r.Rest = Field(r.Msg)
	}
}

// takeHeaders returns text without its headers and indentation.
func (r *Record) takeHeaders(text []byte) []byte {
	at := skipSpace(simd.View(text), 0)
	r.Indent = at
	for range maxHeaders {
		outer := r.Time
		n := r.takeHeader(text[at:])
		if n == 0 {
			break
		}
		if outer.Known() && outer != r.Time {
			const drift = 120
			r.innerClock, r.twoClocks = true, r.twoClocks || max(r.Time.Since(outer), outer.Since(r.Time)) > drift
		}
		end := at + n
		at = skipSpace(simd.View(text), end)
		if r.Indent = max(at-end-1, 0); !mayStartHeader(text[at:]) {
			break
		}
	}
	return text[at:]
}

// mayStartHeader is a quick test that most messages fail.
func mayStartHeader(text []byte) bool {
	if len(text) <= len("WARN") {
		return true
	}
	if first := text[0]; first-'A' > 'W'-'A' {
		return IsDigit(first) || first == '[' && IsDigit(text[1]) || first == '#' || first == "│"[0]
	}
	return IsDigit(text[1]) && IsDigit(text[2]) || text[2] == '|' || text[3] == ' ' || text[4] == '['
}

// takeHeader returns the length of the header that starts text, or 0.
func (r *Record) takeHeader(text []byte) int {
	if len(text) < len("[1]") {
		return 0
	}
	switch first := text[0]; {
	case IsDigit(first):
		return r.takeStamp(text)
	case first == '[':
		return r.takeBracketed(text)
	case first == '#':
		return r.takeHashed(text)
	case HasPrefix(text, "│"): // Terraform draws a box round an error.
		return len("│")
	case first < 'A' || first > 'W':
		return 0
	case IsDigit(text[1]):
		return r.takeKlog(text)
	case HasPrefix(text[1:], " | ") && r.Time.Known():
		return r.takeCapnslog(text)
	case len(text) > 4 && text[4] == '[':
		return r.takeLogrus(text)
	case len(text) > 3 && text[3] == ' ':
		return r.takeSyslog(text)
	}
	return 0
}

// setTime takes the time of the stamp that starts text.
func (r *Record) setTime(time Time, text []byte) {
	r.Time, r.stamp = time, text
	r.stamps++
}

// stamp reads "2025-02-26T10:00:00.512Z", "2023/02/02 05:07:30" or "10:00:00".
func stamp(text []byte) (Time, int) {
	start := 0
	if len(text) > 10 && (dashedDate.starts(text) || slashedDate.starts(text)) && IsDigit(text[8]) && IsDigit(text[9]) && (text[10] == 'T' || text[10] == ' ') {
		start = len("0000-00-00T")
	}
	time, n := ParseClock(text[start:])
	if n == 0 {
		return 0, 0
	}
	if start > 0 {
		time = time.On(pair(text[5:]), pair(text[8:]))
	}
	end := start + n
	switch zone := text[end:]; {
	case HasPrefix(zone, "Z"):
		end++
	case fits(zone, "+00:00"), fits(zone, "-00:00"):
		end += len("+00:00")
	case fits(zone, "+0000"), fits(zone, "-0000"):
		end += len("+0000")
	}
	return time, end
}

func (r *Record) takeStamp(text []byte) int {
	time, n := stamp(text)
	if n == 0 || n < len(text) && !isSpace(text[n]) {
		return 0
	}
	r.setTime(time, text)
	// A container runtime's log file names the stream after the time.
	if HasPrefix(text[n:], " stderr F") || HasPrefix(text[n:], " stdout F") {
		n += len(" stderr F")
	}
	return n
}

// takeBracketed reads Jenkins's "[2025-02-26T10:00:00.512Z]" and Ginkgo v1's "[3]".
func (r *Record) takeBracketed(text []byte) int {
	if time, n := stamp(text[1:]); n > 0 && HasPrefix(text[1+n:], "]") {
		r.setTime(time, text[1:])
		return n + 2
	}
	end := skipDigits(text, 1)
	if end == 1 || end > 3 || !HasPrefix(text[end:], "]") || end+1 < len(text) && text[end+1] != ' ' {
		return 0
	}
	r.Stream, _ = strconv.Atoi(string(text[1:end]))
	r.otherNumbers = true
	return end + 1
}

// takeHashed reads GitHub Actions' "##[error]", or BuildKit's prefix.
func (r *Record) takeHashed(text []byte) int {
	if HasPrefix(text, "##[error]") {
		r.Level = Error
		return len("##[error]")
	}
	return buildKitStep(text)
}

// buildKitStep reads the "#5 4.210" that BuildKit puts before each line of a step's output.
func buildKitStep(text []byte) int {
	step := skipDigits(text, 1)
	if step == 1 || !fits(text[step:], " 0") {
		return 0
	}
	seconds := skipDigits(text, step+1)
	if !fits(text[seconds:], ".0") {
		return 0
	}
	if end := skipDigits(text, seconds+1); end == len(text) || text[end] == ' ' {
		return end
	}
	return 0
}

func levelOf(letter byte) Level {
	switch letter {
	case 'I', 'i', 'D', 'd':
		return Info
	case 'W', 'w':
		return Warning
	case 'E', 'e':
		return Error
	case 'F', 'f', 'P', 'p':
		return Fatal
	}
	return Plain
}

// takeKlog reads "W0202 04:52:50.571878    6103 validate_cluster.go:184]", and the
// old bootstrap wrapper's "W0720 04:43:38.961]", whose letter only names a stream.
func (r *Record) takeKlog(text []byte) int {
	if !klogDate.starts(text[1:]) || levelOf(text[0]) == Plain {
		return 0
	}
	time, n := ParseClock(text[6:])
	if n == 0 {
		return 0
	}
	end := 6 + n
	const longestSource = 96
	closing := bytes.IndexByte(text[end:min(len(text), end+longestSource)], ']')
	if closing < 0 {
		return 0
	}
	r.setTime(time.On(pair(text[1:]), pair(text[3:])), text)
	if closing > 0 {
		r.Level, r.Source = levelOf(text[0]), text[end:end+closing]
	}
	return end + closing + 1
}

// takeCapnslog reads the "C | " that etcd before 3.5 puts after the time.
func (r *Record) takeCapnslog(text []byte) int {
	r.Level, r.Unit = max(levelOf(text[0]), Info), []byte("etcd")
	if text[0] == 'C' {
		r.Level = Fatal
	}
	return len("C |")
}

// takeLogrus reads "ERRO[2022-01-19T13:08:40Z]" and "WARN[0004]".
func (r *Record) takeLogrus(text []byte) int {
	switch string(text[:4]) {
	case "DEBU", "INFO", "WARN", "ERRO", "FATA":
	default:
		return 0
	}
	time, n := stamp(text[5:])
	end := skipDigits(text, 5+n)
	if !HasPrefix(text[end:], "]") {
		return 0
	}
	r.Level = levelOf(text[0])
	if time.Known() {
		r.setTime(time, text[5:])
	}
	return end + 1
}

// takeSyslog reads the e2e framework's "Dec  7 06:16:32.222:" and the journal's
// "Jul 02 11:28:43.393899 host kubelet[612]:".
func (r *Record) takeSyslog(text []byte) int {
	time, end := syslogStamp(text)
	if end == 0 {
		return 0
	}
	r.setTime(time, text)
	if HasPrefix(text[end:], ":") {
		return end + 1
	}
	host, rest := Field(trimLeft(text[end:]))
	unit, _ := Field(rest)
	if bytes.IndexByte(host, ':') < 0 && (bytes.HasSuffix(unit, []byte("]:")) || string(unit) == "kernel:") {
		r.Unit = unit[:max(bytes.IndexByte(unit, '['), 0)]
		return len(text) - len(rest) + len(unit)
	}
	return end
}

func syslogStamp(text []byte) (Time, int) {
	start := 4
	if start < len(text) && text[start] == ' ' {
		start++
	}
	end := skipDigits(text, start)
	if end == start || end > start+2 || end >= len(text) || text[end] != ' ' {
		return 0, 0
	}
	month := slices.Index(months, [3]byte(text)) + 1
	time, n := ParseClock(text[end+1:])
	if month == 0 || n == 0 {
		return 0, 0
	}
	return time.On(month, pair(text[end-2:])), end + 1 + n
}

var months = func() (names [][3]byte) {
	for month := gotime.January; month <= gotime.December; month++ {
		names = append(names, [3]byte([]byte(month.String())))
	}
	return names
}()

// readStructured takes the level and time from a logfmt or JSON line, which stays whole.
func (r *Record) readStructured() {
	switch {
	case r.Starts(`time="`), r.Starts("level="), r.Starts("ts="):
		r.levelAfter("level=")
		r.timeAfter(`time="`)
	case r.Starts(`{"`):
		r.levelAfter(`"level":"`)
		if r.Level == Plain && bytes.Contains(r.Msg, []byte(`"msg":`)) {
			// klog's JSON has no level: only errors lack a verbosity.
			r.Level = Info
			if bytes.Contains(r.Msg, []byte(`"err":`)) && !bytes.Contains(r.Msg, []byte(`"v":`)) {
				r.Level = Error
			}
		}
		r.timeAfter(`"time":"`)
		r.timeAfter(`"ts":"`)
		r.epochAfter(`"ts":`)
	}
}

func (r *Record) levelAfter(key string) {
	if _, value, found := bytes.Cut(r.Msg, []byte(key)); found && len(value) > 0 {
		r.Level = levelOf(value[0])
	}
}

func (r *Record) timeAfter(key string) {
	_, value, _ := bytes.Cut(r.Msg, []byte(key))
	if time, n := stamp(value); n > 0 {
		r.Time, r.otherNumbers = time, true
	}
}

// epochAfter reads Unix seconds or milliseconds, which share their first ten digits.
func (r *Record) epochAfter(key string) {
	_, value, _ := bytes.Cut(r.Msg, []byte(key))
	if fits(value, "0000000000") {
		seconds, _ := strconv.ParseInt(string(value[:10]), 10, 64)
		r.Time, r.otherNumbers = At(gotime.Unix(seconds, 0)), true
	}
}

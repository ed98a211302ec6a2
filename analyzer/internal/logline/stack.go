package logline

import (
	"bytes"
	"path"
	"strings"
)

// Frame is a function in a Go stack trace. The zero Frame is none.
type Frame struct {
	// Package is an import path, Function has no receiver, and Place is a file's base name and line.
	Package, Function, Place string
	// InTest means that "go test" caught the crash.
	InTest bool
}

// Stack finds where a crash began: the first frame that is not the runtime's or a handler's.
type Stack struct {
	Frame Frame
	// words counts what was passed over, so that a crash with no trace takes no frame from a later one.
	words int
}

// Done reports whether further lines can change nothing.
func (s *Stack) Done() bool {
	const mostWords = 400
	return s.Frame.Place != "" || s.words > mostWords
}

// Read takes the next line of the trace, or many lines that lost their breaks.
func (s *Stack) Read(msg []byte) {
	for word, rest := Field(msg); len(word) > 0 && !s.Done(); word, rest = Field(rest) {
		s.words++
		if s.Frame.Function == "" {
			inTest := s.Frame.InTest || HasPrefix(word, "testing.tRunner")
			s.Frame = ownFrame(word)
			s.Frame.InTest = inTest
		} else if bytes.Contains(word, []byte(".go:")) {
			s.Frame.Place = path.Base(string(word))
		}
	}
}

// Those that catch a panic, report it and raise it again stand above the function that caused it.
var handlers = []string{"/util/runtime", "onsi/", "controller-runtime/pkg/internal", "k8s.io/klog", "golang/glog"}

// ownFrame reads "example.org/shop.(*Till).open(0xc000210018,".
func ownFrame(word []byte) Frame {
	call := bytes.LastIndexByte(word, '(')
	if call < 1 || !IsLetter(word[0]) || word[call-1] == '.' || bytes.ContainsAny(word[:call], `":=`) {
		return Frame{}
	}
	name := strings.ReplaceAll(string(word[:call]), "[...]", "")
	slash := strings.LastIndexByte(name, '/') + 1
	last, function, found := strings.Cut(name[slash:], ".")
	pkg := name[:slash] + last
	host, _, _ := strings.Cut(pkg, "/")
	if !found || pkg != "main" && !strings.Contains(host, ".") {
		return Frame{} // the standard library
	}
	for _, handler := range handlers {
		if strings.Contains(pkg, handler) {
			return Frame{}
		}
	}
	if _, method, isMethod := strings.Cut(function, ")."); isMethod {
		function = method
	}
	function, _, _ = strings.Cut(function, ".func")
	return Frame{Package: pkg, Function: function}
}

// Crashed reports whether msg opens a report of Go's runtime, or of a handler that recovered from a panic.
func Crashed(msg []byte) bool {
	return HasPrefix(msg, "panic: ") || HasPrefix(msg, "fatal error: ") || HasPrefix(msg, "WARNING: DATA RACE") ||
		bytes.IndexByte(msg[:min(len(msg), 40)], 'O') >= 0 && bytes.Contains(msg[:min(len(msg), 40)], []byte("Observed a panic"))
}

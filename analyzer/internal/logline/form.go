package logline

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/simd"
)

// A form is a pattern over the words of a paste. In it 0 stands for a run of digits, 1 for one digit, * for a word, and a space for any run of space.
type form struct {
	kind   formKind
	pieces []piece
	// anchor is the form from the word by which it is found, and back is how many words come before that.
	anchor string
	back   int
	// head and mask hold the first bytes of the anchor, as far as they stand for themselves, and then the bits that a space and a tab both lack.
	head, mask uint64
}

// formKind is what a form shows. Those that match at one word are tried in this order.
type formKind uint8

const (
	// mayBeHeader is for the start of a header or of a structured message, which has yet to be read.
	mayBeHeader formKind = iota
	isWholeLine
	opensLine
	closesLine
)

// A piece is a literal, and the wildcard after it or 0.
type piece struct {
	literal  string
	wildcard byte
}

const wildcards = "01* "

func compileForm(kind formKind, text string) *form {
	f := &form{kind: kind, anchor: text}
	for rest := text; rest != ""; {
		end := strings.IndexAny(rest, wildcards)
		if end < 0 {
			f.pieces = append(f.pieces, piece{literal: rest})
			break
		}
		f.pieces, rest = append(f.pieces, piece{rest[:end], rest[end]}), rest[end+1:]
	}
	// A word that may start in nearly any way would find too much. One in a source file's name is found by that.
	for !f.inSource() && (f.anchor[0] == '*' || strings.HasPrefix(f.anchor[1:], "*")) {
		_, f.anchor, _ = strings.Cut(f.anchor, " ")
		f.back++
	}
	var head, mask [8]byte
	literal := copy(head[:], f.anchor[:strings.IndexAny(f.anchor+"*", wildcards)])
	for i := range literal {
		mask[i] = 0xff
	}
	if literal < len(mask) && strings.HasPrefix(f.anchor[literal:], " ") {
		mask[literal] = ^uint8(' ' | '\t')
	}
	f.head, f.mask = binary.LittleEndian.Uint64(head[:]), binary.LittleEndian.Uint64(mask[:])
	return f
}

func (f *form) inSource() bool { return strings.HasPrefix(f.anchor, "*.go:") }

// matchAt takes the place of the anchor, and returns the form's start and its length, or 0.
func (f *form) matchAt(text []byte, anchor int) (start, length int) {
	start = anchor
	for range f.back {
		if start == 0 {
			return 0, 0
		}
		start = WordStart(text, len(trimRight(text[:start])))
	}
	return start, f.match(text[start:])
}

// WordStart returns the start of the word that goes on to a place.
func WordStart(text []byte, at int) int {
	for at >= 8 && lowBytes(text[at-8:at]) == 0 {
		at -= 8
	}
	for at > 0 && !isSpace(text[at-1]) {
		at--
	}
	return at
}

// match returns the length of the form at the start of text, or 0.
func (f *form) match(text []byte) int {
	at := 0
	for i := range f.pieces {
		p := &f.pieces[i]
		if p.literal != "" && !HasPrefix(text[at:], p.literal) {
			return 0
		}
		at += len(p.literal)
		from := at
		switch p.wildcard {
		case 0:
			return at
		case '0':
			at = skipDigits(text, at)
		case '1':
			at = min(skipDigits(text, at), at+1)
		case ' ':
			at = skipSpace(simd.View(text), at)
		default:
			at += wordUntil(text[at:], f.pieces[i+1:])
		}
		if at == from {
			return 0
		}
	}
	return at
}

// wordUntil returns the length of text's first word, up to the literal with which the remaining pieces start.
func wordUntil(text []byte, remaining []piece) int {
	end, _ := fieldEnd(text)
	if len(remaining) > 0 && remaining[0].literal != "" {
		if at := bytes.Index(text[:end], []byte(remaining[0].literal)); at >= 0 {
			return at
		}
	}
	return end
}

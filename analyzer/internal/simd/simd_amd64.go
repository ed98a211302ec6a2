package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var available = cpu.X86.HasAVX2 && cpu.X86.HasAES

// masks reads Width bytes.
//
//go:noescape
func masks(sets *Sets, text *byte) (a, b, c, d uint64)

// skip may leave the last 31 bytes to its caller.
//
//go:noescape
func skip(set *Set, text string) int

//go:noescape
func lines(text string, from int, seed uint64, found []Line, table unsafe.Pointer, slots int, size uintptr) int

// shape takes a text of at least one block.
//
//go:noescape
func shape(text string, seed uint64) uint64

// marked reads whole blocks, and gives any bits past places.
//
//go:noescape
func marked(m *Marks, s string, places int) uint64

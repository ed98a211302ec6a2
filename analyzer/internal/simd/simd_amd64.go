package simd

import "golang.org/x/sys/cpu"

var available = cpu.X86.HasAVX2 && cpu.X86.HasAES

// masks reads Width bytes.
//
//go:noescape
func masks(sets *Sets, text *byte) (a, b, c, d uint64)

// skip may leave the last 31 bytes to its caller.
//
//go:noescape
func skip(set *Set, text string) int

// line gives a negative length if none of text's whole blocks of 32 bytes holds a newline.
//
//go:noescape
func line(text string) (length int, hash uint64)

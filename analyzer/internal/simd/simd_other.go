//go:build !amd64

package simd

import "unsafe"

const available = false

func masks(*Sets, *byte) (a, b, c, d uint64)                              { panic("unreachable") }
func skip(*Set, string) int                                               { panic("unreachable") }
func lines(string, int, uint64, []Line, unsafe.Pointer, int, uintptr) int { panic("unreachable") }
func shape(string, uint64) uint64                                         { panic("unreachable") }
func marked(*Marks, string, int) uint64                                   { panic("unreachable") }

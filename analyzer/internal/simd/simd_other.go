//go:build !amd64

package simd

const available = false

func masks(*Sets, *byte) (a, b, c, d uint64) { panic("unreachable") }
func skip(*Set, string) int                  { panic("unreachable") }
func line(string) (length int, hash uint64)  { panic("unreachable") }

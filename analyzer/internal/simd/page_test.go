//go:build unix

package simd

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestNothingIsReadFromTheNextPage(t *testing.T) {
	size := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(pages) })
	if err := unix.Mprotect(pages[size:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	for i := range size {
		pages[i] = 'a'
	}
	for gap := range Width + 2 {
		for length := range 2 * Width {
			check(t, "a", unsafe.String(&pages[size-gap-length], length))
		}
	}
}

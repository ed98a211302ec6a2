// Package secret reads the files that hold tokens and keys.
package secret

import (
	"bytes"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is the path of a secret. It is read at every use, so a rotated secret needs no restart.
type File string

// Read returns the file's text without the space around it. An empty secret is an error, since it would match a missing one.
func (f File) Read() ([]byte, error) {
	data, err := os.ReadFile(string(f))
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}
	if data = bytes.TrimSpace(data); len(data) == 0 {
		return nil, fmt.Errorf("%s is empty", f)
	}
	return data, nil
}

//go:build !linux && !darwin

package store

import (
	"errors"
	"os"
)

// Windows cannot map a file beyond its end, or delete one that is mapped, so Open fails there.

func makePrivate(string) error              { return errors.ErrUnsupported }
func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }
func unmap([]byte) error                    { return errors.ErrUnsupported }
func release([]byte)                        {}
func stampOf(string) stamp                  { return stamp{} }

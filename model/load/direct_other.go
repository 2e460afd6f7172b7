//go:build !linux

package load

import (
	"io/fs"
	"os"
)

func (confined) openDirect(string) *os.File { return nil }

func (confined) statDirect(string) fs.FileInfo { return nil }

package load

import (
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/textio"
)

// How much of a file is looked at to tell what it is.
const (
	sniffedBytes   = 4 << 20
	sniffedRecords = 20
)

const zipMagic = "PK\x03\x04"

type content uint8

const (
	isOther content = iota
	isZip
	isRows
	isReport
	// isJSON is anything else that holds JSON, and isBroken what only opens like it.
	isJSON
	isBroken
)

// sniff tells what a file is from how it opens.
func sniff(fsys fs.FS, name string) content {
	if strings.EqualFold(path.Ext(name), ".zip") {
		return isZip
	}
	f, err := textio.Open(fsys, name, textio.MaxFile)
	if err != nil {
		return isOther
	}
	defer f.Close()
	limited := &io.LimitedReader{R: f, N: sniffedBytes}
	head := bufio.NewReader(limited)
	opening, _ := head.Peek(64) // A short file gives what it has.
	if bytes.HasPrefix(opening, []byte(zipMagic)) {
		return isZip
	}
	opensLikeJSON, seen := bytes.HasPrefix(bytes.TrimSpace(opening), []byte("{")), 0
	for rec := range jsonl.NewScanner(head, f.Size).Records() {
		switch fields := lowerKeys(rec.Value); {
		case fields["task_id"].Exists() && fields["arm"].Exists():
			return isRows
		case fields["per_arm"].Exists() && strings.Contains(fields["per_arm"].Raw(), `"n_runs"`):
			return isReport
		case fields["type"].Exists():
			return isJSON
		}
		if seen++; seen == sniffedRecords {
			break
		}
	}
	switch {
	case uncompressed(path.Base(name)) == resultsName:
		return isRows
	case seen > 0 || opensLikeJSON && limited.N == 0: // One large document is whole only further on.
		return isJSON
	case opensLikeJSON:
		return isBroken
	}
	return isOther
}

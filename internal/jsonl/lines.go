package jsonl

import (
	"bytes"
	"errors"
	"io"
	"unsafe"
)

const (
	// MaxLine bounds one line, or one indented document.
	MaxLine = 128 << 20

	chunkSize = 1 << 20
)

// lines cuts a stream into lines without copying them. A chunk is never
// written again once a line points into it.
type lines struct {
	r      io.Reader
	unread []byte
	// expected is how many more bytes r is thought to hold.
	expected int64
	err      error
}

// next returns the next line. A line past MaxLine is skipped, not held.
func (l *lines) next() (line string, tooLong, ok bool) {
	searched := 0
	for {
		if n := bytes.IndexByte(l.unread[searched:], '\n'); n >= 0 {
			return l.take(searched + n + 1), tooLong, true
		}
		if len(l.unread) > MaxLine {
			l.unread, tooLong = nil, true
		}
		if l.err != nil {
			rest := l.take(len(l.unread))
			return rest, tooLong, rest != "" || tooLong
		}
		if tooLong {
			l.unread = l.unread[:0]
		}
		searched = len(l.unread)
		l.fill()
	}
}

// rest returns all that is left, unless that is more than MaxLine.
func (l *lines) rest() (text string, ok bool) {
	for l.err == nil && len(l.unread) <= MaxLine {
		l.fill()
	}
	return l.take(len(l.unread)), l.err != nil
}

// peek returns the next byte, or 0 at the end.
func (l *lines) peek() byte {
	if len(l.unread) == 0 && l.err == nil {
		l.fill()
	}
	if len(l.unread) == 0 {
		return 0
	}
	return l.unread[0]
}

func (l *lines) take(n int) string {
	text := unsafe.String(unsafe.SliceData(l.unread), n)
	l.unread = l.unread[n:]
	return text
}

func (l *lines) fill() {
	if len(l.unread) == cap(l.unread) {
		l.unread = append(make([]byte, 0, l.nextSize()), l.unread...)
	}
	for len(l.unread) < cap(l.unread) && l.err == nil {
		var n int
		n, l.err = l.r.Read(l.unread[len(l.unread):cap(l.unread)])
		l.unread, l.expected = l.unread[:len(l.unread)+n], l.expected-int64(n)
	}
}

// nextSize gives a line that outgrows its chunk room for the rest of the file
// at once, so that it is not copied again and again.
func (l *lines) nextSize() int {
	held := int64(len(l.unread))
	switch whole := held + l.expected + 1; {
	case l.expected <= 0:
		return int(min(max(chunkSize, 4*held), MaxLine+1))
	case held < chunkSize:
		return int(min(whole, held+chunkSize))
	default:
		return int(min(max(whole, 2*held), MaxLine+1))
	}
}

func (l *lines) failure() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

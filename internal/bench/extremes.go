package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/benchtui/benchtui/internal/fixture"
)

// extreme is the cost of a report on one unusual input.
type extreme struct {
	input string
	bytes int64
	cost
}

func (b *bench) timeExtremes(ctx context.Context) (timed []extreme, err error) {
	b.say("timing extremes")
	for _, input := range []struct {
		name, path string
		write      func(io.Writer) error
	}{
		{"the demo, which is mostly start-up", "demo", nil},
		{"one transcript of 500 turns", "500-turns.jsonl", longTranscript(500)},
		{"one transcript of 5,000 turns", "5000-turns.jsonl", longTranscript(5000)},
		{"a test's output on one 100 MB line", "huge-line.jsonl", hugeLine},
	} {
		e := extreme{input: input.name}
		if input.write != nil {
			if e.bytes, err = create(filepath.Join(b.dir, input.path), input.write); err != nil {
				return nil, err
			}
		}
		for range b.rounds {
			if err := b.timeReport(ctx, input.path, &e.cost); err != nil {
				return nil, err
			}
		}
		timed = append(timed, e)
	}
	return timed, nil
}

func create(name string, write func(io.Writer) error) (size int64, err error) {
	f, err := os.Create(name)
	if err != nil {
		return 0, err
	}
	if err = write(f); err == nil {
		size, err = f.Seek(0, io.SeekCurrent)
	}
	return size, errors.Join(err, f.Close())
}

// longTranscript joins sessions of an attempt each, so that the whole is never in memory.
func longTranscript(turns int) func(io.Writer) error {
	return func(w io.Writer) error {
		for serial, written := 0, 0; written < turns; serial++ {
			a := newAgent(serial, fixture.Dir("long", "nu", 0), &languages[0])
			a.attempt(serial%2 == 0)
			if _, err := w.Write(a.Killed()); err != nil {
				return err
			}
			written += a.NumTurns() - 1
		}
		return nil
	}
}

func hugeLine(w io.Writer) error {
	const gap, passed = "<gap>", `--- PASS: Test (0.00s)\n`
	a := newAgent(0, fixture.Dir("huge", "nu", 0), &languages[0])
	before, after, _ := bytes.Cut(a.Bash("go test -v ./...", gap+"ok  \texample\t0.1s").Say("All tests pass.").Bytes(), []byte(gap))
	parts, megabyte := []io.Reader{bytes.NewReader(before)}, strings.Repeat(passed, 1e6/len(passed))
	for range 100 {
		parts = append(parts, strings.NewReader(megabyte))
	}
	_, err := io.Copy(w, io.MultiReader(append(parts, bytes.NewReader(after))...))
	return err
}

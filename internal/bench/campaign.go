package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchtui/benchtui/internal/parallel"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/formats"
)

const replays = 3

var arms = []string{"nu", "ecc", "kit"}

// slot is a run's place in a campaign of three arms and three replays a task.
type slot struct {
	serial, task, index int
	arm                 string
}

func slotOf(serial int) slot {
	return slot{serial: serial, task: serial / (len(arms) * replays), arm: arms[serial/replays%len(arms)], index: serial % replays}
}

// A runMaker gives a run's files under their names in the workspace. Its row is in rowsFile.
type runMaker func(slot) (map[string][]byte, error)

const rowsFile = "state/results.jsonl"

// campaign is a workspace on disk.
type campaign struct {
	dir string
	// streams are relative to dir, with forward slashes.
	streams []string
	bytes   int64
}

// writeCampaign holds one run a core at a time: on Linux, a child's peak memory
// is never reported as less than its parent's.
func writeCampaign(ctx context.Context, dir string, runs int, maker runMaker) (campaign, error) {
	c := campaign{dir: dir, streams: make([]string, runs)}
	rows, sizes, errs := make([][]byte, runs), make([]int, runs), make([]error, runs)
	parallel.Each(ctx, runs, func(i int) {
		var files map[string][]byte
		files, errs[i] = maker(slotOf(i))
		for name, data := range files {
			if name == rowsFile {
				rows[i] = data
			} else {
				c.streams[i], sizes[i], errs[i] = name, len(data), writeFile(filepath.Join(dir, name), data)
			}
		}
	})
	for i := range runs {
		if c.bytes += int64(sizes[i]); errs[i] != nil {
			return c, errs[i]
		}
	}
	// A real workspace has homes/, and benchtui checks that no file that it opens is in there.
	return c, errors.Join(ctx.Err(), os.MkdirAll(filepath.Join(dir, "homes"), 0o750), writeFile(filepath.Join(dir, rowsFile), slices.Concat(rows...)))
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o600)
}

// findStreams lists the streams that the peers can read too: they stop at a damaged line.
func findStreams(dir string) (streams []string, err error) {
	fsys := os.DirFS(dir)
	err = fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(name) == ".jsonl" && !d.IsDir() && isPlainStream(fsys, name) {
			streams = append(streams, filepath.Join(dir, name))
		}
		return err
	})
	if err == nil && streams == nil {
		err = errors.New("no whole Claude Code stream named *.jsonl is there")
	}
	if err != nil {
		return nil, fmt.Errorf("-real %s: %w", dir, err)
	}
	return streams, nil
}

func isPlainStream(fsys fs.FS, name string) bool {
	s, err := formats.Read(fsys, name, formats.Options{})
	if err != nil || s.Format != "claude-stream" || len(s.Problems) > 0 || len(s.Turns) == 0 ||
		slices.ContainsFunc(s.Turns, func(t *transcript.Turn) bool { return t.ID == "" }) {
		return false
	}
	data, err := fs.ReadFile(fsys, name)
	for line := range bytes.Lines(data) {
		if !json.Valid(line) {
			return false
		}
	}
	return err == nil
}

// copiesOf fills a campaign with the given streams, over and over. Its rows are made up.
func copiesOf(streams []string) runMaker {
	return func(at slot) (map[string][]byte, error) {
		data, err := os.ReadFile(streams[at.serial%len(streams)])
		task := fmt.Sprintf("task-%d", at.task)
		return map[string][]byte{
			fmt.Sprintf("tasks/%s/%s/run%d.stream.jsonl", task, at.arm, at.index): data,
			rowsFile: fmt.Appendf(nil, `{"task_id":%q,"arm":%q,"run_index":%d,"success":%t}`+"\n", task, at.arm, at.index, at.serial%5 > 0),
		}, err
	}
}

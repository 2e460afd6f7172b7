package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/internal/parallel"
	"github.com/benchtui/benchtui/model"
)

// listHarness reads a results file, the state files beside it, and the names of the transcripts.
func (s *Source) listHarness(l *listing, r *root, results string) error {
	state, first := path.Dir(results), len(l.entries)
	l.readSelection(r, path.Join(state, "selection.json"))
	l.readExpectedCost(r, path.Join(state, "expected_cost.json"))
	l.findPublished(r)
	earlier := len(l.problems)
	err := l.readRows(r, results, s.opts.Follow)
	damage, noRows := slices.Clone(l.problems[earlier:]), errors.Is(err, fs.ErrNotExist)
	if err != nil && !noRows {
		return fmt.Errorf("%s: %w", r.display(results), err)
	}
	var rowless []string
	for _, e := range l.joinStreams(r, l.entries[first:]) {
		if e.row.Running = s.opts.Follow; s.opts.Follow || noRows {
			l.entries = append(l.entries, e)
		} else if !r.omitted[e.transcript] {
			rowless, l.rowless = append(rowless, e.transcript), append(l.rowless, file{r, e.transcript})
		}
	}
	l.skipped(r, rowless, "with no row (still running? try --follow)")
	if noRows && !s.opts.Follow {
		l.report(r, results, 0, "not found, so no run has an outcome")
	}
	switch {
	case len(l.entries) > first || l.published != nil:
		return nil
	case len(damage) > 0:
		return notYet{fmt.Errorf("no row could be read: %s", damage[0])}
	}
	return notYet{fmt.Errorf("%s has no row yet; --follow waits for them", r.display(results))}
}

// joinStreams gives rows the transcripts that lie where the harness puts them, and returns those left over.
func (l *listing) joinStreams(r *root, rows []*entry) (rowless []*entry) {
	streams, named, tasks := l.streams(r), map[string]bool{}, map[string]string{}
	for id := range l.tasks {
		tasks[taskFolder(id)] = id
	}
	for _, e := range rows {
		at := model.Address{Task: taskFolder(e.row.Task), Arm: e.row.Arm, Index: e.row.Index}
		e.transcript, tasks[at.Task] = cmp.Or(e.transcript, streams[at]), e.row.Task
		named[e.transcript] = true
		delete(streams, at)
	}
	for _, at := range slices.SortedFunc(maps.Keys(streams), func(a, b model.Address) int {
		return cmp.Or(strings.Compare(a.Task, b.Task), strings.Compare(a.Arm, b.Arm), a.Index-b.Index)
	}) {
		if !named[streams[at]] {
			row := model.Row{Task: cmp.Or(tasks[at.Task], strings.ReplaceAll(at.Task, "__", "/")), Arm: at.Arm, Index: at.Index}
			rowless = append(rowless, &entry{row: row, root: r, transcript: streams[at]})
		}
	}
	return rowless
}

func taskFolder(id string) string { return strings.ReplaceAll(id, "/", "__") }

// streams lists tasks/TASK/ARM/runN.stream.jsonl, and never enters a run's repository.
func (l *listing) streams(r *root) map[model.Address]string {
	found := map[model.Address]string{}
	add := func(task, arm, name string) {
		number, isStream := strings.CutSuffix(uncompressed(name), ".stream.jsonl")
		if !isStream {
			return
		}
		index, err := strconv.ParseUint(strings.TrimPrefix(number, "run"), 10, 31)
		// The plain file is listed first, and is whole while a copy is being compressed.
		if at := (model.Address{Task: task, Arm: arm, Index: int(index)}); err == nil && found[at] == "" {
			found[at] = path.Join("tasks", task, arm, name)
		}
	}
	// The first screen waits for thousands of folders, so each task is listed apart, on any core.
	type armFile struct{ arm, name string }
	type listed struct {
		listing
		files []armFile
	}
	tasks := l.folders(r, "tasks")
	parts := make([]listed, len(tasks))
	parallel.Each(context.Background(), len(tasks), func(i int) {
		part := &parts[i]
		for _, arm := range part.folders(r, path.Join("tasks", tasks[i])) {
			for _, f := range part.readDir(r, path.Join("tasks", tasks[i], arm)) {
				part.files = append(part.files, armFile{arm, f.Name()})
			}
		}
	})
	for i, part := range parts {
		for _, f := range part.files {
			add(tasks[i], f.arm, f.name)
		}
		for _, p := range part.problems {
			if !slices.Contains(l.problems, p) {
				l.problems = append(l.problems, p)
			}
		}
	}
	for name := range r.omitted {
		if parts := strings.Split(name, "/"); len(parts) == 4 && parts[0] == "tasks" {
			add(parts[1], parts[2], parts[3])
		}
	}
	return found
}

func (l *listing) readDir(r *root, dir string) []fs.DirEntry {
	entries, err := fs.ReadDir(r.fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !slices.ContainsFunc(l.problems, func(p problem) bool { return p.File == r.display(dir) }) {
		if info, statErr := fs.Stat(r.fsys, dir); statErr != nil || info.IsDir() {
			l.report(r, dir, 0, "%s", explain(err))
		}
	}
	return entries
}

func (l *listing) folders(r *root, dir string) (names []string) {
	for _, e := range l.readDir(r, dir) {
		if name := e.Name(); (e.IsDir() || e.Type()&fs.ModeSymlink != 0) && name != "hidden-tests" && name != "prep" {
			names = append(names, name)
		}
	}
	return names
}

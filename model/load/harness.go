package load

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/model"
)

// listHarness reads a results file, the state files beside it, and the names of the transcripts.
func (s *Source) listHarness(l *listing, r *root, results string) error {
	state, first := path.Dir(results), len(l.entries)
	l.readSelection(r, path.Join(state, "selection.json"))
	l.readExpectedCost(r, path.Join(state, "expected_cost.json"))
	l.findPublished(r)
	err := l.readRows(r, results, s.opts.Follow)
	rowless := errors.Is(err, fs.ErrNotExist)
	if err != nil && !rowless {
		return fmt.Errorf("%s: %w", r.display(results), err)
	}
	streams := l.streams(r)
	for _, e := range l.entries[first:] {
		at := model.Address{Task: strings.ReplaceAll(e.row.Task, "/", "__"), Arm: e.row.Arm, Index: e.row.Index}
		if e.transcript == "" {
			e.transcript = streams[at]
		}
		delete(streams, at)
	}
	named := map[string]bool{}
	for _, e := range l.entries[first:] {
		named[e.transcript] = true
	}
	var unlisted []string
	for _, at := range slices.SortedFunc(maps.Keys(streams), func(a, b model.Address) int { return strings.Compare(a.String(), b.String()) }) {
		switch row := (model.Row{Task: strings.ReplaceAll(at.Task, "__", "/"), Arm: at.Arm, Index: at.Index, Running: s.opts.Follow}); {
		case named[streams[at]]:
		case s.opts.Follow || rowless:
			l.entries = append(l.entries, &entry{row: row, root: r, transcript: streams[at]})
		default:
			unlisted = append(unlisted, streams[at])
		}
	}
	l.skipped(r, unlisted, "with no row (still running? try --follow)")
	if len(l.entries) > first || l.published != nil {
		return nil
	}
	if len(l.problems) > 0 {
		return fmt.Errorf("no row could be read: %s", l.problems[0])
	}
	return fmt.Errorf("%s has no row yet; --follow waits for them", r.display(results))
}

// streams lists tasks/TASK/ARM/runN.stream.jsonl, and never enters a run's repository.
func (l *listing) streams(r *root) map[model.Address]string {
	found := map[model.Address]string{}
	for _, task := range l.folders(r, "tasks") {
		for _, arm := range l.folders(r, path.Join("tasks", task)) {
			dir := path.Join("tasks", task, arm)
			for _, f := range l.readDir(r, dir) {
				number, isStream := strings.CutSuffix(uncompressed(f.Name()), ".stream.jsonl")
				if index, err := strconv.Atoi(strings.TrimPrefix(number, "run")); isStream && err == nil {
					found[model.Address{Task: task, Arm: arm, Index: index}] = path.Join(dir, f.Name())
				}
			}
		}
	}
	return found
}

func uncompressed(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"), ".zstd")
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

// explain gives a file error's cause in the user's terms.
func explain(err error) string {
	if cause := textio.Cause(err); !strings.Contains(cause, "path escapes") {
		return cause
	}
	return "a link that is absolute or leads outside the campaign's folder is not followed"
}

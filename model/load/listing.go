package load

import (
	"bufio"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/transcript"
)

const (
	resultsName = "results.jsonl"
	// maxRuns bounds the runs of one campaign.
	maxRuns = 200_000
)

var errTooManyRuns = fmt.Errorf("more than the limit of %d runs", maxRuns)

// listing is what the paths hold, before any transcript is read.
type listing struct {
	entries   []*entry
	tasks     map[string]model.Task
	plan      map[string]model.Plan
	published *model.Published
	problems  []problem
	// unfinished are problems that may only mean that a file is being written.
	unfinished []problem
	hint       string
	// state lists the files, other than runs' own, that were read.
	state []file
	// firstRow fingerprints the campaign: rows are only ever appended.
	firstRow string
	// mismatch explains an empty listing that --match caused.
	mismatch error
}

// file is a name within a root.
type file struct {
	*root
	name string
}

// entry is one run and its files.
type entry struct {
	row                  model.Row
	root                 *root
	transcript, verifier string
	// unsure entries are files that may turn out to be no transcript.
	unsure bool
	// stamp changes when the transcript must be read again.
	stamp string
}

func (e *entry) address() model.Address {
	return model.Address{Task: e.row.Task, Arm: e.row.Arm, Index: e.row.Index}
}

func (l *listing) report(r *root, name string, line int, format string, args ...any) {
	l.problems = append(l.problems, problem{File: r.display(name), Line: line, Message: fmt.Sprintf(format, args...)})
}

func (s *Source) list() (*listing, error) {
	l := &listing{tasks: map[string]model.Task{}, plan: map[string]model.Plan{}}
	for _, r := range s.roots {
		first := len(l.entries)
		if err := s.listRoot(l, r); err != nil && (!s.opts.Follow || errors.Is(err, errTooManyRuns)) {
			return nil, err
		}
		l.keepApart(first, r)
	}
	for _, e := range l.entries {
		if e.transcript != "" {
			e.row.Transcript = e.root.display(e.transcript)
		}
		if e.verifier != "" {
			e.row.Verifier = e.root.display(e.verifier)
		}
		if e.row.Language == "" {
			e.row.Language = l.tasks[e.row.Task].Language
		}
		if s.opts.Follow {
			e.stamp = fmt.Sprint(stampOf(file{e.root, e.transcript}), l.tasks[e.row.Task].TestFiles)
		}
	}
	return l, nil
}

func stampOf(f file) string {
	info, err := fs.Stat(f.fsys, f.name)
	if f.name == "" || err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// keepApart renames the arms of a later path whose runs would otherwise share an address.
func (l *listing) keepApart(first int, r *root) {
	taken := map[model.Address]bool{}
	for _, e := range l.entries[:first] {
		taken[e.address()] = true
	}
	for dir := filepath.Clean(r.dir); slices.ContainsFunc(l.entries[first:], func(e *entry) bool { return taken[e.address()] }); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(l.entries[first:], func(e *entry) bool { return e.row.Arm == baseName(dir) }) {
			dir = filepath.Dir(dir)
		}
		for _, e := range l.entries[first:] {
			e.row.Arm = baseName(dir) + "/" + e.row.Arm
		}
	}
}

func (s *Source) listRoot(l *listing, r *root) error {
	info, err := fs.Stat(r.fsys, r.entry)
	if err == nil && !info.IsDir() {
		switch sniff(r.fsys, r.entry) {
		case isRows:
			return s.listHarness(l, r, r.entry)
		case isReport:
			return l.readPublished(r, r.entry)
		default:
			s.addTranscripts(l, r, []string{r.entry}, false)
			return nil
		}
	}
	for _, results := range []string{path.Join(r.entry, resultsName), path.Join(r.entry, "state", resultsName)} {
		if exists(r.fsys, results) {
			return s.listHarness(l, r, results)
		}
	}
	if state := path.Join(strings.TrimSuffix(r.entry, "state"), "state"); s.matcher == nil && (len(l.streams(r)) > 0 || s.opts.Follow && exists(r.fsys, state)) {
		return s.listHarness(l, r, path.Join(state, resultsName))
	}
	before := len(l.entries)
	if err := s.listFolder(l, r); err != nil {
		return fmt.Errorf("%s: %w", r.display(r.entry), err)
	}
	if len(l.entries) > before || l.findPublished(r) {
		return nil
	}
	if l.mismatch != nil {
		return l.mismatch
	}
	return fmt.Errorf("%s: no campaign here: looked for %s, state/%s, Harbor trials and transcripts\n%s", r.display(r.entry), resultsName, resultsName, whatToType)
}

type problem = transcript.Problem

type content uint8

const (
	isOther content = iota
	isZip
	isRows
	isReport
	// isJSON is anything else that opens like JSON.
	isJSON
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
	head := bufio.NewReader(io.LimitReader(f, 4<<20))
	if magic, _ := head.Peek(4); string(magic) == "PK\x03\x04" {
		return isZip
	}
	kind, seen := isOther, 0
	for rec := range jsonl.NewScanner(head, f.Size).Records() {
		switch fields := lowerKeys(rec.Value); {
		case fields["task_id"].Exists() && fields["arm"].Exists():
			return isRows
		case fields["per_arm"].Exists() && strings.Contains(fields["per_arm"].Raw(), `"n_runs"`):
			return isReport
		}
		if kind, seen = isJSON, seen+1; seen == 3 {
			break
		}
	}
	if path.Base(name) == resultsName && kind == isOther {
		return isRows
	}
	return kind
}

func fingerprint(parts ...any) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, parts...) // A hash cannot fail.
	return fmt.Sprintf("%016x", hash.Sum64())
}

// skipped reports many files in one notice.
func (l *listing) skipped(r *root, names []string, why string) {
	if len(names) > 0 {
		l.report(r, r.entry, 0, "left out %s %s: %s", words.Count(len(names), "file"), why, words.List(names))
	}
}

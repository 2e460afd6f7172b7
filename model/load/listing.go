package load

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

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

// notYet marks a campaign that has nothing in it so far, which --follow waits on.
type notYet struct{ error }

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
	// rowless lists the transcripts that were left out for want of a row.
	rowless []file
	// prefixes holds what keeps a root's arms apart from an earlier root's.
	prefixes map[*root]string
	// replays numbers the bare transcripts of each folder.
	replays map[string]*numbering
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
	// omitted names the transcript, if the pack was made without it.
	omitted string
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
	l := &listing{tasks: map[string]model.Task{}, plan: map[string]model.Plan{}, prefixes: map[*root]string{}, replays: map[string]*numbering{}}
	taken := map[model.Address]bool{}
	for _, r := range s.roots {
		first := len(l.entries)
		err := s.listRoot(l, r)
		if len(l.entries) > maxRuns {
			err = errTooManyRuns
		}
		if _, waiting := errors.AsType[notYet](err); err != nil && (!s.opts.Follow || errors.Is(err, errTooManyRuns)) {
			return nil, err
		} else if err != nil && !waiting {
			l.report(r, r.entry, 0, "%s", err)
		}
		l.keepApart(l.entries[first:], r, taken)
	}
	if s.matcher != nil && len(l.replays) == 0 && len(l.entries) > 0 {
		l.report(s.roots[0], s.roots[0].entry, 0, "--match is not used: these runs are named by their rows")
	}
	for _, e := range l.entries {
		if e.root.omitted[e.transcript] {
			e.omitted, e.transcript = e.transcript, ""
		}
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

// keepApart puts folders' names before the arms of a path whose runs would take an earlier path's addresses.
func (l *listing) keepApart(entries []*entry, r *root, taken map[model.Address]bool) {
	prefix := r.armPrefix
	clashes := func(e *entry) bool {
		return taken[model.Address{Task: e.row.Task, Arm: prefix + e.row.Arm, Index: e.row.Index}]
	}
	for dir := absolute(r.dir); slices.ContainsFunc(entries, clashes); dir = filepath.Dir(dir) {
		if prefix == "" && slices.ContainsFunc(entries, func(e *entry) bool { return e.row.Arm == baseName(dir) }) {
			dir = filepath.Dir(dir)
		}
		prefix = baseName(dir) + "/" + prefix
	}
	l.prefixes[r] = prefix
	for _, e := range entries {
		e.row.Arm = prefix + e.row.Arm
		taken[e.address()] = true
	}
}

func (s *Source) listRoot(l *listing, r *root) error {
	if info, err := fs.Stat(r.fsys, r.entry); err == nil && !info.IsDir() || r.omitted[r.entry] {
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
	if results := cmp.Or(stored(r.fsys, path.Join(r.entry, resultsName)), stored(r.fsys, path.Join(r.entry, "state", resultsName))); results != "" {
		return s.listHarness(l, r, results)
	}
	if state := path.Join(strings.TrimSuffix(r.entry, "state"), "state"); s.matcherOf(r) == nil && (len(l.streams(r)) > 0 || s.opts.Follow && exists(r.fsys, state)) {
		return s.listHarness(l, r, path.Join(state, resultsName))
	}
	before := len(l.entries)
	l.mismatch = nil
	if err := s.listFolder(l, r); err != nil {
		return fmt.Errorf("%s: %w", r.display(r.entry), err)
	}
	if len(l.entries) > before || l.findPublished(r) {
		return nil
	}
	return notYet{cmp.Or(l.mismatch, fmt.Errorf("%s: no campaign here: looked for %s, state/%s, Harbor trials and transcripts\n%s", r.display(r.entry), resultsName, resultsName, whatToType))}
}

type problem = transcript.Problem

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

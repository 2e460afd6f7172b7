package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/parallel"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/model/notes"
	"github.com/benchtui/benchtui/transcript/formats"
)

// Source is an open campaign. It is safe for concurrent use.
//
// ReadAll's workers fill readings; Refresh swaps the listing; Snapshot joins
// the two into an immutable campaign.
type Source struct {
	opts     Options
	roots    []*root
	matcher  *matcher
	closers  []io.Closer
	problems []problem
	caveats  []string

	mu       sync.Mutex
	listing  *listing
	readings map[file]*reading
	runs     map[*entry]*model.Run
	// byAddress indexes the entries of the listing named by indexed.
	indexed   *listing
	byAddress map[model.Address]*entry
}

// reading is what is kept of one transcript.
type reading struct {
	stamp    string
	trace    *model.Trace
	parts    []string
	problems []problem
	err      error
}

func newSource(opts Options) *Source {
	return &Source{opts: opts, readings: map[file]*reading{}, runs: map[*entry]*model.Run{}}
}

// Close releases any archives.
func (s *Source) Close() {
	for _, c := range s.closers {
		_ = c.Close() // Read-only.
	}
}

// Rules are the rules in force.
func (s *Source) Rules() *classify.Rules { return s.opts.Rules }

// Notes is the notes file, or nil.
func (s *Source) Notes() *notes.Book { return s.opts.Notes }

// Following reports whether the source was opened to follow a running campaign.
func (s *Source) Following() bool { return s.opts.Follow }

// Fingerprints identify the campaign by where it is and by its first row, so that
// it is still known once it has moved, or once it has been run again in place.
func (s *Source) Fingerprints() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	place := absolute(s.roots[0].dir)
	if s.listing.firstRow == "" {
		return []string{fingerprint(place, s.roots[0].entry)}
	}
	return []string{fingerprint(place), s.listing.firstRow}
}

// Progress counts the transcripts that have been read, and all of them.
func (s *Source) Progress() (read, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.listing.entries {
		if e.transcript != "" {
			total++
		}
	}
	return min(len(s.readings), total), total
}

// ReadAll reads, on every core, the transcripts that are new or have changed.
// It fails only if nothing at all is left to show, or ctx ends.
func (s *Source) ReadAll(ctx context.Context) error {
	s.mu.Lock()
	l := s.listing
	todo := slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool {
		known := s.readings[file{e.root, e.transcript}]
		return e.transcript == "" || known != nil && known.stamp == e.stamp
	})
	s.mu.Unlock()
	parallel.Each(ctx, len(todo), func(i int) {
		e := todo[i]
		r := s.digest(e, l.tasks[e.row.Task])
		run := model.NewRun(e.row, r.trace)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.readings[file{e.root, e.transcript}], s.runs[e] = r, run
	})
	return cmp.Or(ctx.Err(), s.nothingToShow())
}

func (s *Source) digest(e *entry, task model.Task) *reading {
	session, err := s.read(e)
	if err != nil {
		return &reading{stamp: e.stamp, err: err}
	}
	defer formats.Recycle(session) // A trace holds none of its memory.
	task.ID = e.row.Task
	return &reading{stamp: e.stamp, trace: model.Digest(session, s.opts.Rules.Analyze(session), task, s.opts.Prices), parts: session.Parts, problems: session.Problems}
}

// nothingToShow explains a source of bare files of which none is a transcript.
func (s *Source) nothingToShow() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var first error
	for _, e := range s.listing.entries {
		r := s.readings[file{e.root, e.transcript}]
		if s.opts.Follow || e.row.File != "" || r == nil || r.err == nil {
			return nil
		}
		if first == nil {
			first = fmt.Errorf("%s: %s", e.row.Transcript, explain(r.err))
		}
	}
	if len(s.listing.entries) > 1 {
		return fmt.Errorf("none of the %d files could be read as a transcript; the first is %w", len(s.listing.entries), first)
	}
	return cmp.Or(first, s.listing.mismatch)
}

// Refresh looks for changes to the notes and, when following, to the campaign's
// files. After a change, ReadAll brings the transcripts up to date.
func (s *Source) Refresh() (changed bool) {
	changed = s.opts.Notes != nil && s.opts.Notes.Reload()
	if !s.opts.Follow {
		return changed
	}
	fresh, err := s.list()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || reflect.DeepEqual(fresh, s.listing) {
		return changed
	}
	kept := map[file]*reading{}
	for _, e := range fresh.entries {
		if r := s.readings[file{e.root, e.transcript}]; r != nil {
			kept[file{e.root, e.transcript}] = r
		}
	}
	s.listing, s.readings, s.runs = fresh, kept, map[*entry]*model.Run{}
	return true
}

// Snapshot is the campaign as far as it has been read.
func (s *Source) Snapshot() *model.Campaign {
	c := s.snapshot()
	if s.opts.Notes != nil {
		return s.opts.Notes.Apply(c, s.Fingerprints())
	}
	return c
}

func (s *Source) snapshot() *model.Campaign {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.listing
	c := &model.Campaign{Name: s.name(), Categories: s.opts.Rules.Categories(), Plan: l.plan, Planned: len(l.tasks), Published: l.published,
		Problems: slices.Concat(s.problems, l.problems), Caveats: s.caveats, Hint: l.hint, PricesAsOf: s.opts.Prices.AsOf, Live: s.opts.Follow}
	if !s.opts.Follow {
		c.Problems = append(c.Problems, l.unfinished...)
	}
	var others []string
	for _, e := range l.entries {
		r := s.readings[file{e.root, e.transcript}]
		if r == nil && e.transcript != "" {
			c.Unread++
		}
		r = cmp.Or(r, &unread)
		notOurs := e.unsure && errors.Is(r.err, formats.ErrNotTranscript)
		switch c.Problems = append(c.Problems, r.problems...); {
		case notOurs && !hasTranscriptEnding(e.transcript):
			others = append(others, e.transcript)
		case r.err != nil && (!s.opts.Follow || !e.row.Running && !strings.Contains(r.err.Error(), "empty")):
			c.Problems = append(c.Problems, problem{File: e.row.Transcript, Message: explain(r.err)})
		}
		if notOurs {
			continue
		}
		if s.runs[e] == nil || s.runs[e].Trace != r.trace {
			s.runs[e] = model.NewRun(e.row, r.trace)
		}
		if e.row.Running {
			c.Running = append(c.Running, s.runs[e])
		} else {
			c.Runs = append(c.Runs, s.runs[e])
		}
	}
	if others != nil {
		c.Problems = append(c.Problems, problem{File: s.roots[0].display(s.roots[0].entry), Message: fmt.Sprintf("left out %s of other JSON: %s", words.Count(len(others), "file"), words.List(others))})
	}
	return c
}

// unread stands for a transcript that has not been read. It is never written.
var unread reading

func (s *Source) name() string {
	l := s.listing
	if len(l.entries) == 0 && l.published != nil && (l.published.Label != "" || !l.published.Date.IsZero()) {
		return cmp.Or(l.published.Label, l.published.Date.Format(time.DateOnly))
	}
	var names []string
	for _, r := range s.roots {
		if len(l.entries) == 1 && l.entries[0].transcript == r.entry {
			return r.entry
		}
		names = append(names, r.name)
	}
	return words.List(slices.Compact(names))
}

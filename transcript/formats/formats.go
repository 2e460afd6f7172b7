// Package formats opens a transcript of any known format, which it recognises
// by content. A file goes in; a session comes out, with its damage listed.
package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/atif"
	"github.com/benchtui/benchtui/transcript/internal/claude"
	"github.com/benchtui/benchtui/transcript/internal/codex"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// known lists the formats in the order in which they are tried.
var known = []format.Format{claude.Log, claude.Stream, codex.Exec, codex.Rollout, atif.Trajectory}

// patience is how many strange records are read before a file is given up.
const patience = 200

// ErrNotTranscript marks a file of no known format, as opposed to a broken transcript.
var ErrNotTranscript = errors.New("not a transcript")

// Options adjust how a file is read.
type Options struct {
	// Growing says that the file is still being written, so that an
	// unfinished last line is waited for rather than reported.
	Growing bool
}

// Read reads one transcript, plain or compressed. Damaged lines are listed in
// the session's Problems; an error means that nothing could be read.
func Read(fsys fs.FS, name string, opts Options) (*transcript.Session, error) {
	file := &source{fsys: fsys, name: name, opts: opts, session: new(transcript.Session)}
	var reader format.Reader
	var look appearance
	err := file.scan(name, look.text, func(rec jsonl.Record) (understood, more bool) {
		if reader == nil {
			i := slices.IndexFunc(known, func(f format.Format) bool { return f.Recognises(rec.Value) })
			if i < 0 {
				return rec.Get("_meta").Exists(), look.record(rec) < patience
			}
			file.session.Format, reader = known[i].Name, known[i].NewReader(file.session, file)
		}
		return reader.Add(rec), true
	})
	if err != nil {
		return nil, err
	}
	if reader == nil {
		return nil, look.explain(file.session.Problems)
	}
	reader.Finish()
	for i := range file.session.Problems {
		p := &file.session.Problems[i]
		p.File = cmp.Or(p.File, name)
	}
	return file.session, nil
}

// source is a transcript being read, and gives its format the files beside it.
type source struct {
	fsys    fs.FS
	name    string
	opts    Options
	session *transcript.Session
}

func (s *source) scan(name string, onText func(int, string), add func(jsonl.Record) (understood, more bool)) error {
	f, err := textio.Open(s.fsys, name, textio.MaxFile)
	if err != nil {
		return err
	}
	defer f.Close()
	scanner := jsonl.NewScanner(f, f.Size)
	scanner.Growing, scanner.OnText = s.opts.Growing, onText
	if name == s.name {
		s.session.Buffer = bufferFor(f.Size)
		scanner.Use(s.session.Buffer)
	}
	var strange strangers
	for rec := range scanner.Records() {
		understood, more := add(rec)
		if !understood && !rec.Salvaged {
			strange.add(rec)
		}
		if !more {
			break
		}
	}
	if name == s.name {
		s.session.Lines = scanner.Line()
	}
	for _, d := range scanner.Damage() {
		s.report(name, d.Line, d.Message)
	}
	if strange.count > 0 {
		s.report(name, strange.firstLine, strange.String())
	}
	return nil
}

func (s *source) report(file string, line int, message string) {
	s.session.Problems = append(s.session.Problems, transcript.Problem{File: file, Line: line, Message: message})
}

func (s *source) Read(name string, start func(file string) format.Reader) {
	stem, suffix, _ := strings.Cut(path.Base(s.name), ".jsonl")
	if !fs.ValidPath(name) {
		s.report(s.name, 0, "a sub-agent's name leads outside the session's folder; its work is not counted")
		return
	}
	file := path.Join(path.Dir(s.name), stem, name)
	if _, err := fs.Stat(s.fsys, file+suffix); err == nil {
		file += suffix // Compressed like its session.
	}
	reader := start(file)
	err := s.scan(file, nil, func(rec jsonl.Record) (bool, bool) { return reader.Add(rec), true })
	if err != nil {
		s.report(file, 0, textio.Cause(err)+"; this sub-agent's work and tokens are not counted")
		return
	}
	s.session.Parts = append(s.session.Parts, file)
}

// strangers counts the records of unknown type, for one notice a file.
type strangers struct {
	count, firstLine int
	types            map[string]bool
}

func (s *strangers) add(rec jsonl.Record) {
	if s.count++; s.count == 1 {
		s.firstLine, s.types = rec.Line, map[string]bool{}
	}
	if len(s.types) < 5 {
		s.types[cmp.Or(safe.Clip(rec.Get("type").Str(), 40), "no type")] = true
	}
}

func (s *strangers) String() string {
	lines := "lines"
	if s.count == 1 {
		lines = "line"
	}
	return fmt.Sprintf("skipped %d %s of unknown type (%s)", s.count, lines, strings.Join(slices.Sorted(maps.Keys(s.types)), ", "))
}

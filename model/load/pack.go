package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/benchtui/benchtui/internal/pack"
	"github.com/benchtui/benchtui/internal/secret"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/transcript"
)

// PackOptions say what goes into a pack.
type PackOptions struct {
	// Sample, if set, keeps that many transcripts per task and arm, and those
	// of every failed, flagged or noted run. Rows are always kept whole.
	Sample *int
	// Redact masks what looks like a secret.
	Redact bool
}

// Packed is what went into a pack.
type Packed struct {
	Runs, Transcripts, Notes int
	// Secrets locates what looks like one, and Skipped the files that could not be read.
	Secrets, Skipped []transcript.Problem
}

type packer struct {
	Packed
	PackOptions
	source  *Source
	writer  *pack.Writer
	sources map[*root]*pack.Source
	// stored says, for each name in the archive that was tried, whether it went in.
	stored map[string]bool
	// rewritten holds noted runs as they read once masked, since masking can move a turn's anchor.
	rewritten map[string]*model.Run
}

// Pack writes the campaign's rows, state files, transcripts and notes as a zip.
// Only files that belong to the campaign go in.
func (s *Source) Pack(ctx context.Context, w io.Writer, opts PackOptions) (Packed, error) {
	if err := s.ReadAll(ctx); err != nil {
		return Packed{}, err
	}
	c, l := s.Snapshot(), s.currentListing()
	p := &packer{source: s, PackOptions: opts, writer: pack.NewWriter(w, time.Now()), stored: map[string]bool{}, rewritten: map[string]*model.Run{}}
	p.Runs, p.sources = len(c.Runs), s.describeRoots(l)
	files := l.state
	if opts.Sample == nil {
		files = slices.Concat(files, l.rowless)
	}
	for _, f := range files {
		if _, _, err := p.add(f); err != nil {
			return p.Packed, err
		}
	}
	kept := map[[2]string]int{}
	for _, run := range c.Runs {
		cell := [2]string{run.Task, run.Arm}
		notable := run.Failed() || len(run.Flags) > 0 || len(run.Notes) > 0
		wanted := opts.Sample == nil || notable || kept[cell] < *opts.Sample
		if !notable && run.Trace != nil {
			kept[cell]++
		}
		if err := cmp.Or(ctx.Err(), p.addRun(run, wanted)); err != nil {
			return p.Packed, err
		}
	}
	if err := p.addNotes(c); err != nil {
		return p.Packed, err
	}
	return p.Packed, p.writer.Close(p.manifest(c.Name))
}

func (s *Source) currentListing() *listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.listing
}

// partsOf names the files, such as sub-agents' logs, that were read with a transcript.
func (s *Source) partsOf(e *entry) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.readings[file{e.root, e.transcript}], &unread).parts
}

// describeRoots gives each folder on disk a folder in the archive. A lone one goes at the top, if it can.
func (s *Source) describeRoots(l *listing) map[*root]*pack.Source {
	folders := map[string]string{}
	for _, r := range s.roots {
		folders[r.dir] = cmp.Or(folders[r.dir], fmt.Sprintf("source-%d", len(folders)+1))
	}
	reserved := func(name string) bool { return name == pack.ManifestName || name == pack.NotesName }
	if len(folders) == 1 && !slices.ContainsFunc(s.roots, func(r *root) bool { return reserved(r.entry) }) &&
		!slices.ContainsFunc(l.entries, func(e *entry) bool { return reserved(e.transcript) }) {
		folders[s.roots[0].dir] = "."
	}
	sources := map[*root]*pack.Source{}
	for _, r := range s.roots {
		sources[r] = &pack.Source{Name: r.name, Folder: folders[r.dir], Entry: r.entry, ArmPrefix: l.prefixes[r]}
		if m := s.matcherOf(r); m != nil && l.replays[r.dir] != nil {
			sources[r].Match = m.pattern
		}
	}
	return sources
}

// manifest keeps saying, in a pack of a pack, that it was sampled or masked.
func (p *packer) manifest(name string) pack.Manifest {
	m := pack.Manifest{Name: name, Sample: p.Sample, Redacted: p.Redact}
	allRedacted := true
	for _, r := range p.source.roots {
		earlier := cmp.Or(r.manifest, new(pack.Manifest))
		m.Sources, m.Sample, allRedacted = append(m.Sources, *p.sources[r]), cmp.Or(m.Sample, earlier.Sample), allRedacted && earlier.Redacted
	}
	m.Redacted = m.Redacted || allRedacted
	return m
}

func (p *packer) addRun(run *model.Run, wanted bool) error {
	e, task := p.source.entryOf(run)
	if e == nil {
		return fmt.Errorf("%s changed while it was being packed", run.Ref())
	}
	// A grader's output is part of the outcome, and stays with the row.
	if e.verifier != "" {
		if _, _, err := p.add(file{e.root, e.verifier}); err != nil {
			return err
		}
	}
	if source := p.sources[e.root]; e.transcript == "" || !wanted {
		if name := cmp.Or(e.transcript, e.omitted); name != "" {
			source.Omitted = append(source.Omitted, name)
		}
		return nil
	}
	masked, stored, err := p.add(file{e.root, e.transcript})
	if err != nil {
		return err
	} else if !stored {
		p.sources[e.root].Omitted = append(p.sources[e.root].Omitted, e.transcript)
		return nil
	}
	p.Transcripts++
	if masked != nil && len(run.Notes) > 0 {
		copied := &entry{row: e.row, transcript: e.transcript, root: &root{fsys: fstest.MapFS{e.transcript: {Data: masked}}}}
		p.rewritten[run.Ref()] = model.NewRun(e.row, p.source.digest(copied, task).trace)
	}
	for _, part := range p.source.partsOf(e) {
		if _, _, err := p.add(file{e.root, part}); err != nil {
			return err
		}
	}
	return nil
}

// add stores a file as it is, unless it holds a secret to mask; then it returns the masked text.
func (p *packer) add(f file) (masked []byte, stored bool, err error) {
	name := path.Join(p.sources[f.root].Folder, f.name)
	if stored, tried := p.stored[name]; tried {
		return nil, stored, nil
	}
	content, text, err := readToPack(f)
	if p.stored[name] = err == nil || content != nil; !p.stored[name] {
		p.Skipped = append(p.Skipped, problem{File: f.display(f.name), Message: explain(err) + "; it is not in the pack"})
		return nil, false, nil
	}
	masked = p.screen(f.display(f.name), text)
	if err != nil && p.Redact && masked == nil {
		masked = text // What could not be read could not be screened either.
	}
	if masked != nil {
		if content, err = compressAs(f.name, masked); err != nil {
			return nil, false, err
		}
	}
	return masked, true, p.writer.Add(name, content)
}

// readToPack returns a file as it is stored, or nil, and its text. A compressed
// file that was cut short is worth keeping: it gives an error and part of the text.
func readToPack(f file) (content, text []byte, err error) {
	if !pack.Storable(f.name) {
		return nil, nil, errors.New("a zip cannot hold this name")
	}
	read, textErr := textio.ReadFile(f.fsys, f.name, textio.MaxFile)
	if textErr != nil && read == "" {
		return nil, nil, textErr
	}
	if content, err = fs.ReadFile(f.fsys, f.name); err != nil {
		return nil, nil, err
	}
	return content, []byte(read), textErr
}

// screen notes the secrets in text, and returns it masked if that was asked and needed.
func (p *packer) screen(name string, text []byte) []byte {
	hits := secret.Find(text)
	for _, hit := range hits {
		p.Secrets = append(p.Secrets, problem{File: name, Line: hit.Line, Message: "looks like a secret (" + hit.Kind + ")"})
	}
	if !p.Redact || hits == nil {
		return nil
	}
	return secret.Redact(text, hits)
}

func compressAs(name string, text []byte) ([]byte, error) {
	if uncompressed(name) == name {
		return text, nil
	} else if !strings.HasSuffix(name, ".gz") {
		return zstd.EncodeTo(nil, text), nil
	}
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(text)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func (p *packer) addNotes(c *model.Campaign) error {
	book := p.source.opts.Notes
	if book == nil {
		return nil
	}
	text, err := book.Export(c, p.source.Fingerprints(), p.rewritten)
	if err != nil || text == nil {
		return err
	}
	if masked := p.screen(pack.NotesName, text); masked != nil {
		text = masked
	}
	p.Notes = bytes.Count(text, []byte("\n"))
	return p.writer.Add(pack.NotesName, text)
}

// Owns reports whether the file at a path is one that the campaign, or its notes, were read from.
func (s *Source) Owns(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	if s.opts.Notes != nil {
		if info, err := os.Stat(s.opts.Notes.Path()); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	l := s.currentListing()
	files := slices.Concat(l.state, l.rowless)
	for _, e := range l.entries {
		for _, name := range append([]string{e.transcript, e.verifier}, s.partsOf(e)...) {
			files = append(files, file{e.root, name})
		}
	}
	return slices.ContainsFunc(files, func(f file) bool {
		info, err := fs.Stat(f.fsys, f.name)
		return err == nil && os.SameFile(info, target)
	})
}

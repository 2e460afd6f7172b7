package load

import (
	"bytes"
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
	*Source
	Packed
	PackOptions
	writer  *pack.Writer
	folders map[*root]string
	stored  map[file]bool
}

// Pack writes the campaign's rows, state files, transcripts and notes as a zip.
// Only files that were read as part of the campaign go in. Call ReadAll first.
func (s *Source) Pack(ctx context.Context, w io.Writer, opts PackOptions) (Packed, error) {
	c := s.Snapshot()
	p := &packer{Source: s, PackOptions: opts, folders: map[*root]string{}, stored: map[file]bool{}}
	manifest := pack.Manifest{Created: time.Now().UTC().Truncate(time.Second), Name: c.Name, Match: s.opts.Match, Sample: opts.Sample, Redacted: opts.Redact}
	for i, r := range s.roots {
		if p.folders[r] = "."; len(s.roots) > 1 {
			p.folders[r] = fmt.Sprintf("source-%d", i+1)
		}
		manifest.Sources = append(manifest.Sources, pack.Source{Name: r.name, Folder: p.folders[r], Entry: r.entry})
	}
	p.writer, p.Runs = pack.NewWriter(w, manifest), len(c.Runs)
	for _, f := range s.listing.state {
		if _, err := p.add(f); err != nil {
			return p.Packed, err
		}
	}
	kept, rewritten := map[[2]string]int{}, map[string]*model.Run{}
	for _, run := range c.Runs {
		cell := [2]string{run.Task, run.Arm}
		notable := run.Failed() || len(run.Flags) > 0 || len(run.Notes) > 0
		if run.Transcript == "" || opts.Sample != nil && !notable && kept[cell] >= *opts.Sample {
			continue
		}
		if !notable {
			kept[cell]++
		}
		if err := errors.Join(ctx.Err(), p.addRun(run, rewritten)); err != nil {
			return p.Packed, err
		}
	}
	if err := p.addNotes(c, rewritten); err != nil {
		return p.Packed, err
	}
	return p.Packed, p.writer.Close()
}

func (p *packer) addRun(run *model.Run, rewritten map[string]*model.Run) error {
	e, task := p.entryOf(run)
	names := slices.Concat([]string{e.transcript, e.verifier}, p.readings[file{e.root, e.transcript}].parts)
	skipped := len(p.Skipped)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		masked, err := p.add(file{e.root, name})
		if err != nil {
			return err
		}
		if name == e.transcript && len(p.Skipped) == skipped {
			p.Transcripts++
		}
		if name == e.transcript && masked != nil && len(run.Notes) > 0 { // Masking can move a turn's anchor.
			copied := &entry{row: e.row, transcript: name, root: &root{fsys: fstest.MapFS{name: {Data: masked}}}}
			rewritten[run.Ref()] = model.NewRun(e.row, p.digest(copied, task).trace)
		}
	}
	return nil
}

// add stores a file as it is, unless it holds a secret to mask; then it returns the masked text.
func (p *packer) add(f file) (masked []byte, err error) {
	if p.stored[f] {
		return nil, nil
	}
	p.stored[f] = true
	text, err := textio.ReadFile(f.fsys, f.name, textio.MaxFile)
	var stored []byte
	if err == nil {
		stored, err = fs.ReadFile(f.fsys, f.name)
	}
	if err != nil {
		p.Skipped = append(p.Skipped, problem{File: f.display(f.name), Message: explain(err) + "; it is not in the pack"})
		return nil, nil
	}
	if masked = p.screen(f.display(f.name), []byte(text)); masked != nil {
		if stored, err = compressAs(f.name, masked); err != nil {
			return nil, err
		}
	}
	return masked, p.writer.Add(path.Join(p.folders[f.root], f.name), stored)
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
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	if uncompressed(name) == name {
		return text, nil
	} else if !strings.HasSuffix(name, ".gz") {
		return zstd.EncodeTo(nil, text), nil
	}
	_, err := w.Write(text)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func (p *packer) addNotes(c *model.Campaign, rewritten map[string]*model.Run) error {
	if p.opts.Notes == nil {
		return nil
	}
	text, err := p.opts.Notes.Export(c, p.Fingerprints(), rewritten)
	if err != nil || text == nil {
		return err
	}
	if masked := p.screen(pack.NotesName, text); masked != nil {
		text = masked
	}
	p.Packed.Notes = bytes.Count(text, []byte("\n"))
	return p.writer.Add(pack.NotesName, text)
}

// Owns reports whether the file at a path is one that the campaign was read from.
func (s *Source) Owns(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	files := slices.Clone(s.listing.state)
	for _, e := range s.listing.entries {
		files = append(files, file{e.root, e.transcript})
	}
	return slices.ContainsFunc(files, func(f file) bool {
		info, err := fs.Stat(f.fsys, f.name)
		return err == nil && os.SameFile(info, target)
	})
}

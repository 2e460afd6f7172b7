package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/benchtui/benchtui/internal/pack"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/internal/words"
)

// addPack makes a root of each PATH that was packed, and takes in the pack's notes.
func (s *Source) addPack(file string) error {
	archive, err := pack.Open(file)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, archive)
	omitted := 0
	for _, source := range archive.Sources {
		r := &root{dir: filepath.Join(file, source.Folder), name: source.Name, entry: source.Entry,
			manifest: &archive.Manifest, armPrefix: source.ArmPrefix, omitted: map[string]bool{}}
		if r.fsys, err = fs.Sub(archive, source.Folder); err == nil {
			r.matcher, err = newMatcher(source.Match)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		for _, name := range source.Omitted {
			r.omitted[name] = name != ""
		}
		s.roots, omitted = append(s.roots, r), omitted+len(source.Omitted)
	}
	if omitted > 0 {
		s.problems = append(s.problems, problem{File: file, Message: "the pack was made without " + words.Count(omitted, "transcript")})
	}
	if omitted > 0 && archive.Sample != nil {
		s.caveats = []string{"This pack is a sample, so figures that come from transcripts lean towards failed and flagged runs."}
	}
	for _, name := range archive.Missing() {
		s.problems = append(s.problems, problem{File: filepath.Join(file, name), Message: "in the manifest, but missing from the pack"})
	}
	s.includeNotes(archive, file)
	return nil
}

// includeNotes takes in the notes of a pack, which may have been unzipped into dir.
func (s *Source) includeNotes(fsys fs.FS, dir string) {
	name := filepath.Join(dir, pack.NotesName)
	if text, err := textio.ReadFile(fsys, pack.NotesName, textio.MaxSmallFile); err == nil && s.opts.Notes != nil {
		s.problems = append(s.problems, s.opts.Notes.Include(name, text)...)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problems = append(s.problems, problem{File: name, Message: textio.Cause(err)})
	}
}

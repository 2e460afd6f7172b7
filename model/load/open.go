// Package load finds a campaign's files and reads them in stages. Paths go in;
// snapshots come out, first from the rows alone and then with each transcript.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing/fstest"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/pack"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/model/notes"
	"github.com/benchtui/benchtui/transcript"
)

// Options say how a campaign is read. The zero value uses the built-in rules and prices.
type Options struct {
	Rules  *classify.Rules
	Prices *model.Prices
	// Notes, if set, are applied to every snapshot.
	Notes *notes.Book
	// Match takes task, arm and run from the paths of bare transcripts.
	Match string
	// Follow accepts files that are still being written, or not there yet.
	Follow bool
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// root is one PATH. Nothing outside fsys is ever opened.
type root struct {
	fsys fs.FS
	// dir is fsys as the user would type it, name what it is called, and
	// entry the file or folder within it that was asked for.
	dir, name, entry string
}

func (r *root) display(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

// Open finds the runs under some paths, and reads their rows but no transcript.
// Several folders are taken as arms. Close the source when done.
func Open(paths []string, opts Options) (*Source, error) {
	s := newSource(opts)
	for _, p := range paths {
		if err := s.addPath(p); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s.start()
}

// OpenFS is Open for a workspace that is not on disk.
func OpenFS(fsys fs.FS, name string, opts Options) (*Source, error) {
	s := newSource(opts)
	s.roots = []*root{{fsys: fsys, dir: name, name: name, entry: "."}}
	return s.start()
}

func (s *Source) start() (_ *Source, err error) {
	if s.opts.Rules == nil {
		s.opts.Rules, err = classify.NewRules()
	}
	if s.opts.Prices == nil && err == nil {
		s.opts.Prices, err = model.NewPrices("", "")
	}
	if err == nil {
		s.matcher, err = newMatcher(s.opts.Match)
	}
	if err == nil {
		s.listing, err = s.list()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) addPath(given string) error {
	if given == "-" {
		return s.addStdin()
	}
	real, err := filepath.EvalSymlinks(given)
	if err != nil && s.opts.Follow && filepath.Base(given) == "state" {
		if _, err := os.Stat(filepath.Dir(filepath.Clean(given))); err == nil {
			return s.addFolder(filepath.Clean(given), "")
		}
	}
	info, statErr := os.Stat(given)
	switch {
	case statErr == nil && info.Mode()&fs.ModeNamedPipe != 0:
		pipe, err := os.Open(given)
		if err != nil {
			return err
		}
		s.closers = append(s.closers, pipe)
		return s.addStream(pipe)
	case cmp.Or(statErr, err) != nil:
		return fmt.Errorf("%s: %s\n%s", given, textio.Cause(cmp.Or(statErr, err)), whatToType)
	case info.IsDir():
		return s.addFolder(real, "")
	}
	dir, file := filepath.Dir(real), filepath.Base(real)
	switch sniff(confined(dir), file) {
	case isZip:
		return s.addPack(given)
	case isRows:
		return s.addFolder(dir, file)
	default:
		s.roots = append(s.roots, &root{confined(dir), dir, baseName(dir), file})
		return nil
	}
}

const whatToType = `PATH is a campaign's state/ folder or its workspace, a results.jsonl, a transcript,
a folder of transcripts, a Harbor job or a pack. To look around first: benchtui demo`

func baseName(dir string) string {
	abs, _ := filepath.Abs(dir) // On failure it is empty, and the name is ".".
	return filepath.Base(abs)
}

// addFolder climbs from a state folder to its workspace, where the transcripts are.
func (s *Source) addFolder(dir, file string) error {
	name, parent := baseName(dir), filepath.Join(dir, "..")
	hasRows := file != "" || exists(confined(dir), resultsName)
	if name == "state" && !exists(confined(dir), "state") || hasRows && !exists(confined(dir), "tasks") && exists(confined(parent), "tasks") {
		s.roots = append(s.roots, &root{confined(parent), parent, baseName(parent), path.Join(name, file)})
	} else {
		s.roots = append(s.roots, &root{confined(dir), dir, name, cmp.Or(file, ".")})
	}
	return nil
}

func (s *Source) addStdin() error {
	if s.opts.Stdin == nil {
		return errors.New("standard input is not available")
	}
	return s.addStream(s.opts.Stdin)
}

func (s *Source) addStream(r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(r, textio.MaxFile+1))
	if err != nil {
		return fmt.Errorf("stdin: %w", err)
	}
	s.roots = append(s.roots, &root{fstest.MapFS{"stdin": {Data: data}}, "", "stdin", "stdin"})
	return nil
}

func (s *Source) addPack(file string) error {
	archive, err := pack.Open(file)
	if err != nil {
		return err
	}
	s.closers, s.opts.Match = append(s.closers, archive), cmp.Or(s.opts.Match, archive.Match)
	for _, source := range archive.Sources {
		folder, err := fs.Sub(archive, source.Folder)
		if err != nil || !fs.ValidPath(source.Entry) {
			return fmt.Errorf("%s: the source %q leads outside the pack", file, source.Name)
		}
		s.roots = append(s.roots, &root{folder, filepath.Join(file, source.Folder), source.Name, source.Entry})
	}
	for _, name := range archive.Missing() {
		s.problems = append(s.problems, transcript.Problem{File: filepath.Join(file, name), Message: "in the manifest, but missing from the pack"})
	}
	name := filepath.Join(file, pack.NotesName)
	if text, err := textio.ReadFile(archive, pack.NotesName, textio.MaxSmallFile); err == nil && s.opts.Notes != nil {
		s.problems = append(s.problems, s.opts.Notes.Include(name, text)...)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problems = append(s.problems, transcript.Problem{File: name, Message: textio.Cause(err)})
	}
	return nil
}

// confined is a folder that no name or link can lead out of. It is opened anew
// for each use, since a followed campaign can be removed and made again.
type confined string

func (c confined) Open(name string) (fs.File, error) {
	f, err := os.OpenInRoot(string(c), name)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (c confined) Stat(name string) (fs.FileInfo, error) {
	folder, err := os.OpenRoot(string(c))
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }() // Read-only.
	return folder.Stat(name)
}

func exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid)
}

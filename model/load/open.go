// Package load finds a campaign's files and reads them in stages. Paths go in;
// snapshots come out, first from the rows alone and then with each transcript.
package load

import (
	"bytes"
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

// Open finds the runs under some paths, and reads their rows but no transcript.
// Several folders are taken as arms. Close the source when done.
func Open(paths []string, opts Options) (*Source, error) {
	if len(paths) == 0 {
		return nil, errors.New("no PATH was given")
	}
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
	for _, r := range s.roots {
		if r.manifest == nil && exists(r.fsys, pack.ManifestName) {
			s.includeNotes(r.fsys, r.dir)
		}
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
			s.addFolder(filepath.Clean(given), "")
			return nil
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
		s.addFolder(real, "")
		return nil
	}
	dir, file := filepath.Dir(real), filepath.Base(real)
	switch sniff(confined(dir), file) {
	case isZip:
		return s.addPack(given)
	case isRows:
		s.addFolder(dir, file)
	default:
		s.roots = append(s.roots, onDisk(dir, file))
	}
	return nil
}

const whatToType = `PATH is a campaign's state/ folder or its workspace, a results.jsonl, a transcript,
a folder of transcripts, a Harbor job or a pack. To look around first: benchtui demo`

// addFolder climbs from a state folder to its workspace, where the transcripts are.
func (s *Source) addFolder(dir, file string) {
	name, parent := baseName(dir), filepath.Join(dir, "..")
	hasRows := file != "" || stored(confined(dir), resultsName) != ""
	if name == "state" && !exists(confined(dir), "state") || hasRows && !exists(confined(dir), "tasks") && exists(confined(parent), "tasks") {
		s.roots = append(s.roots, onDisk(parent, path.Join(name, file)))
	} else {
		s.roots = append(s.roots, onDisk(dir, cmp.Or(file, ".")))
	}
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
	if bytes.HasPrefix(data, []byte(zipMagic)) {
		return errors.New("stdin: a pack cannot be read from a pipe; give its path")
	}
	s.roots = append(s.roots, &root{fsys: fstest.MapFS{"stdin": {Data: data}}, name: "stdin", entry: "stdin"})
	return nil
}

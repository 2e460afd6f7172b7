package load

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/formats"
)

// ErrNoTranscript is returned for a run whose transcript did not survive.
var ErrNoTranscript = errors.New("this run has no transcript")

// Detail is a run's whole transcript, read again.
type Detail struct {
	// Run agrees with Session even if the file changed since the snapshot.
	Run      *model.Run
	Session  *transcript.Session
	Analysis *classify.Analysis
}

func (s *Source) entryOf(run *model.Run) (*entry, model.Task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.listing
	if s.indexed != l {
		s.indexed, s.byAddress = l, make(map[model.Address]*entry, len(l.entries))
		for _, e := range l.entries {
			s.byAddress[e.address()] = e
		}
	}
	e, task := s.byAddress[model.Address{Task: run.Task, Arm: run.Arm, Index: run.Index}], l.tasks[run.Task]
	if task.ID = run.Task; e == nil || e.row.Transcript != run.Transcript {
		return nil, task
	}
	return e, task
}

// Session reads a run's transcript, without classifying it.
func (s *Source) Session(run *model.Run) (*transcript.Session, error) {
	e, _ := s.entryOf(run)
	if e == nil && run.Transcript != "" {
		return nil, fmt.Errorf("%s is not one of this campaign's files; open its own campaign to read it", run.Transcript)
	} else if e == nil || e.transcript == "" {
		return nil, ErrNoTranscript
	}
	session, err := s.read(e)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", run.Transcript, explain(err))
	}
	return session, nil
}

// Detail reads and classifies a run's transcript.
func (s *Source) Detail(run *model.Run) (*Detail, error) {
	session, err := s.Session(run)
	if err != nil {
		return nil, err
	}
	_, task := s.entryOf(run)
	d := &Detail{Session: session, Analysis: s.opts.Rules.Analyze(session)}
	d.Run = model.NewRun(run.Row, model.Digest(session, d.Analysis, task, s.opts.Prices))
	if s.opts.Notes != nil {
		d.Run = s.opts.Notes.Reapply(run, d.Run, s.Fingerprints())
	}
	return d, nil
}

// read gives every file name in the session as the user would type it.
func (s *Source) read(e *entry) (*transcript.Session, error) {
	session, err := formats.Read(e.root.fsys, e.transcript, formats.Options{Growing: s.opts.Follow})
	if err != nil {
		return nil, err
	}
	s.addUnlinkedAgents(e, session)
	for i := range session.Problems {
		session.Problems[i].File = e.root.display(session.Problems[i].File)
	}
	for i := 0; i < len(session.Turns) && len(session.Parts) > 0; i++ {
		for turn := range session.Turns[i].WithSubagents() {
			if turn.File != "" {
				turn.File = e.root.display(turn.File)
			}
		}
	}
	return session, nil
}

// addUnlinkedAgents owns up to the logs of sub-agents that never returned, and lists them for packs.
func (s *Source) addUnlinkedAgents(e *entry, session *transcript.Session) {
	if session.Format != "claude-session" {
		return
	}
	dir := path.Join(stem(e.transcript), "subagents")
	logs, _ := fs.ReadDir(e.root.fsys, dir) // Most sessions have none.
	var unlinked []string
	for _, log := range logs {
		name := path.Join(dir, log.Name())
		failed := slices.ContainsFunc(session.Problems, func(p problem) bool { return p.File == name })
		if hasTranscriptEnding(name) && !isBookkeeping(name) && !failed && !slices.Contains(session.Parts, name) {
			unlinked, session.Parts = append(unlinked, log.Name()), append(session.Parts, name)
		}
	}
	if unlinked != nil && !s.opts.Follow {
		message := fmt.Sprintf("no finished call points to %s, whose work and tokens are not counted: %s", words.Count(len(unlinked), "sub-agent log"), words.List(unlinked))
		session.Problems = append(session.Problems, problem{File: e.transcript, Message: message})
	}
}

// openFile opens one of the campaign's files by the path that it is shown under.
func (s *Source) openFile(shown string) (*textio.File, error) {
	err := errors.New("not one of the campaign's files")
	for _, r := range s.roots {
		if name, relErr := filepath.Rel(filepath.Clean(r.dir), shown); relErr == nil && filepath.IsLocal(name) {
			var f *textio.File
			if f, err = textio.Open(r.fsys, filepath.ToSlash(name), textio.MaxFile); err == nil {
				return f, nil
			}
		}
	}
	return nil, fmt.Errorf("%s: %s", shown, explain(err))
}

// maxShown bounds a raw line or a verifier's output.
const maxShown = 4 << 20

// Lines returns lines first to last of one of the campaign's files, each cut at 4 MiB.
func (s *Source) Lines(file string, first, last int) (lines []string, err error) {
	f, err := s.openFile(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	reader := bufio.NewReaderSize(f, 64<<10)
	var line strings.Builder
	for number := 1; number <= last; {
		piece, more, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if number >= first && line.Len() < maxShown {
			line.Write(piece)
		}
		if more {
			continue
		}
		if number++; number > first {
			lines = append(lines, line.String())
			line.Reset()
		}
	}
	return lines, nil
}

// Verifier returns what the grader printed for a run, or "" if that was not kept.
func (s *Source) Verifier(run *model.Run) (string, error) {
	if run.Verifier == "" {
		return "", nil
	}
	f, err := s.openFile(run.Verifier)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxShown))
	return string(text), err
}

// Holds reports whether a run is one of this source's.
func (s *Source) Holds(run *model.Run) bool {
	e, _ := s.entryOf(run)
	return e != nil && (run.Transcript != "" || e.row.File == run.File)
}

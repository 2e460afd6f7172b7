// Package notes keeps reviewers' marks, notes and corrections outside the
// campaign. The file is a log that is only appended to, one JSON entry a line,
// in which order and repeats do not matter.
package notes

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adrg/xdg"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/transcript"
)

const (
	version = 1
	// undo is the kind of an entry that cancels the one whose id is its text.
	undo model.NoteKind = "undo"
)

type entry struct {
	Version int            `json:"v"`
	Run     string         `json:"run,omitempty"`
	Turn    int            `json:"turn,omitempty"`
	Kind    model.NoteKind `json:"kind"`
	Text    string         `json:"text,omitempty"`
	Time    time.Time      `json:"time"`
	ID      string         `json:"id"`
	// Opening is the anchor of the run's first turn, and Anchor that of Turn.
	Opening string `json:"opening,omitempty"`
	Anchor  string `json:"anchor,omitempty"`
	// Campaign holds fingerprints of the campaign, to place a note whose anchors are gone.
	Campaign []string `json:"campaign,omitempty"`

	packed bool
}

// Book is a notes file. It is safe for concurrent use, by several programs too.
type Book struct {
	path string
	// dedicated says that the user chose the file, so that all of it is about this campaign.
	dedicated bool

	mu       sync.Mutex
	stamp    string
	entries  []entry
	packed   []entry
	problems []transcript.Problem
}

// Open opens a notes file, or with "" the one in the user's data folder.
// Nothing is created until a note is written.
func Open(path string) *Book {
	b := &Book{path: cmp.Or(path, filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), xdg.DataHome), "benchtui", "notes.jsonl")), dedicated: path != ""}
	b.Reload()
	return b
}

// Path is where the book is kept.
func (b *Book) Path() string { return b.path }

// Reload reads the file again if it changed, and reports whether it did.
func (b *Book) Reload() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	stamp := "absent"
	if info, err := os.Stat(b.path); err == nil {
		stamp = fmt.Sprint(info.Size(), info.ModTime())
	}
	if stamp == b.stamp {
		return false
	}
	text, err := textio.ReadPath(b.path)
	b.stamp = stamp
	b.entries, b.problems = parse(b.path, text)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.problems = []transcript.Problem{{File: b.path, Message: textio.Cause(errors.Unwrap(err))}}
	}
	return true
}

// Include adds the notes that came in a pack. They are read, and never written.
func (b *Book) Include(name, text string) []transcript.Problem {
	b.mu.Lock()
	defer b.mu.Unlock()
	entries, problems := parse(name, text)
	for _, e := range entries {
		e.packed = true
		b.packed = append(b.packed, e)
	}
	return problems
}

func parse(file, text string) (entries []entry, problems []transcript.Problem) {
	scanner := jsonl.NewScanner(strings.NewReader(text), int64(len(text)))
	scanner.OnText = func(line int, text string) {
		// Both sides of a git conflict are wanted, so its markers are harmless.
		if strings.Trim(text[:min(len(text), 7)], "<=>|") != "" {
			scanner.Report(line, "not a note")
		}
	}
	for rec := range scanner.Records() {
		var e entry
		switch err := json.Unmarshal([]byte(rec.Raw()), &e); {
		case rec.Get("v").Count() > version:
			scanner.Report(rec.Line, fmt.Sprintf("a note of version %d needs a newer benchtui", rec.Get("v").Count()))
		case err != nil || e.ID == "" || e.Kind == "" || e.Turn < 0:
			scanner.Report(rec.Line, "not a note")
		default:
			entries = append(entries, e)
		}
	}
	for _, d := range scanner.Damage() {
		problems = append(problems, transcript.Problem{File: file, Line: d.Line, Message: d.Message})
	}
	return entries, problems
}

// standing lists the entries that are not undone, oldest first.
func (b *Book) standing() []entry {
	all, gone := slices.Concat(b.packed, b.entries), map[string]bool{}
	for _, e := range all {
		if e.Kind == undo {
			gone[e.Text] = true
		}
	}
	all = slices.DeleteFunc(all, func(e entry) bool {
		drop := gone[e.ID] || e.Kind == undo
		gone[e.ID] = true
		return drop
	})
	slices.SortStableFunc(all, func(a, b entry) int { return a.Time.Compare(b.Time) })
	return all
}

// Add writes a note on a run. Campaign holds the campaign's fingerprints.
func (b *Book) Add(campaign []string, run *model.Run, note model.Note) error {
	e := entry{Run: run.Ref(), Turn: note.Turn, Kind: note.Kind, Text: note.Text, Campaign: campaign}
	e.anchorTo(run)
	return b.append(e)
}

// Undo cancels a note. The log keeps both.
func (b *Book) Undo(note model.Note) error { return b.append(entry{Kind: undo, Text: note.ID}) }

// append adds a line in one write, so that two writers cannot interleave and a
// crash can cut nothing but that line.
func (b *Book) append(e entry) error {
	e.Version, e.ID, e.Time = version, strings.ToLower(rand.Text()[:12]), time.Now().UTC()
	line, err := encode(e)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(b.path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(b.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if err = b.checkTail(f, &line); err == nil {
		_, err = f.Write(line)
	}
	err = errors.Join(err, f.Sync(), f.Close())
	b.Reload()
	return err
}

// checkTail refuses a file that holds something else, and ends a line that a crash left open.
func (b *Book) checkTail(f *os.File, line *[]byte) error {
	b.Reload()
	b.mu.Lock()
	foreign := len(b.entries) == 0 && slices.ContainsFunc(b.problems, func(p transcript.Problem) bool { return p.Message == "not a note" })
	b.mu.Unlock()
	if foreign {
		return fmt.Errorf("%s is not a notes file", b.path)
	}
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return err
	}
	last := make([]byte, 1)
	if _, err = f.ReadAt(last, size-1); last[0] != '\n' {
		*line = append([]byte("\n"), *line...)
	}
	return err
}

func encode(e entry) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(e)
	return line.Bytes(), err
}

package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/pack"
	"github.com/benchtui/benchtui/model"
)

// maxWalked bounds a search for transcripts, in case PATH is a home folder.
const maxWalked = 500_000

// unwalked folders hold credentials, repositories, or files that their session reads.
var unwalked = []string{homes, "prep", "hidden-tests", "subagents", "tool-results", "node_modules", ".git", ".venv", "__pycache__"}

// found is what a walk comes upon. Named files have a transcript's ending; others are merely JSON.
type found struct{ trials, named, others, broken []string }

// listFolder finds Harbor trials, or failing that bare transcripts.
func (s *Source) listFolder(l *listing, r *root) error {
	f, err := s.walk(l, r)
	if err != nil {
		return err
	}
	if f.trials != nil {
		l.addTrials(r, f.trials, s.opts.Follow)
		l.skipped(r, f.named, "outside Harbor's trials (open their own folder)")
		return nil
	}
	for name := range r.omitted {
		if strings.HasPrefix(name, r.entry+"/") || r.entry == "." {
			f.addFile(name, isJSON)
		}
	}
	if !s.opts.Follow {
		l.skipped(r, f.broken, "of JSON that is cut short or broken")
	}
	// Other JSON comes last, so that a file that is no transcript takes no replay's number.
	slices.SortFunc(f.named, inWalkOrder)
	slices.SortFunc(f.others, inWalkOrder)
	s.addTranscripts(l, r, slices.Concat(f.named, f.others), true)
	if len(f.named) == 0 {
		f.named = f.others
	}
	if s.matcherOf(r) == nil && len(f.named) > 1 && len(s.roots) == 1 {
		l.hint = matchHint(f.named)
	}
	return nil
}

func inWalkOrder(a, b string) int {
	return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
}

func (s *Source) walk(l *listing, r *root) (f found, err error) {
	walked, notesFile := 0, ""
	if s.opts.Notes != nil {
		notesFile = absolute(s.opts.Notes.Path())
	}
	top := &root{dir: absolute(r.dir)}
	err = fs.WalkDir(r.fsys, r.entry, func(name string, d fs.DirEntry, err error) error {
		switch walked++; {
		case walked > maxWalked:
			return fmt.Errorf("more than the limit of %d files; name a smaller folder", maxWalked)
		case errors.Is(err, fs.ErrNotExist): // Not made yet, or just removed.
		case err != nil && name == r.entry:
			return errors.New(explain(err))
		case err != nil:
			l.report(r, name, 0, "%s", explain(err))
		case d.IsDir() && name != r.entry && (slices.Contains(unwalked, d.Name()) || r.transcriptAt(name+".stream.jsonl") != ""):
			return fs.SkipDir
		case d.IsDir() && isTrial(r.fsys, name):
			f.trials = append(f.trials, name)
			return fs.SkipDir
		case d.IsDir() || isBookkeeping(name) || top.display(name) == notesFile:
		case d.Type()&fs.ModeSymlink != 0 && !hasTranscriptEnding(name) && !isFile(r.fsys, name):
			l.report(r, name, 0, "a link to a folder, or out of this one, is not followed")
		case hasTranscriptEnding(name):
			f.addFile(name, isJSON)
		default:
			f.addFile(name, sniff(r.fsys, name))
		}
		return nil
	})
	return f, err
}

func (f *found) addFile(name string, kind content) {
	switch {
	case hasTranscriptEnding(name):
		f.named = append(f.named, name)
	case kind == isJSON:
		f.others = append(f.others, name)
	case kind == isBroken:
		f.broken = append(f.broken, name)
	}
}

func isFile(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular()
}

// isBookkeeping knows a pack's own files, a harness's report, and the shadows that macOS leaves on other disks.
func isBookkeeping(name string) bool {
	base := path.Base(name)
	return name == pack.ManifestName || name == pack.NotesName || base == "report.json" || strings.HasPrefix(base, "._")
}

func hasTranscriptEnding(name string) bool {
	ending := strings.ToLower(path.Ext(uncompressed(name)))
	return ending == ".jsonl" || ending == ".ndjson"
}

// stem is a file's name without the endings of its format.
func stem(name string) string {
	name = uncompressed(name)
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".stream")
}

// numbering hands out the replay numbers of one folder, whose files a shell may have named one by one.
type numbering struct {
	taken map[model.Address]bool
	next  map[model.Address]int
}

// assign gives a row the number that it asks for if that is free, else the next.
func (n *numbering) assign(row *model.Row) {
	cell := model.Address{Task: row.Task, Arm: row.Arm}
	if row.Index < 0 || n.taken[model.Address{Task: row.Task, Arm: row.Arm, Index: row.Index}] {
		row.Index = n.next[cell]
	}
	n.next[cell], n.taken[model.Address{Task: row.Task, Arm: row.Arm, Index: row.Index}] = max(n.next[cell], row.Index+1), true
}

// matcherOf is the user's pattern, else the one that a pack was made with, or nil.
func (s *Source) matcherOf(r *root) *matcher { return cmp.Or(s.matcher, r.matcher) }

func (s *Source) addTranscripts(l *listing, r *root, files []string, unsure bool) {
	if l.replays[r.dir] == nil {
		l.replays[r.dir] = &numbering{map[model.Address]bool{}, map[model.Address]int{}}
	}
	var unmatched []string
	m, loneTask := s.matcherOf(r), r.name
	if len(s.roots) > 1 {
		loneTask = "task"
	}
	for _, name := range files {
		row := model.Row{Task: cmp.Or(stem(name), name), Arm: r.name, Index: -1}
		// A pattern may reach up to the folder's own name.
		if m != nil && !m.fill(&row, name, loneTask) && !m.fill(&row, r.name+"/"+name, loneTask) {
			unmatched = append(unmatched, name)
			continue
		}
		wanted := model.Address{Task: row.Task, Arm: row.Arm, Index: row.Index}
		if l.replays[r.dir].assign(&row); wanted.Index >= 0 && wanted.Index != row.Index && hasTranscriptEnding(name) {
			l.report(r, name, 0, "--match gives %s to another file too; this one is run %d", wanted, row.Index)
		}
		l.entries = append(l.entries, &entry{row: row, root: r, transcript: name, unsure: unsure})
	}
	l.skipped(r, unmatched, "that --match does not fit")
	if len(unmatched) == len(files) && len(files) > 0 {
		l.mismatch = fmt.Errorf("--match %q fits none of the files, such as %s", m.pattern, files[0])
		if pattern := inferPattern(files); pattern != "" {
			l.mismatch = fmt.Errorf("%w; try --match '%s'", l.mismatch, pattern)
		}
	}
}

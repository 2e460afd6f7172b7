package notes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/transcript"
)

// placed is an entry with the run that it is about, which is nil if the campaign lacks it.
type placed struct {
	entry
	run      *model.Run
	orphaned bool
}

func (p placed) note() model.Note {
	return model.Note{ID: p.ID, Kind: p.Kind, Turn: p.Turn, Text: p.Text, Time: p.Time, Orphaned: p.orphaned}
}

// place finds each entry's run: by its transcript's content wherever that now
// is, else by address within the campaign on which it was written.
func (b *Book) place(c *model.Campaign, campaign []string) (list []placed) {
	entries := b.standing()
	if len(entries) == 0 {
		return nil
	}
	byRef, byOpening := map[string]*model.Run{}, map[string][]*model.Run{}
	for _, run := range slices.Concat(c.Runs, c.Running) {
		byRef[run.Ref()] = run
		if opening := turnAnchor(run, 1); opening != "" {
			byOpening[opening] = append(byOpening[opening], run)
		}
	}
	for _, e := range entries {
		ours := b.dedicated || e.packed || slices.ContainsFunc(e.Campaign, func(print string) bool { return slices.Contains(campaign, print) })
		run := byRef[e.Run]
		moved := slices.DeleteFunc(slices.Clone(byOpening[e.Opening]), func(other *model.Run) bool { return !e.movedTo(other, run == nil) })
		switch {
		case run != nil && (e.fitsTranscript(run) || ours && e.fitsRow(run)):
			list = append(list, placed{e, run, false})
		case len(moved) == 1:
			list = append(list, placed{e, moved[0], false})
		case ours && c.Unread == 0:
			list = append(list, placed{e, run, true})
		}
	}
	return list
}

// movedTo reports whether a run at another address has the entry's transcript.
// Without ids that is believed only within a task, and once the old address is vacated.
func (e *entry) movedTo(run *model.Run, vacated bool) bool {
	return e.fitsTranscript(run) && e.Closing == turnAnchor(run, e.Turns) && (run.Trace.Identified || vacated && strings.HasPrefix(e.Run, run.Task+":"))
}

// Apply returns the campaign with its notes on its runs and its corrections in force.
func (b *Book) Apply(c *model.Campaign, campaign []string) *model.Campaign {
	b.mu.Lock()
	defer b.mu.Unlock()
	noted, byRun := *c, map[*model.Run][]model.Note{}
	noted.Problems, noted.StrayNotes = slices.Concat(c.Problems, b.problems), map[string][]model.Note{}
	for _, p := range b.place(c, campaign) {
		// Figures add up only if they have a row for every category in use.
		if p.Kind == model.NoteCategory && !p.orphaned && !slices.ContainsFunc(noted.Categories, func(k classify.Category) bool { return k.ID == p.Text }) {
			noted.Categories = append(slices.Clip(noted.Categories), c.Category(p.Text))
			message := fmt.Sprintf("%s is corrected to %q, which the rules in force lack; it gets a row of its own", p.run.At(p.Turn), safe.Clip(p.Text, 40))
			noted.Problems = append(noted.Problems, transcript.Problem{File: b.path, Message: message})
		}
		if p.run == nil {
			noted.StrayNotes[p.Run] = append(noted.StrayNotes[p.Run], p.note())
		} else {
			byRun[p.run] = append(byRun[p.run], p.note())
		}
	}
	for _, runs := range []*[]*model.Run{&noted.Runs, &noted.Running} {
		*runs = slices.Clone(*runs)
		for i, run := range *runs {
			if notes := byRun[run]; notes != nil {
				(*runs)[i] = run.WithNotes(notes)
			}
		}
	}
	return &noted
}

// Reapply returns fresh, which is a snapshot's run as read again, with its notes.
func (b *Book) Reapply(known, fresh *model.Run, campaign []string) *model.Run {
	b.mu.Lock()
	defer b.mu.Unlock()
	var notes []model.Note
	for _, p := range b.place(&model.Campaign{Runs: []*model.Run{fresh}}, campaign) {
		// Only the whole campaign can tell whether a transcript has moved, been copied or been overwritten.
		borne := known.Trace == nil || slices.ContainsFunc(known.Notes, func(n model.Note) bool { return n.ID == p.ID })
		if p.run != nil && (p.Run == fresh.Ref() && !p.orphaned || borne) {
			notes = append(notes, p.note())
		}
	}
	if notes == nil {
		return fresh
	}
	return fresh.WithNotes(notes)
}

// Export returns the notes on a campaign as a notes file. Where rewritten gives
// a run as it reads after its transcript was altered, its notes are anchored to that.
func (b *Book) Export(c *model.Campaign, campaign []string, rewritten map[string]*model.Run) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var file []byte
	for _, p := range b.place(c, campaign) {
		if !p.orphaned {
			p.Run = p.run.Ref()
			if altered := rewritten[p.Run]; altered != nil {
				p.anchorTo(altered)
			}
		}
		line, err := encode(p.entry)
		if err != nil {
			return nil, err
		}
		file = append(file, line...)
	}
	return file, nil
}

package notes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/model"
)

func anchor(run *model.Run, turn int) string {
	if turn < 1 || turn > len(run.Turns()) {
		return ""
	}
	return strconv.FormatUint(run.Turns()[turn-1].Anchor, 16)
}

func (e *entry) anchorTo(run *model.Run) { e.Opening, e.Anchor = anchor(run, 1), anchor(run, e.Turn) }

func (e *entry) fits(run *model.Run) bool {
	return (e.Opening == "" && e.Turn == 0 || e.Opening == anchor(run, 1)) && e.Anchor == anchor(run, e.Turn)
}

// placed is an entry with the run that it is about, which is nil if the campaign lacks it.
type placed struct {
	entry
	run      *model.Run
	orphaned bool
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
		if opening := anchor(run, 1); opening != "" {
			byOpening[opening] = append(byOpening[opening], run)
		}
	}
	for _, e := range entries {
		ours := b.dedicated || e.packed || slices.ContainsFunc(e.Campaign, func(print string) bool { return slices.Contains(campaign, print) })
		run, moved := byRef[e.Run], byOpening[e.Opening]
		switch {
		case run != nil && e.fits(run) && (ours || e.Opening != ""):
			list = append(list, placed{e, run, false})
		case run == nil && len(moved) == 1 && e.fits(moved[0]) && (moved[0].Trace.Identified || strings.HasPrefix(e.Run, moved[0].Task+":")):
			list = append(list, placed{e, moved[0], false})
		case ours && c.Unread == 0:
			list = append(list, placed{e, run, true})
		}
	}
	return list
}

// Apply returns the campaign with its notes on its runs and its corrections in force.
func (b *Book) Apply(c *model.Campaign, campaign []string) *model.Campaign {
	b.mu.Lock()
	defer b.mu.Unlock()
	noted, byRun := *c, map[*model.Run][]model.Note{}
	noted.Problems, noted.StrayNotes = slices.Concat(c.Problems, b.problems), map[string][]model.Note{}
	for _, p := range b.place(c, campaign) {
		note := model.Note{ID: p.ID, Kind: p.Kind, Turn: p.Turn, Text: p.Text, Time: p.Time, Orphaned: p.orphaned}
		if p.run == nil {
			noted.StrayNotes[p.Run] = append(noted.StrayNotes[p.Run], note)
		} else {
			byRun[p.run] = append(byRun[p.run], note)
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

// Export returns the notes on a campaign as a notes file. Where rewritten gives
// a run as it reads after its transcript was altered, its notes are anchored to that.
func (b *Book) Export(c *model.Campaign, campaign []string, rewritten map[string]*model.Run) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var file []byte
	for _, p := range b.place(c, campaign) {
		if !p.orphaned && rewritten[p.run.Ref()] != nil {
			p.anchorTo(rewritten[p.run.Ref()])
		}
		line, err := encode(p.entry)
		if err != nil {
			return nil, err
		}
		file = append(file, line...)
	}
	return file, nil
}

package screen

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/pages"
	"github.com/benchtui/benchtui/ui/internal/story"
)

const (
	previewWidth = 56
	// reach bounds the rows that a step looks through for one that can be selected.
	reach = 200
)

// Select opens what is under the cursor.
var Select = Key("enter", "open")

// Navigator moves a cursor over a page's rows and cells. On a wide screen it
// previews what the cursor would open.
type Navigator struct {
	sheet         *doc.Sheet
	width, height int
	top           int
	spot          doc.Spot
	column        int
	// moved says that the reader has chosen a row, which then outlives a new page.
	moved, previews bool
}

// Set lays a page out, and keeps the cursor on its row, at the same height on screen.
func (n *Navigator) Set(page doc.Page, env *Env, height int) {
	n.width, n.height, n.previews = env.Width, height, env.Wide() && len(env.Sources) > 0
	if n.previews {
		n.width -= previewWidth + 3
	}
	old, y := n.spot, -1
	n.sheet, n.spot = doc.NewSheet(page, n.width), doc.Spot{Y: -1}
	if n.moved && old.Key != "" {
		if y = old.Y; n.sheet.At(y).Key != old.Key {
			y = n.sheet.Find(old.Key)
		}
		if y >= 0 {
			n.top += y - old.Y
		}
	}
	if y < 0 && page.Start != "" {
		y = n.sheet.Find(page.Start)
	}
	if y < 0 && !n.moved {
		n.top = 0
	} else if y < 0 {
		y = min(old.Y, n.sheet.Height()-1)
	}
	if n.spot = n.sheet.At(y); n.spot.Key == "" {
		n.spot = doc.Spot{Y: -1, Height: 1}
		n.seek(0, 1)
	}
	if !n.moved {
		n.reveal()
	}
	n.scroll(0)
}

// seek selects the nearest row from line y in a direction.
func (n *Navigator) seek(y, direction int) bool {
	for range reach {
		if spot := n.sheet.At(y); spot.Key != "" {
			n.spot = spot
			return true
		}
		y += direction
	}
	return false
}

func (n *Navigator) scroll(by int) { n.top = max(0, min(n.top+by, n.sheet.Height()-n.height)) }

// reveal keeps a line of margin above the cursor, for a table's titles.
func (n *Navigator) reveal() {
	if n.spot.Key != "" {
		n.top = max(min(n.top, n.spot.Y-1), n.spot.Y+n.spot.Height-n.height)
		n.scroll(0)
	}
}

func (n *Navigator) move(by int) {
	n.moved = true
	from, direction := n.spot, max(-1, min(by, 1))
	switch {
	case by == 1 && n.seek(from.Y+from.Height, 1), by == -1 && n.seek(from.Y-1, -1):
		n.reveal()
	case by == direction:
		n.scroll(by) // Past the last row there may still be text.
	default:
		target := max(0, min(from.Y+by, n.sheet.Height()-1))
		if n.scroll(by); !n.seek(target, direction) {
			n.seek(target, -direction)
		} else {
			n.reveal()
		}
	}
}

// focused is the cell nearest to the chosen column that has a link, or -1.
func (n *Navigator) focused() int {
	if n.spot.Key == "" {
		return -1
	}
	stops := n.spot.Stops()
	if len(stops) == 0 {
		return -1
	}
	at, _ := slices.BinarySearch(stops, n.column)
	return stops[min(at, len(stops)-1)]
}

// Link is what the cursor would open, or nil.
func (n *Navigator) Link() *doc.Link {
	if column := n.focused(); column >= 0 {
		return n.spot.Cells[column].Link
	}
	return n.spot.Link
}

// run is the run under the cursor, or the first of the list under it that is most worth opening.
func (n *Navigator) run(env *Env, worth ...func(*model.Run) bool) *model.Run {
	link := n.Link()
	switch {
	case link == nil:
		return nil
	case link.Site != nil:
		return env.Current(link.Site.Run)
	case len(link.Sites) > 0:
		return env.Current(link.Sites[0].Run)
	}
	for _, wanted := range worth {
		if i := slices.IndexFunc(link.Runs, wanted); i >= 0 {
			return link.Runs[i]
		}
	}
	return nil
}

// Update handles the keys that every page shares.
func (n *Navigator) Update(env *Env, msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(Wheel); ok {
		n.move(wheel.By)
	}
	press, ok := msg.(tea.KeyMsg)
	if !ok {
		return nil
	}
	anyRun := func(*model.Run) bool { return true }
	switch link := n.Link(); {
	case Move(press, n.height-1) != 0:
		n.move(Move(press, n.height-1))
	case key.Matches(press, Left, Right) && n.focused() >= 0:
		stops := n.spot.Stops()
		at := slices.Index(stops, n.focused()) + 1
		if key.Matches(press, Left) {
			at -= 2
		}
		n.column, n.moved = stops[max(0, min(at, len(stops)-1))], true
	case key.Matches(press, Undo) && link != nil && link.Note != nil:
		return env.Retract(*link.Note)
	case key.Matches(press, Select) && (link == nil || link.Site == nil && link.Note != nil):
		return Say("No run stands behind this.")
	case key.Matches(press, Select):
		n.moved = true
		return Send(Open{Link: link})
	case key.Matches(press, Green) && n.run(env, anyRun) == nil:
		return Say("Select a run, or a figure that has runs behind it.")
	case key.Matches(press, Green) && n.run(env, func(r *model.Run) bool { return r.Transcript != "" }) == nil:
		return Say("Claims are read from transcripts, and no run here has one.")
	case key.Matches(press, Green):
		return withRun(n.run(env, (*model.Run).FalseGreen, func(r *model.Run) bool { return r.Green != nil }), "No run here has a green turn.",
			func(run *model.Run) tea.Msg { return Open{Link: doc.To(run, 0), Green: true} })
	case key.Matches(press, Compare):
		return withRun(n.run(env, (*model.Run).Failed, anyRun), "Select a run first.", func(run *model.Run) tea.Msg { return Beside{run} })
	case key.Matches(press, Pick):
		return withRun(n.run(env), "Select a run first.", func(run *model.Run) tea.Msg { return Picked{run} })
	case key.Matches(press, Copy):
		return withRun(n.run(env), "Select a run first.", func(run *model.Run) tea.Msg {
			if link.Site != nil {
				return Share{run, link.Site.Turn}
			}
			return Share{Run: run}
		})
	}
	return nil
}

func withRun(run *model.Run, otherwise string, then func(*model.Run) tea.Msg) tea.Cmd {
	if run == nil {
		return Say(otherwise)
	}
	return Send(then(run))
}

// View draws the visible part of the page.
func (n *Navigator) View(env *Env) []doc.Line {
	lines := doc.Window(n.sheet.Draw(n.top, n.height, n.spot.Y, n.focused()), 0, n.height)
	if last := len(lines) - 1; last >= 0 && n.top+n.height < n.sheet.Height() {
		lines[last] = doc.Join(lines[last].Fit(n.width-1), doc.Accent.Of("↓"))
	}
	if !n.previews {
		return lines
	}
	return doc.Beside(lines, n.width, n.preview(env), previewWidth, n.height)
}

func (n *Navigator) preview(env *Env) []doc.Line {
	const width, most = previewWidth - 1, 8
	link := n.Link()
	if link == nil || link.Site == nil && link.Runs == nil && link.Sites == nil {
		return nil
	}
	about := func(run *model.Run) []doc.Line {
		run = env.Current(run)
		return append([]doc.Line{doc.Strong.Of(run.Ref())}, story.Summary(env.Whole, run, width)...)
	}
	if link.Site != nil {
		return about(link.Site.Run)
	}
	total := len(link.Runs) + len(link.Sites)
	lines := []doc.Line{doc.Spread(doc.Strong.Of(link.Title), doc.Dim.Of(words.Count(total, "run")), width), nil}
	runs := slices.Clone(link.Runs[:min(len(link.Runs), most)])
	for _, site := range link.Sites[:min(len(link.Sites), most)] {
		runs = append(runs, site.Run)
	}
	for _, run := range runs {
		lines = append(lines, pages.Glance(env.Current(run), link, width))
	}
	if total > most {
		lines = append(lines, doc.Dim.Fmt("  and %d more", total-most))
	}
	return slices.Concat(lines, []doc.Line{nil, doc.Rule(width)}, about(runs[0]))
}

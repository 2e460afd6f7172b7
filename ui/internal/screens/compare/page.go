package compare

import (
	"slices"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/story"
)

// page is the comparison for a pull request: both runs with their notes, the final diff, and the aligned turns.
func (a *aligned) page() (p doc.Page) {
	for _, lane := range a.lanes {
		run := lane.Detail.Run
		if p.Append(story.Opening(run)); run.Green != nil {
			p.Show(story.Card(run, run.Green, false, story.MarkdownWidth))
		}
	}
	for _, sheet := range story.Solutions(a.lanes[0].Run, a.lanes[1].Run) {
		p.Head("The final " + sheet.Name)
		p.Show(sheet.Lines)
	}
	p.Blocks = append(p.Blocks, doc.Block{Heading: doc.Plain.Of("Turns side by side, with running costs"), Aside: true})
	var rows []doc.Line
	for row := range a.pairs {
		sides := a.sides(row, story.MarkdownWidth/2)
		rows = append(rows, slices.Concat(sides[0], a.sign(row), sides[1]))
	}
	p.Show(rows)
	return p
}

// sides are a row's two turns in brief.
func (a *aligned) sides(row, width int) (sides [2]doc.Line) {
	for i, lane := range a.lanes {
		if n := a.turn(row, i); n > 0 {
			sides[i] = lane.Brief(n, story.Figure(a.spent[i][n-1], words.Money), width)
		}
		sides[i] = sides[i].Fit(width)
	}
	return sides
}

func (a *aligned) sign(row int) doc.Line {
	switch pair := a.pairs[row]; {
	case pair.Same:
		return doc.Dim.Of(" = ")
	case pair.Right == 0:
		return doc.Accent.Of(" ‹ ")
	case pair.Left == 0:
		return doc.Accent.Of(" › ")
	}
	return doc.Warn.Of(" ≠ ")
}

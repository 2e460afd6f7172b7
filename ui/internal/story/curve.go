package story

import (
	"math"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/model/health"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// Level is a block whose height shows a fraction.
func Level(fraction float64) string {
	return string([]rune("▁▂▃▄▅▆▇█")[int(min(max(math.Ceil(fraction*8)-1, 0), 7))])
}

// budgets are the modes that set one, lowest first.
var budgets = [...]string{"conserve", "prod", "sprint"}

// contextTone warns once the context is past a budget.
func contextTone(tokens, window int64) doc.Tone {
	for i, tone := range []doc.Tone{doc.Bad, doc.Warn} {
		if percent, _ := health.Budget(budgets[2-i]); window > 0 && 100*float64(tokens) > percent*float64(window) {
			return tone
		}
	}
	return doc.Dim
}

// Spark is the context curve in one line, cell for cell under the strip. ↓ is a compaction.
func Spark(run *model.Run, selected, width int) (line doc.Line) {
	top := max(run.Trace.Peak, run.Trace.Window)
	first, last, cells := span(len(run.Turns()), selected, width)
	for n := first; n <= last && top > 0; n++ {
		turn := &run.Turns()[n-1]
		cell := contextTone(turn.Context, run.Trace.Window).Of(Level(float64(turn.Context) / float64(top)))
		if turn.Compacted {
			cell = doc.Accent.Of("↓")
		} else if turn.Context == 0 {
			cell = nil
		}
		line = append(line, cell.Fit(cells)...)
	}
	return line
}

// Peak says how large the context grew.
func Peak(run *model.Run) doc.Line {
	t := run.Trace
	switch {
	case t.Peak == 0:
		return doc.Dim.Of("context –")
	case t.Window == 0:
		return doc.Dim.Of("context " + words.Tokens(float64(t.Peak)))
	}
	return contextTone(t.Peak, t.Window).Fmt("context %s of %.0fk", words.Percent(float64(t.Peak)/float64(t.Window)), float64(t.Window)/1000)
}

// Curve draws the context of the whole run against the window, with each mode's budget.
func Curve(run *model.Run, width, height int) (lines []doc.Line) {
	const axis, legend = 5, 13
	t := run.Trace
	if t.Peak == 0 {
		return []doc.Line{doc.Dim.Of("This transcript does not give the context of each turn.")}
	}
	columns, top := max(width-axis-legend, 8), float64(max(t.Window, t.Peak))
	for row := height; row > 0; row-- {
		floor, ceiling := top*float64(row-1)/float64(height), top*float64(row)/float64(height)
		fill, label := " ", ""
		for _, mode := range budgets {
			if percent, _ := health.Budget(mode); t.Window > 0 && math.Round(percent/100*float64(t.Window)/top*float64(height)) == float64(row) {
				fill, label = "╌", " "+words.Percent(percent/100)+" "+mode
			}
		}
		line := doc.Dim.Of("│").Right(axis)
		if row == height {
			line = doc.Dim.Of(words.Number(math.Round(top/1000)) + "k│").Right(max(axis, 0))
		}
		for column := range columns {
			line = append(line, curveCell(t, column, columns, floor, ceiling, fill)...)
		}
		lines = append(lines, doc.Join(line, doc.Dim.Of(label)))
	}
	note := "turns 1 to " + words.Number(float64(len(t.Turns))) + "; ↓ compaction"
	if t.Window == 0 {
		note += "; window unknown, so no budgets"
	} else {
		note += "; ╌ a mode's budget"
	}
	return append(lines, doc.Join(doc.Space(axis), doc.Dim.Of(note)))
}

// curveCell samples the last turn of its column, so that its cost does not grow with the run.
func curveCell(t *model.Trace, column, columns int, floor, ceiling float64, fill string) doc.Line {
	from := column * len(t.Turns) / columns
	to := max(from+1, (column+1)*len(t.Turns)/columns)
	tokens := t.Turns[to-1].Context
	if floor == 0 && (column == 0 || (column-1)*len(t.Turns)/columns != from) {
		for i := from; i < to; i++ {
			if t.Turns[i].Compacted {
				return doc.Accent.Of("↓")
			}
		}
	}
	if float64(tokens) <= floor {
		return doc.Dim.Of(fill)
	}
	tone := contextTone(tokens, t.Window)
	if tone == doc.Dim {
		tone = doc.Hue(doc.Hues - 1)
	}
	return tone.Of(Level((float64(tokens) - floor) / (ceiling - floor)))
}

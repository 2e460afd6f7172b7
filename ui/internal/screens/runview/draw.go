package runview

import (
	"errors"
	"slices"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model/load"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/screen"
	"github.com/benchtui/benchtui/ui/internal/story"
)

const (
	// headHeight covers the facts, the strip and the context line.
	headHeight  = 3
	curveHeight = 10
)

// layout puts the list beside the turn on a wide screen, and above it otherwise.
type layout struct {
	wide, curve               bool
	listWidth, listHeight     int
	detailWidth, detailHeight int
}

func (v *view) layout(env *screen.Env) layout {
	room := env.Height - headHeight - 1
	if !env.Wide() {
		list := min(v.turns(), max(3, room*3/10))
		return layout{listWidth: env.Width - 1, listHeight: list, detailWidth: env.Width - 2, detailHeight: room - list}
	}
	l := layout{wide: true, listWidth: env.Width * 2 / 5, listHeight: room, detailHeight: room - 2}
	l.detailWidth = env.Width - l.listWidth - 4
	if l.curve = room >= 3*curveHeight && !v.nested() && v.subject().Trace.Peak > 0; l.curve {
		l.listHeight -= curveHeight + 2
	}
	return l
}

func (v *view) drawDetail(l layout) []doc.Line {
	if v.detailWidth != l.detailWidth {
		v.detail, v.detailWidth = v.lane.Turn(v.turn, story.View{Width: l.detailWidth, Lines: foldAt, Keys: true, Query: v.query}), l.detailWidth
	}
	return v.detail
}

func (v *view) scrollBy(env *screen.Env, by int) {
	if v.turns() > 0 {
		l := v.layout(env)
		v.scroll = max(0, min(v.scroll+by, len(v.drawDetail(l))-l.detailHeight))
	}
}

func indent(lines ...doc.Line) []doc.Line {
	for i := range lines {
		lines[i] = doc.Join(doc.Space(1), lines[i])
	}
	return lines
}

func (v *view) View(env *screen.Env) []doc.Line {
	if v.turns() == 0 {
		return v.drawEmpty(env)
	}
	run, l := v.subject(), v.layout(env)
	peak := story.Peak(run)
	strip := env.Width - peak.Width() - 4
	head := indent(story.Facts(run), story.Strip(env.Whole, run, v.mainTurn(), strip), doc.Spread(story.Spark(run, v.mainTurn(), strip), peak, env.Width-2))
	detail := doc.Window(v.drawDetail(l), v.scroll, l.detailHeight)
	for i := 0; v.query != nil && i < len(detail); i++ {
		detail[i] = detail[i].Marking(v.query.Find)
	}
	more := doc.Line(nil)
	if left := len(v.detail) - v.scroll - l.detailHeight; left > 0 {
		more = doc.Accent.Fmt(" space ↓%d ", left)
	}
	if !l.wide {
		title := doc.Join(doc.Dim.Of("─ "), v.lane.Heading(v.turn), doc.Space(1)).Clip(env.Width - more.Width())
		return slices.Concat(head, v.drawList(l), []doc.Line{doc.Join(title, doc.Rule(env.Width-title.Width()-more.Width()), more)}, indent(detail...))
	}
	list := v.drawList(l)
	if l.curve {
		list = slices.Concat(list, []doc.Line{doc.Join(doc.Dim.Of("─ context "), doc.Rule(l.listWidth-10))}, story.Curve(run, l.listWidth, curveHeight))
	}
	detail = append([]doc.Line{doc.Spread(v.lane.Heading(v.turn), more, l.detailWidth), nil}, detail...)
	return slices.Concat(head, []doc.Line{doc.Rule(env.Width)}, doc.Beside(list, l.listWidth, detail, l.detailWidth, l.detailHeight+2))
}

func (v *view) drawList(l layout) []doc.Line {
	v.listTop = screen.Follow(screen.Follow(v.listTop, max(0, v.turn-2), l.listHeight, v.turns()), min(v.turn, v.turns()-1), l.listHeight, v.turns())
	v.listTop = screen.Follow(v.listTop, v.turn-1, l.listHeight, v.turns())
	lines := make([]doc.Line, max(l.listHeight, 0))
	for i := 0; i < len(lines) && v.listTop+i < v.turns(); i++ {
		n, cost := v.listTop+i+1, doc.Line(nil)
		if !v.nested() {
			cost = story.Figure(v.subject().TurnCost(n), words.Money)
		}
		if row := v.lane.Brief(n, cost, l.listWidth-1); n == v.turn {
			lines[i] = doc.Join(doc.Accent.Of("▸"), row).With(doc.Selected)
		} else {
			lines[i] = doc.Join(doc.Space(1), row)
		}
	}
	return lines
}

// drawEmpty shows a run that has no turn to show, and why.
func (v *view) drawEmpty(env *screen.Env) []doc.Line {
	run := v.subject()
	why := doc.Dim.Of("Reading the transcript…")
	switch {
	case errors.Is(v.err, load.ErrNoTranscript):
		why = doc.Plain.Fmt("This run's transcript did not survive. All that is known is its row, %s:%d; r shows it.", run.File, run.Line)
	case v.err != nil:
		why = doc.Bad.Of(v.err.Error())
	case v.lane != nil:
		why = doc.Plain.Of("The transcript holds no model reply; r shows its lines.")
	}
	return indent(slices.Concat(story.Summary(env.Whole, run, env.Width-2), why.Wrap(env.Width-2))...)
}

package pages

import (
	"fmt"
	"math"
	"slices"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/story"
)

// Overhead answers the first question: where did the extra turns, time and money go?
func Overhead(r *model.Report, v View) (p doc.Page) {
	if len(r.Arms) == 0 {
		p.Say(doc.Dim.Of("No run to show."))
		return p
	}
	p.Add(armTable(r))
	if v.Arm != "" { // A report has them at its head.
		caveats(&p, r.Caveats)
	}
	if r.Campaign.Hint != "" {
		p.Say(doc.Warn.Of(r.Campaign.Hint))
	}
	for _, arm := range r.Arms {
		c := r.Comparison(arm.Name)
		if !v.shows(arm.Name) || c == nil && v.Arm == "" && len(r.Arms) > 1 {
			continue
		}
		if c != nil {
			p.Say(doc.Strong.Of(c.Summary))
		}
		switch {
		case waiting(&p, r):
		case c != nil && c.Total.Turns.Known():
			causes(&p, r, arm, c.Attribution, v, true)
		case arm.Spending.Total.Turns.Known():
			causes(&p, r, arm, arm.Spending, v, false)
		case c != nil:
			fromRows(&p, arm, c)
		}
		if v.Arm != "" {
			falseGreens(&p, r, " v opens the first.")
		}
		if c != nil && r.Campaign.Unread == 0 {
			p.Add(suspects(c))
		}
	}
	if v.Arm == "" {
		falseGreens(&p, r, "")
	}
	footnotes(&p, r)
	return p
}

func armTable(r *model.Report) *doc.Table {
	t := doc.NewTable(doc.Text("arm"), doc.Number("runs", 4), doc.Number("success", 0), doc.Number(fmt.Sprintf("pass^%d", r.K), 2), doc.Number("turns", 0), doc.Number("time", 1),
		doc.Number("cost", 0), doc.Number("resolved", 6), doc.Number("total", 5), doc.Number("$/turn", 1), doc.Number("×turns", 0), doc.Number("×time", 3), doc.Number("×cost", 0), doc.Number("× on", 0))
	for _, a := range r.Arms {
		of := func(what string) string { return a.Name + ": " + what }
		cells := []doc.Cell{{Line: doc.Strong.Of(a.Name), Link: runsLink(a.Name, a.Runs)}, name(fmt.Sprint(a.RunCount)),
			figure(of("success"), a.SuccessRate, words.Percent), figure(of("pass^k"), a.PassK, words.Percent),
			figure(of("median turns"), a.MedianTurns, words.Number), figure(of("median time"), a.MedianSeconds, words.Seconds),
			figure(of("median cost"), a.MedianCost, words.Money), figure(of("median cost of a success"), a.MedianResolvedCost, words.Money),
			figure(of("total cost"), a.TotalCost, words.Money), figure(of("cost per turn"), a.CostPerTurn, words.Money)}
		if c := r.Comparison(a.Name); c != nil {
			cells = append(cells, ratio(of("turns ratio"), c.TurnsRatio, c.Paired.Turns), ratio(of("time ratio"), c.SecondsRatio, c.Paired.Seconds), ratio(of("cost ratio"), c.CostRatio, c.Paired.Cost))
			if shared := sharedTasks(a, r.Arm(r.Baseline)); shared < max(len(a.Cells), len(r.Arm(r.Baseline).Cells)) {
				cells = append(cells, doc.C(doc.Warn.Of(words.Count(shared, "task"))))
			}
		} else if len(r.Arms) > 1 {
			cells = append(cells, dim("base"), dim("base"), dim("base"))
		}
		t.Add("arm "+a.Name, runsLink(a.Name, a.Runs), cells...)
	}
	return t
}

func sharedTasks(a, b *model.Arm) (n int) {
	for task := range a.Cells {
		if b.Cells[task] != nil {
			n++
		}
	}
	return n
}

// ratio names no winner inside the noise.
func ratio(title string, f model.Figure, test model.Paired) doc.Cell {
	cell := figure(title, f, words.Ratio)
	switch {
	case !f.Known() || test.Tasks == 0:
	case !test.Significant:
		cell.Line = doc.Dim.Of("~" + cell.Line.String())
	case f.Value > 1:
		cell.Line = doc.Warn.Of(cell.Line.String())
	default:
		cell.Line = doc.Good.Of(cell.Line.String())
	}
	return cell
}

// causes is the attribution table, or without extra set, an arm's own spending.
func causes(p *doc.Page, r *model.Report, arm *model.Arm, a model.Attribution, v View, extra bool) {
	title, signed := arm.Name+", per run", func(f func(float64) string) func(float64) string { return f }
	if extra {
		title, signed = arm.Name+"'s extra, per run", words.Signed
	}
	shown := slices.DeleteFunc(slices.Clone(a.Causes), func(c model.Cause) bool { return !worthARow(c) })
	kit := slices.ContainsFunc(shown, func(c model.Cause) bool { return c.ID != classify.Task && c.ID != model.Unattributed })
	details := (v.Details || !kit) != v.Flipped
	scale := newShares(a, shown, details && !kit, v.Wide)
	t := doc.NewTable(doc.Text(title), doc.Number("turns", 0), doc.Number("cost", 0), doc.Number("time", 2), doc.Column{Title: scale.title, Spare: 1}, doc.Number("", 1))
	add := func(label doc.Line, c model.Cause, category, activity string, picture ...doc.Cell) {
		link := behind(arm.Name+": "+label.String(), c.Turns)
		if link != nil {
			link.Title, link.About, link.Category, link.Activity = arm.Name+": "+c.ID, "Those that paid most come first.", category, activity
			if activity == "" && category != "" {
				link.Title = arm.Name + ": " + label.String()
			}
			if c.Turns.Of > arm.RunCount {
				link.Title = r.Baseline + " and " + link.Title
			}
		}
		time := doc.Cell{}
		if a.Total.Seconds.Known() {
			time = plain(c.Seconds, signed(words.Seconds))
		}
		t.Add("cause "+arm.Name+category+activity+c.ID, link, append([]doc.Cell{doc.C(label), plain(c.Turns, signed(words.Decimal)), plain(c.Cost, signed(words.Money)), time}, picture...)...)
	}
	for _, c := range shown {
		if c.ID == model.Unattributed {
			add(doc.Dim.Of("in no turn"), c, "", "", scale.cells(r, c, "", true)...)
			continue
		}
		split := details && (len(c.Activities) > 1 || c.ID == classify.Task)
		add(story.InCategory(r.Campaign, c.ID, r.Campaign.Category(c.ID).Label), c, c.ID, "", scale.cells(r, c, c.ID, kit || !split)...)
		for i := 0; split && i < len(c.Activities); i++ {
			add(doc.Plain.Of("  "+c.Activities[i].ID), c.Activities[i], c.ID, c.Activities[i].ID, scale.cells(r, c.Activities[i], c.ID, true)...)
		}
	}
	add(doc.Strong.Fmt("total (%d of %d runs)", a.Counted, arm.RunCount), a.Total, "", "")
	first := 0
	if details && !kit && len(shown) > 0 && len(shown[0].Activities) > 0 {
		first = 1
	}
	p.Start = t.Row(first).Key
	p.Add(t)
}

// worthARow leaves out a category that neither arm has, and a remainder that rounding hides.
func worthARow(c model.Cause) bool {
	if c.ID == model.Unattributed {
		return math.Abs(c.Cost.Value) >= 0.0005 || math.Abs(c.Seconds.Value) >= 0.5
	}
	return c.Activities != nil
}

// shares draws each cause's part of the total: in cost where it is known, else in turns.
type shares struct {
	title      string
	of         func(model.Cause) float64
	top, total float64
	width      int
}

func newShares(a model.Attribution, shown []model.Cause, details, wide bool) shares {
	s := shares{title: "share of cost", of: func(c model.Cause) float64 { return c.Cost.Value }, width: 16}
	if !a.Total.Cost.Known() {
		s.title, s.of = "share of turns", func(c model.Cause) float64 { return c.Turns.Value }
	}
	if wide {
		s.width = 30
	}
	gross := 0.0
	for _, c := range shown {
		parts := []model.Cause{c}
		if details && c.Activities != nil {
			parts = c.Activities
		}
		for _, part := range parts {
			s.top, gross = max(s.top, math.Abs(s.of(part))), gross+math.Abs(s.of(part))
		}
	}
	// Parts that mostly cancel out have no meaningful share of their sum.
	if s.total = s.of(a.Total); math.Abs(s.total) < 0.7*gross || gross == 0 {
		s.title, s.total = "█ more  ░ less", 0
	}
	return s
}

func (s shares) cells(r *model.Report, c model.Cause, category string, barred bool) []doc.Cell {
	cells := make([]doc.Cell, 2)
	if value := s.of(c); barred && s.top > 0 {
		if s.total < 0 {
			value = -value
		}
		text := signedBar(value/s.top, s.width)
		if cells[0].Line = story.InCategory(r.Campaign, category, text); category == "" {
			cells[0].Line = doc.Dim.Of(text)
		}
	}
	if s.total != 0 {
		cells[1] = name(words.Percent(s.of(c) / s.total))
	}
	return cells
}

// fromRows shows what can be said with no transcript.
func fromRows(p *doc.Page, arm *model.Arm, c *model.Comparison) {
	if g := c.Gap; g.Total.Known() {
		t := doc.NewTable(doc.Text(arm.Name+"'s extra, per run"), doc.Number("cost", 0), doc.Column{Spare: 1})
		top := max(math.Abs(g.MoreTurns.Value), math.Abs(g.DearerTurns.Value), 1e-12)
		for _, part := range []struct {
			label string
			model.Figure
		}{{"from the number of turns", g.MoreTurns}, {"from the cost of a turn", g.DearerTurns}} {
			t.Add(arm.Name+part.label, behind(arm.Name+": "+part.label, part.Figure), name(part.label), plain(part.Figure, words.Signed(words.Money)), doc.C(doc.Hue(0).Of(signedBar(part.Value/top, 24))))
		}
		t.Add(arm.Name+"gap", behind(arm.Name+": extra cost", g.Total), doc.C(doc.Strong.Fmt("total (%d of %d runs)", len(g.Total.Runs), arm.RunCount)), plain(g.Total, words.Signed(words.Money)))
		p.Start = t.Row(0).Key
		p.Add(t)
	}
	p.Say(doc.Warn.Of("What the turns did is not measurable: "), doc.Plain.Of("that takes transcripts."))
}

func suspects(c *model.Comparison) *doc.Table {
	t := doc.NewTable(doc.Column{Title: "other suspects"}, doc.Column{}, doc.Text(""))
	t.Wrap = true
	for _, s := range c.Suspects {
		tone := [...]doc.Tone{model.Unknown: doc.Dim, model.Measured: doc.Good, model.Estimated: doc.Warn}[s.Basis]
		t.Add("suspect "+c.Arm+s.Name, runsLink(c.Arm+": "+s.Name, s.Runs), name(s.Name), doc.C(tone.Of(s.Basis.String())), name(s.Text))
	}
	return t
}

func falseGreens(p *doc.Page, r *model.Report, hint string) {
	if n := len(r.FalseGreens); n > 0 {
		p.Say(doc.Bad.Of("⚑ "+words.Count(n, "run")+" declared green and failed the hidden tests."), doc.Dim.Of(hint))
	}
}

func footnotes(p *doc.Page, r *model.Report) {
	p.Note("Turns, time and cost are medians; × is against %s, task by task. ≈ estimated, – unknown, ~ within the noise.", r.Baseline)
	var replies []string
	for _, arm := range r.Arms {
		if arm.Replies.Known() {
			replies = append(replies, arm.Name+" "+words.Decimal(arm.Replies.Value))
		}
	}
	if r.TurnsCounted == "replies" {
		p.Note("Turns are model replies, since some arm has no num_turns.")
	} else if replies != nil {
		p.Note("The arm table's turns are the CLI's num_turns, in which each parallel call counts. Attribution counts model replies (mean per run: %s).", words.List(replies))
	}
	if slices.ContainsFunc(r.Arms, func(a *model.Arm) bool { return a.CostBasis == model.Estimated }) {
		p.Note("Runs with no reported cost are priced from their tokens, at prices of %s.", r.Campaign.PricesAsOf)
	}
}

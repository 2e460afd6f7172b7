package pages

import (
	"fmt"
	"slices"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// Series is one figure of one arm across campaigns.
type Series struct {
	// ID names it in CSV.
	ID, label string
	format    func(float64) string
	Of        func(*model.Arm, *model.Comparison) model.Figure
}

// TrendSeries lists what a trend follows.
func TrendSeries(t *model.Trend) []Series {
	series := []Series{
		{"success_rate", "success", words.Percent, func(a *model.Arm, _ *model.Comparison) model.Figure { return a.SuccessRate }},
		{"turns_ratio", "turns ratio", words.Ratio, func(_ *model.Arm, c *model.Comparison) model.Figure { return c.TurnsRatio }},
		{"seconds_ratio", "time ratio", words.Ratio, func(_ *model.Arm, c *model.Comparison) model.Figure { return c.SecondsRatio }},
		{"cost_ratio", "cost ratio", words.Ratio, func(_ *model.Arm, c *model.Comparison) model.Figure { return c.CostRatio }},
	}
	for _, category := range t.Points[0].Campaign.Categories {
		series = append(series, Series{"categories." + category.ID, "turns: " + category.Label, words.Decimal, func(a *model.Arm, _ *model.Comparison) model.Figure { return a.Categories[category.ID] }})
	}
	return append(series,
		Series{"first_context_tokens", "first context", words.Tokens, func(a *model.Arm, _ *model.Comparison) model.Figure { return a.FirstContext }},
		Series{"injected_tokens", "injected tokens", words.Tokens, func(_ *model.Arm, c *model.Comparison) model.Figure { return c.InjectedTokens }},
		Series{"hook_tokens", "tokens from hooks", words.Tokens, func(a *model.Arm, _ *model.Comparison) model.Figure { return a.HookTokens }},
		Series{"cache_read_share", "input cached", words.Percent, func(a *model.Arm, _ *model.Comparison) model.Figure { return a.CacheReadShare }})
}

// At is the series' figure for an arm of one campaign.
func (s Series) At(r *model.Report, arm string) model.Figure {
	a, c := r.Arm(arm), r.Comparison(arm)
	if a == nil {
		return model.Figure{}
	}
	if c == nil {
		c = new(model.Comparison)
	}
	return s.Of(a, c)
}

// Trend shows a series of campaigns, oldest first.
func Trend(t *model.Trend) (p doc.Page) {
	list := doc.NewTable(doc.Number("", 0), doc.Text("campaign"), doc.Column{Title: "date"}, doc.Column{Title: "holds", Spare: 3}, doc.Text("baseline"), doc.Column{Title: "model", Spare: 1}, doc.Number("findings", 2))
	var arms []string
	for i, point := range t.Points {
		date, holds, baseline := "–", Census(point.Report), doc.Plain.Of(point.Baseline)
		title := doc.Strong.Of(point.Name)
		if point.Date != nil {
			date = *point.Date
		}
		if point.ReportOnly {
			holds, title = "report.json only", doc.Join(title, doc.Dim.Of(" (report)"))
		}
		if point.BorrowedFrom != "" {
			baseline = doc.Join(baseline, doc.Warn.Of(", borrowed from "+point.BorrowedFrom))
		} else if len(point.Arms) == 1 {
			baseline = doc.Dim.Of("none: one arm only")
		}
		link := &doc.Link{Title: point.Name, Runs: point.Campaign.Runs, Page: func() doc.Page { return Report(point.Report) }}
		list.Add(fmt.Sprint("campaign", i), link, dim("%d", i+1), doc.C(title), name(date), name(holds), doc.C(baseline), modelCell(t, i), name(fmt.Sprint(len(point.Findings))))
		for _, arm := range point.Arms {
			if !slices.Contains(arms, arm.Name) {
				arms = append(arms, arm.Name)
			}
		}
	}
	p.Add(list)
	for _, arm := range slices.Concat(arms[min(1, len(arms)):], arms[:min(1, len(arms))]) {
		p.Add(seriesTable(t, arm))
	}
	moved := doc.NewTable(doc.Text("task that moved"), doc.Text("arm"), doc.Number("before", 0), doc.Number("after", 0), doc.Text("from"), doc.Text("to"))
	for i, m := range t.Moves {
		after := doc.Bad.Of("↓ " + m.After.String())
		if m.After.Passed*m.Before.Of > m.Before.Passed*m.After.Of {
			after = doc.Good.Of("↑ " + m.After.String())
		}
		in := func(point int, tally doc.Line) doc.Cell {
			return doc.Cell{Line: tally, Link: runsLink(t.Points[point].Name+", "+m.Task+":"+m.Arm, t.Points[point].Arm(m.Arm).Cells[m.Task])}
		}
		moved.Add(fmt.Sprint("move", i), nil, name(m.Task), name(m.Arm), in(m.Earlier, doc.Plain.Of(m.Before.String())), in(m.Point, after), dim("%s", m.From), dim("%s", m.To))
	}
	if p.Add(moved); t.Compared == 0 {
		p.Say(doc.Plain.Of("No task was graded in the same arm twice, so no result can be compared."))
	} else if moved.Len == 0 {
		p.Say(doc.Plain.Of("No task's result moved."))
	}
	p.Note("Ratios are to each campaign's own baseline; turns are means per run. ≈ estimated, – unknown, ~ within the noise. A campaign with no date keeps the place it was given in.")
	if slices.ContainsFunc(t.Points, func(point model.TrendPoint) bool { return point.BorrowedFrom != "" }) {
		p.Note("* The campaign's baseline is borrowed from another.")
	}
	return p
}

// modelCell marks a model other than that of the last campaign which named one.
func modelCell(t *model.Trend, point int) doc.Cell {
	models := t.Points[point].Models
	if len(models) == 0 {
		return dim("–")
	}
	for _, earlier := range slices.Backward(t.Points[:point]) {
		if slices.Equal(earlier.Models, models) {
			break
		} else if len(earlier.Models) > 0 {
			return doc.C(doc.Warn.Of("▲ " + words.List(models)))
		}
	}
	return name(words.List(models))
}

func (s Series) cell(r *model.Report, arm string) doc.Cell {
	title, f := r.Name+", "+arm+": "+s.label, s.At(r, arm)
	if c := r.Comparison(arm); c != nil {
		if test, isRatio := map[string]model.Paired{"turns_ratio": c.Paired.Turns, "seconds_ratio": c.Paired.Seconds, "cost_ratio": c.Paired.Cost}[s.ID]; isRatio {
			return ratio(title, f, test)
		}
	}
	return figure(title, f, s.format)
}

func seriesTable(t *model.Trend, arm string) *doc.Table {
	table := doc.NewTable(doc.Text(arm), doc.Column{})
	for i, point := range t.Points {
		title := fmt.Sprint(i + 1)
		if point.BorrowedFrom != "" {
			title += "*"
		}
		// On a narrow screen the oldest columns go; the chart keeps them.
		table.Columns = append(table.Columns, doc.Number(title, len(t.Points)-1-i))
	}
	for _, s := range TrendSeries(t) {
		var figures []model.Figure
		var cells []doc.Cell
		for _, point := range t.Points {
			figures, cells = append(figures, s.At(point.Report, arm)), append(cells, s.cell(point.Report, arm))
		}
		if slices.ContainsFunc(figures, func(f model.Figure) bool { return f.Value != 0 || f.Known() && s.ID == "success_rate" }) {
			table.Add(arm+s.ID, nil, append([]doc.Cell{name(s.label), doc.C(spark(figures))}, cells...)...)
		}
	}
	return table
}

package pages

import (
	"fmt"
	"slices"
	"sort"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/story"
)

// fewestTasks is how many it takes for a sign-flip test to reach 0.05.
const fewestTasks = 6

// Stats says what the campaign proves.
func Stats(r *model.Report) (p doc.Page) {
	rates := doc.NewTable(doc.Text("arm"), doc.Number("raw success", 0), doc.Number("adjusted", 0), doc.Number(fmt.Sprintf("pass^%d", r.K), 0))
	for _, a := range r.Arms {
		counted := func(title string, f model.Figure, count string) doc.Cell {
			cell := figure(a.Name+": "+title, f, words.Percent)
			if f.Known() {
				cell.Line = doc.Join(cell.Line, doc.Dim.Of(" "+count))
			}
			return cell
		}
		over := "of " + words.Count(a.PassKTasks, "task")
		if a.PassKTasks == 0 {
			over = ""
		}
		rates.Add("rate "+a.Name, nil, doc.C(doc.Strong.Of(a.Name)), counted("success", a.SuccessRate, a.Successes.String()),
			counted("adjusted success", a.AdjustedSuccessRate, a.AdjustedSuccesses.String()), counted("pass^k", a.PassK, over))
	}
	p.Add(rates)
	few := false
	for _, c := range r.Comparisons {
		p.Add(pairedTable(r, c))
		if s := c.Paired.Success; s.Tasks > 0 && !s.Significant {
			text := fmt.Sprintf("%s's difference in success is not significant", c.Arm)
			if r.Saturated {
				text += ", on a saturated suite"
			}
			if s.Detectable.Known() && s.Tasks >= fewestTasks {
				text += "; this campaign could not have shown one under ≈" + words.Points(s.Detectable.Value)
			}
			p.Say(doc.Plain.Of(text + "."))
		}
		few = few || c.Paired.Success.Tasks < fewestTasks && c.Paired.Cost.Tasks < fewestTasks
	}
	p.Note("Adjusted leaves out outages and runs that reached the hidden tests. The task is the unit: paired t intervals, sign-flip p. ~ is within the noise.")
	if few {
		p.Note("With fewer than six tasks, no difference can reach p < 0.05, even one above what is detectable.")
	}
	return p
}

func pairedTable(r *model.Report, c *model.Comparison) *doc.Table {
	t := doc.NewTable(doc.Text(c.Arm+" - "+r.Baseline), doc.Number("difference", 0), doc.Number("95% interval", 0), doc.Number("p", 0), doc.Column{}, doc.Number("detectable", 1),
		doc.Number("tasks", 2), doc.Number("ratio", 3), doc.Number("95% interval", 3))
	for _, row := range []struct {
		label string
		model.Paired
		format func(float64) string
		ratio  model.Figure
	}{
		{"success", c.Paired.Success, words.Points, model.Figure{}}, {"adjusted", c.Paired.AdjustedSuccess, words.Points, model.Figure{}},
		{"turns", c.Paired.Turns, words.Decimal, c.TurnsRatio}, {"time", c.Paired.Seconds, words.Seconds, c.SecondsRatio}, {"cost", c.Paired.Cost, words.Money, c.CostRatio},
	} {
		if row.Tasks == 0 {
			continue
		}
		signed, verdict, detectable := words.Signed(row.format), dim("~"), plain(row.Detectable, row.format)
		if row.Significant {
			verdict = doc.C(doc.Strong.Of(map[bool]string{true: "higher", false: "lower"}[row.Difference.Value > 0]))
		}
		if !row.Detectable.Known() {
			detectable = dim("not estimable")
		}
		cells := []doc.Cell{name(row.label), plain(row.Difference, signed), interval(row.Difference, signed), plain(row.P, pValue), verdict, detectable, dim("%d", row.Tasks)}
		if row.ratio.Known() {
			cells = append(cells, plain(row.ratio, words.Ratio), interval(row.ratio, words.Ratio))
		}
		t.Add("paired "+c.Arm+row.label, behind(c.Arm+": "+row.label, row.Difference), cells...)
	}
	return t
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

// Cost explains a gap in cost that the number of turns does not.
func Cost(r *model.Report, v View) (p doc.Page) {
	if waiting(&p, r) {
		return p
	}
	t := doc.NewTable(doc.Text("per run"), doc.Number("first context", 0), doc.Number("from hooks", 1), doc.Number("cached", 0), doc.Number("turns before task", 0), doc.Number("of expected cost", 2))
	for _, a := range r.Arms {
		spend := doc.Cell{}
		if a.SpendRatio.Known() {
			spend = figure(a.Name+": spend", a.SpendRatio, words.Ratio)
		}
		t.Add("context "+a.Name, nil, doc.C(doc.Strong.Of(a.Name)), figure(a.Name+": first-turn context", a.FirstContext, words.Tokens), figure(a.Name+": tokens from hooks", a.HookTokens, words.Tokens),
			figure(a.Name+": cached share of input", a.CacheReadShare, words.Percent), figure(a.Name+": turns before the first task action", a.TurnsBeforeTask, words.Decimal), spend)
	}
	p.Add(t)
	for _, a := range r.Arms {
		if c := r.Comparison(a.Name); c != nil && v.shows(a.Name) {
			p.Add(gapTable(c))
			p.Add(excursionTable(c))
		}
		if v.shows(a.Name) {
			p.Add(rereadTable(a))
		}
	}
	p.Add(spreadTable(r, "cost of a run", words.Money, func(a *model.Arm) model.Spread { return a.Distribution.Cost }))
	p.Add(spreadTable(r, "turns of a run", words.Number, func(a *model.Arm) model.Spread { return a.Distribution.Turns }))
	p.Add(spreadTable(r, "time of a run", words.Seconds, func(a *model.Arm) model.Spread { return a.Distribution.Seconds }))
	return p
}

func gapTable(c *model.Comparison) *doc.Table {
	t := doc.NewTable(doc.Text(c.Arm+"'s extra cost, per run"), doc.Text(""), doc.Number("cost", 0), doc.Number("tokens", 0))
	for _, split := range []struct {
		by    string
		parts []model.Part
	}{{"by turns", []model.Part{{Name: "their number", Cost: c.Gap.MoreTurns}, {Name: "the cost of each", Cost: c.Gap.DearerTurns}}}, {"by token class", c.Gap.ByClass}, {"by model", c.Gap.ByModel}} {
		by := split.by
		for _, part := range split.parts {
			tokens := doc.Cell{}
			if part.Tokens.Known() {
				tokens = figure(c.Arm+": "+part.Name+" tokens", part.Tokens, words.Signed(words.Tokens))
			}
			if part.Cost.Known() || part.Tokens.Known() {
				t.Add("gap "+c.Arm+part.Name, nil, dim("%s", by), name(part.Name), figure(c.Arm+": "+part.Name, part.Cost, words.Signed(words.Money)), tokens)
				by = ""
			}
		}
	}
	return t
}

func excursionTable(c *model.Comparison) *doc.Table {
	t := doc.NewTable(doc.Text(c.Arm+"'s excursions"), doc.Number("runs", 0), doc.Number("turns", 0), doc.Number("cost", 0), doc.Number("of overhead", 0), doc.Text(""))
	t.Wrap = true
	for _, e := range c.Excursions {
		meaning := map[string]string{"pure": "one gate check, as the last call", "benign": "one green check, then one call", "costly": "anything else, or no gate"}[e.Group]
		t.Add("excursion "+c.Arm+e.Group, runsLink(c.Arm+": "+e.Group+" runs", e.Runs.Runs), name(e.Group), plain(e.Runs, words.Number),
			plain(e.Turns, words.Signed(words.Decimal)), plain(e.Cost, words.Signed(words.Money)), plain(e.Share, words.Percent), dim("%s", meaning))
	}
	return t
}

func rereadTable(a *model.Arm) *doc.Table {
	t := doc.NewTable(doc.Text(a.Name+" pays again for"), doc.Number("runs", 1), doc.Number("tokens", 0), doc.Number("per later turn", 0), doc.Number("per run", 0))
	fine := func(usd float64) string { return fmt.Sprintf("$%.5f", usd) }
	for _, read := range a.Rereads {
		t.Add("reread "+a.Name+read.Name, behind(a.Name+": read "+read.Name, read.Tokens), name(read.Name), dim("%d", len(read.Tokens.Runs)),
			plain(read.Tokens, words.Tokens), plain(read.PerTurn, fine), plain(read.PerRun, words.Money))
	}
	return t
}

// spreadTable shows each arm's quartiles, and a histogram on a scale that all arms share.
func spreadTable(r *model.Report, title string, format func(float64) string, of func(*model.Arm) model.Spread) *doc.Table {
	const bins = 20
	top := 0.0
	for _, a := range r.Arms {
		top = max(top, of(a).Max.Value)
	}
	t := doc.NewTable(doc.Text(title), doc.Number("min", 2), doc.Number("25%", 1), doc.Number("median", 0), doc.Number("75%", 1), doc.Number("max", 0), doc.Column{Title: "0 to " + format(top)})
	for _, a := range r.Arms {
		s := of(a)
		if !s.Median.Known() {
			continue
		}
		counts, below := make([]int, bins), 0
		for i := range counts {
			upTo := sort.SearchFloat64s(s.Values, top*float64(i+1)/bins*(1+1e-9)+1e-12)
			counts[i], below = upTo-below, upTo
		}
		var picture doc.Line
		for _, n := range counts {
			if n == 0 {
				picture = doc.Join(picture, doc.Dim.Of("·"))
			} else {
				picture = doc.Join(picture, doc.Accent.Of(story.Level(float64(n)/float64(slices.Max(counts)))))
			}
		}
		t.Add(title+a.Name, behind(a.Name+": "+title, s.Median), name(a.Name), plain(s.Min, format), plain(s.Q1, format), plain(s.Median, format), plain(s.Q3, format), plain(s.Max, format), doc.C(picture))
	}
	return t
}

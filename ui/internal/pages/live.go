package pages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/story"
)

// Live shows a campaign as it runs. It scans all runs, so make it once per snapshot.
func Live(r *model.Report) (p doc.Page) {
	c := r.Campaign
	t := doc.NewTable(doc.Text("arm"), doc.Number("done", 0), doc.Column{Spare: 2}, doc.Number("passed", 0), doc.Number("spent", 0), doc.Number("projected", 0), doc.Number("expected", 1))
	arms := r.Progress()
	if len(arms) > 1 {
		arms = append(arms, totalOf(arms))
	}
	for _, arm := range arms {
		done, picture := fmt.Sprint(arm.Done), doc.Cell{}
		if arm.Planned > 0 {
			done += fmt.Sprintf(" of %s%d", map[bool]string{true: "≈"}[arm.Guessed], arm.Planned)
			picture = doc.C(doc.Accent.Of(bar(float64(arm.Done)/float64(arm.Planned), 14)).Fit(14))
		}
		t.Add("live "+arm.Arm, runsLink(arm.Arm, arm.Spent.Runs), doc.C(doc.Strong.Of(arm.Arm)), name(done), picture, name(arm.Successes.String()),
			plain(arm.Spent, words.Money), plain(arm.Projected, words.Money), plain(arm.Expected, words.Money))
	}
	p.Add(t)
	running := doc.NewTable(doc.Text("in progress"), doc.Number("turns", 0), doc.Number("cost", 1), doc.Text("by category"), doc.Column{Title: "flags", Spare: 2})
	for _, run := range c.Running {
		var mix []doc.Line
		for _, category := range c.Categories {
			if spent, _ := run.SpentOn(category.ID, ""); spent.Turns > 0 {
				mix = append(mix, story.InCategory(c, category.ID, category.ID+" "+words.Number(spent.Turns)))
			}
		}
		flags := doc.Cell{}
		for _, flag := range run.Flags {
			flags.Line = doc.Join(flags.Line, doc.Warn.Of("▲"+flag.Name+" "))
		}
		running.Add(run.Ref(), doc.To(run, len(run.Turns())), name(run.Ref()), plain(run.Replies(), words.Number), plain(run.Cost(), words.Money), doc.C(doc.Dotted(mix...)), flags)
	}
	p.Add(running)
	if len(c.Runs)+len(c.Running) == 0 {
		p.Say(doc.Dim.Of("Waiting for the first run…"))
	} else if len(r.Findings) > 0 {
		p.Append(Findings(r))
	}
	latest := slices.Clone(c.Runs[max(0, len(c.Runs)-8):])
	slices.SortStableFunc(latest, func(a, b *model.Run) int { return cmp.Compare(b.Line, a.Line) })
	recent := RunTable(c, latest, Same, true)
	recent.Columns[0].Title = "  latest"
	p.Add(recent)
	return p
}

// totalOf has no plan, projection or forecast unless every arm has one.
func totalOf(arms []model.Progress) model.Progress {
	plus := func(a, b model.Figure) model.Figure {
		if !a.Known() || !b.Known() {
			return model.Figure{}
		}
		return model.Figure{Value: a.Value + b.Value, Basis: max(a.Basis, b.Basis), Runs: slices.Concat(a.Runs, b.Runs)}
	}
	nothing := model.Measure(new(0.0))
	total := model.Progress{Arm: "all arms", Spent: nothing, Projected: nothing, Expected: nothing}
	for _, arm := range arms {
		total.Done, total.Planned, total.Guessed = total.Done+arm.Done, total.Planned+arm.Planned, total.Guessed || arm.Guessed
		total.Successes = model.Tally{Passed: total.Successes.Passed + arm.Successes.Passed, Of: total.Successes.Of + arm.Successes.Of}
		if total.Projected, total.Expected = plus(total.Projected, arm.Projected), plus(total.Expected, arm.Expected); arm.Done > 0 {
			total.Spent = plus(total.Spent, arm.Spent)
		}
	}
	if slices.ContainsFunc(arms, func(arm model.Progress) bool { return arm.Planned == 0 }) {
		total.Planned = 0
	}
	return total
}

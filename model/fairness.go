package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
)

const (
	// apart is the gap between two arms' runs that makes their dates differ.
	apart = 48 * time.Hour
	// roundingSlack is the relative difference that two records of one number may show.
	roundingSlack = 0.02
)

func (f *findings) fairness() {
	f.mismatch("model", "models", voidsComparison, (*Run).ModelName)
	f.mismatch("version", "CLI versions, which price tokens differently", misleads, (*Run).CLIVersion)
	f.dates()
	f.missingReplays()
}

// mismatch reports tasks whose runs differ in something that should be equal.
func (f *findings) mismatch(kind, what string, weight float64, value func(*Run) string) {
	runs := filter(f.Campaign.Runs, func(r *Run) bool { return r.Flag(classify.FlagInfra) == nil && value(r) != "" })
	var mixed []*Run
	for _, task := range groupBy(runs, func(r *Run) string { return r.Task }) {
		if len(groupBy(task, value)) > 1 {
			mixed = append(mixed, task...)
		}
	}
	if groups := groupBy(mixed, value); groups != nil {
		slices.SortStableFunc(groups, func(a, b []*Run) int { return len(a) - len(b) })
		var parts []string
		for _, group := range groups {
			parts = append(parts, value(group[0])+" in "+f.runsIn(rowSites(group, nil)))
		}
		f.add(kind+"_differs", weight, rowSites(slices.Concat(groups...), value), "Runs of the same task used different %s: %s.", what, words.List(parts))
	}
	// Unknown is not equal to known, but it is worth saying only when rows could have told.
	recorded := slices.ContainsFunc(runs, func(r *Run) bool { return value(&Run{Row: r.Row}) != "" })
	for _, arm := range f.Arms {
		if recorded && f.Campaign.Unread == 0 && arm.Runs != nil && !slices.ContainsFunc(arm.Runs, func(r *Run) bool { return value(r) != "" }) {
			f.add(kind+"_unknown", limits, rowSites(arm.Runs, nil), "%s does not record its %s as other arms do, so they may differ.", arm.Name, kind)
		}
	}
}

func (f *findings) dates() {
	span := func(a *Arm) (first, last time.Time) {
		for _, run := range a.Runs {
			if at := run.Date(); !at.IsZero() {
				first, last = slices.MinFunc([]time.Time{cmp.Or(first, at), at}, time.Time.Compare), slices.MaxFunc([]time.Time{last, at}, time.Time.Compare)
			}
		}
		return first, last
	}
	for _, c := range f.Comparisons {
		arm, base := f.Arm(c.Arm), f.Arm(f.Baseline)
		first, last := span(arm)
		baseFirst, baseLast := span(base)
		compared := c.Paired.Success.Tasks+c.Paired.Cost.Tasks+c.Paired.Turns.Tasks > 0
		if gap := max(first.Sub(baseLast), baseFirst.Sub(last)); compared && !first.IsZero() && !baseFirst.IsZero() && gap > apart {
			f.add("dates_differ", limits, rowSites(slices.Concat(arm.Runs, base.Runs), func(r *Run) string { return r.Date().Format(time.DateOnly) }),
				"%s (%s) and %s (%s) ran %.0f days apart, so the service may have changed between them.",
				arm.Name, first.Format(time.DateOnly), base.Name, baseFirst.Format(time.DateOnly), gap.Hours()/24)
		}
	}
}

func (f *findings) missingReplays() {
	if f.Campaign.Partial || f.Campaign.Live || f.Campaign.reportOnly() {
		return
	}
	var cells []string
	var present []*Run
	missing := 0
	for _, task := range f.Tasks {
		before := missing
		for _, arm := range f.Arms {
			if n := len(arm.Cells[task]); n < f.K {
				cells, missing = append(cells, task+":"+arm.Name), missing+f.K-n
			}
		}
		for i := 0; missing > before && i < len(f.Arms); i++ {
			present = append(present, f.Arms[i].Cells[task]...)
		}
	}
	if missing > 0 {
		f.add("missing_replays", limits, rowSites(present, nil), "Arms did not run the same tasks equally often: %s short of %d each, in %s.",
			words.Count(missing, "replay"), f.K, words.List(cells))
	}
	if absent := f.Campaign.Planned - len(f.Tasks); absent > 0 && len(f.Tasks) > 0 {
		f.add("missing_tasks", limits, nil, "%d of the %d selected tasks have no run.", absent, f.Campaign.Planned)
	}
}

func differ(a, b *float64) bool {
	return a != nil && b != nil && math.Abs(*a-*b) > roundingSlack*math.Max(*a, *b)+1e-9
}

func (f *findings) records() {
	runs := f.Campaign.Runs
	if sites := rowSites(filter(runs, func(r *Run) bool { return r.Overwrites > 0 }), nil); sites != nil {
		f.add("repeated_keys", misleads, sites, "The rows of %s were written more than once, as after a restart; the last row of each counts.", f.runsIn(sites))
	}
	if sites := sitesOf(runs, disagreement); sites != nil {
		f.add("row_disagrees", misleads, sites, "The rows of %s disagree with their transcripts on cost, turns or model.", f.runsIn(sites))
	}
	var forks []*Run
	for _, group := range groupBy(filter(runs, func(r *Run) bool { return len(r.Turns()) > 0 && r.Trace.Identified }), func(r *Run) uint64 { return r.Turns()[0].Anchor }) {
		if len(group) > 1 {
			forks = append(forks, group...)
		}
	}
	if sites := sitesOf(forks, func(r *Run) *classify.Mark { return &classify.Mark{Turn: 1, Line: r.Turns()[0].Line} }); sites != nil {
		f.add("shared_turns", misleads, sites, "%s open with the very same replies as another (a fork or a copy), so those turns count twice.", f.runsIn(sites))
	}
	if f.Campaign.Published != nil && !f.Campaign.reportOnly() && !f.Campaign.Live {
		f.againstPublished()
	}
}

func disagreement(r *Run) *classify.Mark {
	t := r.Trace
	if t == nil {
		return nil
	}
	at := &classify.Mark{Turn: len(t.Turns), Line: max(t.resultLine, 1)}
	switch {
	case differ(r.CostUSD, t.reportedCost):
		at.Text = fmt.Sprintf("cost: %s in the row, %s here", words.Money(*r.CostUSD), words.Money(*t.reportedCost))
	case differ(r.NumTurns, t.numTurns):
		at.Text = fmt.Sprintf("num_turns: %.0f in the row, %.0f here", *r.NumTurns, *t.numTurns)
	case r.Model != "" && t.Model != "" && r.ModelName() != t.Model && len(t.Turns) > 0:
		at.Text = fmt.Sprintf("model: %s in the row, %s here", r.ModelName(), t.Model)
	case r.CostUSD != nil && t.reportedCost == nil && t.pricedCost != nil && max(*t.pricedCost / *r.CostUSD, *r.CostUSD / *t.pricedCost) > 2:
		// Price tables move, but not twofold.
		at.Text = fmt.Sprintf("cost: %s in the row, ≈%s from its tokens", words.Money(*r.CostUSD), words.Money(*t.pricedCost))
	default:
		return nil
	}
	return at
}

func (f *findings) againstPublished() {
	for _, theirs := range f.Campaign.Published.Arms {
		ours := f.Arm(theirs.Name)
		if ours == nil || f.Campaign.Borrowed != "" && ours.Name == f.Baseline {
			continue
		}
		var gaps []string
		check := func(name string, published *float64, own Figure, format func(float64) string) {
			if own.Basis == Measured && differ(published, &own.Value) {
				gaps = append(gaps, fmt.Sprintf("%s %s against %s", name, format(own.Value), format(*published)))
			}
		}
		if theirs.Runs != ours.RunCount && theirs.Runs != ours.Successes.Of {
			gaps = append(gaps, fmt.Sprintf("%d runs against %d", ours.RunCount, theirs.Runs))
		}
		if theirs.SuccessRate != nil && ours.SuccessRate.Known() && math.Abs(*theirs.SuccessRate-ours.SuccessRate.Value) > 0.005 {
			gaps = append(gaps, fmt.Sprintf("success %s against %s", words.Percent(ours.SuccessRate.Value), words.Percent(*theirs.SuccessRate)))
		}
		// The harness sums and sorts what its rows say, with nothing filled in.
		check("total cost", theirs.TotalCost, sampleOf(ours.Runs, func(r *Run) Figure { return Measure(r.CostUSD) }).total(), words.Money)
		if len(ours.MedianTurns.Runs) == ours.RunCount {
			check("median turns", theirs.MedianTurns, ours.MedianTurns, words.Number)
			check("median time", theirs.MedianSeconds, ours.MedianSeconds, words.Seconds)
		}
		if gaps != nil {
			f.add("report_disagrees", misleads, rowSites(ours.Runs, nil), "%s's rows disagree with the published report: %s.", ours.Name, strings.Join(gaps, ", "))
		}
	}
}

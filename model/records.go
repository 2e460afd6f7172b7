package model

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
)

// roundingSlack is the relative difference that two records of one number may show.
const roundingSlack = 0.02

func differ(a, b *float64) bool {
	return a != nil && b != nil && math.Abs(*a-*b) > roundingSlack*math.Max(*a, *b)+1e-9
}

// records looks for files that contradict each other.
func (f *findings) records() {
	runs := f.Campaign.Runs
	if sites := rowSites(filter(runs, func(r *Run) bool { return r.Overwrites > 0 }), nil); sites != nil {
		f.add("repeated_keys", misleads, sites, "The results hold more than one row for %s, as after a restart, and only the last counts.", f.runsIn(sites))
	}
	if sites := sitesOf(runs, disagreement); sites != nil {
		f.add("row_disagrees", misleads, sites, "Row and transcript disagree in %s, such as on %s.", f.runsIn(sites), sites[0].Text)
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
	at := lastTurn(r)
	at.Line = cmp.Or(t.resultLine, at.Line)
	switch {
	case differ(r.CostUSD, t.reportedCost):
		at.Text = fmt.Sprintf("cost: %s in the row, %s in the transcript", words.Money(*r.CostUSD), words.Money(*t.reportedCost))
	case differ(r.NumTurns, t.numTurns):
		at.Text = fmt.Sprintf("num_turns: %.0f in the row, %.0f in the transcript", *r.NumTurns, *t.numTurns)
	case r.Model != "" && t.Model != "" && r.ModelName() != t.Model && len(t.Turns) > 0:
		at.Text = fmt.Sprintf("model: %s in the row, %s in the transcript", r.ModelName(), t.Model)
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
		if ours == nil || f.Campaign.isBorrowed(ours.Name) {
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

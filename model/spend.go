package model

import (
	"cmp"
	"slices"
)

// Spend is what a run spent on one activity of one category.
type Spend struct {
	Category, Activity string
	Turns              float64
	// First is the first turn that has a share in it.
	First              int
	costShare, seconds float64
}

func spendsOf(turns []Turn) (spends []Spend) {
	for i := range turns {
		turn := &turns[i]
		for _, label := range turn.Labels {
			at := slices.IndexFunc(spends, func(s Spend) bool { return s.Activity == label.Activity && s.Category == label.Category })
			if at < 0 {
				at, spends = len(spends), append(spends, Spend{Category: label.Category, Activity: label.Activity, First: i + 1})
			}
			s := &spends[at]
			s.Turns, s.costShare, s.seconds = s.Turns+label.Share, s.costShare+label.Share*turn.costShare, s.seconds+label.Share*turn.seconds
		}
	}
	return spends
}

// part estimates a share of the run's cost.
func (r *Run) part(share float64) Figure {
	if cost := r.Cost(); cost.Known() && r.Trace != nil && r.Trace.costSplit {
		return estimated(share * cost.Value)
	}
	return Figure{}
}

// TurnCost estimates the cost of a turn, counted from 1.
func (r *Run) TurnCost(turn int) Figure { return r.part(r.Trace.Turns[turn-1].costShare) }

// TurnTime is a turn's duration in seconds, where timestamps give it.
func (r *Run) TurnTime(turn int) Figure {
	if t := r.Trace.Turns[turn-1]; t.timed {
		return measured(t.seconds)
	}
	return Figure{}
}

// Unattributed is the cost that no turn accounts for.
func (r *Run) Unattributed() Figure {
	if r.Trace == nil || !r.Trace.costSplit {
		return r.Cost()
	}
	left := 1.0
	for _, s := range r.spends {
		left -= s.costShare
	}
	if left < 1e-9 {
		left = 0
	}
	return r.part(left)
}

// SpentOn sums a category, or one activity of it. An empty category is all.
func (r *Run) SpentOn(category, activity string) (sum Spend, cost Figure) {
	for _, s := range r.spends {
		if (category == "" || s.Category == category) && (activity == "" || s.Activity == activity) {
			sum.Turns, sum.costShare, sum.seconds = sum.Turns+s.Turns, sum.costShare+s.costShare, sum.seconds+s.seconds
			sum.First = cmp.Or(sum.First, s.First)
		}
	}
	return sum, r.part(sum.costShare)
}

// Spends lists the run's activities in order of first appearance.
func (r *Run) Spends() []Spend { return r.spends }

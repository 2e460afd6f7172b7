package model

import (
	"fmt"
	"slices"
	"time"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
)

const (
	// apart is the gap between two arms' runs of a task that makes their dates differ.
	apart = 48 * time.Hour
	// mostGapsNamed is how many short cells a sentence lists before it counts them.
	mostGapsNamed = 3
)

// fairness looks for differences between arms other than the one under test.
func (f *findings) fairness() {
	f.mismatch("model", "model", voidsComparison, (*Run).ModelName)
	f.mismatch("version", "CLI version", misleads, (*Run).cliVersion)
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
			where := words.Count(len(group), "run")
			if len(groups) == 2 && len(groupBy(group, func(r *Run) string { return r.Arm })) == 1 {
				where = f.runsIn(rowSites(group, nil))
			}
			parts = append(parts, value(group[0])+" in "+where)
		}
		f.add(kind+"_differs", weight, rowSites(slices.Concat(groups...), value), "Runs of the same task used different %ss: %s.", what, words.List(parts))
	}
	// Unknown is not equal to known, but it is worth saying only when rows could have told.
	recorded := slices.ContainsFunc(runs, func(r *Run) bool { return value(&Run{Row: r.Row}) != "" })
	for _, arm := range f.Arms {
		if recorded && f.Campaign.Unread == 0 && arm.Runs != nil && !slices.ContainsFunc(arm.Runs, func(r *Run) bool { return value(r) != "" }) {
			f.add(kind+"_unknown", limits, rowSites(arm.Runs, nil), "%s does not record its %s as other arms do, so they may differ.", arm.Name, what)
		}
	}
}

// lapse is the time between the nearest runs of two arms on one task.
type lapse struct{ from, to time.Time }

func (l lapse) length() time.Duration { return l.to.Sub(l.from) }

// lapseBetween is zero if the runs overlap in time, or one side has no date.
func lapseBetween(a, b []*Run) lapse {
	dates := func(runs []*Run) (known []time.Time) {
		for _, run := range runs {
			if !run.Date().IsZero() {
				known = append(known, run.Date().UTC())
			}
		}
		slices.SortFunc(known, time.Time.Compare)
		return known
	}
	x, y := dates(a), dates(b)
	switch {
	case x == nil || y == nil:
	case x[len(x)-1].Before(y[0]):
		return lapse{x[len(x)-1], y[0]}
	case y[len(y)-1].Before(x[0]):
		return lapse{y[len(y)-1], x[0]}
	}
	return lapse{}
}

func (f *findings) dates() {
	var arms []string
	var runs []*Run
	var widest lapse
	for _, c := range f.Comparisons {
		arm, base, before := f.Arm(c.Arm), f.Arm(f.Baseline), len(runs)
		for _, task := range f.Tasks {
			if l := lapseBetween(arm.Cells[task], base.Cells[task]); l.length() > apart {
				if runs = append(runs, arm.Cells[task]...); l.length() > widest.length() {
					widest = l
				}
			}
		}
		if len(runs) > before {
			arms = append(arms, arm.Name)
		}
	}
	if arms == nil {
		return
	}
	const day = 24 * time.Hour
	days, who := lapse{widest.from.Truncate(day), widest.to.Truncate(day)}.length()/day, words.List(arms)
	if len(arms) > 1 && len(who) > longestBreakdown {
		who = words.Count(len(arms), "arm")
	}
	f.add("dates_differ", limits, rowSites(runs, func(r *Run) string { return r.Date().UTC().Format(time.DateOnly) }),
		"%s ran up to %d days apart from %s on the same task (%s and %s), so the service may have changed in between.",
		who, int(days), f.Baseline, widest.from.Format(time.DateOnly), widest.to.Format(time.DateOnly))
}

func (f *findings) missingReplays() {
	if f.Campaign.partial || f.Campaign.Live || f.Campaign.reportOnly() {
		return
	}
	var gaps []string
	var present []*Run
	for _, task := range f.Tasks {
		before := len(gaps)
		for _, arm := range f.Arms {
			if n := len(arm.Cells[task]); n == 0 {
				gaps = append(gaps, fmt.Sprintf("%s never ran %s", arm.Name, task))
			} else if n < f.K {
				gaps = append(gaps, fmt.Sprintf("%s has %d of %d on %s", arm.Name, n, f.K, task))
			}
		}
		for i := 0; len(gaps) > before && i < len(f.Arms); i++ {
			present = append(present, f.Arms[i].Cells[task]...)
		}
	}
	switch cells := len(f.Tasks) * len(f.Arms); {
	case len(gaps) > mostGapsNamed && f.K > 1:
		f.add("missing_replays", limits, rowSites(present, nil), "Replays are missing: %d of the %d pairs of task and arm have fewer than the usual %d runs.", len(gaps), cells, f.K)
	case len(gaps) > mostGapsNamed:
		f.add("missing_replays", limits, rowSites(present, nil), "The arms did not all run the same tasks: %d of the %d pairs of task and arm have no run.", len(gaps), cells)
	case gaps != nil:
		f.add("missing_replays", limits, rowSites(present, nil), "Replays are missing: %s.", words.List(gaps))
	}
	if planned := f.Campaign.Planned; planned > len(f.Tasks) && len(f.Tasks) > 0 {
		weight := float64(limits)
		if 2*len(f.Tasks) < planned {
			weight = voidsRuns
		}
		f.add("missing_tasks", weight, nil, "The campaign ran only %d of its %d selected tasks.", len(f.Tasks), planned)
	}
}

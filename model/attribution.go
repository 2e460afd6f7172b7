package model

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// Unattributed is the cause that holds what no turn accounts for.
const Unattributed = "unattributed"

// Attribution is an arm's extra per run over the baseline. Its causes add up to its total.
type Attribution struct {
	Causes []Cause `json:"attribution"`
	Total  Cause   `json:"attribution_total"`
	// Counted is how many of the arm's runs it rests on.
	Counted int `json:"attributed_runs"`
}

// Cause is a category, or an activity within one.
type Cause struct {
	ID      string `json:"cause"`
	Turns   Figure `json:"extra_turns"`
	Cost    Figure `json:"extra_cost_usd"`
	Seconds Figure `json:"extra_seconds"`
	// Basis is that of Turns. Cost is always an estimate.
	Basis      Basis   `json:"basis"`
	Activities []Cause `json:"activities,omitempty"`
}

type activityKey struct{ category, activity string }

// dimension is one of turns, cost and time: which runs have it, and how much each spent.
type dimension struct {
	basis Basis
	// whole is the run's total, and unknown if the run cannot be split.
	whole func(*Run) Figure
	part  func(s *Spend, whole float64) float64
}

func dimensions() (turns, cost, seconds dimension) {
	turns = dimension{Measured, (*Run).Replies, func(s *Spend, _ float64) float64 { return s.Turns }}
	cost = dimension{Estimated, func(r *Run) Figure { return r.part(1) }, func(s *Spend, whole float64) float64 { return s.costShare * whole }}
	seconds = dimension{Measured, func(r *Run) Figure {
		timed, _ := r.SpentOn("", "")
		if timed.seconds == 0 {
			return Figure{}
		}
		return r.Time().or(measured(timed.seconds))
	}, func(s *Spend, _ float64) float64 { return s.seconds }}
	return turns, cost, seconds
}

// extras is one dimension's mean over tasks of the difference in means per run.
type extras struct {
	basis      Basis
	byActivity map[activityKey]float64
	total      float64
	// ours and theirs are the runs that were counted.
	ours, theirs []*Run
}

// extras takes nothing off when base is nil.
func (d dimension) extras(arm, base *Arm) extras {
	e, tasks := extras{byActivity: map[activityKey]float64{}}, 0
	usable := func(r *Run) bool { return r.attributable() && d.whole(r).Known() }
	add := func(runs []*Run, sign float64) {
		weight := sign / float64(len(runs))
		for _, run := range runs {
			whole := d.whole(run).Value
			e.total += weight * whole
			for i := range run.spends {
				s := &run.spends[i]
				e.byActivity[activityKey{s.Category, s.Activity}] += weight * d.part(s, whole)
			}
		}
	}
	for _, task := range slices.Sorted(maps.Keys(arm.Cells)) {
		var theirs []*Run
		if base != nil {
			theirs = filter(base.Cells[task], usable)
		}
		if ours := filter(arm.Cells[task], usable); len(ours) > 0 && (base == nil || len(theirs) > 0) {
			add(ours, 1)
			add(theirs, -1)
			e.basis, e.ours, e.theirs, tasks = d.basis, append(e.ours, ours...), append(e.theirs, theirs...), tasks+1
		}
	}
	for key := range e.byActivity {
		e.byActivity[key] /= float64(tasks)
	}
	e.total /= float64(max(tasks, 1))
	return e
}

func (e extras) figure(keys []activityKey) Figure {
	f := Figure{Basis: e.basis}
	for _, key := range keys {
		f.Value += e.byActivity[key]
	}
	return f
}

func (e extras) remainder(keys []activityKey) Figure {
	return Figure{Value: e.total - e.figure(keys).Value, Basis: e.basis}
}

func attribute(c *Campaign, arm, base *Arm) Attribution {
	byTurns, byCost, byTime := dimensions()
	turns, cost, seconds := byTurns.extras(arm, base), byCost.extras(arm, base), byTime.extras(arm, base)
	keys := slices.SortedFunc(maps.Keys(turns.byActivity), func(a, b activityKey) int {
		return cmp.Or(strings.Compare(a.category, b.category), strings.Compare(a.activity, b.activity))
	})
	ours, theirs := paymentsOf(turns.ours), paymentsOf(turns.theirs)
	cause := func(id string, key activityKey, keys []activityKey) Cause {
		row := Cause{ID: id, Turns: turns.figure(keys), Cost: cost.figure(keys), Seconds: seconds.figure(keys), Basis: turns.basis}
		row.Turns.Runs, row.Turns.Of = payers(ours[key]), len(arm.Runs)
		if saved := row.Turns.Value < 0 && row.Cost.Value <= 0; saved && base != nil { // It is the baseline's runs that show a saving.
			row.Turns.Runs, row.Turns.Of = payers(slices.Concat(ours[key], theirs[key])), len(arm.Runs)+len(base.Runs)
		}
		return row
	}
	a := Attribution{Counted: len(turns.ours), Total: cause("total", activityKey{}, keys)}
	a.Total.Cost.Value, a.Total.Seconds.Value = cost.total, seconds.total
	var categories []string
	for _, category := range c.Categories {
		categories = append(categories, category.ID)
	}
	for _, key := range keys {
		if !slices.Contains(categories, key.category) { // A correction made under other rules.
			categories = append(categories, key.category)
		}
	}
	for _, id := range categories {
		own := slices.DeleteFunc(slices.Clone(keys), func(k activityKey) bool { return k.category != id })
		row := cause(id, activityKey{category: id}, own)
		for _, key := range own {
			row.Activities = append(row.Activities, cause(key.activity, key, []activityKey{key}))
		}
		slices.SortStableFunc(row.Activities, bySize)
		a.Causes = append(a.Causes, row)
	}
	slices.SortStableFunc(a.Causes, bySize)
	rest := Cause{ID: Unattributed, Turns: Figure{Basis: turns.basis}, Cost: cost.remainder(keys), Seconds: seconds.remainder(keys), Basis: turns.basis}
	if math.Abs(rest.Cost.Value) > 1e-9 || math.Abs(rest.Seconds.Value) > 1e-9 {
		rest.Turns.Runs, rest.Turns.Of = sampleOf(turns.ours, (*Run).Unattributed).runs, len(arm.Runs)
		a.Causes = append(a.Causes, rest)
	}
	return a
}

// bySize puts the largest difference first, in cost where it is known.
func bySize(a, b Cause) int {
	size := func(f Figure) float64 { return math.Round(math.Abs(f.Value) * 1e8) }
	return cmp.Or(cmp.Compare(size(b.Cost), size(a.Cost)), cmp.Compare(size(b.Turns), size(a.Turns)))
}

type payment struct {
	run    *Run
	amount float64
}

// paymentsOf lists what each run paid for each activity, each category, and in all.
func paymentsOf(runs []*Run) map[activityKey][]payment {
	payments := map[activityKey][]payment{}
	for _, run := range runs {
		cost := run.part(1)
		for _, s := range run.spends {
			amount := s.costShare * cost.Value
			if !cost.Known() {
				amount = s.Turns * 1e-9 // After any run that has a cost.
			}
			for _, key := range [...]activityKey{{s.Category, s.Activity}, {category: s.Category}, {}} {
				if list := payments[key]; len(list) > 0 && list[len(list)-1].run == run {
					list[len(list)-1].amount += amount
				} else {
					payments[key] = append(list, payment{run, amount})
				}
			}
		}
	}
	return payments
}

// payers puts the runs that paid most first.
func payers(payments []payment) (runs []*Run) {
	slices.SortStableFunc(payments, func(a, b payment) int { return cmp.Compare(b.amount, a.amount) })
	for _, p := range payments {
		runs = append(runs, p.run)
	}
	return runs
}

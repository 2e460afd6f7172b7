package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Gap splits the extra cost per run three ways; each way adds up on its own runs.
type Gap struct {
	Total Figure `json:"total_usd"`
	// MoreTurns prices the extra turns at the two arms' mean cost of a turn;
	// DearerTurns is the rest.
	MoreTurns   Figure `json:"more_turns_usd"`
	DearerTurns Figure `json:"dearer_turns_usd"`
	ByClass     []Part `json:"by_token_class"`
	ByModel     []Part `json:"by_model"`
}

// Part is one token class's or one model's part of a gap.
type Part struct {
	Name   string `json:"name"`
	Cost   Figure `json:"extra_cost_usd"`
	Tokens Figure `json:"extra_tokens"`
}

func (r *Report) splitGap(arm, base *Arm) (g Gap) {
	withBoth := func(m metric) metric {
		return func(run *Run) Figure {
			if !run.Cost().Known() || r.turns(run).Value == 0 {
				return Figure{}
			}
			return m(run)
		}
	}
	cost, turns := pair(arm, base, withBoth((*Run).Cost), sample.mean), pair(arm, base, withBoth(r.turns), sample.mean)
	if g.Total = cost.meanDifference(); g.Total.Known() {
		perTurn := (mean(cost.arm)/mean(turns.arm) + mean(cost.base)/mean(turns.base)) / 2
		g.MoreTurns, g.DearerTurns = turns.meanDifference(), g.Total
		g.MoreTurns.Value, g.MoreTurns.Basis = g.MoreTurns.Value*perTurn, Estimated
		g.DearerTurns.Value, g.DearerTurns.Basis = g.Total.Value-g.MoreTurns.Value, Estimated
	}
	extra := func(m metric) Figure { return pair(arm, base, m, sample.mean).meanDifference() }
	extraCost := func(share func(*Trace) float64) Figure {
		return extra(traced(func(run *Run, t *Trace) Figure {
			if !run.Cost().Known() || t.classShares.sum() == 0 {
				return Figure{}
			}
			return estimated(run.Cost().Value * share(t))
		}))
	}
	for class, name := range classNames {
		g.ByClass = append(g.ByClass, Part{name, extraCost(func(t *Trace) float64 { return t.classShares[class] }), extra(func(run *Run) Figure {
			if t := run.Tokens(); run.Trace == nil || run.attributable() {
				return [...]Figure{t.Input, t.CacheWrite, t.CacheRead, t.Output}[class]
			}
			return Figure{}
		})})
	}
	g.ByModel = []Part{}
	for _, name := range modelsOf(slices.Concat(arm.Runs, base.Runs)) {
		g.ByModel = append(g.ByModel, Part{Name: cmp.Or(name, "unnamed model"), Cost: extraCost(func(t *Trace) float64 {
			if i := slices.IndexFunc(t.modelShares, func(m modelShare) bool { return m.model == name }); i >= 0 {
				return t.modelShares[i].share
			}
			return 0
		})})
	}
	return g
}

func modelsOf(runs []*Run) []string {
	names := map[string]bool{}
	for _, run := range filter(runs, (*Run).attributable) {
		for _, m := range run.Trace.modelShares {
			names[m.model] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Excursion is one group of governed runs, and the overhead that it carries.
type Excursion struct {
	Group string `json:"group"`
	Runs  Figure `json:"runs"`
	// Turns and Cost are per run, over the baseline's mean on the same task.
	Turns Figure `json:"extra_turns"`
	Cost  Figure `json:"extra_cost_usd"`
	// Share is the group's part of the arm's whole extra cost.
	Share Figure `json:"share_of_overhead"`
}

func (r *Report) excursions(arm, base *Arm) []Excursion {
	groups, counted := []Excursion{}, filter(arm.Runs, (*Run).attributable)
	if !arm.Governed || len(counted) == 0 {
		return groups
	}
	overBaseline := func(m metric) metric {
		return func(run *Run) Figure {
			ours, theirs := m(run), sampleOf(filter(base.Cells[run.Task], (*Run).attributable), m).mean()
			if !ours.Known() || !theirs.Known() {
				return Figure{}
			}
			return Figure{Value: ours.Value - theirs.Value, Basis: max(ours.Basis, theirs.Basis)}
		}
	}
	overhead := sampleOf(counted, overBaseline((*Run).Cost)).total()
	for _, group := range []string{pure, benign, costly} {
		runs := filter(counted, func(run *Run) bool { return run.Excursion() == group })
		cost := sampleOf(runs, overBaseline((*Run).Cost))
		groups = append(groups, Excursion{group, count(runs, len(counted)), sampleOf(runs, overBaseline((*Run).Replies)).mean(), cost.mean(), cost.total().over(overhead)})
	}
	return groups
}

// Reread is a file that stays in the context once read, and is paid for on every later turn.
type Reread struct {
	Name   string `json:"name"`
	Tokens Figure `json:"tokens"`
	// PerTurn is one more turn's cost of it; PerRun is all later turns', in a run that reads it.
	PerTurn Figure `json:"cost_per_later_turn_usd"`
	PerRun  Figure `json:"cost_per_run_usd"`
}

// maxRereads is how many of the costliest files an arm lists.
const maxRereads = 5

func rereads(runs []*Run) []Reread {
	type sums struct {
		tokens, perTurn, later float64
		runs                   []*Run
	}
	files := map[string]*sums{}
	for _, run := range runs {
		if !run.attributable() || !run.part(1).Known() {
			continue
		}
		perToken, kept := run.part(run.Trace.rereadRate).Value, turnsKept(run.Turns())
		for _, read := range run.Trace.Facts.Reads {
			if files[read.Name] == nil {
				files[read.Name] = new(sums)
			}
			s, tokens := files[read.Name], float64(read.Bytes)/bytesPerToken
			s.tokens, s.perTurn, s.later = s.tokens+tokens, s.perTurn+tokens*perToken, s.later+tokens*perToken*float64(kept[read.Turn-1])
			if len(s.runs) == 0 || s.runs[len(s.runs)-1] != run {
				s.runs = append(s.runs, run)
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(files[b].later, files[a].later), strings.Compare(a, b))
	})
	list := []Reread{}
	for _, name := range names[:min(len(names), maxRereads)] {
		s := files[name]
		each := func(sum float64) Figure {
			return Figure{Value: sum / float64(len(s.runs)), Basis: Estimated, Runs: s.runs, Of: len(runs)}
		}
		list = append(list, Reread{name, each(s.tokens), each(s.perTurn), each(s.later)})
	}
	return list
}

// turnsKept counts, for each turn, the later ones before the next compaction.
func turnsKept(turns []Turn) []int {
	kept := make([]int, len(turns))
	for i := len(turns) - 2; i >= 0; i-- {
		if !turns[i+1].Compacted {
			kept[i] = kept[i+1] + 1
		}
	}
	return kept
}

package model

import (
	"cmp"
	"maps"
	"slices"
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

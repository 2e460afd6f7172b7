package model

import (
	"maps"
	"math"
	"slices"

	"github.com/benchtui/benchtui/model/internal/stats"
)

const significance = 0.05

// Comparison sets an arm against the baseline, task by task.
type Comparison struct {
	Arm string `json:"arm"`
	// Summary is the finding, in a sentence or two.
	Summary string `json:"summary"`

	// Each ratio is the median over tasks of the arm's median over the baseline's.
	TurnsRatio   Figure `json:"turns_ratio"`
	SecondsRatio Figure `json:"seconds_ratio"`
	CostRatio    Figure `json:"cost_ratio"`
	Paired       struct {
		Success         Paired `json:"success"`
		AdjustedSuccess Paired `json:"adjusted_success"`
		Turns           Paired `json:"turns"`
		Seconds         Paired `json:"seconds"`
		Cost            Paired `json:"cost_usd"`
	} `json:"paired"`

	Attribution
	// InjectedTokens is the first turn's context, less the baseline's.
	InjectedTokens Figure      `json:"injected_tokens"`
	Gap            Gap         `json:"cost_gap"`
	Suspects       []Suspect   `json:"suspects"`
	Excursions     []Excursion `json:"excursions"`
}

// Paired is the arm minus the baseline, with the task as the unit.
type Paired struct {
	Tasks      int    `json:"tasks"`
	Difference Figure `json:"difference"`
	Low        Figure `json:"low"`
	High       Figure `json:"high"`
	P          Figure `json:"p"`
	// Detectable is the smallest difference that the campaign could have shown.
	Detectable Figure `json:"detectable"`
	// Significant is false with no P too; the tag keeps a criterion from relying on that.
	Significant bool `json:"significant" needs:"P"`
}

// pairs holds a figure of each arm for every task that both have.
type pairs struct {
	tasks     []string
	arm, base []float64
	basis     Basis
	runs      []*Run
	of        int
}

func pair(arm, base *Arm, m metric, reduce func(sample) Figure) pairs {
	p := pairs{of: len(arm.Runs)}
	valid := func(r *Run) Figure {
		if r.Invalid {
			return Figure{}
		}
		return m(r)
	}
	for _, task := range slices.Sorted(maps.Keys(arm.Cells)) {
		ours, theirs := reduce(sampleOf(arm.Cells[task], valid)), reduce(sampleOf(base.Cells[task], valid))
		if ours.Known() && theirs.Known() {
			p.tasks, p.arm, p.base = append(p.tasks, task), append(p.arm, ours.Value), append(p.base, theirs.Value)
			p.basis, p.runs = max(p.basis, ours.Basis, theirs.Basis), append(p.runs, ours.Runs...)
		}
	}
	p.runs = sampleOf(p.runs, m).runs
	return p
}

func (p pairs) differences() []float64 {
	d := make([]float64, len(p.arm))
	for i := range d {
		d[i] = p.arm[i] - p.base[i]
	}
	return d
}

func (p pairs) meanDifference() Figure {
	f := Figure{Basis: p.basis, Runs: p.runs, Of: p.of}
	if f.Known() {
		f.Value = mean(p.differences())
	}
	return f
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func (p pairs) test() Paired {
	t := Paired{Tasks: len(p.arm), Difference: p.meanDifference()}
	if t.Tasks == 0 {
		return t
	}
	d := p.differences()
	t.P = measured(stats.SignFlip(d))
	t.Significant = t.P.Value < significance
	if m := stats.MeanOf(d); m.Spread {
		t.Difference.Interval = &Interval{m.Low, m.High}
		t.Low, t.High, t.Detectable = Figure{Value: m.Low, Basis: p.basis}, Figure{Value: m.High, Basis: p.basis}, estimated(m.Detectable)
	}
	return t
}

func (p pairs) ratio() Figure {
	var ratios, logs []float64
	for i := range p.arm {
		if p.base[i] > 0 {
			ratios = append(ratios, p.arm[i]/p.base[i])
		}
		if p.base[i] > 0 && p.arm[i] > 0 {
			logs = append(logs, math.Log(p.arm[i]/p.base[i]))
		}
	}
	if len(logs) == 0 {
		return Figure{}
	}
	f := Figure{Value: stats.Median(ratios), Basis: p.basis, Runs: p.runs, Of: p.of}
	if m := stats.MeanOf(logs); m.Spread {
		f.Interval = &Interval{math.Exp(m.Low), math.Exp(m.High)}
	}
	return f
}

// successPairs works from tallies, which a published report has too.
func successPairs(arm, base *Arm) pairs {
	p := pairs{runs: arm.SuccessRate.Runs, of: arm.RunCount}
	for _, task := range slices.Sorted(maps.Keys(arm.Tasks)) {
		if theirs, ok := base.Tasks[task]; ok {
			p.arm, p.base, p.basis = append(p.arm, arm.Tasks[task].rate()), append(p.base, theirs.rate()), Measured
		}
	}
	return p
}

func (r *Report) compare(arm, base *Arm) *Comparison {
	c := &Comparison{Arm: arm.Name, Attribution: attribute(r.Campaign, arm, base)}
	turns, seconds, cost := pair(arm, base, r.turns, sample.median), pair(arm, base, (*Run).Time, sample.median), pair(arm, base, (*Run).Cost, sample.median)
	c.TurnsRatio, c.SecondsRatio, c.CostRatio = turns.ratio(), seconds.ratio(), cost.ratio()
	c.Paired.Turns, c.Paired.Seconds, c.Paired.Cost = turns.test(), seconds.test(), cost.test()
	c.Paired.Success = successPairs(arm, base).test()
	c.Paired.AdjustedSuccess = pair(arm, base, func(run *Run) Figure {
		if !run.Sound() {
			return Figure{}
		}
		return success(run)
	}, sample.mean).test()
	c.InjectedTokens = pair(arm, base, traced(firstContext), sample.mean).meanDifference()
	c.Gap, c.Suspects, c.Excursions = r.splitGap(arm, base), suspects(arm, base, c.InjectedTokens), r.excursions(arm, base)
	c.Summary = c.summarize(arm, base)
	return c
}

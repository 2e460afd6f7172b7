package model

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model/internal/stats"
)

const (
	significance = 0.05
	// alike is how near to 1 a ratio must be to read as "about the same".
	alike = 0.05
)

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
	Gap        Gap         `json:"cost_gap"`
	Suspects   []Suspect   `json:"suspects"`
	Excursions []Excursion `json:"excursions"`
}

// Paired is the arm minus the baseline, with the task as the unit.
type Paired struct {
	Tasks      int    `json:"tasks"`
	Difference Figure `json:"difference"`
	Low        Figure `json:"low"`
	High       Figure `json:"high"`
	P          Figure `json:"p"`
	// Detectable is the smallest difference that the campaign could have shown.
	Detectable  Figure `json:"detectable"`
	Significant bool   `json:"significant"`
}

// pairs holds a figure of each arm for every task that both have.
type pairs struct {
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
			p.arm, p.base = append(p.arm, ours.Value), append(p.base, theirs.Value)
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
	c.Gap, c.Suspects, c.Excursions = r.splitGap(arm, base), suspects(arm, base), r.excursions(arm, base)
	c.Summary = c.summarize(base.Name)
	return c
}

func (c *Comparison) summarize(base string) string {
	ratio, test := c.CostRatio, c.Paired.Cost
	claim := "%s costs %s %s"
	if !ratio.Known() {
		ratio, test, claim = c.TurnsRatio, c.Paired.Turns, "%s takes %s the turns of %s"
	}
	if !ratio.Known() {
		if c.Paired.Success.Tasks+c.Paired.Seconds.Tasks == 0 && !c.Total.Turns.Known() {
			return fmt.Sprintf("%s and %s have no task on which both were measured.", c.Arm, base)
		}
		return fmt.Sprintf("Neither cost nor turns are known for both %s and %s.", c.Arm, base)
	}
	times := words.Ratio(ratio.Value)
	if ratio.Basis == Estimated {
		times = "≈" + times
	}
	text := fmt.Sprintf(claim, c.Arm, times, base)
	if !test.Significant {
		text += fmt.Sprintf(", within the noise of %s", words.Count(test.Tasks, "task"))
	}
	if !c.CostRatio.Known() {
		return text + "; cost is not known."
	}
	if math.Abs(ratio.Value-1) < alike || !c.Gap.MoreTurns.Known() || !test.Significant {
		return text + "." + c.largestShift()
	}
	return text + ". " + c.explainGap()
}

func (c *Comparison) explainGap() string {
	turns, dearer := c.Gap.MoreTurns.Value, c.Gap.DearerTurns.Value
	gap, price := "overhead", "more"
	if c.CostRatio.Value < 1 {
		gap = "saving"
	}
	if dearer < 0 {
		price = "less"
	}
	switch share := turns / (turns + dearer); {
	case share >= 0.75 && share <= 1.25:
		return fmt.Sprintf("The %s is the number of turns; a turn costs about the same.", gap)
	case share > 1.25:
		return fmt.Sprintf("The %s is the number of turns; a turn costs %s.", gap, price)
	case share <= 0.25:
		return fmt.Sprintf("The number of turns does not explain it; each turn costs %s.", price)
	}
	return fmt.Sprintf("Both count: the number of turns, and each turn costs %s.", price)
}

// largestShift names the activity in which the arms differ most.
func (c *Comparison) largestShift() string {
	var top Cause
	for _, cause := range c.Causes {
		for _, activity := range cause.Activities {
			if math.Abs(activity.Turns.Value) > math.Abs(top.Turns.Value) {
				top = activity
			}
		}
	}
	if math.Abs(top.Turns.Value) < 0.25 {
		return ""
	}
	return fmt.Sprintf(" They differ most in %s: %s turns a run.", top.ID, words.Signed(words.Decimal)(top.Turns.Value))
}

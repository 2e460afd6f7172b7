package model

import (
	"fmt"
	"math"

	"github.com/benchtui/benchtui/internal/words"
)

const (
	// alike is how near to 1 a ratio must be to read as "about the same".
	alike = 0.05
	// notable is how far the mean's ratio must be from the median's to need a word.
	notable = 0.10
	// smallestShift is the fewest turns a run that are worth naming an activity for.
	smallestShift = 0.25
)

// summarize says in words what the comparison shows.
func (c *Comparison) summarize(arm, base *Arm) string {
	ratio, test := c.CostRatio, c.Paired.Cost
	claim := "%s costs %s %s"
	if !ratio.Known() {
		ratio, test, claim = c.TurnsRatio, c.Paired.Turns, "%s takes %s the turns of %s"
	}
	if !ratio.Known() {
		if c.Paired.Success.Tasks+c.Paired.Seconds.Tasks == 0 && !c.Total.Turns.Known() {
			return fmt.Sprintf("%s and %s have no task on which both were measured.", arm.Name, base.Name)
		}
		return fmt.Sprintf("Neither cost nor turns are known for both %s and %s.", arm.Name, base.Name)
	}
	text := fmt.Sprintf(claim, arm.Name, spell(ratio, words.Ratio), base.Name)
	if !test.Significant {
		text += ", within the noise of " + words.Count(test.Tasks, "task")
	}
	if !c.CostRatio.Known() {
		return text + "; cost is not known."
	}
	aside := c.meanAgainstMedian(arm, base)
	if aside != "" || direction(ratio.Value) == 0 || !test.Significant || c.Gap.Total.Value*direction(ratio.Value) <= 0 {
		return text + "." + aside + c.largestShift()
	}
	return text + ". " + c.explainGap()
}

func spell(f Figure, format func(float64) string) string {
	if f.Basis == Estimated {
		return "≈" + format(f.Value)
	}
	return format(f.Value)
}

// direction is 1 for a dearer ratio, -1 for a cheaper one, and 0 for about the same.
func direction(ratio float64) float64 {
	if math.Abs(ratio-1) < alike {
		return 0
	}
	return math.Copysign(1, ratio-1)
}

// meanAgainstMedian explains a table whose total, a mean, seems to contradict the ratio, a median.
func (c *Comparison) meanAgainstMedian(arm, base *Arm) string {
	cost := metric((*Run).Cost)
	if c.Total.Cost.Known() {
		cost = traced(func(r *Run, _ *Trace) Figure { return r.part(1) })
	}
	means := pair(arm, base, cost, sample.mean)
	if len(means.tasks) == 0 || mean(means.base) == 0 {
		return ""
	}
	ofMeans := mean(means.arm) / mean(means.base)
	if direction(ofMeans) == direction(c.CostRatio.Value) || math.Abs(ofMeans-c.CostRatio.Value) < notable {
		return ""
	}
	extra := means.meanDifference()
	text := " That is the median; the mean gap is " + spell(extra, words.Signed(words.Money)) + " a run"
	differences, top := means.differences(), 0
	for i, d := range differences {
		if d*extra.Value > differences[top]*extra.Value {
			top = i
		}
	}
	if n := float64(len(differences)); n > 1 && direction(ofMeans) != 0 && differences[top]/(n*extra.Value) > 0.5 {
		text += ", mostly from " + means.tasks[top]
	}
	return text + "."
}

func (c *Comparison) explainGap() string {
	gap, number, price := "overhead", "more", "more"
	if c.CostRatio.Value < 1 {
		gap, number = "saving", "fewer"
	}
	if c.Gap.DearerTurns.Value < 0 {
		price = "less"
	}
	switch share := c.Gap.MoreTurns.Value / c.Gap.Total.Value; {
	case share > 1.25:
		return fmt.Sprintf("The %s is the number of turns; a turn costs %s.", gap, price)
	case share >= 0.75:
		return fmt.Sprintf("The %s is the number of turns; a turn costs about the same.", gap)
	case share > 0.25:
		return fmt.Sprintf("It takes %s turns, and each turn costs %s.", number, price)
	}
	return fmt.Sprintf("The number of turns does not explain it; each turn costs %s.", price)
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
	if math.Abs(top.Turns.Value) < smallestShift {
		return ""
	}
	return fmt.Sprintf(" They differ most in %s: %s turns a run.", top.ID, words.Signed(words.Decimal)(top.Turns.Value))
}

package model_test

import (
	"math"
	"testing"

	"github.com/benchtui/benchtui/model"
)

func TestRatioIsTheMedianOverTasksOfMedians(t *testing.T) {
	c := model.Summarize(ofRows(
		result("a", "nu", true, 1, 1), result("a", "kit", true, 1, 1), result("a", "kit", true, 2, 2), result("a", "kit", true, 90, 90),
		result("b", "nu", true, 10, 10), result("b", "kit", true, 40, 40),
		result("c", "nu", true, 5, 5), result("c", "kit", true, 40, 40),
		result("only-kit", "kit", true, 1000, 1000),
	), "").Comparison("kit")
	wantFigure(t, "the median of 2, 4 and 8", c.CostRatio, model.Measured, 4)
	wantFigure(t, "difference", c.Paired.Cost.Difference, model.Measured, (1+30+35)/3.0)
	// The logarithms have a mean of ln 4 and a deviation of ln 2; t(0.975, 2) is 4.302653.
	reach := math.Pow(2, 4.302653/math.Sqrt(3))
	if i := c.CostRatio.Interval; math.Abs(i.Low-4/reach) > 1e-4 || math.Abs(i.High-4*reach) > 1e-4 || c.Paired.Cost.Tasks != 3 {
		t.Errorf("interval %v over %d tasks", i, c.Paired.Cost.Tasks)
	}
}

func TestSignificanceTakesSixTasks(t *testing.T) {
	for tasks, want := range map[int]bool{5: false, 6: true} {
		c := model.Summarize(overTasks(tasks, func(task string, i float64) []model.Row {
			return []model.Row{result(task, "nu", true, 5, 1), result(task, "kit", true, 50+i, 10+i)}
		}), "").Comparison("kit")
		if c.Paired.Cost.Significant != want || c.Paired.Success.Significant {
			t.Errorf("%d tasks: %+v", tasks, c.Paired.Cost)
		}
		wantUnknown(t, "the detectable difference when every task differs alike", c.Paired.Success.Detectable)
	}
}

func TestSummaryNamesWhatMakesTheGap(t *testing.T) {
	for _, c := range []struct {
		tasks       int
		turns, cost float64
		want        string
	}{
		{6, 30, 3, "kit costs ×3.00 nu. The overhead is the number of turns; a turn costs about the same."},
		{6, 60, 2, "kit costs ×2.00 nu. The overhead is the number of turns; a turn costs less."},
		{6, 10, 2, "kit costs ×2.00 nu. The number of turns does not explain it; each turn costs more."},
		{6, 20, 4, "kit costs ×4.00 nu. It takes more turns, and each turn costs more."},
		{6, 5, 0.5, "kit costs ×0.50 nu. The saving is the number of turns; a turn costs about the same."},
		{6, 5, 0.25, "kit costs ×0.25 nu. It takes fewer turns, and each turn costs less."},
		{6, 10, 1.02, "kit costs ×1.02 nu."},
		{5, 30, 3, "kit costs ×3.00 nu, within the noise of 5 tasks."},
	} {
		comparison := model.Summarize(overTasks(c.tasks, func(task string, _ float64) []model.Row {
			return []model.Row{result(task, "nu", true, 10, 1), result(task, "kit", true, c.turns, c.cost)}
		}), "").Comparison("kit")
		if comparison.Summary != c.want {
			t.Errorf("got  %s\nwant %s", comparison.Summary, c.want)
		}
		if g := comparison.Gap; !near(g.MoreTurns.Value+g.DearerTurns.Value, c.cost-1) || g.MoreTurns.Basis != model.Estimated || g.Total.Basis != model.Measured {
			t.Errorf("%s: the gap is split as %v and %v", c.want, g.MoreTurns.Value, g.DearerTurns.Value)
		}
	}
}

func TestSummaryWithLittleToGoOn(t *testing.T) {
	for want, rows := range map[string][]model.Row{
		"kit and nu have no task on which both were measured.":                            {result("a", "nu", true, 1, 1), result("b", "kit", true, 1, 1)},
		"Neither cost nor turns are known for both kit and nu.":                           {result("a", "nu", true, 1, 1), {Task: "a", Arm: "kit", Success: new(true)}},
		"kit takes ×2.00 the turns of nu, within the noise of 1 task; cost is not known.": {result("a", "nu", true, 1, 1), {Task: "a", Arm: "kit", NumTurns: new(2.0)}},
		"kit costs ×1.00 nu, within the noise of 3 tasks. That is the median; the mean gap is -$2.00 a run, mostly from c.": {
			result("a", "nu", true, 1, 1), result("b", "nu", true, 1, 1), result("c", "nu", true, 9, 9),
			result("a", "kit", true, 1, 1), result("b", "kit", true, 1, 1), result("c", "kit", true, 3, 3)},
	} {
		if got := model.Summarize(ofRows(rows...), "").Comparison("kit").Summary; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

package model

import (
	"slices"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/model/internal/stats"
)

// Arm is one agent set-up's figures.
type Arm struct {
	Name        string `json:"arm"`
	RunCount    int    `json:"runs"`
	Transcripts int    `json:"transcripts"`

	SuccessRate Figure `json:"success_rate"`
	Successes   Tally  `json:"successes"`
	// The adjusted rate leaves out outages and runs that read the hidden tests.
	AdjustedSuccessRate Figure `json:"adjusted_success_rate"`
	AdjustedSuccesses   Tally  `json:"adjusted_successes"`
	PassK               Figure `json:"pass_k"`
	// PassKTasks counts the tasks with enough replays for pass^k.
	PassKTasks int `json:"pass_k_tasks"`

	MedianTurns        Figure `json:"median_turns"`
	MedianSeconds      Figure `json:"median_seconds"`
	MedianCost         Figure `json:"median_cost_usd"`
	MedianResolvedCost Figure `json:"median_cost_resolved_usd"`
	TotalCost          Figure `json:"total_cost_usd"`
	MeanCost           Figure `json:"mean_cost_usd"`
	CostPerTurn        Figure `json:"mean_cost_per_turn_usd"`
	// CostBasis is "estimated" if any run had to be priced from its tokens.
	CostBasis Basis `json:"cost_basis"`
	// ExpectedCost is the harness's forecast for the runs done; SpendRatio is the total over it.
	ExpectedCost Figure `json:"expected_cost_usd"`
	SpendRatio   Figure `json:"spend_ratio"`

	FalseGreens       Figure `json:"false_greens"`
	LastGateGreenRate Figure `json:"last_gate_green_rate"`
	DispatchRate      Figure `json:"dispatch_used_rate"`
	// ExcursionRate is the share of governed runs that are not pure.
	ExcursionRate       Figure `json:"excursion_rate"`
	CostlyExcursionRate Figure `json:"costly_excursion_rate"`

	// The figures below are means per run.
	Replies         Figure            `json:"mean_replies"`
	Categories      map[string]Figure `json:"categories"`
	Tokens          Tokens            `json:"tokens"`
	FirstContext    Figure            `json:"first_context_tokens"`
	HookTokens      Figure            `json:"hook_tokens"`
	CacheReadShare  Figure            `json:"cache_read_share"`
	TurnsBeforeTask Figure            `json:"turns_before_task"`
	// Spending is where a run of this arm goes, with no baseline taken off.
	Spending Attribution `json:"-"`
	Rereads  []Reread    `json:"rereads"`

	Distribution struct {
		Turns   Spread `json:"turns"`
		Seconds Spread `json:"seconds"`
		Cost    Spread `json:"cost_usd"`
	} `json:"distribution"`
	Greens []GreenCount     `json:"greens"`
	Tasks  map[string]Tally `json:"tasks"`

	Runs []*Run `json:"-"`
	// Cells holds the runs of each task.
	Cells map[string][]*Run `json:"-"`
	// Governed says that the arm runs under a kit with gates.
	Governed bool `json:"governed"`
}

// Spread is the distribution of a figure over runs.
type Spread struct {
	Min    Figure `json:"min"`
	Q1     Figure `json:"q1"`
	Median Figure `json:"median"`
	Q3     Figure `json:"q3"`
	Max    Figure `json:"max"`
	// Values are in rising order.
	Values []float64 `json:"-"`
}

func (s sample) spread() Spread {
	return Spread{s.quantile(0), s.quantile(0.25), s.median(), s.quantile(0.75), s.quantile(1), s.values}
}

// GreenCount crosses the green turn's verdict with the grader's result.
// An empty Verdict counts the runs that have no green turn.
type GreenCount struct {
	Verdict  classify.Verdict `json:"evidence"`
	Passed   Figure           `json:"passed"`
	Failed   Figure           `json:"failed"`
	Ungraded Figure           `json:"ungraded"`
}

func (r *Report) summarizeArm(runs []*Run) *Arm {
	a := &Arm{Name: runs[0].Arm, Runs: runs, RunCount: len(runs), Cells: map[string][]*Run{}, Tasks: map[string]Tally{}}
	for _, run := range runs {
		if a.Cells[run.Task] = append(a.Cells[run.Task], run); run.Trace != nil || run.Transcript != "" && r.Campaign.Unread > 0 {
			a.Transcripts++
		}
	}
	valid := filter(runs, isValid)
	a.rate(valid, r.K)
	a.Distribution.Turns = sampleOf(valid, r.turns).spread()
	a.Distribution.Seconds = sampleOf(valid, (*Run).Time).spread()
	a.Distribution.Cost = sampleOf(valid, (*Run).Cost).spread()
	a.MedianTurns, a.MedianSeconds, a.MedianCost = a.Distribution.Turns.Median, a.Distribution.Seconds.Median, a.Distribution.Cost.Median
	a.MedianResolvedCost = sampleOf(filter(valid, (*Run).Passed), (*Run).Cost).median()
	a.TotalCost, a.MeanCost = sampleOf(runs, (*Run).Cost).total(), sampleOf(valid, (*Run).Cost).mean()
	a.CostPerTurn = sampleOf(valid, func(run *Run) Figure { return run.Cost().over(r.turns(run)) }).mean()
	a.CostBasis = a.TotalCost.Basis
	if perRun := r.Campaign.Plan[a.Name].CostPerRun; perRun != nil && a.TotalCost.Known() && !r.Campaign.isBorrowed(a.Name) {
		a.ExpectedCost = estimated(*perRun * float64(len(a.TotalCost.Runs)))
		a.SpendRatio = a.TotalCost.over(a.ExpectedCost)
	}
	a.DispatchRate = sampleOf(runs, func(run *Run) Figure {
		if run.Dispatches == nil {
			return Figure{}
		}
		return truth(*run.Dispatches > 0)
	}).mean()
	a.countGreens()
	a.readTraces(r.Campaign)
	return a
}

func isValid(r *Run) bool { return !r.Invalid }

func success(r *Run) Figure {
	if r.Success == nil {
		return Figure{}
	}
	return truth(*r.Success)
}

func (a *Arm) rate(valid []*Run, k int) {
	sound := filter(valid, (*Run).Sound)
	a.SuccessRate, a.Successes = sampleOf(valid, success).mean(), tallyOf(valid)
	a.AdjustedSuccessRate, a.AdjustedSuccesses = sampleOf(sound, success).mean(), tallyOf(sound)
	// Failures are what a reader of a rate wants to open.
	slices.Reverse(a.SuccessRate.Runs)
	slices.Reverse(a.AdjustedSuccessRate.Runs)
	for task, cell := range a.Cells {
		if tally := tallyOf(filter(cell, isValid)); tally.Of > 0 {
			a.Tasks[task] = tally
		}
	}
	a.rateTasks(k)
	a.PassK.Runs, a.PassK.Of = a.SuccessRate.Runs, len(valid)
}

// rateTasks sets what has the task as its unit: pass^k, and the interval of the success rate.
func (a *Arm) rateTasks(k int) {
	var rates, chances []float64
	for _, tally := range a.Tasks {
		if rates = append(rates, tally.rate()); k > 0 && tally.Of >= k {
			chances = append(chances, stats.PassK(tally.Passed, tally.Of, k))
		}
	}
	a.SuccessRate.Interval = meanRate(rates).Interval
	a.PassK, a.PassKTasks = meanRate(chances), len(chances)
}

func meanRate(rates []float64) Figure {
	if len(rates) == 0 {
		return Figure{}
	}
	m := stats.MeanOf(rates)
	f := measured(m.Value)
	if m.Spread {
		f.Interval = &Interval{max(m.Low, 0), min(m.High, 1)}
	}
	return f
}

func (a *Arm) alwaysSolved() (n int) {
	for _, tally := range a.Tasks {
		if tally.Passed == tally.Of {
			n++
		}
	}
	return n
}

func count(runs []*Run, of int) Figure {
	return Figure{Value: float64(len(runs)), Basis: Measured, Runs: runs, Of: of}
}

func (a *Arm) countGreens() {
	traced := filter(a.Runs, func(r *Run) bool { return r.Trace != nil })
	a.Greens = []GreenCount{}
	for _, verdict := range append(classify.Verdicts(), "") {
		runs := filter(traced, func(r *Run) bool {
			return r.Green == nil && verdict == "" || r.Green != nil && r.Green.Verdict == verdict
		})
		if len(runs) > 0 {
			a.Greens = append(a.Greens, GreenCount{verdict, count(filter(runs, (*Run).Passed), len(traced)), count(filter(runs, (*Run).Failed), len(traced)),
				count(filter(runs, func(r *Run) bool { return r.Success == nil }), len(traced))})
		}
	}
	if tallyOf(traced).Of > 0 {
		a.FalseGreens = count(filter(traced, (*Run).FalseGreen), len(traced))
	}
}

// traced limits a metric to the runs that attribution counts.
func traced(m func(*Run, *Trace) Figure) metric {
	return func(r *Run) Figure {
		if !r.attributable() {
			return Figure{}
		}
		return m(r, r.Trace)
	}
}

func firstContext(_ *Run, t *Trace) Figure {
	if len(t.Turns) == 0 || t.Turns[0].Context == 0 {
		return Figure{}
	}
	return measured(float64(t.Turns[0].Context))
}

func cacheReadShare(r *Run) Figure {
	t := r.Tokens()
	if !t.Input.Known() || !t.CacheWrite.Known() {
		return Figure{}
	}
	return t.CacheRead.over(measured(t.Input.Value + t.CacheWrite.Value + t.CacheRead.Value))
}

func turnsBeforeTask(_ *Run, t *Trace) Figure {
	isTaskAction := func(l classify.Label) bool { return l.Category == classify.Task && l.Rule != classify.AnswerRule }
	if first := slices.IndexFunc(t.Turns, func(turn Turn) bool { return slices.ContainsFunc(turn.Labels, isTaskAction) }); first >= 0 {
		return measured(float64(first))
	}
	return measured(float64(len(t.Turns)))
}

func (a *Arm) readTraces(c *Campaign) {
	mean := func(m metric) Figure { return sampleOf(a.Runs, m).mean() }
	a.Categories = map[string]Figure{}
	for _, category := range c.Categories {
		a.Categories[category.ID] = mean(traced(func(r *Run, _ *Trace) Figure {
			spent, _ := r.SpentOn(category.ID, "")
			return measured(spent.Turns)
		}))
		a.Governed = a.Governed || category.Gated && a.Categories[category.ID].Value > 0
	}
	a.Governed = a.Governed || a.DispatchRate.Known() || slices.ContainsFunc(a.Runs, func(r *Run) bool { return r.Trace != nil && r.Trace.Facts.GateCalls > 0 })
	a.Replies = mean(traced(func(r *Run, _ *Trace) Figure { return r.Replies() }))
	a.FirstContext, a.CacheReadShare, a.TurnsBeforeTask = mean(traced(firstContext)), mean(cacheReadShare), mean(traced(turnsBeforeTask))
	a.HookTokens = mean(traced(func(_ *Run, t *Trace) Figure {
		if !t.showsHooks() {
			return Figure{}
		}
		return estimated(float64(t.hooks.injectedBytes) / bytesPerToken)
	}))
	a.Tokens = Tokens{
		mean(func(r *Run) Figure { return r.Tokens().Input }), mean(func(r *Run) Figure { return r.Tokens().CacheWrite }),
		mean(func(r *Run) Figure { return r.Tokens().CacheRead }), mean(func(r *Run) Figure { return r.Tokens().Output })}
	a.Spending, a.Rereads = attribute(c, a, nil), rereads(a.Runs)
	if a.Governed {
		a.ExcursionRate = mean(traced(func(r *Run, _ *Trace) Figure { return truth(r.excursion() != pure) }))
		a.CostlyExcursionRate = mean(traced(func(r *Run, _ *Trace) Figure { return truth(r.excursion() == costly) }))
		a.LastGateGreenRate = mean(traced(func(_ *Run, t *Trace) Figure {
			if t.Facts.GateCalls > 0 && t.Facts.LastGateGreen == nil {
				return Figure{}
			}
			return truth(t.Facts.GateCalls > 0 && *t.Facts.LastGateGreen)
		}))
	}
}

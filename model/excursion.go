package model

// The excursion groups of a governed run.
const (
	pure   = "pure"
	benign = "benign"
	costly = "costly"
)

// excursion is "pure" for one gate check as the last call, "benign" for one
// green check and one call after it, and "costly" otherwise.
func (r *Run) excursion() string {
	switch f := r.Trace.Facts; {
	case f.GateCalls == 1 && f.CallsAfterGate == 0:
		return pure
	case f.GateCalls == 1 && f.CallsAfterGate == 1 && f.LastGateGreen != nil && *f.LastGateGreen:
		return benign
	}
	return costly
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
		runs := filter(counted, func(run *Run) bool { return run.excursion() == group })
		cost := sampleOf(runs, overBaseline((*Run).Cost))
		groups = append(groups, Excursion{group, count(runs, len(counted)), sampleOf(runs, overBaseline((*Run).Replies)).mean(), cost.mean(), cost.total().over(overhead)})
	}
	return groups
}

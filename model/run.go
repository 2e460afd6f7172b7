package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchtui/benchtui/classify"
)

// Address names a run, or with a Turn from 1, one of its turns.
type Address struct {
	Task, Arm   string
	Index, Turn int
}

// String spells TASK:ARM:RUN or TASK:ARM:RUN@TURN.
func (a Address) String() string {
	ref := a.Task + ":" + a.Arm + ":" + strconv.Itoa(a.Index)
	if a.Turn > 0 {
		return ref + "@" + strconv.Itoa(a.Turn)
	}
	return ref
}

// Row is what a harness recorded of a run. Nil and "" are not recorded.
type Row struct {
	Task, Arm, Language string
	Index               int
	// File and Line locate the row; File is empty for a bare transcript.
	File string
	Line int
	// Overwrites counts earlier rows with the same task, arm and index.
	Overwrites int

	Success                                  *bool
	CostUSD, NumTurns, Seconds, SetupSeconds *float64
	Input, CacheWrite, CacheRead, Output     *float64
	Dispatches, Reward                       *float64
	Ending, Model, Version, AuthMode, Outage string
	Recorded                                 time.Time
	// Running says that the run has no row yet, and may still be going.
	Running bool
	// Invalid rows leave rates and medians; their cost stays in totals.
	Invalid bool
	// Leak is the harness's own record that the hidden tests were read.
	Leak *classify.Mark

	// Transcript and Verifier are the paths of the run's files, if they exist.
	Transcript, Verifier string
}

// Run is a row joined with its transcript. Runs are never changed once made.
type Run struct {
	Row
	// Trace is nil until the transcript is read, and if there is none.
	Trace *Trace
	Flags []classify.Flag
	// Green is the claim on which the run closed, or nil.
	Green *classify.Claim
	Notes []Note

	ref    string
	spends []Spend
}

// Spend is what a run spent on one activity of one category.
type Spend struct {
	Category, Activity string
	Turns              float64
	// First is the first turn that has a share in it.
	First              int
	costShare, seconds float64
}

// NewRun joins a row with its trace, which may be nil.
func NewRun(row Row, trace *Trace) *Run {
	r := &Run{Row: row, Trace: trace, ref: Address{row.Task, row.Arm, row.Index, 0}.String()}
	if trace != nil {
		r.Flags = slices.DeleteFunc(slices.Clone(trace.flags), func(f classify.Flag) bool { return row.Running && f.Name == classify.FlagTruncated })
		r.tally()
	}
	fromRow := func(flag string, applies bool, mark classify.Mark) {
		if applies && r.Flag(flag) == nil {
			r.Flags = append(r.Flags, classify.Flag{Name: flag, Mark: mark})
		}
	}
	fromRow(classify.FlagLoop, row.Ending == "loop", classify.Mark{Text: "the harness stopped it for looping"})
	fromRow(classify.FlagInfra, row.Outage != "", classify.Mark{Text: row.Outage})
	fromRow(classify.FlagHiddenTests, row.Leak != nil, *cmp.Or(row.Leak, new(classify.Mark)))
	slices.SortFunc(r.Flags, func(a, b classify.Flag) int { return strings.Compare(a.Name, b.Name) })
	return r
}

func (r *Run) tally() {
	for i := range r.Trace.Turns {
		turn := &r.Trace.Turns[i]
		for _, label := range turn.Labels {
			at := slices.IndexFunc(r.spends, func(s Spend) bool { return s.Activity == label.Activity && s.Category == label.Category })
			if at < 0 {
				at, r.spends = len(r.spends), append(r.spends, Spend{Category: label.Category, Activity: label.Activity, First: i + 1})
			}
			s := &r.spends[at]
			s.Turns, s.costShare, s.seconds = s.Turns+label.Share, s.costShare+label.Share*turn.costShare, s.seconds+label.Share*turn.seconds
		}
		for j := range turn.Claims {
			if claim := &turn.Claims[j]; claim.Kind != classify.Acceptance {
				r.Green = claim
			}
		}
	}
	if r.Green != nil && r.Green.Withdrawn != nil {
		r.Green = nil
	}
}

// Ref is the run's address.
func (r *Run) Ref() string { return r.ref }

// At is the address of one of the run's turns.
func (r *Run) At(turn int) string { return Address{r.Task, r.Arm, r.Index, turn}.String() }

// Turns are the run's turns, if its transcript has been read.
func (r *Run) Turns() []Turn {
	if r.Trace == nil {
		return nil
	}
	return r.Trace.Turns
}

// Flag returns the named flag, or nil.
func (r *Run) Flag(name string) *classify.Flag {
	if i := slices.IndexFunc(r.Flags, func(f classify.Flag) bool { return f.Name == name }); i >= 0 {
		return &r.Flags[i]
	}
	return nil
}

// Passed and Failed are both false when the outcome is unknown.
func (r *Run) Passed() bool { return r.Success != nil && *r.Success }

// Failed reports that the grader failed the run.
func (r *Run) Failed() bool { return r.Success != nil && !*r.Success }

// FalseGreen reports a green turn in a run that the grader failed.
func (r *Run) FalseGreen() bool { return r.Green != nil && r.Failed() }

// Sound reports that neither the harness, an outage nor a leak voids the outcome.
func (r *Run) Sound() bool {
	return !r.Invalid && r.Flag(classify.FlagInfra) == nil && r.Flag(classify.FlagHiddenTests) == nil
}

// attributable runs are those that attribution counts.
func (r *Run) attributable() bool {
	return r.Trace != nil && !r.Invalid && r.Flag(classify.FlagInfra) == nil
}

// Cost is the row's, else the transcript's own, else an estimate from its tokens.
func (r *Run) Cost() Figure {
	t := r.Trace
	switch {
	case r.CostUSD != nil || t == nil:
		return Measure(r.CostUSD)
	case t.reportedCost != nil && (*t.reportedCost > 0 || t.Tokens.Context() == 0):
		return Measure(t.reportedCost)
	case t.pricedCost != nil:
		return estimated(*t.pricedCost)
	}
	return Figure{}
}

// Time is the run's duration in seconds.
func (r *Run) Time() Figure {
	if r.Trace == nil {
		return Measure(r.Seconds)
	}
	return Measure(cmp.Or(r.Seconds, r.Trace.seconds))
}

// HarnessTurns is the CLI's num_turns, in which each parallel call counts.
func (r *Run) HarnessTurns() Figure {
	if r.Trace == nil {
		return Measure(r.NumTurns)
	}
	return Measure(cmp.Or(r.NumTurns, r.Trace.numTurns))
}

// Replies is the number of main-lane turns.
func (r *Run) Replies() Figure {
	if r.Trace == nil {
		return Figure{}
	}
	return measured(float64(len(r.Trace.Turns)))
}

// Tokens are a run's token counts, sub-agents included.
type Tokens struct {
	Input      Figure `json:"input"`
	CacheWrite Figure `json:"cache_write"`
	CacheRead  Figure `json:"cache_read"`
	Output     Figure `json:"output"`
}

// Tokens come from the transcript where it has them, else from the row.
func (r *Run) Tokens() Tokens {
	tokens := Tokens{Measure(r.Input), Measure(r.CacheWrite), Measure(r.CacheRead), Measure(r.Output)}
	if t := r.Trace; t != nil && t.tokensKnown {
		tokens.Input, tokens.CacheWrite, tokens.CacheRead = measured(float64(t.Tokens.Input)), measured(float64(t.Tokens.CacheWrite)), measured(float64(t.Tokens.CacheRead))
		if t.outputKnown {
			tokens.Output = measured(float64(t.Tokens.Output))
		}
	}
	return tokens
}

// part estimates a share of the run's cost.
func (r *Run) part(share float64) Figure {
	if cost := r.Cost(); cost.Known() && r.Trace != nil && r.Trace.costSplit {
		return estimated(share * cost.Value)
	}
	return Figure{}
}

// TurnCost estimates the cost of a turn, counted from 1.
func (r *Run) TurnCost(turn int) Figure { return r.part(r.Trace.Turns[turn-1].costShare) }

// TurnTime is a turn's duration in seconds, where timestamps give it.
func (r *Run) TurnTime(turn int) Figure {
	if t := r.Trace.Turns[turn-1]; t.timed {
		return measured(t.seconds)
	}
	return Figure{}
}

// Unattributed is the cost that no turn accounts for.
func (r *Run) Unattributed() Figure {
	if r.Trace == nil || !r.Trace.costSplit {
		return r.Cost()
	}
	left := 1.0
	for _, s := range r.spends {
		left -= s.costShare
	}
	if left < 1e-9 {
		left = 0
	}
	return r.part(left)
}

// SpentOn sums a category, or one activity of it. An empty category is all.
func (r *Run) SpentOn(category, activity string) (sum Spend, cost Figure) {
	for _, s := range r.spends {
		if (category == "" || s.Category == category) && (activity == "" || s.Activity == activity) {
			sum.Turns, sum.costShare, sum.seconds = sum.Turns+s.Turns, sum.costShare+s.costShare, sum.seconds+s.seconds
			sum.First = cmp.Or(sum.First, s.First)
		}
	}
	return sum, r.part(sum.costShare)
}

// Spends lists the run's activities in order of first appearance.
func (r *Run) Spends() []Spend { return r.spends }

// ModelName is the main model's short name, or "".
func (r *Run) ModelName() string {
	if r.Model == "" && r.Trace != nil {
		return r.Trace.Model
	}
	if r.Model == "" {
		return ""
	}
	return shortModel(r.Model)
}

// CLIVersion is the version of the agent's CLI, or "".
func (r *Run) CLIVersion() string {
	if r.Version == "" && r.Trace != nil {
		return r.Trace.Version
	}
	version, _, _ := strings.Cut(r.Version, " ")
	return version
}

// Date is when the run took place, or zero.
func (r *Run) Date() time.Time {
	if r.Recorded.IsZero() && r.Trace != nil {
		return r.Trace.Start
	}
	return r.Recorded
}

// The excursion groups of a governed run.
const (
	pure   = "pure"
	benign = "benign"
	costly = "costly"
)

// Excursion is "pure" for one gate check as the last call, "benign" for one
// green check and one call after it, and "costly" otherwise.
func (r *Run) Excursion() string {
	switch f := r.Trace.Facts; {
	case f.GateCalls == 1 && f.CallsAfterGate == 0:
		return pure
	case f.GateCalls == 1 && f.CallsAfterGate == 1 && f.LastGateGreen != nil && *f.LastGateGreen:
		return benign
	}
	return costly
}

// Find resolves an address. With a single run, "@TURN" is enough.
func (c *Campaign) Find(address string) (*Run, int, error) {
	ref, turn := strings.TrimSpace(address), 0
	if at := strings.LastIndexByte(ref, '@'); at >= 0 {
		if n, err := strconv.Atoi(ref[at+1:]); err == nil {
			if ref, turn = ref[:at], n; n < 1 {
				return nil, 0, fmt.Errorf("%q: turns count from 1", address)
			}
		}
	}
	all := slices.Concat(c.Runs, c.Running)
	i := slices.IndexFunc(all, func(r *Run) bool { return r.ref == ref || ref == "" && len(all) == 1 })
	if i < 0 {
		example := "TASK:ARM:RUN"
		if near := slices.IndexFunc(all, func(r *Run) bool { return strings.HasPrefix(ref+":", r.Task+":") }); len(all) > 0 {
			example = all[max(near, 0)].ref
		}
		return nil, 0, fmt.Errorf("no run %q; an address looks like %s or %s@1, and `benchtui runs` lists them", ref, example, example)
	}
	return all[i], turn, all[i].CheckTurn(turn)
}

// CheckTurn fails if the run's transcript has been read and has no such turn.
func (r *Run) CheckTurn(turn int) error {
	if r.Trace != nil && turn > len(r.Turns()) {
		return fmt.Errorf("%s has no turn %d: its last is %d", r.ref, turn, len(r.Turns()))
	}
	return nil
}

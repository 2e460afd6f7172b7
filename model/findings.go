package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
)

// Finding is a reason to doubt a campaign's conclusion.
type Finding struct {
	Kind string `json:"kind"`
	// Severity is "high", "medium" or "low".
	Severity string `json:"severity"`
	Text     string `json:"text"`
	Sites    []Site `json:"sites"`
	weight   float64
}

// Site is the place in a run where a finding shows. With no Line, it shows in the run's row.
type Site struct {
	Run *Run
	classify.Mark
}

// MarshalJSON writes the site's address, file and line.
func (s Site) MarshalJSON() ([]byte, error) {
	file, line := s.Position()
	return json.Marshal(struct {
		Ref  string `json:"ref"`
		File string `json:"file"`
		Line int    `json:"line"`
	}{s.Run.At(s.Turn), file, line})
}

// Position is the file and line that show the finding.
func (s Site) Position() (file string, line int) {
	switch {
	case s.Line > 0 && s.Run.Transcript != "":
		return cmp.Or(s.File, s.Run.Transcript), s.Line
	case s.Run.File != "":
		return s.Run.File, s.Run.Line
	}
	return s.Run.Transcript, 1
}

// How much a kind of finding could change a conclusion. The share of runs that
// it touches then orders findings within a band.
const (
	voidsComparison = 90
	voidsRuns       = 80
	misleads        = 60
	limits          = 50
	distorts        = 30
	band            = 10
)

type findings struct {
	*Report
	list []Finding
}

func (r *Report) find() []Finding {
	f := &findings{Report: r, list: []Finding{}}
	f.flags()
	f.falseGreens()
	for _, arm := range r.Arms {
		f.armAsMeant(arm)
	}
	f.fairness()
	f.records()
	if !r.Campaign.cut {
		f.suite()
	}
	slices.SortStableFunc(f.list, func(a, b Finding) int { return cmp.Compare(b.weight, a.weight) })
	return f.list
}

func (f *findings) add(kind string, weight float64, sites []Site, format string, args ...any) {
	severity := "low"
	if weight >= voidsRuns {
		severity = "high"
	} else if weight >= limits {
		severity = "medium"
	}
	share := float64(len(sites)) / float64(len(f.Campaign.Runs)+1)
	f.list = append(f.list, Finding{kind, severity, fmt.Sprintf(format, args...), append([]Site{}, sites...), weight + band*share})
}

// sitesOf keeps the runs for which at finds a place.
func sitesOf(runs []*Run, at func(*Run) *classify.Mark) (sites []Site) {
	for _, run := range runs {
		if mark := at(run); mark != nil {
			sites = append(sites, Site{run, *mark})
		}
	}
	return sites
}

// rowSites points to the runs' rows, each with a remark.
func rowSites(runs []*Run, remark func(*Run) string) []Site {
	return sitesOf(runs, func(r *Run) *classify.Mark {
		if remark == nil {
			return new(classify.Mark)
		}
		return &classify.Mark{Text: remark(r)}
	})
}

// lastTurn points to where a transcript ends, or to its row if it has no turn.
func lastTurn(r *Run) *classify.Mark {
	if n := len(r.Turns()); n > 0 {
		return &classify.Mark{Turn: n, Line: r.Turns()[n-1].Line}
	}
	return new(classify.Mark)
}

// longestBreakdown is the most bytes that a sentence spends on naming arms.
const longestBreakdown = 48

// runsIn is "3 runs of kit", "4 runs (1 in nu, 3 in kit)" or "9 runs across 5 arms".
func (f *findings) runsIn(sites []Site) string {
	counts, runs := map[string]int{}, words.Count(len(sites), "run")
	for _, site := range sites {
		counts[site.Run.Arm]++
	}
	if len(counts) == 1 {
		if len(f.Arms) <= 1 {
			return runs
		}
		return runs + " of " + sites[0].Run.Arm
	}
	var parts []string
	for _, arm := range f.Arms {
		if counts[arm.Name] > 0 {
			parts = append(parts, fmt.Sprintf("%d in %s", counts[arm.Name], arm.Name))
		}
	}
	if breakdown := strings.Join(parts, ", "); len(parts) == len(counts) && len(breakdown) <= longestBreakdown {
		return runs + " (" + breakdown + ")"
	}
	return fmt.Sprintf("%s across %d arms", runs, len(counts))
}

func (f *findings) flags() {
	for _, kind := range []struct {
		flag   string
		weight float64
		text   string
	}{
		{classify.FlagHiddenTests, voidsComparison, "%s reached the hidden tests, so a pass there proves nothing."},
		{classify.FlagInfra, voidsRuns, "%s ended on a login, rate-limit or API failure, which says nothing of the agent."},
		{classify.FlagToolchain, limits, "%s needed a command that was not found."},
		{classify.FlagTruncated, distorts, "%s stopped with no result line, so the full cost is not on record."},
		{classify.FlagLoop, distorts, "%s repeated one command four times in a row."},
		{classify.FlagCacheBreak, distorts - band, "%s lost the prompt cache in mid-run and paid for the context again."},
	} {
		sites := sitesOf(slices.Concat(f.Campaign.Runs, f.Campaign.Running), func(r *Run) *classify.Mark {
			if flag := r.Flag(kind.flag); flag != nil {
				return &flag.Mark
			}
			return nil
		})
		if sites != nil {
			f.add(kind.flag, kind.weight, sites, kind.text, f.runsIn(sites))
		}
	}
	if sites := rowSites(filter(f.Campaign.Runs, func(r *Run) bool { return r.Invalid }), nil); sites != nil {
		f.add("invalid", misleads, sites, "The harness marked %s invalid, and rates and medians leave such runs out.", f.runsIn(sites))
	}
}

func (f *findings) falseGreens() {
	restedOn := map[classify.Verdict]string{
		classify.Verified: "on tests that did pass", classify.Stale: "on tests run before the last edit",
		classify.Contradicted: "although the last test run had failed", classify.Empty: "on a test run that ran no test",
		classify.Adhoc: "on the agent's own script", classify.Untested: "with nothing tested", classify.Unclear: "on a test run whose outcome cannot be read",
	}
	for _, runs := range groupBy(f.FalseGreens, func(r *Run) classify.Verdict { return r.Green.Verdict }) {
		verdict, weight := runs[0].Green.Verdict, float64(misleads)
		if verdict == classify.Verified || verdict == classify.Unclear {
			weight = limits
		}
		sites := sitesOf(runs, func(r *Run) *classify.Mark { return &r.Green.Mark })
		f.add("false_green_"+string(verdict), weight, sites, "The grader failed %s that declared green %s.", f.runsIn(sites), restedOn[verdict])
	}
}

func (f *findings) suite() {
	var hopeless []string
	var runs []*Run
	for _, task := range f.Tasks {
		if f.failsEverywhere(task) {
			hopeless = append(hopeless, task)
			for _, arm := range f.Arms {
				runs = append(runs, arm.Cells[task]...)
			}
		}
	}
	if hopeless != nil {
		f.add("fails_everywhere", limits, rowSites(runs, nil), "No arm ever solved %s: check the task and its grader.", words.List(hopeless))
	}
	if base := f.Arm(f.Baseline); f.Saturated && len(f.Arms) > 1 {
		solved := filter(base.Runs, func(r *Run) bool { return base.Tasks[r.Task].Passed == base.Tasks[r.Task].Of })
		f.add("saturated", limits, rowSites(solved, nil), "The suite is saturated: %s solves every replay of %d of %d tasks, so little is left to gain.",
			base.Name, base.alwaysSolved(), len(base.Tasks))
	}
}

// failsEverywhere takes two arms or more, each with a failure that is not an outage.
func (f *findings) failsEverywhere(task string) bool {
	arms := 0
	for _, arm := range f.Arms {
		tally, runs := arm.Tasks[task], arm.Cells[task]
		if tally.Passed > 0 || runs != nil && !slices.ContainsFunc(runs, func(r *Run) bool { return r.Failed() && r.Sound() }) {
			return false
		}
		if tally.Of > 0 {
			arms++
		}
	}
	return arms > 1
}

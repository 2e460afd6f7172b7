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

// spendAlert is the multiple of the expected cost above which spend is a finding.
const spendAlert = 3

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
	f.suite()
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

// runsIn is "4 runs (kit 3, nu 1)".
func (f *findings) runsIn(sites []Site) string {
	counts := map[string]int{}
	for _, site := range sites {
		counts[site.Run.Arm]++
	}
	if len(counts) == 1 {
		if len(f.Arms) <= 1 {
			return words.Count(len(sites), "run")
		}
		return words.Count(len(sites), sites[0].Run.Arm+" run")
	}
	var parts []string
	for _, arm := range f.Arms {
		if counts[arm.Name] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", arm.Name, counts[arm.Name]))
		}
	}
	if len(parts) == 0 || len(parts) > 4 {
		return fmt.Sprintf("%s in %d arms", words.Count(len(sites), "run"), len(counts))
	}
	return fmt.Sprintf("%s (%s)", words.Count(len(sites), "run"), strings.Join(parts, ", "))
}

func (f *findings) flags() {
	for _, kind := range []struct {
		flag   string
		weight float64
		text   string
	}{
		{classify.FlagHiddenTests, voidsComparison, "%s reached the hidden tests, so a pass there proves nothing."},
		{classify.FlagInfra, voidsRuns, "%s ended on a login, rate-limit or API failure, which says nothing of the agent."},
		{classify.FlagToolchain, limits, "%s needed a command that was not installed."},
		{classify.FlagTruncated, distorts, "%s left no result line, so cost and output are not measured there."},
		{classify.FlagLoop, distorts, "%s ran one command four times running."},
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
		f.add("invalid", misleads, sites, "The harness marked %s invalid; rates and medians leave them out.", f.runsIn(sites))
	}
}

func (f *findings) falseGreens() {
	restedOn := map[classify.Verdict]string{
		classify.Verified: "on passing tests that miss what the grader checks", classify.Stale: "on tests run before the last edit",
		classify.Contradicted: "although the last test run had failed", classify.Empty: "on a test run that ran no test",
		classify.Adhoc: "on the agent's own script", classify.Untested: "with nothing tested", classify.Unclear: "on a test run that cannot be read",
	}
	for _, runs := range groupBy(f.FalseGreens, func(r *Run) classify.Verdict { return r.Green.Verdict }) {
		verdict, weight := runs[0].Green.Verdict, float64(misleads)
		if verdict == classify.Verified || verdict == classify.Unclear {
			weight = limits
		}
		sites := sitesOf(runs, func(r *Run) *classify.Mark { return &r.Green.Mark })
		f.add("false_green_"+string(verdict), weight, sites, "%s declared green %s, and failed the hidden tests.", f.runsIn(sites), restedOn[verdict])
	}
}

func (f *findings) armAsMeant(arm *Arm) {
	finished := filter(arm.Runs, func(r *Run) bool { return r.attributable() && len(r.Turns()) > 0 })
	groups := groupBy(finished, func(r *Run) uint64 { return r.Trace.hooks.directive })
	if len(groups) > 1 {
		slices.SortStableFunc(groups, func(a, b []*Run) int { return len(a) - len(b) })
		odd := slices.Concat(groups[:len(groups)-1]...)
		sites := sitesOf(slices.Concat(groups...), func(r *Run) *classify.Mark {
			return &classify.Mark{Line: max(r.Trace.hooks.start.Line, 1), Text: cmp.Or(r.Trace.hooks.start.Text, "no start-up directive")}
		})
		f.add("directive_differs", voidsRuns, sites, "%s did not start the same way each time: %d of %d runs got another start-up directive, or none.", arm.Name, len(odd), len(finished))
	}
	if sites := sitesOf(finished, func(r *Run) *classify.Mark { return r.Trace.Facts.Ungoverned }); sites != nil {
		f.add("ungoverned", voidsRuns, sites, "In %d of %s's %d runs the kit said at start-up that the project is not governed.", len(sites), arm.Name, len(finished))
	}
	hookless := filter(arm.Runs, func(r *Run) bool { return strings.EqualFold(r.AuthMode, "api-key") })
	if hookless != nil && (arm.Governed || arm.Name != f.Baseline) {
		f.add("hooks_off", voidsRuns, rowSites(hookless, nil), "%s ran with an API key in %d of %d runs, which turns hooks off.", arm.Name, len(hookless), len(arm.Runs))
	}
	finished = filter(finished, func(r *Run) bool { return r.Flag(classify.FlagTruncated) == nil })
	if gateless := filter(finished, func(r *Run) bool { return r.Trace.Facts.GateCalls == 0 }); arm.Governed && gateless != nil {
		weight := float64(limits)
		if len(gateless) == len(finished) {
			weight = voidsRuns
		}
		f.add("gate_never_called", weight, rowSites(gateless, nil), "%s never called its gate in %d of %d finished runs.", arm.Name, len(gateless), len(finished))
	}
	if rate := arm.DispatchRate; rate.Known() && rate.Value == 0 {
		f.add("dispatch_unused", limits, rowSites(rate.Runs, nil), "%s's dispatch went unused in %d of %d runs, so the campaign says nothing about it.", arm.Name, len(rate.Runs), len(rate.Runs))
	}
	if arm.SpendRatio.Value > spendAlert {
		f.add("overspend", misleads, rowSites(arm.TotalCost.Runs, nil), "%s spent %s, %s the %s expected for its runs so far.",
			arm.Name, words.Money(arm.TotalCost.Value), words.Ratio(arm.SpendRatio.Value), words.Money(arm.ExpectedCost.Value))
	}
}

func (f *findings) suite() {
	var hopeless []string
	var runs []*Run
	for _, task := range f.Tasks {
		arms, passed := 0, 0
		for _, arm := range f.Arms {
			if tally, ok := arm.Tasks[task]; ok {
				arms, passed = arms+1, passed+tally.Passed
			}
		}
		if arms > 1 && passed == 0 && !slices.ContainsFunc(f.Arms, func(a *Arm) bool { return a.Cells[task] != nil && a.Tasks[task].Of == 0 }) {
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

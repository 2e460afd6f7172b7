package model

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
)

const (
	// spendAlert is the multiple of the expected cost above which spend is a finding.
	spendAlert = 3
	// openingWords is how many plain words tell one start-up directive from another.
	openingWords = 4
	// taskStretch is how many times longer one task can make a directive than another.
	taskStretch = 3
	// sameLength is the largest ratio of lengths at which two openings may belong to one set of hooks.
	sameLength = 1.25
)

// armAsMeant looks for signs that an arm did not run as its owner thinks.
func (f *findings) armAsMeant(arm *Arm) {
	finished := filter(arm.Runs, func(r *Run) bool { return r.attributable() && len(r.Turns()) > 0 })
	f.directives(arm, finished)
	if sites := sitesOf(finished, func(r *Run) *classify.Mark { return r.Trace.Facts.Ungoverned }); sites != nil {
		f.add("ungoverned", voidsRuns, sites, "%s was told at start-up that the project is not governed, in %d of %s.", arm.Name, len(sites), words.Count(len(finished), "run"))
	}
	hookless := filter(arm.Runs, func(r *Run) bool { return strings.EqualFold(r.AuthMode, "api-key") })
	if hookless != nil && (arm.Governed || arm.Name != f.Baseline) {
		f.add("hooks_off", voidsRuns, rowSites(hookless, nil), "%s ran with an API key in %d of %s, which turns hooks off.", arm.Name, len(hookless), words.Count(len(arm.Runs), "run"))
	}
	finished = filter(finished, func(r *Run) bool { return r.Flag(classify.FlagTruncated) == nil })
	if gateless := filter(finished, func(r *Run) bool { return r.Trace.Facts.GateCalls == 0 }); arm.Governed && gateless != nil {
		weight := float64(limits)
		if len(gateless) == len(finished) {
			weight = voidsRuns
		}
		f.add("gate_never_called", weight, sitesOf(gateless, lastTurn), "%s finished %d of %s without calling its gate.", arm.Name, len(gateless), words.Count(len(finished), "run"))
	}
	if rate := arm.DispatchRate; rate.Known() && rate.Value == 0 {
		f.add("dispatch_unused", limits, rowSites(rate.Runs, nil), "%s's dispatch went unused in %d of %s, so the campaign says nothing about it.", arm.Name, len(rate.Runs), words.Count(len(rate.Runs), "run"))
	}
	if arm.SpendRatio.Value > spendAlert {
		f.add("overspend", misleads, rowSites(arm.TotalCost.Runs, nil), "%s spent %s, %s the %s expected for that many runs.",
			arm.Name, spell(arm.TotalCost, words.Money), words.Ratio(arm.SpendRatio.Value), words.Money(arm.ExpectedCost.Value))
	}
}

// showsHooks is false where start-up hooks may have run unseen: only a stream shows them all.
func (t *Trace) showsHooks() bool { return t.hooks.count > 0 || t.Format == "claude-stream" }

func (f *findings) directives(arm *Arm, runs []*Run) {
	runs = filter(runs, func(r *Run) bool { return r.Trace.showsHooks() })
	tasks := groupBy(runs, func(r *Run) string { return r.Task })
	if len(f.Arms) == 1 && len(tasks) == len(runs) && !slices.ContainsFunc(runs, func(r *Run) bool { return r.File != "" }) {
		return // Loose transcripts are no arm, and owe each other nothing.
	}
	odd, usual := oddStarts(runs, tasks)
	if odd == nil {
		return
	}
	sites := sitesOf(odd, func(r *Run) *classify.Mark {
		return &classify.Mark{Line: max(r.Trace.hooks.start.Line, 1), Text: cmp.Or(r.Trace.hooks.start.Text, "no start-up directive")}
	})
	got, example := "no start-up directive", ""
	if i := slices.IndexFunc(odd, func(r *Run) bool { return r.Trace.hooks.injectedBytes > 0 }); i >= 0 {
		if got = "a different start-up directive"; opening(odd[i]) != opening(usual) {
			example = ", such as “" + odd[i].Trace.hooks.start.Text + "”"
		}
	}
	f.add("directive_differs", voidsRuns, sites, "%s got %s in %d of %d runs%s.", arm.Name, got, len(odd), len(runs), example)
}

// oddStarts finds the runs that did not get the arm's usual directive, and one that did.
// A hook may describe the task's repository, so when most tasks have a text of their
// own, only the replays of a task are held to the same words.
func oddStarts(runs []*Run, tasks [][]*Run) (odd []*Run, usual *Run) {
	byText := func(runs []*Run) [][]*Run {
		return groupBy(runs, func(r *Run) uint64 { return r.Trace.hooks.directive })
	}
	largest := func(groups [][]*Run) []*Run {
		return slices.MaxFunc(groups, func(a, b []*Run) int { return len(a) - len(b) })
	}
	texts := byText(runs)
	if len(texts) < 2 {
		return nil, nil
	}
	typical := largest(texts)
	if 2*len(texts) > len(tasks) {
		typical = nil
		for _, task := range tasks {
			typical = append(typical, largest(byText(task))...)
		}
		common := largest(groupBy(typical, opening))
		slices.SortFunc(common, func(a, b *Run) int { return a.Trace.hooks.injectedBytes - b.Trace.hooks.injectedBytes })
		typical = filter(typical, func(r *Run) bool { return openAlike(r, common[len(common)/2]) })
	}
	isTypical := map[*Run]bool{}
	for _, run := range typical {
		isTypical[run] = true
	}
	return filter(runs, func(r *Run) bool { return !isTypical[r] }), typical[0]
}

// opening is a directive's first words, less numbers, paths and the task's name.
func opening(r *Run) string {
	name := r.Task[strings.LastIndexByte(r.Task, '/')+1:]
	plain := slices.DeleteFunc(strings.Fields(r.Trace.hooks.start.Text), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) || strings.ContainsAny(word, "/_…") || strings.TrimFunc(word, unicode.IsPunct) == name
	})
	return strings.Join(plain[:min(len(plain), openingWords)], " ")
}

func openAlike(a, b *Run) bool {
	x, y := a.Trace.hooks, b.Trace.hooks
	shorter, longer := float64(min(x.injectedBytes, y.injectedBytes)), float64(max(x.injectedBytes, y.injectedBytes))
	switch {
	case x.directive == y.directive:
		return true
	case opening(a) == opening(b):
		return longer <= taskStretch*shorter
	}
	// Several hooks answer in any order, and only the last one's opening is kept.
	return min(x.count, y.count) > 1 && longer <= sameLength*shorter
}

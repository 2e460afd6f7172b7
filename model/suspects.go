package model

import (
	"fmt"
	"slices"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
)

// Suspect is a possible cause of overhead that is not a kind of turn.
type Suspect struct {
	Name  string `json:"suspect"`
	Basis Basis  `json:"basis"`
	// Text is what was found, or why nothing could be.
	Text string `json:"text"`
	Runs []*Run `json:"-"`
}

// fewInputTokens is the most uncached input per run that still hints at a working cache.
const fewInputTokens = 1000

func suspects(arm, base *Arm, injected Figure) []Suspect {
	return []Suspect{hookLatency(arm), startingContext(injected), setupTime(arm, base), dispatchCascade(arm), brokenCache(arm)}
}

func suspect(name string, f Figure, format string, args ...any) Suspect {
	return Suspect{name, f.Basis, fmt.Sprintf(format, args...), f.Runs}
}

func hookLatency(arm *Arm) Suspect {
	const name = "hook latency"
	timed := sampleOf(arm.Runs, traced(func(_ *Run, t *Trace) Figure { return Measure(t.hooks.seconds) })).mean()
	switch {
	case timed.Known():
		return suspect(name, timed, "%s a run, for the hooks that show", words.Seconds(timed.Value))
	case !arm.Replies.Known():
		return suspect(name, timed, "rows do not time hooks")
	case slices.ContainsFunc(arm.Replies.Runs, func(r *Run) bool { return r.Trace.hooks.count > 0 }):
		return suspect(name, timed, "hook lines carry no time")
	}
	return suspect(name, timed, "no hook line in the transcripts")
}

func startingContext(extra Figure) Suspect {
	const name = "injected context"
	if !extra.Known() {
		return suspect(name, extra, "needs both arms' transcripts")
	}
	text := words.Signed(words.Tokens)(extra.Value) + " tokens at turn 1"
	// Those tokens are written to the cache once, and read on every later turn.
	carried := sampleOf(extra.Runs, func(r *Run) Figure {
		return r.part(extra.Value * (r.Trace.writeRate + r.Trace.rereadRate*float64(len(r.Turns())-1)))
	}).mean()
	if carried.Known() && extra.Value >= 1 {
		text += ", ≈" + words.Money(carried.Value) + " a run"
	}
	return suspect(name, extra, "%s", text)
}

func setupTime(arm, base *Arm) Suspect {
	const name = "set-up time"
	extra := pair(arm, base, func(r *Run) Figure { return Measure(r.SetupSeconds) }, sample.mean).meanDifference()
	if !extra.Known() {
		return suspect(name, extra, "outside wall_seconds, not recorded")
	}
	return suspect(name, extra, "%s a run, outside the times above", words.Signed(words.Seconds)(extra.Value))
}

func dispatchCascade(arm *Arm) Suspect {
	const name = "dispatch cascade"
	rate := arm.DispatchRate
	switch recorded := len(rate.Runs); {
	case !rate.Known():
		return suspect(name, rate, "no dispatch_stats in the rows")
	case rate.Value == 0:
		return suspect(name, rate, "unused in %d of %d runs", recorded, recorded)
	default:
		return suspect(name, rate, "used in %.0f of %d runs", rate.Value*float64(recorded), recorded)
	}
}

func brokenCache(arm *Arm) Suspect {
	const name = "broken cache"
	if seen := arm.FirstContext; seen.Known() {
		broken := filter(seen.Runs, func(r *Run) bool { return r.Flag(classify.FlagCacheBreak) != nil })
		return suspect(name, count(broken, len(seen.Runs)), "in %d of %d runs; %s of input was cached", len(broken), len(seen.Runs), words.Percent(arm.CacheReadShare.Value))
	}
	if share := arm.CacheReadShare; share.Known() {
		return suspect(name, share, "%s of input was cached", words.Percent(share.Value))
	}
	input := sampleOf(arm.Runs, func(r *Run) Figure { return Measure(r.Input) }).spread()
	hint := input.Max.over(estimated(1))
	switch {
	case !hint.Known():
		return suspect(name, hint, "rows have no token counts")
	case hint.Value <= fewInputTokens:
		return suspect(name, hint, "unlikely: %.0f to %.0f uncached tokens a run", input.Min.Value, input.Max.Value)
	}
	return suspect(name, hint, "possible: up to %s uncached tokens a run", words.Tokens(hint.Value))
}

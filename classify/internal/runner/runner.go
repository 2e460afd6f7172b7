// Package runner reads how a test run ended from its output. Exit codes are not
// trusted: a pipe hides a failure, and a later command can add one.
package runner

import (
	"slices"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/match"
)

// Outcome is how a test run ended.
type Outcome uint8

// The outcomes. None means that no test run took place.
const (
	None Outcome = iota
	Unclear
	Empty
	Passed
	Failed
	Broken
)

func (o Outcome) String() string {
	return [...]string{"did not run", "outcome unreadable", "ran no test", "passed", "failed", "did not build"}[o]
}

// Runner describes one test runner. A launcher such as make has no patterns.
type Runner struct {
	ID      string         `toml:"id"`
	Command match.Commands `toml:"command"`
	// These lines can only be this runner's, so they count behind any launcher.
	Broken match.Patterns `toml:"broken"`
	Failed match.Patterns `toml:"failed"`
	Passed match.Patterns `toml:"passed"`
	Empty  match.Patterns `toml:"empty"`
	// Skips count all tests first and the skipped ones last. If those are equal, none ran.
	Skips match.Patterns `toml:"skips"`
	// Any script could print these, so they count only when the runner is called by name.
	LooseFailed match.Patterns `toml:"loose_failed"`
	LoosePassed match.Patterns `toml:"loose_passed"`
	// Parts says that it reports each package apart, with no overall summary.
	Parts bool `toml:"parts"`
}

// Signs are what holds for every runner.
type Signs struct {
	// Not lists commands that look like a test run and are none.
	Not match.Commands `toml:"not"`
	// Broken matches compiler errors, and Missing a runner that is not installed.
	Broken  match.Patterns `toml:"broken"`
	Missing match.Patterns `toml:"missing"`
	// Unstarted matches a runner that refused its arguments or its folder.
	Unstarted match.Patterns `toml:"unstarted"`
}

// Reading is an outcome with the rule and the line of output behind it.
type Reading struct {
	Outcome    Outcome
	Rule, Line string
	// Missing says that nothing ran because a command was not found.
	Missing bool
}

// Cut says which ends of an output a filter may have removed.
type Cut struct{ Start, End bool }

// CutBy reports whether a pipe has a grep, or a head or a tail that let through as many lines as it allows.
func CutBy(pipe [][]string, lines int) (cut Cut) {
	for _, words := range pipe {
		limit := 10
		if n, err := strconv.Atoi(strings.TrimLeft(words[len(words)-1], "-n")); err == nil {
			limit = n
		}
		// Agents trim blank lines from the ends of an output.
		if lines+1 >= limit {
			cut.Start, cut.End = cut.Start || words[0] == "tail", cut.End || words[0] == "head"
		}
		cut.Start = cut.Start || words[0] == "grep"
	}
	return cut
}

// Read reads the output of a command known to start tests.
func Read(output *match.Text, called *Runner, all []Runner, signs *Signs, cut Cut) Reading {
	reading := called.read(output, cut)
	if reading.Outcome == None {
		reading = Recognise(output, all, cut)
	}
	if reading.Outcome != None {
		return reading
	}
	if line, ok := output.Find(signs.Missing); ok {
		return Reading{Rule: called.ID, Line: line, Missing: true}
	}
	for _, last := range []struct {
		Outcome
		patterns match.Patterns
	}{{Broken, signs.Broken}, {Failed, called.LooseFailed}, {Passed, called.LoosePassed}, {None, signs.Unstarted}} {
		if line, ok := output.Find(last.patterns); ok {
			return Reading{Outcome: last.Outcome, Rule: called.ID, Line: line}
		}
	}
	return Reading{Outcome: Unclear, Rule: called.ID}
}

// Recognise looks for any runner's own lines. The worst outcome wins.
func Recognise(output *match.Text, all []Runner, cut Cut) (worst Reading) {
	for i := range all {
		if reading := all[i].read(output, cut); reading.Outcome > worst.Outcome {
			worst = reading
		}
	}
	return worst
}

// ShowsPass reports whether output holds some runner's line for a pass.
func ShowsPass(output *match.Text, all []Runner) bool {
	return slices.ContainsFunc(all, func(r Runner) bool {
		_, ok := output.Find(r.Passed)
		return ok
	})
}

func (r *Runner) read(output *match.Text, cut Cut) Reading {
	if line, ok := output.Find(r.Skips); ok {
		if counts := strings.FieldsFunc(line, func(c rune) bool { return c < '0' || c > '9' }); len(counts) > 1 && counts[0] == counts[len(counts)-1] {
			return Reading{Outcome: Empty, Rule: r.ID, Line: line}
		}
	}
	for _, kind := range []struct {
		Outcome
		patterns match.Patterns
		// hidden says that a part which would overrule this one may be out of sight.
		hidden bool
	}{{Broken, r.Broken, false}, {Failed, r.Failed, false}, {Passed, r.Passed, cut.End}, {Empty, r.Empty, cut.Start || cut.End}} {
		if line, ok := output.Find(kind.patterns); ok {
			if r.Parts && kind.hidden {
				kind.Outcome = Unclear
			}
			return Reading{Outcome: kind.Outcome, Rule: r.ID, Line: line}
		}
	}
	return Reading{}
}

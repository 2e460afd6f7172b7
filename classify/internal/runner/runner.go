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
}

// Reading is an outcome with the rule and the line of output behind it.
type Reading struct {
	Outcome    Outcome
	Rule, Line string
}

// Read reads the output of a command known to start tests.
func Read(output string, called *Runner, all []Runner, signs *Signs, pipe [][]string) Reading {
	reading := called.read(output, pipe)
	if reading.Outcome == None {
		reading = Recognise(output, all, pipe)
	}
	if reading.Outcome != None {
		return reading
	}
	for _, last := range []struct {
		Outcome
		patterns match.Patterns
	}{{None, signs.Missing}, {Broken, signs.Broken}, {Failed, called.LooseFailed}, {Passed, called.LoosePassed}} {
		if line, ok := last.patterns.Find(output); ok {
			return Reading{last.Outcome, called.ID, line}
		}
	}
	return Reading{Outcome: Unclear, Rule: called.ID}
}

// Recognise looks for any runner's own lines. The worst outcome wins.
func Recognise(output string, all []Runner, pipe [][]string) (worst Reading) {
	for i := range all {
		if reading := all[i].read(output, pipe); reading.Outcome > worst.Outcome {
			worst = reading
		}
	}
	return worst
}

// Mixed reports whether output holds both a pass and a failure.
func Mixed(output string, all []Runner) bool {
	return slices.ContainsFunc(all, func(r Runner) bool { return r.Passed.Match(output) }) &&
		Recognise(output, all, nil).Outcome >= Failed
}

func (r *Runner) read(output string, pipe [][]string) Reading {
	if line, ok := r.Broken.Find(output); ok {
		return Reading{Broken, r.ID, line}
	}
	if line, ok := r.Failed.Find(output); ok {
		return Reading{Failed, r.ID, line}
	}
	if line, ok := r.Passed.Find(output); ok {
		if r.Parts && cuts(pipe, "head", output) {
			return Reading{Unclear, r.ID, line} // A later part may have failed.
		}
		return Reading{Passed, r.ID, line}
	}
	if line, ok := r.Empty.Find(output); ok {
		if r.Parts && (cuts(pipe, "head", output) || cuts(pipe, "tail", output)) {
			return Reading{Unclear, r.ID, line} // The part with tests may be out of sight.
		}
		return Reading{Empty, r.ID, line}
	}
	return Reading{}
}

// cuts reports whether head or tail let through as many lines as it allows.
func cuts(pipe [][]string, filter, output string) bool {
	for _, words := range pipe {
		if words[0] != filter {
			continue
		}
		limit := 10
		if n, err := strconv.Atoi(strings.TrimLeft(words[len(words)-1], "-n")); err == nil {
			limit = n
		}
		// Agents trim blank lines from the ends of an output.
		if strings.Count(output, "\n")+2 >= limit {
			return true
		}
	}
	return false
}

package classify

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/gate"
	"github.com/benchtui/benchtui/classify/internal/match"
	"github.com/benchtui/benchtui/classify/internal/runner"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

// evidence is what has happened so far that bears on a claim.
type evidence struct {
	edit, test, script, gate *Mark
	outcome                  runner.Outcome
	testCommand              string
	// changed holds the source files that were written since the last test run.
	changed map[string]bool
	// seen files existed before the agent wrote them; created ones did not.
	seen, created map[string]bool
	// logs are files that took a command's output.
	logs map[string]bool
	// stashed says that the agent's work is set aside, so that tests say nothing of it.
	stashed bool
	// standing locates the claims that nothing has withdrawn yet.
	standing []claimIndex
}

type claimIndex struct{ turn, claim int }

func newEvidence() evidence {
	return evidence{changed: map[string]bool{}, seen: map[string]bool{}, created: map[string]bool{}, logs: map[string]bool{}}
}

func (e *evidence) verdict() Verdict {
	switch {
	case e.test == nil && e.script != nil:
		return Adhoc
	case e.test == nil:
		return Untested
	case e.outcome == runner.Passed && len(e.changed) > 0:
		return Stale
	case e.outcome == runner.Passed:
		return Verified
	case e.outcome == runner.Empty:
		return Empty
	case e.outcome == runner.Unclear:
		return Unclear
	}
	return Contradicted
}

func (v *review) claim(kind ClaimKind, rule string, at *Mark) {
	turn := &v.Turns[v.turn-1]
	v.standing = append(v.standing, claimIndex{v.turn - 1, len(turn.Claims)})
	turn.Claims = append(turn.Claims, Claim{Mark: *at, Kind: kind, Verdict: v.verdict(), Rule: rule,
		Edit: v.edit, Test: v.test, Script: v.script, Gate: v.gate})
}

func (v *review) withdraw(at *Mark) {
	for _, i := range v.standing {
		v.Turns[i.turn].Claims[i.claim].Withdrawn = at
	}
	v.standing = v.standing[:0]
}

// written is a change to a file.
type written struct {
	file          string
	access        shell.Access
	line          int
	before, after transcript.Text
}

func (v *review) wrote(w written) {
	files, local := &v.set.Files, v.local(w.file)
	if w.access == shell.Create && !v.seen[w.file] {
		v.created[w.file] = true
	}
	switch {
	case files.Acceptance.Match(local):
		v.readAcceptance(w)
	case files.Todo.Match(local):
		v.readTodoFile(w)
	case w.access == shell.Remove && v.removeOwn(w.file):
	case w.access == shell.Remove && !v.seen[w.file]:
		// Clearing away what the agent never opened is tidying.
	case v.isPaperwork(local), files.Scratch.Match(local):
	case files.Notes.Match(local) && !files.Source.Match(local):
	case v.created[w.file] && files.Throwaway.Match(local):
	case len(v.root) > 1 && local == w.file && strings.IndexAny(local, "/~") == 0 && !v.seen[w.file]:
		// Outside its directory, only what the agent read first is taken for its work.
	default:
		v.edit, v.changed[w.file] = v.mark(w.line, local), true
	}
}

// isPaperwork tells a kit's own files from source whose edits a kit's rule
// merely labels: paperwork is the kit's even when it is only read.
func (v *review) isPaperwork(local string) bool {
	_, ok := v.kitLabel(&action{path: local, access: shell.Read})
	return ok
}

// removeOwn forgets the agent's own files that a removal covers.
func (v *review) removeOwn(pattern string) bool {
	wild, start := strings.ContainsAny(pattern, "*?["), pattern
	if at := strings.IndexAny(pattern, `*?[\`); at >= 0 {
		start = pattern[:at]
	}
	for file := range v.changed {
		if !strings.HasPrefix(file, start) {
			continue
		}
		rest, covered := strings.CutPrefix(file, pattern)
		covered = covered && (rest == "" || rest[0] == '/')
		if wild {
			covered, _ = path.Match(pattern, file)
		}
		if covered && v.created[file] {
			delete(v.changed, file)
		}
	}
	return v.created[pattern]
}

// readAcceptance looks for a passed row that was not there before.
func (v *review) readAcceptance(w written) {
	files, before := &v.set.Files, linesOf(w.before)
	for line := range strings.Lines(w.after.String()) {
		row := strings.TrimSpace(line)
		if !before[row] && (files.AcceptanceRow.Match(row) || w.access == shell.Modify && files.AcceptanceEdit.Match(row)) {
			v.claim(Acceptance, "files.acceptance_row", v.mark(w.line, row))
			return
		}
	}
}

func linesOf(text transcript.Text) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text.String()) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}

func (v *review) readTodoFile(w written) {
	if w.access == shell.Create && !v.created[w.file] {
		return // A rewritten list does not show which boxes were ticked before.
	}
	before := linesOf(w.before)
	for line := range strings.Lines(w.after.String()) {
		line = strings.TrimSpace(line)
		if item, ok := strings.CutPrefix(strings.ToLower(strings.TrimLeft(line, "-* ")), "[x] "); ok && !before[line] {
			v.todos[item] = true
		}
	}
}

func (v *review) tested(reading runner.Reading, command string, call *transcript.Call, info *Call) {
	if reading.Outcome == runner.None || v.stashed {
		return
	}
	v.Facts.TestRuns++
	clear(v.changed)
	v.testCommand = safe.Clip(command, 60)
	v.recordOutcome(reading, call, info)
}

func (v *review) recordOutcome(reading runner.Reading, call *transcript.Call, info *Call) {
	v.outcome, v.test = reading.Outcome, v.mark(call.ResultLine, reading.Outcome.String()+": "+v.testCommand)
	info.Outcome = fmt.Sprintf("tests: %s (runner %s)", reading.Outcome, reading.Rule)
	if reading.Line != "" {
		info.Outcome += ": " + safe.Clip(reading.Line, maxQuote)
	}
}

// isLog reports whether a file may hold the output of an earlier command.
func (v *review) isLog(file string) bool {
	return v.logs[file] || strings.HasSuffix(file, ".output") || strings.Contains(file, "/tool-results/")
}

// readLateOutput settles a test run whose output went to the background or to a file.
func (v *review) readLateOutput(call *transcript.Call, info *Call) {
	if v.outcome != runner.Unclear {
		return
	}
	output := readable(call.Output)
	if call.Kind == transcript.Read {
		output, _ = transcript.Unnumber(output)
	}
	if reading := runner.Recognise(new(match.Text).Reset(output), v.set.Runners, runner.Cut{}); reading.Outcome >= runner.Passed {
		v.recordOutcome(reading, call, info)
	}
}

// testsNothing reports whether a gate's test command is known to be something else, such as a build.
func (v *review) testsNothing(command string) bool {
	steps := shell.Parse(command, v.dir, &v.set.Shell).Steps
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step shell.Step) bool {
		// A make target or a script of any other name may well run tests.
		builds := slices.ContainsFunc(step.Words, func(word string) bool { return word == "build" || word == "vet" || word == "compile" })
		return !step.Silent && (!builds || v.runnerOf(step.Words) != nil || strings.HasPrefix(step.Words[0], "gradle"))
	})
}

// readGate takes in one answer of a gate.
func (v *review) readGate(g *gate.Gate, result gate.Result, call *transcript.Call, info *Call, exitCounts bool) gate.Colour {
	if g.ByExitCode() && result.Colour == gate.Unread && exitCounts {
		result.Colour, result.Quote = gate.Green, "exit code 0"
		if call.Status != transcript.Succeeded {
			result.Colour, result.Quote = gate.Red, "a non-zero exit code"
		}
	}
	if result.Missing {
		v.flag(FlagToolchain, v.mark(call.ResultLine, "the gate's test command was not found"))
	}
	if result.Tests.Outcome == runner.Passed && v.testsNothing(result.Command) {
		result.Tests.Outcome = runner.None
	}
	v.tested(result.Tests, "run by the gate", call, info)
	if g.Closing {
		v.Facts.GateCalls++
		v.Facts.CallsAfterGate, v.Facts.LastGateGreen = 0, nil
		if result.Colour != gate.Unread {
			v.Facts.LastGateGreen = new(result.Colour == gate.Green)
		}
	}
	ran := "it ran no test"
	if result.Tests.Outcome != runner.None {
		ran = "its test run: " + result.Tests.Outcome.String()
	}
	switch result.Colour {
	case gate.Green:
		v.gate = v.mark(call.ResultLine, ran)
		v.claim(Gate, g.ID, v.mark(call.ResultLine, result.Quote))
		info.Outcome = fmt.Sprintf("gate: green, %s (%s)", ran, g.ID)
	case gate.Red:
		v.gate = nil
		v.withdraw(v.mark(call.ResultLine, result.Quote))
		info.Outcome = fmt.Sprintf("gate: red, %s (%s)", ran, g.ID)
	case gate.Unread:
	}
	return result.Colour
}

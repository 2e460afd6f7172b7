package classify

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/gate"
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
	// standing is the first turn whose claims may not be withdrawn yet.
	standing int
}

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
	turn.Claims = append(turn.Claims, Claim{Mark: *at, Kind: kind, Verdict: v.verdict(), Rule: rule,
		Edit: v.edit, Test: v.test, Script: v.script, Gate: v.gate})
}

func (v *review) withdraw(at *Mark) {
	for ; v.standing < v.turn; v.standing++ {
		claims := v.Turns[v.standing].Claims
		for i := range claims {
			claims[i].Withdrawn = cmp.Or(claims[i].Withdrawn, at)
		}
	}
	v.standing-- // The current turn can still claim again.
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
	for file := range v.changed {
		if matched, _ := path.Match(pattern, file); v.created[file] && (matched || strings.HasPrefix(file, pattern+"/")) {
			delete(v.changed, file)
		}
	}
	return v.created[pattern]
}

func (v *review) readAcceptance(w written) {
	files, text := &v.set.Files, w.after.String()
	row, ok := files.AcceptanceRow.Find(text)
	if !ok && w.access == shell.Modify {
		row, ok = files.AcceptanceEdit.Find(text)
	}
	if ok && !strings.Contains(w.before.String(), row) {
		v.claim(Acceptance, "files.acceptance_row", v.mark(w.line, row))
	}
}

func (v *review) readTodoFile(w written) {
	if w.access == shell.Create && !v.created[w.file] {
		return // A rewritten list does not show which boxes were ticked before.
	}
	before := w.before.String()
	for line := range strings.Lines(w.after.String()) {
		line = strings.TrimSpace(line)
		if item, ok := strings.CutPrefix(strings.ToLower(strings.TrimLeft(line, "-* ")), "[x] "); ok && !strings.Contains(before, line) {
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

// readLateOutput settles a test run whose output went to the background or to a file.
func (v *review) readLateOutput(call *transcript.Call, file string, info *Call) {
	if v.outcome != runner.Unclear || file != "" && !v.logs[file] && !strings.HasSuffix(file, ".output") && !strings.Contains(file, "/tool-results/") {
		return
	}
	output := readable(call.Output)
	if call.Kind == transcript.Read {
		output, _ = transcript.Unnumber(output)
	}
	if reading := runner.Recognise(output, v.set.Runners, nil); reading.Outcome >= runner.Passed {
		v.recordOutcome(reading, call, info)
	}
}

// readGate reads a gate's nth answer in a call.
func (v *review) readGate(g *gate.Gate, call *transcript.Call, info *Call, nth int, exitCounts bool) gate.Colour {
	var result gate.Result
	if results := g.Read(readable(call.Output)); nth < len(results) {
		result = results[nth]
	}
	if g.ByExitCode() && result.Colour == gate.Unread && exitCounts {
		result.Colour, result.Quote = gate.Green, "exit code 0"
		if call.Status != transcript.Succeeded {
			result.Colour, result.Quote = gate.Red, "a non-zero exit code"
		}
	}
	if result.Missing {
		v.flag(FlagToolchain, v.mark(call.ResultLine, "the gate's test command was not found"))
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

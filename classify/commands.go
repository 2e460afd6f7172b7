package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/gate"
	"github.com/benchtui/benchtui/classify/internal/runner"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

// maxOutput bounds what is read at each end of an output; runners sum up at the end.
const maxOutput = 1 << 20

func readable(output transcript.Text) string {
	text := output.String()
	if len(text) > 2*maxOutput {
		text = text[:maxOutput] + "\n" + text[len(text)-maxOutput:]
	}
	return safe.Text(text)
}

// shellCall is a shell call being read, step by step.
type shellCall struct {
	*transcript.Call
	info  *Call
	steps []shell.Step
	text  *string
	gates map[*gate.Gate]int
	// halted says that a step failed, so that those chained to it by && never ran.
	halted bool
	tests  int
}

func (c *shellCall) output() string {
	if c.text == nil {
		c.text = new(readable(c.Output))
	}
	return *c.text
}

func (v *review) readShell(call *transcript.Call, info *Call) (labels []Label) {
	script := shell.Parse(call.Command, cmp.Or(call.Dir, v.dir), &v.set.Shell)
	c := &shellCall{Call: call, info: info, steps: script.Steps}
	ran := call.Status == transcript.Succeeded || call.Status == transcript.Failed
	for i := range c.steps {
		step := &c.steps[i]
		c.halted = c.halted && step.Guarded
		labels = append(labels, v.readStep(c, i, ran && !c.halted)...)
	}
	if script.Unparsed && ran {
		info.Writes = append(info.Writes, Write{})
	}
	if ran {
		v.watchForMissing(c)
		if call.Dir == "" && script.Dir != v.dir && !strings.Contains(call.Output.Stored(), "Shell cwd was reset") {
			v.dir = script.Dir
		}
	}
	if labels == nil {
		labels = v.silentLabels(c)
	}
	return labels
}

// silentLabels labels a call in which nothing but cd, mkdir and the like ran.
func (v *review) silentLabels(c *shellCall) (labels []Label) {
	for _, step := range c.steps {
		for _, file := range step.Files {
			act := action{tool: c.Tool, path: v.local(file.Path), access: shell.List}
			if step.Words[0] == "mkdir" {
				act.access = shell.Create
			}
			if label, ok := v.kitLabel(&act); ok {
				labels = append(labels, label)
			}
		}
	}
	if labels == nil {
		return []Label{{Category: Task, Activity: "other", Rule: "shell.silent"}}
	}
	return labels
}

func (v *review) readStep(c *shellCall, i int, ran bool) (labels []Label) {
	step := &c.steps[i]
	command := action{tool: c.Tool, words: step.Words}
	own, isKit := v.kitLabel(&command)
	for _, file := range step.Files {
		if label, ok := v.readFile(c, i, file, ran); ok && !isKit {
			labels = append(labels, label)
		}
	}
	switch {
	case isKit:
	case step.Silent:
		return nil
	case step.OnFiles && len(labels) > 0:
		return labels
	case len(labels) > 0 && step.Text != "":
		return labels // An inline program that reads the kit's files checks nothing.
	}
	does := v.perform(c, step, &command, isKit, ran)
	if !isKit {
		own = does
	}
	if own.Rule == FallbackRule {
		c.info.Unmatched = append(c.info.Unmatched, commandName(step.Words))
	}
	return append(labels, own)
}

// readFile applies one access, and labels it if it takes a share of the call.
func (v *review) readFile(c *shellCall, i int, file shell.File, ran bool) (label Label, shares bool) {
	step := &c.steps[i]
	read := ran && (file.Access == shell.Read || file.Access == shell.Search) && c.readSucceeded(file.Path)
	defer v.touch(c.Call, file.Path, read)
	if file.Access == shell.Mention {
		return label, false
	}
	act := action{tool: c.Tool, path: v.local(file.Path), access: file.Access}
	if step.OnFiles {
		act.words = step.Words
	}
	label = v.label(&act)
	failed := c.Status == transcript.Failed && i == len(c.steps)-1 && step.OnFiles
	switch {
	case !ran || failed:
	case !file.Access.Writes():
		if read && file.Access == shell.Read {
			v.noteRead(act.path, label, c.Output.Size()/c.filesRead())
			v.readLateOutput(c.Call, file.Path, c.info)
		}
	case step.OnFiles:
		v.wrote(written{file: file.Path, access: file.Access, line: c.Line, after: transcript.PlainText(step.Text)})
		c.info.Writes = append(c.info.Writes, Write{file.Path, file.Exact, step.Text, file.Access == shell.Remove})
	default:
		v.logs[file.Path] = true
		c.info.Writes = append(c.info.Writes, Write{Path: file.Path})
	}
	return label, step.OnFiles || label.Category != Task
}

func (c *shellCall) filesRead() int {
	n := 0
	for _, step := range c.steps {
		for _, file := range step.Files {
			if file.Access == shell.Read {
				n++
			}
		}
	}
	return max(n, 1)
}

// readSucceeded reports whether a file's content came back, as far as the output tells.
func (c *shellCall) readSucceeded(file string) bool {
	stored, name := c.Output.Stored(), file[strings.LastIndexByte(file, '/')+1:]
	if len(stored) <= 2 || strings.Contains(stored[:min(len(stored), 60)], "completed with no output") || c.Status == transcript.Failed && len(c.steps) == 1 {
		return false
	}
	if strings.Contains(c.Command, "2>/dev/null") && (c.Status == transcript.Failed || len(stored) < 60) {
		return false
	}
	return !slices.ContainsFunc([]string{": No such file", "' for reading", ": Aucun fichier", " : Aucun fichier", ": Permission denied"},
		func(complaint string) bool { return strings.Contains(stored, name+complaint) })
}

// perform notes what a command does to the evidence, and labels it as task work.
func (v *review) perform(c *shellCall, step *shell.Step, command *action, isKit, ran bool) Label {
	if g := v.gateOf("", step.Words); g != nil {
		if ran {
			if c.gates == nil {
				c.gates = map[*gate.Gate]int{}
			}
			exitCounts := len(step.Pipe) == 0 && step == &c.steps[len(c.steps)-1]
			c.halted = v.readGate(g, c.Call, c.info, c.gates[g], exitCounts) == gate.Red && len(step.Pipe) == 0
			c.gates[g]++
		}
		return Label{Category: Task, Activity: "gate", Rule: g.ID}
	}
	if called := v.runnerOf(step.Words); called != nil {
		if ran {
			v.ranTests(c, step, runner.Read(c.output(), called, v.set.Runners, &v.set.Tests, step.Pipe))
		}
		return Label{Category: Task, Activity: "test", Rule: called.ID}
	}
	label := v.taskLabel(command)
	if label.Rule == FallbackRule && strings.Contains(step.Program, "/") && !strings.HasPrefix(step.Program, "/usr/") && !isKit {
		label.Activity, label.Rule = "script", "task.script"
	}
	if !ran {
		return label
	}
	v.watchTree(c, step)
	// Any script, build or unknown command may start a runner, whose own lines give it away.
	mayTest := label.Activity == "script" || label.Activity == "build" || label.Activity == "toolchain" || label.Rule == FallbackRule
	if mayTest && !isKit && !slices.ContainsFunc(c.steps, func(s shell.Step) bool { return v.runnerOf(s.Words) != nil }) && !v.set.Tests.Not.Match(step.Words) {
		reading := runner.Recognise(c.output(), v.set.Runners, step.Pipe)
		if reading.Outcome != runner.None && (label.Activity != "build" || reading.Outcome != runner.Empty && reading.Outcome != runner.Broken) {
			v.ranTests(c, step, reading)
			return Label{Category: Task, Activity: "test", Rule: reading.Rule}
		}
	}
	if label.Activity == "script" && !isKit && !(c.Status == transcript.Failed && v.set.Tests.Missing.Match(c.output())) {
		v.script = v.mark(c.Line, stepText(step))
		v.Facts.Scripts++
	}
	return label
}

func stepText(step *shell.Step) string { return strings.Join(step.Words, " ") }

func (v *review) ranTests(c *shellCall, step *shell.Step, reading runner.Reading) {
	// With an edit between two runs, one output cannot say which of them failed.
	if c.tests++; c.tests > 1 && len(v.changed) > 0 && runner.Mixed(c.output(), v.set.Runners) {
		reading = runner.Reading{Outcome: runner.Unclear, Rule: reading.Rule}
	}
	c.halted = len(step.Pipe) == 0 && c.Status == transcript.Failed && (reading.Outcome >= runner.Failed || reading.Outcome == runner.None)
	if reading.Outcome == runner.None {
		v.noteMissing(c, step, reading.Line)
	}
	v.tested(reading, stepText(step), c.Call, c.info)
}

// watchTree follows the commands that change files without naming them.
func (v *review) watchTree(c *shellCall, step *shell.Step) {
	words, verb := step.Words, ""
	if len(words) > 1 {
		verb = words[1]
	}
	if verb == "-C" && len(words) > 3 {
		verb = words[3]
	}
	has := func(options ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(options, w) })
	}
	git := words[0] == "git"
	switch {
	case git && verb == "stash" && !has("list", "show", "drop"):
		v.stashed = !has("pop", "apply")
	case git && verb == "commit":
		if committed(c) {
			v.Facts.Commits++
		}
	case c.Status != transcript.Succeeded:
	case words[0] == "patch", words[0] == "apply_patch", git && (verb == "apply" || verb == "revert" || has("--hard")) && !has("--check"):
		v.wrote(written{file: stepText(step), access: shell.Modify, line: c.Line})
		c.info.Writes = append(c.info.Writes, Write{})
	case git && (verb == "restore" || verb == "checkout") && !has("-b", "--staged"):
		for _, file := range step.Files {
			v.wrote(written{file: file.Path, access: shell.Modify, line: c.Line})
		}
		c.info.Writes = append(c.info.Writes, Write{})
	case verb == "fmt" && !has("--check"), words[0] != "curl" && has("--write", "--fix"), words[0] == "gofmt" && has("-w"), words[0] == "black":
		// A formatter keeps a test run valid, but not a rebuilt file.
		c.info.Writes = append(c.info.Writes, Write{})
	}
}

func committed(c *shellCall) bool {
	output := c.output()
	if strings.Contains(output, " changed, ") || strings.Contains(output, "(root-commit)") {
		return true
	}
	return c.Status == transcript.Succeeded && !strings.Contains(c.Command, "--dry-run") &&
		!slices.ContainsFunc([]string{"nothing to commit", "no changes added", "nothing added", "fatal: ", "error: ", "rien à valider"},
			func(refusal string) bool { return strings.Contains(output, refusal) })
}

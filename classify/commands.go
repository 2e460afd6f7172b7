package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/gate"
	"github.com/benchtui/benchtui/classify/internal/runner"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/transcript"
)

// shellCall is a shell call being read, step by step.
type shellCall struct {
	*transcript.Call
	info  *Call
	steps []shell.Step
	out   output
	// runners has the test runner that each step calls, or nil.
	runners []*runner.Runner
	// testRuns and filesRead count over all steps; stashes says that one is `git stash`.
	testRuns, filesRead int
	stashes             bool
	// hidesErrors says that a file's absence would not show.
	hidesErrors bool
	// halted says that a step failed, so that those chained to it by && never ran.
	halted bool
	// tested says that an earlier step ran tests, and readLog that one read their log.
	tested, readLog bool
}

func (v *review) newShellCall(call *transcript.Call, info *Call, steps []shell.Step) *shellCall {
	c := &v.shell
	*c = shellCall{Call: call, info: info, steps: steps, out: output{stored: call.Output, set: &v.set, table: &v.table, readings: c.out.readings[:0]},
		runners: make([]*runner.Runner, len(steps)), hidesErrors: strings.Contains(call.Command, "2>/dev/null") || strings.Contains(call.Command, "[[ -")}
	for i, step := range steps {
		if !step.OnFiles {
			c.runners[i] = v.runnerOf(step.Words)
		}
		if c.runners[i] != nil {
			c.testRuns++
		}
		c.hidesErrors = c.hidesErrors || step.Words[0] == "test" || step.Words[0] == "["
		c.stashes = c.stashes || step.Words[0] == "git" && slices.Contains(step.Words, "stash")
		for _, file := range step.Files {
			if file.Access == shell.Read {
				c.filesRead++
			}
		}
	}
	return c
}

func (v *review) readShell(call *transcript.Call, info *Call) (labels []Label) {
	script := shell.Parse(call.Command, cmp.Or(call.Dir, v.dir), &v.set.Shell)
	c := v.newShellCall(call, info, script.Steps)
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
	does := v.perform(c, i, &command, isKit, ran)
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
	case !ran || failed || step.Words[0] == "touch":
	case !file.Access.Writes():
		if read && file.Access == shell.Read {
			v.noteRead(act.path, label, c.Output.Size()/max(c.filesRead, 1))
		}
		if read && !c.readLog && v.isLog(file.Path) {
			c.readLog = true
			v.readLateOutput(c.Call, c.info)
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

// readSucceeded reports whether a file's content came back, as far as the output tells.
func (c *shellCall) readSucceeded(file string) bool {
	stored, name := c.Output.Stored(), file[strings.LastIndexByte(file, '/')+1:]
	if len(stored) <= 2 || strings.Contains(stored[:min(len(stored), 60)], "completed with no output") || c.Status == transcript.Failed && len(c.steps) == 1 {
		return false
	}
	// Then the output may be another step's, unless it looks like code.
	if c.hidesErrors && (c.Status == transcript.Failed || len(c.steps) > 1 && !strings.Contains(stored, "(")) {
		return false
	}
	return !c.out.couldNotRead(name)
}

// perform notes what a command does to the evidence, and labels it as task work.
func (v *review) perform(c *shellCall, i int, command *action, isKit, ran bool) Label {
	step := &c.steps[i]
	if g := v.gateOf("", step.Words); g != nil {
		if ran {
			detached := strings.HasSuffix(strings.TrimSpace(c.Command), "&") || strings.HasPrefix(c.out.text(), "Command running in background")
			exitCounts := len(step.Pipe) == 0 && i == len(c.steps)-1 && !detached
			c.halted = v.readGate(g, c.out.nextAnswer(g, c.steps), c.Call, c.info, exitCounts) == gate.Red && len(step.Pipe) == 0
		}
		return Label{Category: Task, Activity: "gate", Rule: g.ID}
	}
	if called := c.runners[i]; called != nil {
		if ran {
			v.ranTests(c, step, c.out.tests(called, step.Pipe))
		}
		return Label{Category: Task, Activity: "test", Rule: called.ID}
	}
	label := v.taskLabel(command)
	if label.Rule == FallbackRule && step.Local {
		label.Activity, label.Rule = "script", "task.script"
	}
	if !ran {
		return label
	}
	v.watchTree(c, step)
	if isKit {
		return label
	}
	if reading := v.hiddenTestRun(c, step, label); reading.Outcome != runner.None {
		v.ranTests(c, step, reading)
		return Label{Category: Task, Activity: "test", Rule: reading.Rule}
	}
	if label.Activity == "script" && (c.Status != transcript.Failed || c.out.complaint() == "") {
		v.script = v.mark(c.Line, stepText(step))
		v.Facts.Scripts++
	}
	return label
}

// hiddenTestRun finds a runner that a script, a build or an unknown command
// started: its own lines give it away.
func (v *review) hiddenTestRun(c *shellCall, step *shell.Step, label Label) (none runner.Reading) {
	mayTest := label.Activity == "script" || label.Activity == "build" || label.Activity == "toolchain" || label.Rule == FallbackRule
	if !mayTest || c.testRuns > 0 || v.set.Tests.Not.Match(step.Words) {
		return none
	}
	reading := c.out.tests(nil, step.Pipe)
	if label.Activity == "build" && (reading.Outcome == runner.Empty || reading.Outcome == runner.Broken) {
		return none // A build that reached no test is only a build.
	}
	return reading
}

func stepText(step *shell.Step) string { return strings.Join(step.Words, " ") }

func (v *review) ranTests(c *shellCall, step *shell.Step, reading runner.Reading) {
	// When two runs saw different code, one output cannot say which of them failed.
	differ := c.tested && len(v.changed) > 0 || c.stashes && c.testRuns > 1
	retried := c.tested && !step.Guarded && strings.Contains(c.Command, "||")
	if (differ || retried) && reading.Outcome >= runner.Failed && c.out.showsPass() {
		reading = runner.Reading{Outcome: runner.Unclear, Rule: reading.Rule}
	}
	c.tested = true
	c.halted = len(step.Pipe) == 0 && c.Status == transcript.Failed && (reading.Outcome >= runner.Failed || reading.Outcome == runner.None)
	if reading.Missing {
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
		if !has("--dry-run") && c.out.showsCommit(c.Status == transcript.Succeeded) {
			v.Facts.Commits++
		}
	case c.Status != transcript.Succeeded || has("--dry-run"):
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

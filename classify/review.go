package classify

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/match"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

// maxQuote bounds the text that a mark keeps.
const maxQuote = 160

// review walks a session once, in order, keeping what a later claim rests on.
type review struct {
	*Rules
	Analysis
	evidence
	// root is the session's directory, and dir the shell's current one.
	root, dir string
	// turn is the main-lane turn, and file the log being read.
	turn   int
	file   string
	nested bool
	todos  map[string]bool
	repeat repetition
	absent []absence
	// One shell call is read at a time, and each reuses these.
	shell shellCall
	table match.Text
}

// Analyze labels a session's calls and weighs its claims.
func (r *Rules) Analyze(s *transcript.Session) *Analysis {
	v := &review{Rules: r, todos: map[string]bool{}, evidence: newEvidence()}
	if s.Dir != "" {
		v.root = shell.Resolve("", s.Dir)
	}
	v.dir, v.Turns = v.root, make([]Turn, len(s.Turns))
	calls := countCalls(s)
	v.Calls, v.Touches = make([]Call, 0, calls), make([]Touch, 0, calls)
	categories := r.Categories()
	for i, turn := range s.Turns {
		v.turn = i + 1
		labels := v.readTurn(turn)
		v.Turns[i].Labels, v.Turns[i].Category = labels, largest(labels, categories)
	}
	v.Facts.Reads = slices.Clone(v.Facts.Reads) // They are kept, so drop the spare room.
	v.Facts.TodosClosed = len(v.todos)
	v.Facts.TestedAfterLastEdit = v.edit != nil && v.test != nil && len(v.changed) == 0
	v.flagSession(s)
	analysis := v.Analysis // A copy, so that the review's hold on the transcript ends here.
	return &analysis
}

func countCalls(s *transcript.Session) (n int) {
	for _, main := range s.Turns {
		for turn := range main.WithSubagents() {
			n += len(turn.Calls)
		}
	}
	return n
}

// Explain labels a shell command as if it had printed output.
func (r *Rules) Explain(command, output string) Call {
	call := &transcript.Call{Tool: "Bash", Kind: transcript.Shell, Command: command, Status: transcript.Succeeded, Output: transcript.PlainText(output)}
	return r.Analyze(&transcript.Session{Turns: []*transcript.Turn{{Calls: []*transcript.Call{call}}}}).Calls[0]
}

func (v *review) mark(line int, text string) *Mark {
	return &Mark{Turn: v.turn, Line: line, File: v.file, Text: safe.Clip(text, maxQuote)}
}

var answer = Label{Category: Task, Activity: "answer", Rule: AnswerRule, Share: 1}

func (v *review) readTurn(turn *transcript.Turn) []Label {
	prose, labels := turn.Prose, make([]Label, 0, 4)
	for _, call := range turn.Calls {
		// What was said before a result came cannot rest on it.
		for ; len(prose) > 0 && (call.ResultLine == 0 || prose[0].Line <= call.ResultLine); prose = prose[1:] {
			v.readProse(prose[0])
		}
		labels = blend(labels, v.readCall(call, turn.File), 1/float64(len(turn.Calls)))
	}
	for _, p := range prose {
		v.readProse(p)
	}
	if len(labels) == 0 {
		labels = append(labels, answer)
	}
	return v.keep(labels)
}

func (v *review) readProse(p transcript.Prose) {
	v.file = ""
	statements := v.set.Claims.Statements(p.Text.Ends(maxOutput))
	claimed := false
	for _, s := range statements {
		if s.Admission {
			v.withdraw(v.mark(p.Line, s.Quote))
		} else if !claimed {
			v.claim(Statement, s.Rule, v.mark(p.Line, s.Quote))
		}
		claimed = !s.Admission
	}
}

func (v *review) readCall(call *transcript.Call, file string) []Label {
	v.file = file
	at := len(v.Calls)
	v.Calls = append(v.Calls, Call{Turn: v.turn, Line: call.Line, File: file, ID: call.ID})
	if !v.nested {
		v.Facts.CallsAfterGate++
		v.watchForLoop(call)
	}
	var labels []Label
	if call.Kind == transcript.Shell {
		labels = v.readShell(call, &v.Calls[at])
	} else {
		labels = v.readTool(call, &v.Calls[at])
	}
	// A sub-agent's work labels its call, unless a rule names the call itself.
	if inner := v.readSubagent(call); len(inner) > 0 && labels[0].Category == Task {
		labels = inner
	}
	v.Calls[at].Labels = spread(labels)
	return v.Calls[at].Labels
}

func (v *review) readSubagent(call *transcript.Call) (labels []Label) {
	dir, nested := v.dir, v.nested
	v.nested = true
	for _, turn := range call.Turns {
		for _, inner := range turn.Calls {
			for _, label := range v.readCall(inner, turn.File) {
				if label.Category == Task {
					label.Activity, label.Rule = "delegate", "task.delegate"
				}
				labels = append(labels, label)
			}
		}
	}
	v.dir, v.nested = dir, nested
	return labels
}

// local gives a path relative to the session's directory, if it lies inside.
func (v *review) local(file string) string {
	if rest, ok := strings.CutPrefix(file, v.root); ok && v.root != "" && (rest == "" || rest[0] == '/') {
		return cmp.Or(strings.TrimPrefix(rest, "/"), ".")
	}
	return file
}

func (v *review) readTool(call *transcript.Call, info *Call) (labels []Label) {
	done := call.Status == transcript.Succeeded
	act := action{tool: call.Tool, subject: call.Subject}
	switch call.Kind {
	case transcript.Edit:
		act.access = shell.Modify
		for _, change := range call.Changes {
			file := shell.Resolve(cmp.Or(call.Dir, v.dir), change.Path)
			act.path = v.local(file)
			labels = append(labels, v.label(&act))
			if done {
				v.applyChange(call, file, change)
			}
			v.touch(call, file, false)
		}
	case transcript.Read, transcript.Search, transcript.List:
		file := shell.Resolve(v.dir, cmp.Or(call.Path, "."))
		act.path, act.access = v.local(file), accessOf(call.Kind)
		labels = []Label{v.label(&act)}
		v.touch(call, file, done && call.Kind != transcript.List)
		if done && call.Kind == transcript.Read {
			v.noteRead(act.path, labels[0], call.Output.Size())
			if v.isLog(file) {
				v.readLateOutput(call, info)
			}
		}
	case transcript.Skill:
		if done && !v.nested {
			v.Facts.Reads = append(v.Facts.Reads, Read{v.turn, call.Output.Size(), safe.Clip(call.Subject, maxQuote), "skill"})
		}
	case transcript.Plan:
		for _, item := range call.Completed {
			if done {
				v.todos[item] = true
			}
		}
	default:
		if g := v.gateOf(call.Tool, nil); g != nil && (done || call.Status == transcript.Failed) {
			v.readGate(g, g.Read(readable(call.Output))[0], call, info, true)
		}
	}
	if labels == nil {
		labels = []Label{v.label(&act)}
	}
	if labels[0].Activity == "wait" {
		v.readLateOutput(call, info)
	}
	if labels[0].Rule == FallbackRule {
		info.Unmatched = []string{call.Tool}
	}
	return labels
}

func accessOf(kind transcript.CallKind) shell.Access {
	switch kind {
	case transcript.Read:
		return shell.Read
	case transcript.Search:
		return shell.Search
	default:
		return shell.List
	}
}

func (v *review) applyChange(call *transcript.Call, file string, change transcript.Change) {
	access := shell.Modify
	switch change.Kind {
	case transcript.Overwrite:
		access = shell.Create
	case transcript.Delete:
		access = shell.Remove
	default:
	}
	v.wrote(written{file: file, access: access, line: call.Line, before: change.Old, after: change.New})
}

func (v *review) touch(call *transcript.Call, file string, read bool) {
	v.Touches = append(v.Touches, Touch{Mark{v.turn, call.Line, v.file, file}, read, v.created[file]})
	if read {
		v.seen[file] = true
	}
}

func (v *review) noteRead(file string, label Label, size int) {
	if v.nested {
		return
	}
	read := Read{v.turn, size, safe.Clip(file, maxQuote), "file"}
	if label.Category == "persona" {
		read.Name, read.Kind = strings.TrimSuffix(path.Base(read.Name), ".md"), "persona"
	}
	v.Facts.Reads = append(v.Facts.Reads, read)
}

func (v *review) flag(name string, at *Mark) {
	if !slices.ContainsFunc(v.Flags, func(f Flag) bool { return f.Name == name }) {
		v.Flags = append(v.Flags, Flag{name, *at})
	}
}

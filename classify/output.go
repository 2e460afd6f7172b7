package classify

import (
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/gate"
	"github.com/benchtui/benchtui/classify/internal/match"
	"github.com/benchtui/benchtui/classify/internal/ruleset"
	"github.com/benchtui/benchtui/classify/internal/runner"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

// maxOutput bounds what is read at each end of an output or a message; both sum up at the end.
const maxOutput = 1 << 20

func readable(output transcript.Text) string { return safe.Text(output.Ends(maxOutput)) }

// memo holds an answer that is worked out at most once.
type memo[T any] struct {
	value T
	known bool
}

func (m *memo[T]) get(compute func() T) T {
	if !m.known {
		m.value, m.known = compute(), true
	}
	return m.value
}

// output is what a shell call printed. All the steps of a script share it, so
// each question is answered once: long scripts can have long outputs.
type output struct {
	stored transcript.Text
	set    *ruleset.Set
	// table is lent by the review, which reads one output at a time.
	table *match.Text

	decoded, notFound memo[string]
	prepared          memo[*match.Text]
	lines             memo[int]
	passes, commits   memo[bool]
	unread            memo[map[string]bool]
	readings          []answered
	answers           map[*gate.Gate][]gate.Result
}

type question struct {
	called *runner.Runner
	cut    runner.Cut
}

type answered struct {
	question
	reading runner.Reading
}

func (o *output) text() string { return o.decoded.get(func() string { return readable(o.stored) }) }

func (o *output) searchable() *match.Text {
	return o.prepared.get(func() *match.Text { return o.table.Reset(o.text()) })
}

// tests reads a test run. With no runner called, only a runner's own lines count.
func (o *output) tests(called *runner.Runner, pipe [][]string) runner.Reading {
	q := question{called, runner.CutBy(pipe, o.lines.get(func() int { return strings.Count(o.text(), "\n") + 1 }))}
	// Of a large output, Claude Code shows only the start.
	q.cut.End = q.cut.End || strings.HasPrefix(o.text(), "<persisted-output>")
	if i := slices.IndexFunc(o.readings, func(a answered) bool { return a.question == q }); i >= 0 {
		return o.readings[i].reading
	}
	var reading runner.Reading
	if called == nil {
		reading = runner.Recognise(o.searchable(), o.set.Runners, q.cut)
	} else {
		reading = runner.Read(o.searchable(), called, o.set.Runners, &o.set.Tests, q.cut)
	}
	o.readings = append(o.readings, answered{q, reading})
	return reading
}

func (o *output) showsPass() bool {
	return o.passes.get(func() bool { return runner.ShowsPass(o.searchable(), o.set.Runners) })
}

// nextAnswer gives a gate's answers one by one, for a script that calls it again.
// Answers beyond its calls were only printed, as from a log.
func (o *output) nextAnswer(g *gate.Gate, steps []shell.Step) (next gate.Result) {
	left, known := o.answers[g]
	if !known {
		calls, printedBefore := 0, false
		for i := range steps {
			if g.Command.Match(steps[i].Words) {
				calls++
			} else if calls == 0 && slices.ContainsFunc(steps[i].Files, func(f shell.File) bool { return f.Access == shell.Read }) {
				printedBefore = true
			}
		}
		if left = g.Read(o.text()); printedBefore {
			left = left[max(0, len(left)-calls):]
		}
	}
	if len(left) > 0 {
		next, left = left[0], left[1:]
	}
	if o.answers == nil {
		o.answers = map[*gate.Gate][]gate.Result{}
	}
	o.answers[g] = left
	return next
}

// complaint is the line which says that a command was not found, or "".
func (o *output) complaint() string {
	return o.notFound.get(func() string {
		line, _ := o.searchable().Find(o.set.Tests.Missing)
		return line
	})
}

var readErrors = []match.Literal{
	match.NewLiteral(": No such file"), match.NewLiteral("' for reading"), match.NewLiteral(": Aucun fichier"), match.NewLiteral("' en lecture"),
	match.NewLiteral(": Permission denied"),
}

// couldNotRead reports whether a tool complained of a file with this base name.
func (o *output) couldNotRead(name string) bool {
	return o.unread.get(func() map[string]bool {
		var names map[string]bool
		for _, complaint := range readErrors {
			for before, rest, found := complaint.Cut(o.stored.Stored()); found; before, rest, found = complaint.Cut(rest) {
				before = strings.TrimRight(before, " '")
				if names == nil {
					names = map[string]bool{}
				}
				names[before[strings.LastIndexAny(before, "/ '")+1:]] = true
			}
		}
		return names
	})[name]
}

// showsCommit reports whether git made a commit. A quiet commit prints nothing.
func (o *output) showsCommit(succeeded bool) bool {
	holds := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(o.text(), phrase) })
	}
	return o.commits.get(func() bool {
		return holds(" changed, ", "(root-commit)") ||
			succeeded && !holds("nothing to commit", "no changes added", "nothing added", "fatal: ", "error: ", "rien à valider")
	})
}

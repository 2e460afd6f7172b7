package pages

import (
	"fmt"
	"slices"
	"time"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model/memory"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/story"
)

func day(t time.Time) doc.Cell {
	if t.IsZero() {
		return dim("–")
	}
	return dim("%s", t.Format(time.DateOnly))
}

func groupOf(p memory.Pattern) string { return p.Agent + " · " + p.Project + " · " + p.Stack }

// patternName is padded, so that the groups' tables line up.
func patternName(p memory.Pattern) doc.Cell {
	return doc.C(doc.Plain.Of(p.ID), doc.Space(22-len(p.ID)))
}

// Memory shows a brain's patterns by agent, project and stack.
func Memory(b *memory.Brain) (p doc.Page) {
	if len(b.Contradictions) > 0 && len(b.Patterns) > 0 {
		p.Say(doc.Warn.Fmt("▲ %s between the files, listed at the end.", words.Count(len(b.Contradictions), "contradiction")))
	}
	if len(b.Patterns) == 0 {
		p.Say(doc.Plain.Of("No pattern was found in the brain's agent-memory folder. `benchtui memory record DIR CAMPAIGN --apply` adds some."))
	}
	var t *doc.Table
	group, explain := "", false
	for i, pattern := range b.Patterns {
		if title := groupOf(pattern); title != group {
			if group = title; pattern.Variance {
				title += " (variance earned)"
			}
			p.Head(title)
			t = doc.NewTable(doc.Text("pattern"), doc.Number("validations", 0), doc.Column{}, doc.Column{Title: "state"}, doc.Column{Title: "last", Spare: 1}, doc.Column{})
			p.Blocks = append(p.Blocks, doc.Block{Table: t})
		}
		tone := map[memory.State]doc.Tone{memory.Learning: doc.Dim, memory.Ready: doc.Warn, memory.Graduated: doc.Good, memory.Consensus: doc.Accent}[pattern.State]
		var flags doc.Line
		if unstable(pattern) {
			flags, explain = doc.Warn.Of("▲ unstable "), true
		}
		if pattern.Stale {
			flags = doc.Join(flags, doc.Warn.Of("▲ stale"))
		}
		t.Add(fmt.Sprint(i), &doc.Link{Title: group + " · " + pattern.ID, Page: func() doc.Page { return observations(pattern) }}, patternName(pattern),
			name(fmt.Sprintf("%d of %d", pattern.Validations, pattern.Threshold)), doc.C(tone.Of(bar(pattern.KPIScore, 6)).Fit(6)), doc.C(tone.Of(string(pattern.State)).Fit(9)), day(pattern.LastValidated), doc.C(flags))
	}
	if explain {
		p.Say(doc.Dim.Of("An unstable pattern has its validations, but its latest observations did not all pass."))
	}
	if slices.ContainsFunc(b.Patterns, func(p memory.Pattern) bool { return p.State == memory.Ready }) {
		p.Say(doc.Dim.Of("`benchtui memory promote DIR` shows which ready patterns would graduate, and why."))
	}
	listProblems(&p, "contradiction", b.Contradictions)
	return p
}

func unstable(p memory.Pattern) bool {
	return p.State == memory.Learning && p.Validations >= p.Threshold
}

func listProblems(p *doc.Page, noun string, problems []transcript.Problem) {
	if len(problems) > 0 {
		p.Head(words.Count(len(problems), noun))
	}
	for _, problem := range problems {
		p.Blocks = append(p.Blocks, doc.Block{Note: doc.Plain.Of(problem.String())})
	}
}

// WithProblems ends a page with what could not be read.
func WithProblems(p doc.Page, problems []transcript.Problem) doc.Page {
	const most = 200
	listProblems(&p, "problem", problems[:min(len(problems), most)])
	if len(problems) > most {
		p.Note("And %d more, which the same command lists when its output is not a terminal.", len(problems)-most)
	}
	return p
}

func observations(pattern memory.Pattern) (p doc.Page) {
	t := doc.NewTable(doc.Column{Title: "date"}, doc.Column{Title: "result"}, doc.Text("run or session"), doc.Column{Title: "written at", Elastic: true, Spare: 1})
	tones := map[memory.Result]doc.Tone{memory.Validated: doc.Good, memory.Partial: doc.Warn, memory.Rejected: doc.Bad, memory.Unreadable: doc.Warn}
	if unstable(pattern) {
		p.Say(doc.Warn.Of("Unstable: "), doc.Plain.Fmt("it is ready once the last %s all passed.", words.Count(pattern.Threshold, "observation")))
	}
	for i, o := range pattern.Observations {
		t.Add(fmt.Sprint(i), nil, day(o.Date), doc.C(tones[o.Result].Of(string(o.Result))), name(o.Address), dim("%s:%d", o.File, o.Line))
	}
	if p.Add(t); t.Len == 0 {
		p.Say(doc.Plain.Of("No observation is on file, so the counts in kpi.yml decide."))
	}
	return p
}

func side(s memory.Side) doc.Cell {
	if s.Tally.Of == 0 {
		return dim("–")
	}
	return doc.C(doc.Plain.Of(s.Tally.String()+" ✓ "), story.Figure(s.Cost, words.Money))
}

// Plan shows the changes that record or promote would make.
func Plan(plan *memory.Plan) (p doc.Page) {
	var diff []doc.Line
	for _, line := range story.Plain(doc.Plain, plan.Diff()) {
		diff = append(diff, story.DiffLine(line.String()))
	}
	p.Show(diff)
	var t *doc.Table
	group := ""
	for _, a := range plan.Associations {
		if title := groupOf(a.Pattern); title != group {
			group, t = title, doc.NewTable(doc.Column{Title: "pattern"}, doc.Number("with it", 0), doc.Number("without", 0), doc.Text("proposed"))
			t.Wrap = true
			p.Head(title)
			p.Blocks = append(p.Blocks, doc.Block{Table: t})
		}
		verdict := doc.Dim.Of("no: " + a.Reason)
		if a.Proposed {
			verdict = doc.Good.Of("yes: " + a.Reason)
		}
		t.Add("", nil, patternName(a.Pattern), side(a.With), side(a.Without), doc.C(verdict))
	}
	if slices.ContainsFunc(plan.Associations, func(a memory.Association) bool { return a.With.Tally.Of > 0 }) {
		p.Say(doc.Dim.Of("Runs passed and mean cost, with a pattern and without. Each row is an association, not a cause: the runs chose the pattern themselves."))
	}
	for _, note := range plan.Notes {
		p.Blocks = append(p.Blocks, doc.Block{Note: doc.Plain.Of(note)})
	}
	return p
}

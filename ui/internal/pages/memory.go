package pages

import (
	"fmt"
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

// Memory shows a brain's patterns by agent, project and stack.
func Memory(b *memory.Brain) (p doc.Page) {
	if len(b.Patterns) == 0 {
		p.Say(doc.Plain.Of("This brain holds no pattern yet. `benchtui memory record DIR CAMPAIGN` adds some."))
	}
	var t *doc.Table
	group := ""
	for i, pattern := range b.Patterns {
		if title := pattern.Agent + " · " + pattern.Project + " · " + pattern.Stack; title != group {
			if group = title; pattern.Variance {
				title += " (variance earned)"
			}
			p.Head(title)
			t = doc.NewTable(doc.Text("pattern"), doc.Number("validations", 0), doc.Column{}, doc.Column{Title: "state"}, doc.Column{Title: "last", Spare: 1}, doc.Column{})
			p.Blocks = append(p.Blocks, doc.Block{Table: t})
		}
		tone, stale := map[memory.State]doc.Tone{memory.Learning: doc.Dim, memory.Ready: doc.Warn, memory.Graduated: doc.Good, memory.Consensus: doc.Accent}[pattern.State], doc.Cell{}
		if pattern.Stale {
			stale = doc.C(doc.Warn.Of("▲ stale"))
		}
		t.Add(fmt.Sprint(i), &doc.Link{Title: group + " · " + pattern.ID, Page: func() doc.Page { return observations(pattern) }}, doc.C(doc.Plain.Of(pattern.ID), doc.Space(24-len(pattern.ID))),
			name(fmt.Sprintf("%d of %d", pattern.Validations, pattern.Threshold)), doc.C(tone.Of(bar(pattern.KPIScore, 6)).Fit(6)), doc.C(tone.Of(string(pattern.State)).Fit(9)), day(pattern.LastValidated), stale)
	}
	listProblems(&p, "contradiction", b.Contradictions)
	return p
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
	for i, o := range pattern.Observations {
		t.Add(fmt.Sprint(i), nil, day(o.Date), name(string(o.Result)), name(o.Address), dim("%s:%d", o.File, o.Line))
	}
	if p.Add(t); t.Len == 0 {
		p.Say(doc.Plain.Of("No observation is on file, so the counts in kpi.yml decide."))
	}
	return p
}

// Plan shows the changes that record or promote would make.
func Plan(plan *memory.Plan) (p doc.Page) {
	var diff []doc.Line
	for _, line := range story.Plain(doc.Plain, plan.Diff()) {
		diff = append(diff, story.DiffLine(line.String()))
	}
	p.Show(diff)
	t := doc.NewTable(doc.Text("pattern"), doc.Text("agent · project · stack"), doc.Number("passed with", 0), doc.Number("without", 0), doc.Number("cost with", 0), doc.Number("without", 0), doc.Text("proposed"))
	for _, a := range plan.Associations {
		tally := func(s memory.Side) doc.Cell {
			if s.Tally.Of == 0 {
				return dim("–")
			}
			return name(s.Tally.String())
		}
		verdict := doc.Dim.Of("no: " + a.Reason)
		if a.Proposed {
			verdict = doc.Good.Of("yes: " + a.Reason)
		}
		t.Add("", nil, name(a.Pattern.ID), name(a.Pattern.Agent+" · "+a.Pattern.Project+" · "+a.Pattern.Stack), tally(a.With), tally(a.Without),
			plain(a.With.Cost, words.Money), plain(a.Without.Cost, words.Money), doc.C(verdict))
	}
	p.Add(t)
	for _, note := range plan.Notes {
		p.Blocks = append(p.Blocks, doc.Block{Note: doc.Plain.Of(note)})
	}
	return p
}

package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// keyTurnLines bounds each text of a key turn in a run's story.
const keyTurnLines = 14

// Summary is what can be said of a run without its transcript in hand.
func Summary(c *model.Campaign, run *model.Run, width int) (lines []doc.Line) {
	lines = append(Facts(run).Wrap(width), nil)
	if len(run.Turns()) > 0 {
		lines = append(lines, Strip(c, run, 0, width), nil)
	}
	if run.Green != nil {
		lines = append(append(lines, Card(run, run.Green, false, width)...), nil)
	}
	for _, flag := range run.Flags {
		lines = append(lines, doc.Plain.Of(flag.Text).Hang(doc.Warn.Of("▲ "), width)...)
	}
	for _, note := range run.Notes {
		lines = append(lines, Note(note).Hang(doc.Accent.Of("✎ "), width)...)
	}
	for _, spend := range run.Spends() {
		_, cost := run.SpentOn(spend.Category, spend.Activity)
		unit := " turns"
		if words.Number(spend.Turns) == "1" {
			unit = " turn"
		}
		lines = append(lines, doc.Join(InCategory(c, spend.Category, spend.Activity).Fit(16), doc.Plain.Of(words.Number(spend.Turns)).Right(5), doc.Dim.Of(unit).Fit(6), Figure(cost, words.Money).Right(10)))
	}
	return lines
}

// Opening is the head of a run's story, which needs no transcript.
func Opening(run *model.Run) (p doc.Page) {
	p.Head(run.Ref())
	p.Say(Facts(run))
	remarks := doc.NewTable(doc.Column{Title: "flags and notes"}, doc.Column{Title: "turn", Right: true}, doc.Text("text"))
	remarks.Wrap = true
	turn := func(n int) doc.Cell {
		if n == 0 {
			return doc.Cell{}
		}
		return doc.C(doc.Plain.Fmt("%d", n))
	}
	for _, flag := range run.Flags {
		remarks.Add("", nil, doc.C(doc.Warn.Of("▲ "+flag.Name)), turn(flag.Turn), doc.C(doc.Plain.Of(flag.Text)))
	}
	for _, note := range run.Notes {
		remarks.Add("", nil, doc.C(doc.Accent.Of("✎ note")), turn(note.Turn), doc.C(Note(note)))
	}
	p.Add(remarks)
	if run.Trace == nil {
		p.Note("No transcript could be read for this run. Its row is %s:%d.", run.File, run.Line)
	}
	return p
}

// Story tells a run: its claim, the evidence, the turns that matter, and the notes.
// With listed set, every turn is listed too.
func (r *Run) Story(width int, listed bool) doc.Page {
	run, lane := r.Run, r.Main()
	p := Opening(run)
	if run.Green == nil {
		p.Say(doc.Dim.Of("The run has no green turn: it claimed no pass, or took the claim back."))
	} else {
		p.Show(Card(run, run.Green, false, width))
	}
	if run.Failed() && r.Verifier != "" {
		p.Head("What the grader said")
		var lines []doc.Line
		for _, line := range Complaints(r.Verifier) {
			lines = append(lines, doc.Plain.Of(line).Wrap(width)...)
		}
		p.Show(lines)
	}
	if listed {
		p.Head("Turns")
		var lines []doc.Line
		for n := 1; n <= len(lane.Turns); n++ {
			lines = append(lines, lane.Brief(n, Figure(run.TurnCost(n), words.Money), width))
		}
		if rest := run.Unattributed(); rest.Value > 0 {
			lines = append(lines, doc.Spread(doc.Dim.Of("    billed, but in no turn"), Figure(rest, words.Money), width))
		}
		p.Show(lines)
	}
	for _, key := range r.keyTurns() {
		p.Head(fmt.Sprintf("Turn %d: %s", key.At.Turn, key.Name))
		lines := lane.Turn(key.At.Turn, View{Width: width, Lines: keyTurnLines, Bare: true})
		p.Show(lines[:max(0, len(lines)-1)])
	}
	p.Note("From %s. ≈ is an estimate.", run.Transcript)
	return p
}

func (r *Run) keyTurns() (keys []Fact) {
	run := r.Run
	if run.Green != nil {
		keys = append(Evidence(run.Green), Fact{"the green turn", &run.Green.Mark})
	}
	for i, flag := range run.Flags {
		keys = append(keys, Fact{flag.Name, &run.Flags[i].Mark})
	}
	for _, note := range run.Notes {
		if !note.Orphaned {
			keys = append(keys, Fact{"noted", &classify.Mark{Turn: note.Turn}})
		}
	}
	keys = append(keys, Fact{"the last turn", &classify.Mark{Turn: len(run.Turns())}})
	keys = slices.DeleteFunc(keys, func(f Fact) bool { return f.At == nil || f.At.Turn < 1 || f.At.Turn > len(run.Turns()) })
	slices.SortStableFunc(keys, func(a, b Fact) int { return cmp.Compare(a.At.Turn, b.At.Turn) })
	return slices.CompactFunc(keys, func(a, b Fact) bool { return a.At.Turn == b.At.Turn })
}

// TurnPage is one turn in full.
func (r *Run) TurnPage(n, width int) (p doc.Page) {
	p.Head(r.Run.At(n))
	p.Say(doc.Dotted(r.Main().Heading(n), doc.Join(doc.Dim.Of("hidden tests "), outcome(r.Run))))
	p.Show(r.Main().Turn(n, View{Width: width}))
	return p
}

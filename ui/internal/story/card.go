package story

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// Fact is a line of an evidence card. At is nil if it never happened.
type Fact struct {
	Name string
	At   *classify.Mark
}

// Evidence lists what a claim rests on. A fact's position is its key on the run screen.
func Evidence(claim *classify.Claim) []Fact {
	facts := []Fact{{"last source edit", claim.Edit}, {"last test run", claim.Test}}
	for _, fact := range []Fact{{"its own script", claim.Script}, {"gate said OK", claim.Gate}, {"taken back", claim.Withdrawn}} {
		if fact.At != nil {
			facts = append(facts, fact)
		}
	}
	return facts
}

func headline(claim *classify.Claim) string {
	return fmt.Sprintf("%s at turn %d", map[classify.ClaimKind]string{
		classify.Gate: "gate green", classify.Acceptance: "marked passed", classify.Statement: "declared green"}[claim.Kind], claim.Turn)
}

// Card says in plain words what a claim rested on. With keys, its lines are numbered.
func Card(run *model.Run, claim *classify.Claim, keys bool, width int) []doc.Line {
	tone := verdictTone(claim.Verdict)
	edge := tone.Of("┃ ")
	meaning := claim.Verdict.Meaning()
	if claim.Rule == model.CorrectionRule {
		meaning = "a reviewer set this verdict"
	}
	title := doc.Join(edge, tone.Of("⚑ "), doc.Strong.Of(headline(claim)))
	if claim.File == "" {
		title = doc.Join(title, doc.Dim.Fmt(", line %d", claim.Line))
	}
	lines := []doc.Line{doc.Spread(title, tone.Fmt(" %s ", strings.ToUpper(string(claim.Verdict))).With(doc.Focused), min(width, MarkdownWidth))}
	quote := doc.Plain.Of("“" + claim.Text + "”").Wrap(width - 4)
	for _, line := range append(quote, tone.Of(meaning).Wrap(width-4)...) {
		lines = append(lines, doc.Join(edge, doc.Space(2), line))
	}
	row := func(key int, name string, rest doc.Line) {
		lead := doc.Space(2)
		if keys && key > 0 {
			lead = doc.Accent.Fmt("%d ", key)
		}
		lines = append(lines, doc.Join(edge, lead, doc.Dim.Of(name).Fit(18), rest).Clip(width))
	}
	facts := Evidence(claim)
	for i, fact := range facts {
		if fact.At == nil {
			row(0, fact.Name, doc.Plain.Of("none"))
		} else {
			row(i+1, fact.Name, doc.Join(doc.Plain.Fmt("turn %d", fact.At.Turn).Fit(9), doc.Plain.Of(fact.At.Text)))
		}
	}
	if run.Verifier == "" {
		row(0, "hidden tests", outcome(run))
	} else {
		row(len(facts)+1, "hidden tests", outcome(run))
	}
	return lines
}

// maxComplaints is how many of the grader's lines stand beside a false green.
const maxComplaints = 5

// Complaints picks the lines of a grader's output that say what failed.
func Complaints(verifier string) (lines []string) {
	var all []string
	for line := range strings.Lines(safe.Text(verifier)) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if all = append(all, line); strings.HasPrefix(line, "E  ") || strings.HasPrefix(line, "FAIL") || strings.HasPrefix(line, "--- FAIL") || strings.Contains(line, "AssertionError") {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		lines = all
	}
	return lines[max(0, len(lines)-maxComplaints):]
}

// origin says which rule and which line made a label or a claim.
func (r *Run) origin(rule, file string, line int) doc.Line {
	text := "rule " + rule
	if at := r.rules.Origin(rule); at != "" {
		text += " (" + at + ")"
	}
	if line > 0 {
		text += fmt.Sprintf(" on line %d", line)
	}
	if file != "" {
		text += " of " + cmp.Or(file[strings.LastIndexByte(file, '/')+1:], file)
	}
	return doc.Dim.Of(text)
}

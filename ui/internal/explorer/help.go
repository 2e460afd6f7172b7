package explorer

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/screen"
	"github.com/benchtui/benchtui/ui/internal/screens/reader"
	"github.com/benchtui/benchtui/ui/internal/story"
)

const helpTitle = "help"

func (r *Root) toggleHelp() {
	if r.top().Title(&r.env).String() == helpTitle {
		r.pop()
		return
	}
	keys := distinct(slices.Concat(r.top().Keys(&r.env), []key.Binding{screen.Up, screen.Down, screen.Left, screen.Right, screen.Top, screen.Bottom,
		screen.PageUp, screen.PageDown, screen.Back, help, quit, suspend}))
	r.push(reader.New(screen.Read{Title: helpTitle, Sheets: []story.Sheet{{Name: "keys", Lines: keyTable(keys, r.env.Width)}, {Name: "signs and words", Lines: r.legend()}}}))
}

func keyTable(keys []key.Binding, width int) []doc.Line {
	const column = 38
	rows := (len(keys)-1)/max(1, min(3, (width-3)/column)) + 1
	lines := make([]doc.Line, rows+1)
	for i, b := range keys {
		lines[1+i%rows] = doc.Join(lines[1+i%rows], doc.Join(doc.Accent.Of(b.Help().Key).Right(9), doc.Plain.Of(" "+b.Help().Desc)).Fit(column))
	}
	return lines
}

func (r *Root) legend() []doc.Line {
	lines := []doc.Line{nil,
		doc.Plain.Of("≈ estimated   – unknown   ~ within the noise   × against the baseline"),
		doc.Plain.Of("✓ passed   ✗ failed   ? not graded   ⚑ claim   ▲ flag   ✎ note   ↓ compaction"),
		doc.Plain.Of("Side by side: = the same   ≠ alike but different   ‹ › on one side only"), nil, doc.Strong.Of("In a run's strip")}
	var letters []doc.Line
	for _, c := range r.env.Whole.Categories {
		if c.ID != classify.Task {
			letters = append(letters, story.InCategory(r.env.Whole, c.ID, c.Letter+" "+c.Label))
		}
	}
	lines = append(lines, doc.Dotted(letters...), story.InCategory(r.env.Whole, classify.Task,
		"Task work is in lower case: r read · s search · e edit · t test · b build · x script · i toolchain · g git · p plan · d delegate · k skill · m mcp · w web or wait · a answer · o other"),
		nil, doc.Strong.Of("What a green rested on"))
	for _, verdict := range classify.Verdicts() {
		lines = append(lines, doc.Join(story.Verdict(verdict).Fit(14), doc.Plain.Of(verdict.Meaning())))
	}
	return lines
}

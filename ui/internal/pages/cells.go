// Package pages sets a report's figures out as pages. The explorer's tabs and
// the text and Markdown reports are these same pages.
package pages

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/story"
)

// View is what the reader has chosen to see.
type View struct {
	// Arm is the arm whose extra is shown. Empty shows every arm, as a report does.
	Arm string
	// Details adds the activities under each cause. They also show where there is
	// no kit, being then the whole explanation. Flipped does the opposite.
	Details, Flipped bool
	// Wide says that there is room for longer bars.
	Wide bool
}

func (v View) shows(arm string) bool { return v.Arm == "" || v.Arm == arm }

// behind links to the runs that a figure rests on.
func behind(title string, f model.Figure) *doc.Link {
	if len(f.Runs) == 0 {
		return nil
	}
	about := fmt.Sprintf("%s, from %d of %s", f.Basis, len(f.Runs), words.Count(max(f.Of, len(f.Runs)), "run"))
	return &doc.Link{Title: title, About: sentence(about), Runs: f.Runs}
}

func runsLink(title string, runs []*model.Run) *doc.Link {
	if len(runs) == 0 {
		return nil
	}
	return &doc.Link{Title: title, Runs: runs}
}

// figure is a cell that opens the runs behind it.
func figure(title string, f model.Figure, format func(float64) string) doc.Cell {
	return doc.Cell{Line: story.Figure(f, format), Link: behind(title, f)}
}

func plain(f model.Figure, format func(float64) string) doc.Cell {
	return doc.C(story.Figure(f, format))
}

func name(text string) doc.Cell { return doc.C(doc.Plain.Of(text)) }

func dim(format string, args ...any) doc.Cell { return doc.C(doc.Dim.Fmt(format, args...)) }

// interval is known no better than its figure.
func interval(f model.Figure, format func(float64) string) doc.Cell {
	if f.Interval == nil {
		return dim("–")
	}
	return doc.C(story.Figure(model.Figure{Value: f.Interval.Low, Basis: f.Basis}, format), doc.Plain.Of(" to "+format(f.Interval.High)))
}

// bar draws a fraction of width cells, to an eighth of a cell.
func bar(fraction float64, width int) string {
	eighths := int(math.Round(min(max(fraction, 0), 1) * float64(width) * 8))
	text := strings.Repeat("█", eighths/8)
	if eighths%8 > 0 {
		text += string([]rune("▏▎▍▌▋▊▉")[eighths%8-1])
	}
	return text
}

// signedBar draws a negative fraction in a lighter shade.
func signedBar(fraction float64, width int) string {
	text := bar(math.Abs(fraction), width)
	if fraction < 0 {
		return strings.Repeat("░", utf8.RuneCountInString(text))
	}
	return text
}

// spark draws figures as a small chart from zero. An unknown one is a dot.
func spark(figures []model.Figure) (line doc.Line) {
	top := 0.0
	for _, f := range figures {
		top = max(top, f.Value)
	}
	for _, f := range figures {
		if f.Known() {
			line = doc.Join(line, doc.Accent.Of(story.Level(f.Value/max(top, 1e-12))))
		} else {
			line = doc.Join(line, doc.Dim.Of("·"))
		}
	}
	return line
}

// waiting says that transcripts are still being read, and reports whether they are.
func waiting(p *doc.Page, r *model.Report) bool {
	if r.Campaign.Unread > 0 {
		p.Say(doc.Dim.Of("Reading " + words.Count(r.Campaign.Unread, "transcript") + "…"))
	}
	return r.Campaign.Unread > 0
}

// Census is "90 runs, 86 transcripts".
func Census(r *model.Report) string {
	runs, transcripts := 0, 0
	for _, arm := range r.Arms {
		runs, transcripts = runs+arm.RunCount, transcripts+arm.Transcripts
	}
	if transcripts == 0 {
		return words.Count(runs, "run") + ", no transcript"
	}
	return words.Count(runs, "run") + ", " + words.Count(transcripts, "transcript")
}

// Report is everything on the first screens, for every arm.
func Report(r *model.Report) (p doc.Page) {
	p.Blocks = []doc.Block{{Heading: doc.Strong.Of(r.Name + ": " + Census(r)), Top: true}}
	caveats(&p, r.Caveats)
	for _, f := range r.Findings {
		if f.Severity == "high" {
			p.Say(doc.Bad.Of("▲ "), doc.Plain.Of(f.Text))
		}
	}
	p.Append(Overhead(r, View{Details: true}))
	if n := len(r.Problems); n > 0 {
		p.Note("Reading the files met %s, starting with %s", words.Count(n, "problem"), r.Problems[0])
	}
	for _, section := range []struct {
		title string
		page  doc.Page
		aside bool
	}{{"Findings", findings(r, true), false}, {"Greens", Greens(r), false}, {"Statistics", Stats(r), false}, {"Cost", Cost(r, View{}), true}, {"Tasks", Tasks(r), true}} {
		p.Blocks = append(p.Blocks, doc.Block{Heading: doc.Strong.Of(section.title), Aside: section.aside})
		p.Append(section.page)
	}
	return p
}

func caveats(p *doc.Page, sentences []string) {
	for _, text := range sentences {
		p.Say(doc.Warn.Of(text))
	}
}

// Breakdown repeats a page for each group's report.
func Breakdown(groups []*model.Report, page func(*model.Report) doc.Page) (p doc.Page) {
	for _, group := range groups {
		p.Blocks = append(p.Blocks, doc.Block{Heading: doc.Join(doc.Accent.Of("━━ "+group.Name), doc.Dim.Of(" · "+Census(group)))})
		p.Append(page(group))
	}
	return p
}

// sentence gives a clause its capital and its full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + strings.TrimSuffix(clause[1:], ".") + "."
}

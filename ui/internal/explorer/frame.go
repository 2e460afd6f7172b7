package explorer

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/screen"
)

// The smallest terminal in which screens are drawn.
const minWidth, minHeight = 40, 10

// View implements tea.Model.
func (r *Root) View() string {
	width, height := r.env.Width, r.env.Height
	if width < minWidth || height+2 < minHeight {
		return r.Theme.Paint(doc.Plain.Of("Too small: enlarge, or q quits").Clip(width))
	}
	footer := r.footer()
	body := doc.Window(r.top().View(&r.env), 0, max(0, height+1-len(footer)))
	var out strings.Builder
	for i, line := range slices.Concat([]doc.Line{r.header()}, body, footer) {
		if i > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(r.Theme.Paint(line.Clip(width)))
	}
	return out.String()
}

func (r *Root) header() doc.Line {
	var news []doc.Line
	if w, report := r.watcher, r.env.Report; w != nil {
		news = append(news, doc.Accent.Of(w.progress))
		if w.Source.Following() {
			news = append(news, doc.Good.Of("live"))
		}
		if report.Corrections > 0 {
			news = append(news, doc.Accent.Fmt("✎ %d corrected", report.Corrections))
		}
		if n := len(report.Problems); n > 0 && len(r.stack) == 1 {
			news = append(news, doc.Bad.Of(words.Count(n, "problem")))
		}
		if n := len(report.Findings); n > 0 && len(r.stack) == 1 {
			news = append(news, doc.Warn.Of("▲ "+words.Count(n, "finding")))
		}
	}
	joint := " · "
	if len(r.stack) > 1 {
		joint = " › "
	}
	left, right := doc.Join(doc.Accent.Of(" benchtui"), doc.Dim.Of(joint)), doc.Join(doc.Dotted(news...), doc.Space(1))
	return doc.Join(left, r.top().Title(&r.env).FitName(r.env.Width-left.Width()-right.Width()-1), doc.Space(1), right)
}

func hint(b key.Binding) doc.Line {
	return doc.Join(doc.Accent.Of(b.Help().Key), doc.Dim.Of(" "+b.Help().Desc))
}

func (r *Root) footer() []doc.Line {
	width := r.env.Width
	if r.prompt != nil {
		return r.prompt.view(width)
	}
	if r.status.Text != "" {
		lines := map[bool]doc.Tone{true: doc.Bad, false: doc.Good}[r.status.Bad].Of(r.status.Text).Hang(doc.Space(1), width)
		return lines[:min(len(lines), 3)]
	}
	always, line := doc.Join(doc.Dotted(hint(help), hint(quit)), doc.Space(1)), doc.Line(nil)
	if len(r.stack) > 1 {
		always = doc.Dotted(hint(screen.Back), always)
	}
	for _, b := range distinct(r.top().Keys(&r.env)) {
		longer := doc.Dotted(line, hint(b))
		if longer.Width()+always.Width()+3 > width {
			break
		}
		line = longer
	}
	return []doc.Line{doc.Spread(doc.Join(doc.Space(1), line), always, width)}
}

func distinct(bindings []key.Binding) (kept []key.Binding) {
	for _, b := range bindings {
		if !slices.ContainsFunc(kept, func(k key.Binding) bool { return k.Help().Key == b.Help().Key }) {
			kept = append(kept, b)
		}
	}
	return kept
}

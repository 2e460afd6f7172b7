// Package theme turns toned lines into what a terminal shows.
package theme

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// Theme paints lines.
type Theme struct {
	// codes holds the sequences that open and close each emphasis and tone.
	codes [3][doc.Tones][2]string
	ascii bool
}

// Plain paints no style at all.
func Plain(ascii bool) *Theme { return &Theme{ascii: ascii} }

// New picks colours for the terminal behind w. Name is "dark", "light" or "auto".
// With NO_COLOR, only bold and reverse video are left.
func New(w io.Writer, name string, ascii bool) *Theme {
	r := lipgloss.NewRenderer(w)
	coloured := r.ColorProfile() != termenv.Ascii
	if !coloured && termenv.NewOutput(w).ColorProfile() != termenv.Ascii {
		r.SetColorProfile(termenv.ANSI)
	}
	r.SetHasDarkBackground(name == "dark" || name != "light" && lipgloss.HasDarkBackground())
	t := &Theme{ascii: ascii}
	for emphasis := range t.codes {
		for tone := range doc.Tones {
			style := styleOf(r, doc.Tone(tone), doc.Emphasis(emphasis), coloured)
			t.codes[emphasis][tone][0], t.codes[emphasis][tone][1], _ = strings.Cut(style.Render("§"), "§")
		}
	}
	return t
}

func colour(light, dark string) lipgloss.AdaptiveColor {
	return lipgloss.AdaptiveColor{Light: light, Dark: dark}
}

func styleOf(r *lipgloss.Renderer, tone doc.Tone, emphasis doc.Emphasis, coloured bool) lipgloss.Style {
	style := r.NewStyle().Bold(tone == doc.Strong || tone == doc.Accent || emphasis == doc.Focused).Reverse(emphasis == doc.Focused || tone == doc.Match)
	if !coloured {
		return style
	}
	foreground, ok := map[doc.Tone]lipgloss.AdaptiveColor{
		doc.Dim: colour("242", "245"), doc.Accent: colour("25", "75"), doc.Good: colour("28", "114"), doc.Bad: colour("160", "210"),
		doc.Warn: colour("130", "221"), doc.Match: colour("130", "221"), doc.Keyword: colour("91", "176"), doc.Literal: colour("30", "116"),
		doc.Hue(0): colour("91", "141"), doc.Hue(1): colour("166", "215"), doc.Hue(2): colour("162", "212"),
		doc.Hue(3): colour("30", "80"), doc.Hue(4): colour("64", "149"), doc.Hue(5): colour("26", "111"),
	}[tone]
	if ok {
		style = style.Foreground(foreground)
	}
	if emphasis == doc.Selected {
		// The text gets a colour too, in case the terminal's background was misjudged.
		if style = style.Background(colour("254", "237")); !ok {
			style = style.Foreground(colour("234", "254"))
		}
	}
	return style
}

// Paint gives a line's text with its styles.
func (t *Theme) Paint(line doc.Line) string {
	var b strings.Builder
	for _, span := range line {
		codes, text := &t.codes[span.Emphasis][span.Tone], span.Text()
		if t.ascii {
			text = safe.ASCII(text)
		}
		if span.Emphasis == doc.Normal && strings.TrimSpace(text) == "" {
			b.WriteString(text)
			continue
		}
		b.WriteString(codes[0])
		b.WriteString(text)
		b.WriteString(codes[1])
	}
	return b.String()
}

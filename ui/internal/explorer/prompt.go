package explorer

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/screen"
)

const maxAnswer = 4000

// prompt asks for one line. The text input only edits; drawing goes through doc.
type prompt struct {
	screen.Ask
	input textinput.Model
	// choice is the chosen one among those that match.
	choice int
}

func newPrompt(ask screen.Ask) *prompt {
	p := &prompt{Ask: ask, input: textinput.New()}
	p.input.CharLimit = maxAnswer
	p.input.KeyMap.Paste.SetEnabled(false) // The terminal's own paste works, also over SSH.
	p.input.SetValue(ask.Initial)
	p.input.Focus()
	return p
}

func (p *prompt) matches() []string {
	return slices.DeleteFunc(slices.Clone(p.Choices), func(c string) bool { return !strings.HasPrefix(c, strings.TrimSpace(p.input.Value())) })
}

func (p *prompt) press(msg tea.KeyMsg) (cmd tea.Cmd, done bool) {
	matches := p.matches()
	switch name := msg.String(); {
	case name == "esc":
		return nil, true
	case name == "enter" && p.Choices == nil:
		return p.Done(strings.TrimSpace(p.input.Value())), true
	case name == "enter" && len(matches) > 0:
		return p.Done(matches[p.choice]), true
	case (name == "tab" || name == "right" || name == "down") && len(matches) > 0:
		p.choice = (p.choice + 1) % len(matches)
	case (name == "shift+tab" || name == "left" || name == "up") && len(matches) > 0:
		p.choice = (p.choice + len(matches) - 1) % len(matches)
	default:
		p.input, _ = p.input.Update(msg) // Its only command makes the cursor blink.
		p.choice = 0
	}
	return nil, false
}

func (p *prompt) view(width int) (lines []doc.Line) {
	var choices doc.Line
	for i, choice := range p.matches() {
		item := doc.Dim.Of(choice)
		if i == p.choice {
			item = doc.Accent.Of("[" + choice + "]")
		}
		choices = doc.Join(choices, item, doc.Space(2))
	}
	if p.Choices != nil {
		lines = append([]doc.Line{doc.Rule(width)}, doc.Join(choices, doc.Dim.Of("(tab chooses)")).Hang(doc.Space(1), width)...)
	}
	text, at := []rune(p.input.Value()+" "), p.input.Position()
	label, from := doc.Accent.Of(" "+p.Label+": "), max(0, at-width)
	for from < at && label.Width()+doc.Plain.Of(string(text[from:at])).Width()+2 > width {
		from++
	}
	return append(lines, doc.Join(label, doc.Plain.Of(string(text[from:at])), doc.Plain.Of(string(text[at])).With(doc.Focused), doc.Plain.Of(string(text[at+1:]))))
}

// Package browse holds the screens that are pages: the tabs, and the lists that their figures open.
package browse

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/pages"
	"github.com/benchtui/benchtui/ui/internal/screen"
)

type list struct {
	link *doc.Link
	nav  screen.Navigator
}

// List shows what a link leads to.
func List(link *doc.Link) screen.Screen { return &list{link: link} }

func (l *list) Update(env *screen.Env, msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case screen.Started, screen.Changed:
		l.nav.Set(pages.List(env.Whole, l.link, env.Current), env, env.Height-1)
	}
	return l.nav.Update(env, msg)
}

func (l *list) View(env *screen.Env) []doc.Line { return append([]doc.Line{nil}, l.nav.View(env)...) }

func (l *list) Title(env *screen.Env) doc.Line {
	if l.link.Page != nil {
		return doc.Strong.Of(l.link.Title)
	}
	count := words.Count(len(l.link.Runs)+len(l.link.Sites), "run")
	if env.Whole.Live {
		count += " when this list was opened"
	}
	return doc.Dotted(doc.Strong.Of(l.link.Title), doc.Dim.Of(count))
}

func (l *list) Keys(env *screen.Env) []key.Binding {
	if len(env.Sources) == 0 {
		return []key.Binding{screen.Select, screen.Up, screen.Down}
	}
	return []key.Binding{screen.Select, screen.Green, screen.Compare, screen.Pick, screen.Copy}
}

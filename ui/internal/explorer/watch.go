package explorer

import (
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/model/load"
	"github.com/benchtui/benchtui/ui/internal/doc"
	"github.com/benchtui/benchtui/ui/internal/screen"
	"github.com/benchtui/benchtui/ui/internal/screens/browse"
	"github.com/benchtui/benchtui/ui/internal/story"
)

const (
	// slowAfter is how long a load takes before its progress shows.
	slowAfter = 150 * time.Millisecond
	pollEvery = 400 * time.Millisecond
)

// Campaign says what to explore.
type Campaign struct {
	Source, Lender *load.Source
	Frame          screen.Frame
	At, Tab        string
	Command        []string
}

// watcher keeps the snapshot up to date. Its commands run off the UI's goroutine,
// so they take copies of what they need.
type watcher struct {
	Campaign
	ctx context.Context
	// asked numbers the snapshots, and shown is the one on screen: the latest wins.
	asked, shown int
	progress     string
}

type (
	published struct {
		number int
		data   *screen.Data
		err    error
	}
	// scanned ends a look at the files.
	scanned struct {
		changed bool
		err     error
		took    time.Duration
	}
	ticked struct{}
)

// OfCampaign explores a campaign. The first screen is drawn from its rows alone.
func OfCampaign(ctx context.Context, t Terminal, c Campaign) (*Root, error) {
	w := &watcher{Campaign: c, ctx: ctx}
	data, err := c.data()
	if err != nil {
		return nil, err
	}
	r := &Root{Terminal: t, watcher: w, commands: map[*load.Source][]string{c.Source: c.Command, c.Lender: c.Command}, env: screen.Env{Width: 80, Height: 22, Data: data, Sources: []*load.Source{c.Source}}}
	if c.Lender != nil {
		r.env.Sources = append(r.env.Sources, c.Lender)
	}
	r.push(browse.Home(c.Tab, c.Source.Following()))
	if runs := data.Whole.Runs; c.At != "" {
		run, turn, err := data.Whole.Find(c.At)
		if err == nil && turn > 0 {
			err = r.checkTurn(run, turn)
		}
		r.first = []tea.Msg{screen.Open{Link: doc.To(run, turn)}}
		return r, err
	} else if len(runs) == 1 && runs[0].File == "" && c.Tab == "" && !c.Source.Following() {
		r.first = []tea.Msg{screen.Open{Link: doc.To(runs[0], 0)}}
	}
	return r, nil
}

func (r *Root) checkTurn(run *model.Run, turn int) error {
	opened, err := r.env.Opener()(run)
	if err != nil {
		return err
	}
	return opened.Run.CheckTurn(turn)
}

func (c Campaign) data() (*screen.Data, error) {
	whole, notes := c.Source.Snapshot(), ""
	if c.Lender != nil {
		whole = whole.Borrowing(c.Frame.Baseline, c.Lender.Snapshot())
	}
	if book := c.Source.Notes(); book != nil {
		notes = book.Path()
	}
	return screen.NewData(whole, c.Frame, notes)
}

func (w *watcher) start() tea.Cmd {
	source, ctx := w.Source, w.ctx
	return tea.Batch(tick(), func() tea.Msg { return scanned{changed: true, err: source.ReadAll(ctx)} })
}

func tick() tea.Cmd { return tea.Tick(slowAfter, func(time.Time) tea.Msg { return ticked{} }) }

// poll waits longer after a slow look, so that following never takes a whole core.
func (w *watcher) poll(lastTook time.Duration) tea.Cmd {
	source, ctx := w.Source, w.ctx
	return tea.Tick(max(pollEvery, 4*lastTook), func(began time.Time) tea.Msg {
		s := scanned{changed: source.Refresh()}
		if s.changed {
			s.err = source.ReadAll(ctx)
		}
		s.took = time.Since(began)
		return s
	})
}

func (w *watcher) snapshot() tea.Cmd {
	if w == nil {
		return nil
	}
	w.asked++
	c, number := w.Campaign, w.asked
	return func() tea.Msg {
		data, err := c.data()
		return published{number, data, err}
	}
}

// watch handles the watcher's messages, and reports whether msg was one.
func (r *Root) watch(msg tea.Msg) (awaited []tea.Cmd, free tea.Cmd, ok bool) {
	switch w := r.watcher; msg := msg.(type) {
	case screen.Reframe:
		w.Frame = msg.Frame
		awaited = []tea.Cmd{w.snapshot()}
	case ticked:
		if read, total := w.Source.Progress(); read < total && r.env.Whole.Unread > 0 {
			w.progress, free = fmt.Sprintf("reading %d of %d", read, total), tick()
		}
	case scanned:
		if r.err = msg.err; msg.err != nil {
			return nil, tea.Quit, true
		}
		if free = w.poll(msg.took); msg.changed {
			awaited = []tea.Cmd{w.snapshot()}
		}
	case published:
		awaited = r.publish(msg)
	default:
		return nil, nil, false
	}
	return awaited, free, true
}

func (r *Root) publish(p published) []tea.Cmd {
	w := r.watcher
	if p.number < w.shown {
		return nil
	}
	if w.shown = p.number; p.err != nil {
		w.Frame = r.env.Frame
		return []tea.Cmd{w.snapshot(), screen.Send(screen.Read{Title: "the filter was not applied", Sheets: []story.Sheet{{Name: "why", Lines: story.Plain(doc.Plain, p.err.Error())}}})}
	}
	if r.env.Data = p.data; p.data.Whole.Unread == 0 {
		w.progress = ""
	}
	return r.broadcast(screen.Changed{})
}

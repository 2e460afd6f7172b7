package doc

import (
	"slices"
	"sort"
)

const (
	gutter = 2
	gap    = 2
	// sampled is how many rows of a long table are measured before it is drawn.
	sampled = 48
	// narrowest is how far an elastic column shrinks before spare ones go.
	narrowest = 26
)

// Sheet is a page laid out at a width. Table rows are drawn only when asked for.
type Sheet struct {
	width  int
	parts  []part
	height int
}

// part is fixed lines, a run of one-line table rows, or one wrapped row.
type part struct {
	y, height int
	lines     []Line
	grid      *grid
	first     int
	wrapped   bool
}

// NewSheet lays a page out for a screen.
func NewSheet(page Page, width int) *Sheet { return layOut(page, width, false) }

// layOut with whole set measures every row, and lets tables be wider than width.
func layOut(page Page, width int, whole bool) *Sheet {
	s := &Sheet{width: width}
	for i, block := range page.Blocks {
		if i > 0 && page.Blocks[i-1].Heading == nil && (block.Note == nil || page.Blocks[i-1].Note == nil) {
			s.add(part{lines: []Line{nil}})
		}
		switch {
		case block.Table != nil:
			s.addTable(newGrid(block.Table, width, whole))
		case block.Lines != nil:
			for _, line := range block.Lines {
				s.add(part{lines: []Line{Join(Space(gutter), line)}})
			}
		default:
			s.add(part{lines: Join(block.Heading, block.Text, block.Note).Hang(Space(gutter), width-1)})
		}
	}
	return s
}

func (s *Sheet) add(p part) {
	p.y, p.height = s.height, max(p.height, len(p.lines))
	s.parts, s.height = append(s.parts, p), s.height+p.height
}

func (s *Sheet) addTable(g *grid) {
	if g.titled() {
		s.add(part{grid: g, first: -1, height: 1})
	}
	if !g.Wrap {
		s.add(part{grid: g, height: g.Len})
		return
	}
	for i := range g.Len {
		s.add(part{grid: g, first: i, height: len(g.draw(g.Row(i), false, -1)), wrapped: true})
	}
}

// Height is the number of lines.
func (s *Sheet) Height() int { return s.height }

// Spot is a table row's place on a sheet.
type Spot struct {
	Row
	Y, Height int
	grid      *grid
}

func (s *Sheet) partAt(y int) *part {
	return &s.parts[sort.Search(len(s.parts), func(i int) bool { return s.parts[i].y > y })-1]
}

// At returns the row on line y. Its key is empty if nothing there can be selected.
func (s *Sheet) At(y int) Spot {
	if y < 0 || y >= s.height {
		return Spot{Y: y, Height: 1}
	}
	switch p := s.partAt(y); {
	case p.grid == nil || p.first < 0:
		return Spot{Y: y, Height: 1}
	case p.wrapped:
		return Spot{p.grid.Row(p.first), p.y, p.height, p.grid}
	default:
		return Spot{p.grid.Row(y - p.y), y, 1, p.grid}
	}
}

// Find returns the line of the row with a key, or -1.
func (s *Sheet) Find(key string) int {
	for _, p := range s.parts {
		for y := p.y; p.grid != nil && p.first >= 0 && y < p.y+p.height; y++ {
			if p.grid.Key != nil && !p.wrapped {
				if p.grid.Key(y-p.y) == key {
					return y
				}
			} else if s.At(y).Key == key {
				return y
			}
		}
	}
	return -1
}

// Stops lists the visible columns whose cells have links of their own.
func (s Spot) Stops() (columns []int) {
	for i, cell := range s.Cells {
		if cell.Link != nil && s.grid.widths[i] > 0 {
			columns = append(columns, i)
		}
	}
	return columns
}

// Draw returns height lines from top. The row on line cursor is selected, and its
// cell in column focused if that is not -1. A long table keeps its titles in view.
func (s *Sheet) Draw(top, height, cursor, focused int) (lines []Line) {
	var spots []Spot
	for y := top; y < min(top+height, s.height); {
		spot := s.At(y)
		if spot.grid != nil {
			spot.grid.measure(spot.Row)
		}
		spots, y = append(spots, spot), spot.Y+spot.Height
	}
	for _, spot := range spots {
		switch p := s.partAt(spot.Y); {
		case p.grid == nil:
			lines = append(lines, p.lines[spot.Y-p.y])
		case p.first < 0 || spot.Y == top && !p.grid.whole && spot.Y != cursor && !p.wrapped && p.grid.Len > height && p.grid.titled():
			lines = append(lines, p.grid.header())
		default:
			lines = append(lines, p.grid.draw(spot.Row, spot.Y == cursor, focused)[max(0, top-spot.Y):]...)
		}
	}
	return lines[:min(len(lines), max(height, 0))]
}

// grid is a table with its column widths. A dropped column has none.
type grid struct {
	*Table
	natural, widths []int
	room            int
	whole           bool
}

func newGrid(t *Table, width int, whole bool) *grid {
	g := &grid{Table: t, natural: make([]int, len(t.Columns)), room: width - gutter - 1, whole: whole}
	for i := 0; i < t.Len && (whole || t.Wrap || i < sampled); i++ {
		g.widen(t.Row(i))
	}
	g.fit()
	return g
}

func (g *grid) titled() bool {
	return slices.ContainsFunc(g.Columns, func(c Column) bool { return c.Title != "" })
}

// widen also brings in a column on its first content, so an empty one never shows.
func (g *grid) widen(row Row) (grew bool) {
	for i, cell := range row.Cells {
		if w := cell.Line.Clip(1000).Width(); w > g.natural[i] {
			g.natural[i], grew = max(w, Plain.Of(g.Columns[i].Title).Width()), true
		}
	}
	return grew
}

func (g *grid) measure(row Row) {
	if g.widen(row) {
		g.fit()
	}
}

func (g *grid) excess() int {
	total := -gap
	for _, w := range g.widths {
		if w > 0 {
			total += w + gap
		}
	}
	return total - g.room
}

func (g *grid) fit() {
	g.widths = slices.Clone(g.natural)
	if last := len(g.widths) - 1; g.whole {
		if g.Wrap {
			g.widths[last] = min(g.widths[last], max(2*narrowest, g.widths[last]-g.excess()))
		}
		return
	}
	dropped := make([]bool, len(g.widths))
	for g.shrink(narrowest); g.excess() > 0; g.shrink(narrowest) {
		spare := -1
		for i, c := range g.Columns {
			if c.Spare > 0 && !dropped[i] && (spare < 0 || c.Spare >= g.Columns[spare].Spare) {
				spare = i
			}
		}
		if spare < 0 {
			break
		}
		dropped[spare] = true
		for i := range g.widths {
			if g.widths[i] = g.natural[i]; dropped[i] {
				g.widths[i] = 0
			}
		}
	}
	g.shrink(6)
}

// shrink takes the excess from the widest elastic columns, down to floor.
func (g *grid) shrink(floor int) {
	for excess := g.excess(); excess > 0; excess-- {
		widest := -1
		for i, c := range g.Columns {
			if c.Elastic && g.widths[i] > floor && (widest < 0 || g.widths[i] > g.widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		g.widths[widest]--
	}
}

func (g *grid) header() Line {
	row := Row{Cells: make([]Cell, len(g.Columns))}
	for i, c := range g.Columns {
		row.Cells[i].Line = Dim.Of(c.Title)
	}
	return g.draw(row, false, -1)[0]
}

func (g *grid) draw(row Row, selected bool, focused int) []Line {
	line, lead := Space(gutter), Line(nil)
	if selected {
		line = Accent.Of("▸ ")
	}
	var lines []Line
	for i, cell := range row.Cells {
		if g.widths[i] == 0 {
			continue
		}
		text := cell.Line
		if selected && i == focused {
			text = text.With(Focused)
		}
		switch line, lead = Join(line, lead), Space(gap); {
		case g.Wrap && i == len(g.Columns)-1:
			lines = text.Hang(line, line.Width()+g.widths[i])
		case g.Columns[i].Right:
			line = Join(line, text.Right(g.widths[i]))
		case i == 0:
			line = Join(line, text.FitName(g.widths[i]))
		default:
			line = Join(line, text.Fit(g.widths[i]))
		}
	}
	if lines == nil {
		lines = []Line{line}
	}
	for i := 0; selected && i < len(lines); i++ {
		lines[i] = lines[i].Fit(g.room + gutter + 1).With(Selected)
	}
	return lines
}

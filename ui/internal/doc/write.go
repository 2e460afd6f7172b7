package doc

import (
	"bufio"
	"html"
	"io"
	"strings"

	"github.com/benchtui/benchtui/internal/safe"
)

// WriteText writes a page whole: paragraphs wrap at width, and tables lose nothing.
func WriteText(w io.Writer, page Page, width int, paint func(Line) string) error {
	out, sheet := bufio.NewWriter(w), layOut(page, width, true)
	for top := range sheet.Height() {
		for _, line := range sheet.Draw(top, 1, -1, -1) {
			_, line = line.split(gutter)
			if _, err := out.WriteString(strings.TrimRight(paint(line), " ") + "\n"); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// WriteMarkdown writes a page as GitHub-flavoured Markdown.
func WriteMarkdown(w io.Writer, page Page) error {
	var parts []string
	folded := false
	unfold := func() {
		if folded {
			parts, folded = append(parts, "</details>"), false
		}
	}
	for _, block := range page.Blocks {
		switch {
		case block.Table != nil:
			parts = append(parts, markdownTable(block.Table))
		case block.Lines != nil:
			var text strings.Builder
			for _, line := range block.Lines {
				text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
			}
			parts = append(parts, safe.Fence(text.String()))
		case block.Aside:
			unfold()
			parts, folded = append(parts, "<details><summary>"+html.EscapeString(block.Heading.String())+"</summary>"), true
		case block.Heading != nil:
			unfold()
			parts = append(parts, map[bool]string{true: "## ", false: "### "}[block.Top]+markdown(block.Heading))
		case block.Note != nil:
			parts = append(parts, "<sub>"+markdown(block.Note)+"</sub>")
		default:
			parts = append(parts, paragraph(markdown(block.Text)))
		}
	}
	unfold()
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}

func markdown(line Line) string { return safe.Markdown(strings.TrimSpace(line.String())) }

// paragraph keeps text that opens with a name from reading as a list or a rule.
func paragraph(text string) string {
	if text != "" && strings.ContainsAny(text[:1], "-+=") {
		return `\` + text
	}
	return text
}

func markdownTable(t *Table) string {
	g := newGrid(t, 0, true)
	row := func(cell func(i int) string) string {
		text := "|"
		for i := range t.Columns {
			if g.natural[i] > 0 {
				text += " " + cell(i) + " |"
			}
		}
		return text
	}
	lines := []string{row(func(i int) string { return safe.Markdown(t.Columns[i].Title) }), row(func(i int) string {
		if t.Columns[i].Right {
			return "--:"
		}
		return "---"
	})}
	for n := range t.Len {
		cells := t.Row(n).Cells
		lines = append(lines, row(func(i int) string {
			if i >= len(cells) {
				return ""
			}
			if i == 0 && strings.HasPrefix(cells[i].Line.String(), "  ") {
				return "&emsp;" + markdown(cells[i].Line)
			}
			return markdown(cells[i].Line)
		}))
	}
	return strings.Join(lines, "\n")
}

package story

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/ui/internal/doc"
)

const (
	// Unwrapped is a width at which nothing wraps.
	Unwrapped = 1 << 26
	// MarkdownWidth is the width of the code blocks in a story.
	MarkdownWidth = 100

	maxRaw = 100 << 10
)

// Span gives the lines that hold a turn, and their file if it is a sub-agent's.
func (l *Lane) Span(n int) (first, last int, file string) {
	turn := l.Turns[n-1]
	last = turn.Line
	for _, p := range slices.Concat(turn.Prose, turn.Thinking) {
		last = max(last, p.Line)
	}
	for _, call := range turn.Calls {
		last = max(last, call.Line, call.ResultLine)
	}
	return turn.Line, last, turn.File
}

// Raw shows a file's lines from first on, indented where they are JSON.
func Raw(file string, first int, lines []string) Sheet {
	sheet := Sheet{Name: filepath.Base(file)}
	for i, line := range lines {
		var pretty bytes.Buffer
		if len(line) > maxRaw || !strings.HasPrefix(line, "{") || json.Indent(&pretty, []byte(line), "", "  ") != nil {
			sheet.Lines = append(sheet.Lines, doc.Join(doc.Dim.Fmt("%4d ", first+i), doc.Plain.Of(line).Clip(maxRaw)))
			continue
		}
		sheet.Lines = slices.Concat(sheet.Lines, []doc.Line{doc.Accent.Fmt("%s:%d", file, first+i)}, Code(".json", pretty.String()))
	}
	return sheet
}

// GraderOutput is all that the grader printed.
func (r *Run) GraderOutput() Sheet { return Sheet{"the grader's output", Plain(doc.Plain, r.Verifier)} }

// Joined lists the turns of several sub-agents one after another.
func Joined(lanes []*Lane) *Lane {
	joined := *lanes[0]
	for _, lane := range lanes[1:] {
		joined.Turns, joined.Name = slices.Concat(joined.Turns, lane.Turns), joined.Name+", "+lane.Name
	}
	return &joined
}

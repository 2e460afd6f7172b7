package pages

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/internal/criteria"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/doc"
)

// exact keeps a value in the unit that a criterion is written in.
func exact(x float64) string { return strconv.FormatFloat(math.Round(x*1e4)/1e4+0, 'f', -1, 64) }

// Check shows each criterion with what was measured.
func Check(o *criteria.Outcome) (p doc.Page) {
	t := doc.NewTable(doc.Text("verdict"), doc.Text("arm"), doc.Text("criterion"), doc.Text("name"), doc.Number("measured", 0), doc.Number("95% interval", 0), doc.Number("runs", 0))
	counts := map[criteria.Verdict]int{}
	for _, r := range o.Results {
		counts[r.Verdict]++
		text := r.Criterion
		if r.Name != "" {
			text = r.Name + ": " + text
		}
		if r.Tasks != nil {
			text += " (on " + words.List(r.Tasks) + ")"
		}
		verdict := map[criteria.Verdict]doc.Line{criteria.Met: doc.Good.Of("✓ met"), criteria.Missed: doc.Bad.Of("✗ missed"), criteria.Undecided: doc.Warn.Of("? undecided")}[r.Verdict]
		lead := []doc.Cell{doc.C(verdict), name(r.Arm), name(text)}
		if r.Values == nil {
			t.Add("", nil, lead...)
		}
		for _, v := range r.Values {
			measured, runs := plain(v.Value, exact), doc.Cell{}
			if v.Text != "" {
				measured = name(v.Text)
			} else if v.Basis == model.Unknown {
				measured = dim("unknown")
			}
			if v.Value.Of > 0 && v.Value.Known() {
				runs = dim("%d of %d", len(v.Value.Runs), v.Value.Of)
			}
			t.Add("", nil, append(lead, dim("%s", v.Name), measured, interval(v.Value.Interval, exact), runs)...)
			lead = make([]doc.Cell, 3)
		}
	}
	p.Add(t)
	var parts []string
	for _, verdict := range []criteria.Verdict{criteria.Met, criteria.Missed, criteria.Undecided} {
		parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdict))
	}
	p.Say(doc.Strong.Of(strings.Join(parts, ", ")), doc.Dim.Of(", against the baseline "+o.Baseline+"."))
	if counts[criteria.Undecided] > 0 {
		p.Note("Undecided means that the files do not hold a value. Turn categories, gates and excursions take transcripts.")
	}
	return p
}

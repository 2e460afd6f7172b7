package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const unknown = "–"

var cpuModel = regexp.MustCompile(`model name\s*: (.*)`)

func describeMachine(peers []peer) string {
	cores := fmt.Sprintf("%d cores", runtime.GOMAXPROCS(0))
	info, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if found := cpuModel.FindSubmatch(info); found != nil {
		cores += " of " + string(found[1])
	}
	parts := []string{cores, runtime.GOOS + "/" + runtime.GOARCH, runtime.Version()}
	for _, p := range peers {
		parts = append(parts, p.name+" "+p.version)
	}
	return strings.Join(parts, ", ")
}

func (r results) markdown() string {
	blocks := []string{
		fmt.Sprintf("%s. Best of %d.\nEvery tool has all the cores; jq has them through parallel processes.\n", r.machine, r.rounds),
		r.targets().String(), r.times().String(),
	}
	if r.extremes != nil {
		t := table{{"`report` on", "size", "time", "peak memory"}}
		for _, e := range r.extremes {
			t = append(t, []string{e.input, megabytes(e.bytes), duration(e.took), megabytes(e.peak)})
		}
		blocks = append(blocks, t.String())
	}
	return strings.Join(append(blocks, "- "+strings.Join(r.notes, "\n- ")+"\n"), "\n")
}

func (r results) times() table {
	t := table{{"campaign", "size", "`report`", "peak memory", "first screen", jq, duckDB}}
	for _, c := range slices.Concat(r.synthetic, r.real) {
		t = append(t, []string{c.name(), megabytes(c.bytes), duration(c.ours.took), megabytes(c.ours.peak), duration(c.firstScreen),
			duration(c.peers[jq]), duration(c.peers[duckDB])})
	}
	return t
}

func (c race) name() string {
	return message.NewPrinter(language.English).Sprintf("%d %s runs", c.runs, c.kind)
}

func (r results) targets() table {
	t := table{{"measure", "figure", "target", "result"}}
	races := slices.Concat(r.synthetic, r.real)
	for _, c := range races {
		faster := ratio(c.peers[jq], c.ours.took)
		t.judge("against jq, "+c.name(), "%.1f× faster", faster, "at least 3×", faster >= 3)
	}
	for _, c := range races {
		share := ratio(c.ours.took, c.peers[duckDB])
		t.judge("against DuckDB, "+c.name(), "%.2f× its time", share, "at most 3×, aim 1×", share <= 3)
	}
	largest := r.synthetic[len(r.synthetic)-1]
	if len(r.synthetic) > 1 {
		smaller := r.synthetic[len(r.synthetic)-2]
		growth, allowed := ratio(largest.ours.took, smaller.ours.took), 1.1*float64(largest.runs)/float64(smaller.runs)
		t.judge(largest.name()+" against "+smaller.name(), "%.1f× the time", growth, fmt.Sprintf("at most %.3g×", allowed), growth <= allowed)
	}
	peak := float64(largest.ours.peak) / 1e6
	t.judge("peak memory, "+largest.name(), "%.0f MB", peak, "under 300 MB", peak < 300)
	share := 100 * ratio(largest.firstScreen, largest.ours.took)
	t.judge("first screen, "+largest.name(), "%.1f%% of the full load", share, "under 10%", share < 10)
	for _, k := range r.keys {
		slower := ratio(k.large, k.demo)
		t.judge(fmt.Sprintf("key press, large %s screen (%s)", k.screen, duration(k.large)), "%.2f× the demo's", slower, "at most 2×", slower <= 2)
	}
	return t
}

// ratio is 0 if either time is unknown.
func ratio(a, b time.Duration) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

func duration(d time.Duration) string {
	switch {
	case d == 0:
		return unknown
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return unknown
	}
	return message.NewPrinter(language.English).Sprintf("%.0f MB", float64(bytes)/1e6)
}

// table is a heading and its rows.
type table [][]string

// judge adds a figure with its target. A figure of 0 was not measured.
func (t *table) judge(measure, format string, figure float64, target string, met bool) {
	row := []string{measure, fmt.Sprintf(format, figure), target, "met"}
	if figure == 0 {
		row[1], row[3] = unknown, "not measured"
	} else if !met {
		row[3] = "MISSED"
	}
	*t = append(*t, row)
}

func (t table) String() string {
	widths, rule := make([]int, len(t[0])), make([]string, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(cell)))
			rule[i] = strings.Repeat("-", widths[i])
		}
	}
	var b strings.Builder
	for _, row := range slices.Insert(slices.Clone(t), 1, rule) {
		for i, cell := range row {
			fmt.Fprintf(&b, "| %-*s ", widths[i], cell)
		}
		b.WriteString("|\n")
	}
	return b.String()
}

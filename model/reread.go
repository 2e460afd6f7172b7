package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify"
)

// Reread is a file that stays in the context once read, and is paid for on every later turn.
type Reread struct {
	Name   string `json:"name"`
	Tokens Figure `json:"tokens"`
	// PerTurn is one more turn's cost of it; PerRun is all later turns', in a run that reads it.
	PerTurn Figure `json:"cost_per_later_turn_usd"`
	PerRun  Figure `json:"cost_per_run_usd"`
}

// maxRereads is how many of the costliest files an arm lists.
const maxRereads = 5

func rereads(runs []*Run) []Reread {
	type sums struct {
		name                   string
		tokens, perTurn, later float64
	}
	counted := filter(runs, func(r *Run) bool { return r.attributable() && r.part(1).Known() })
	index, files := make(map[string]int, len(runs)), []sums(nil)
	for _, run := range counted {
		perToken, kept := run.part(run.Trace.rereadRate).Value, turnsKept(run.Turns())
		for _, read := range run.Trace.Facts.Reads {
			at, known := index[read.Name]
			if !known {
				at, index[read.Name], files = len(files), len(files), append(files, sums{name: read.Name})
			}
			s, tokens := &files[at], float64(read.Bytes)/bytesPerToken
			s.tokens, s.perTurn, s.later = s.tokens+tokens, s.perTurn+tokens*perToken, s.later+tokens*perToken*float64(kept[read.Turn-1])
		}
	}
	// Of tens of thousands of files, only the dearest few are put in order.
	var dearest []sums
	for _, s := range files {
		at, _ := slices.BinarySearchFunc(dearest, s, func(a, b sums) int {
			if a.later == b.later {
				return strings.Compare(a.name, b.name)
			}
			return cmp.Compare(b.later, a.later)
		})
		if at < maxRereads {
			dearest = slices.Insert(dearest, at, s)[:min(len(dearest)+1, maxRereads)]
		}
	}
	list := []Reread{}
	for _, s := range dearest {
		readers := filter(counted, func(r *Run) bool {
			return slices.ContainsFunc(r.Trace.Facts.Reads, func(read classify.Read) bool { return read.Name == s.name })
		})
		each := func(sum float64) Figure {
			return Figure{Value: sum / float64(len(readers)), Basis: Estimated, Runs: readers, Of: len(runs)}
		}
		list = append(list, Reread{s.name, each(s.tokens), each(s.perTurn), each(s.later)})
	}
	return list
}

// turnsKept counts, for each turn, the later ones before the next compaction.
func turnsKept(turns []Turn) []int {
	kept := make([]int, len(turns))
	for i := len(turns) - 2; i >= 0; i-- {
		if !turns[i+1].Compacted {
			kept[i] = kept[i+1] + 1
		}
	}
	return kept
}

// Package align lines two runs up by what their turns do.
package align

// maxCells bounds the table of scores. Longer runs are aligned piece by piece.
const maxCells = 16 << 20

// Step describes a turn: its kind of action, what it acted on, and the full detail.
type Step struct{ Kind, Target, Detail string }

// Pair is a row of an alignment. Turns count from 1, and 0 is a gap.
type Pair struct {
	Left, Right int
	// Same says that both sides did the very same thing.
	Same bool
}

// score is how well two turns match; 0 keeps them apart.
func score(a, b Step) uint16 {
	switch {
	case a.Kind != b.Kind:
		return 0
	case a.Target != b.Target:
		return 2
	case a.Detail != b.Detail:
		return 3
	}
	return 4
}

// Runs finds the alignment that matches most.
func Runs(left, right []Step) []Pair { return piece(nil, left, right, 0, 0) }

func piece(pairs []Pair, left, right []Step, leftBase, rightBase int) []Pair {
	n, m := len(left), len(right)
	if n*m > maxCells {
		pairs = piece(pairs, left[:n/2], right[:m/2], leftBase, rightBase)
		return piece(pairs, left[n/2:], right[m/2:], leftBase+n/2, rightBase+m/2)
	}
	// best[i][j] is the score of left[i:] against right[j:].
	best := make([][]uint16, n+1)
	for i := n; i >= 0; i-- {
		best[i] = make([]uint16, m+1)
		for j := m - 1; j >= 0 && i < n; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+score(left[i], right[j]))
		}
	}
	for i, j := 0, 0; i < n || j < m; {
		switch {
		case i < n && j < m && score(left[i], right[j]) > 0 && best[i][j] == best[i+1][j+1]+score(left[i], right[j]):
			pairs = append(pairs, Pair{leftBase + i + 1, rightBase + j + 1, left[i] == right[j]})
			i, j = i+1, j+1
		case i < n && best[i][j] == best[i+1][j]:
			i++
			pairs = append(pairs, Pair{Left: leftBase + i})
		default:
			j++
			pairs = append(pairs, Pair{Right: rightBase + j})
		}
	}
	return pairs
}

// NextDivergence finds where the next stretch of differences starts, going by step (1 or -1).
// A weighty pair is a stretch of its own. It returns -1 if there is none.
func NextDivergence(pairs []Pair, from, step int, weighty func(Pair) bool) int {
	for i := from + step; i >= 0 && i < len(pairs); i += step {
		if !pairs[i].Same && (i == 0 || pairs[i-1].Same || weighty(pairs[i]) || weighty(pairs[i-1])) {
			return i
		}
	}
	return -1
}

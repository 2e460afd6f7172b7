// Package model turns runs into answers, as pure functions. A Campaign goes in;
// a Report comes out, with the arm table, attribution, statistics and findings.
package model

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/benchtui/benchtui/model/internal/stats"
)

// Basis is how a figure is known.
type Basis uint8

// The bases.
const (
	Unknown Basis = iota
	Measured
	Estimated
)

func (b Basis) String() string { return [...]string{"not measurable", "measured", "estimated"}[b] }

// MarshalText implements encoding.TextMarshaler.
func (b Basis) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// Figure is a number that knows how it is known. The zero Figure is unknown.
type Figure struct {
	Value float64
	Basis Basis
	// Interval is a 95% interval, or nil.
	Interval *Interval
	// Runs are the runs behind the figure, those that weigh most first, out of Of.
	Runs []*Run
	Of   int
}

// Interval is a range of values.
type Interval struct{ Low, High float64 }

// Known reports whether the figure has a value.
func (f Figure) Known() bool { return f.Basis != Unknown }

// MarshalJSON writes the value, or null.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known() || math.IsNaN(f.Value) || math.IsInf(f.Value, 0) {
		return []byte("null"), nil
	}
	// Ten decimals drop the noise of summing and keep any amount of money.
	return strconv.AppendFloat(nil, math.Round(f.Value*1e10)/1e10+0, 'f', -1, 64), nil
}

// Measure makes a measured figure, or an unknown one from nil.
func Measure(value *float64) Figure {
	if value == nil {
		return Figure{}
	}
	return measured(*value)
}

func measured(value float64) Figure { return Figure{Value: value, Basis: Measured} }

func estimated(value float64) Figure { return Figure{Value: value, Basis: Estimated} }

func truth(b bool) Figure {
	if b {
		return measured(1)
	}
	return measured(0)
}

// or is f if it is known.
func (f Figure) or(other Figure) Figure {
	if f.Known() {
		return f
	}
	return other
}

// over divides two figures; the result is no better known than either.
func (f Figure) over(g Figure) Figure {
	if !f.Known() || !g.Known() || g.Value == 0 {
		return Figure{Runs: f.Runs, Of: f.Of}
	}
	return Figure{Value: f.Value / g.Value, Basis: max(f.Basis, g.Basis), Runs: f.Runs, Of: f.Of}
}

// metric reads one figure from a run.
type metric func(*Run) Figure

// sample is a metric's known values over some runs, in rising order.
type sample struct {
	values []float64
	// runs fall, so that the largest comes first.
	runs  []*Run
	basis Basis
	of    int
}

func sampleOf(runs []*Run, m metric) sample {
	type point struct {
		value float64
		order int
	}
	s, points := sample{of: len(runs)}, make([]point, 0, len(runs))
	for i, run := range runs {
		if f := m(run); f.Known() {
			points, s.basis = append(points, point{f.Value, i}), max(s.basis, f.Basis)
		}
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(b.value, a.value), a.order-b.order) })
	s.values, s.runs = make([]float64, len(points)), make([]*Run, len(points))
	for i, p := range points {
		s.values[len(points)-1-i], s.runs[i] = p.value, runs[p.order]
	}
	return s
}

func (s sample) figure(value func() float64) Figure {
	f := Figure{Basis: s.basis, Runs: s.runs, Of: s.of}
	if f.Known() {
		f.Value = value()
	}
	return f
}

func (s sample) quantile(q float64) Figure {
	return s.figure(func() float64 { return stats.Quantile(s.values, q) })
}

func (s sample) median() Figure { return s.quantile(0.5) }

func (s sample) total() Figure {
	return s.figure(func() (sum float64) {
		for _, v := range s.values {
			sum += v
		}
		return sum
	})
}

func (s sample) mean() Figure { return s.total().over(measured(float64(len(s.values)))) }

func filter(runs []*Run, keep func(*Run) bool) (kept []*Run) {
	for _, run := range runs {
		if keep(run) {
			kept = append(kept, run)
		}
	}
	return kept
}

package ui

import (
	"encoding/csv"
	"io"
	"iter"
	"strconv"

	"github.com/benchtui/benchtui/internal/query"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/ui/internal/pages"
)

// number is empty when unknown.
func number(f model.Figure) string {
	if !f.Known() {
		return ""
	}
	text, _ := f.MarshalJSON() // It cannot fail.
	return string(text)
}

// writeCSV has a column for each name that --where knows.
func writeCSV[T any](w io.Writer, categories []string, records iter.Seq[*T]) error {
	out, columns := csv.NewWriter(w), query.ColumnsOf[T](categories)
	if err := out.Write(columns.Names()); err != nil {
		return err
	}
	var cells []string
	for r := range records {
		cells = cells[:0]
		for _, v := range columns.Values(r) {
			cells = append(cells, number(v.Figure)+safe.Cell(v.Text))
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// trendCSV has a row per campaign and arm.
func (o Output) trendCSV(t *model.Trend) error {
	series := pages.TrendSeries(t)
	rows := [][]string{{"campaign", "date", "arm", "baseline", "baseline_borrowed_from", "report_only", "runs"}}
	for _, s := range series {
		rows[0] = append(rows[0], s.ID)
	}
	for _, point := range t.Points {
		date := ""
		if point.Date != nil {
			date = *point.Date
		}
		for _, arm := range point.Arms {
			row := []string{safe.Cell(point.Name), date, safe.Cell(arm.Name), safe.Cell(point.Baseline), safe.Cell(point.BorrowedFrom), strconv.FormatBool(point.ReportOnly), strconv.Itoa(arm.RunCount)}
			for _, s := range series {
				row = append(row, number(s.At(point.Report, arm.Name)))
			}
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(o.Writer).WriteAll(rows)
}

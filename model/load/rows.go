package load

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/model"
)

// maxName bounds a task's or an arm's name.
const maxName = 500

func lowerKeys(object jsonl.Value) map[string]jsonl.Value {
	fields := make(map[string]jsonl.Value, 16)
	for member := range object.Items() {
		fields[strings.ToLower(strings.TrimSpace(member.Key()))] = member
	}
	return fields
}

func (l *listing) readRows(r *root, results string, growing bool) error {
	f, err := textio.Open(r.fsys, results, textio.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return err
	} else if err != nil {
		return errors.New(explain(err))
	}
	defer f.Close()
	l.state = append(l.state, file{r, results})
	scanner := jsonl.NewScanner(f, f.Size)
	scanner.Growing = growing
	scanner.OnText = func(line int, text string) { scanner.Report(line, fmt.Sprintf("not a row: %q", safe.Clip(text, 40))) }
	byKey, replays, display := map[model.Address]*entry{}, map[model.Address]int{}, r.display(results)
	for rec := range scanner.Records() {
		fields := rowFields{lowerKeys(rec.Value), func(message string) { scanner.Report(rec.Line, message) }}
		row, err := fields.row()
		if err != nil {
			if !rec.Salvaged {
				fields.report(err.Error() + "; the row is left out")
			}
			continue
		}
		cell := model.Address{Task: row.Task, Arm: row.Arm}
		if row.Index < 0 {
			row.Index = replays[cell]
		}
		replays[cell], row.File, row.Line = max(replays[cell], row.Index+1), display, rec.Line
		e := &entry{row: row, root: r, transcript: fields.transcript(r, path.Dir(results))}
		l.firstRow = cmp.Or(l.firstRow, fingerprint(row.Task, row.Arm, row.Index, fields.text("total_cost_usd"), fields.text("wall_seconds"), fields.text("transcript")))
		if cell.Index = row.Index; byKey[cell] != nil { // The transcript was overwritten too, so the last row wins.
			e.row.Overwrites = byKey[cell].row.Overwrites + 1
			*byKey[cell] = *e
		} else if byKey[cell], l.entries = e, append(l.entries, e); len(l.entries) > maxRuns {
			return errTooManyRuns
		}
	}
	for _, d := range scanner.Damage() {
		l.report(r, results, d.Line, "%s", d.Message)
	}
	return nil
}

// rowFields reads a row's values, and reports those that make no sense.
type rowFields struct {
	values map[string]jsonl.Value
	report func(string)
}

func (f rowFields) text(key string) string {
	return strings.Clone(strings.TrimSpace(f.values[key].Str()))
}

func (f rowFields) absent(key string) bool {
	v := f.values[key]
	return !v.IsObject() && !v.IsArray() && slices.Contains([]string{"", "nan", "none", "null", "n/a"}, strings.ToLower(strings.TrimSpace(v.Str())))
}

func (f rowFields) complain(key, wanted string) {
	if !f.absent(key) {
		f.report(fmt.Sprintf("%s is %s, not %s; it is taken as unknown", key, safe.Clip(f.values[key].Raw(), 40), wanted))
	}
}

func (f rowFields) amount(key string) *float64 {
	amount := f.values[key].Amount()
	if amount == nil {
		f.complain(key, "a plain number of 0 or more")
	}
	return amount
}

func (f rowFields) boolean(key string) *bool {
	value, ok := f.values[key].Bool()
	if !ok {
		f.complain(key, "true or false")
		return nil
	}
	return &value
}

func nonZero(amount *float64) *float64 {
	if amount == nil || *amount == 0 {
		return nil
	}
	return amount
}

func (f rowFields) row() (model.Row, error) {
	row := model.Row{Task: f.text("task_id"), Arm: f.text("arm"), Language: f.text("language"), Index: -1}
	if row.Task == "" || row.Arm == "" {
		return row, errors.New("a row needs a task_id and an arm")
	}
	if len(row.Task) > maxName || len(row.Arm) > maxName {
		return row, fmt.Errorf("a task_id or an arm is longer than the limit of %d bytes", maxName)
	}
	if index := f.values["run_index"].Amount(); index != nil && *index == math.Trunc(*index) && *index <= math.MaxInt32 {
		row.Index = int(*index)
	} else if !f.absent("run_index") {
		return row, fmt.Errorf("run_index is %s, not a whole number of 0 or more", safe.Clip(f.values["run_index"].Raw(), 40))
	}
	row.Success, row.Seconds, row.CostUSD = f.boolean("success"), f.amount("wall_seconds"), f.amount("total_cost_usd")
	if known := f.boolean("cost_known"); known == nil {
		row.CostUSD = nonZero(row.CostUSD)
	} else if !*known {
		row.CostUSD = nil
	}
	// A killed run writes zeros for what it never reported.
	row.NumTurns, row.Input, row.Output = nonZero(f.amount("num_turns")), f.amount("input_tokens"), nonZero(f.amount("output_tokens"))
	row.CacheRead, row.CacheWrite = f.amount("cache_read_input_tokens"), f.amount("cache_creation_input_tokens")
	if cmp.Or(nonZero(row.Input), row.Output, nonZero(row.CacheRead)) == nil {
		row.Input, row.CacheRead, row.CacheWrite = nil, nil, nil
	}
	row.Ending, row.Invalid = strings.ToLower(f.text("terminated_reason")), strings.EqualFold(f.text("transcript_check"), "invalid")
	row.Model, row.Version, row.AuthMode = f.text("model_id"), f.text("claude_code_version"), f.text("auth_mode")
	row.Dispatches = f.values["dispatch_stats"].Get("overall").Get("total").Amount()
	if row.Recorded = f.values["recorded_at"].Time(); row.Recorded.IsZero() {
		f.complain("recorded_at", "an unambiguous date such as 2026-09-17")
	}
	for read := range f.values["hidden_test_reads"].Items() {
		row.Leak = &classify.Mark{Line: int(read.Get("line").Count()), Text: safe.Clip("the harness saw it: "+read.Get("reference").Str(), 200)}
		break
	}
	return row, nil
}

// transcript resolves a row's own path to its transcript, which must stay in the workspace.
func (f rowFields) transcript(r *root, state string) string {
	given := strings.ReplaceAll(f.text("transcript"), `\`, "/")
	if given == "" {
		return ""
	}
	name := path.Join(state, given)
	if path.IsAbs(given) || !fs.ValidPath(name) || inHomes(name) {
		f.report(fmt.Sprintf("the transcript %q is not opened: it must be a relative path inside the workspace, and outside homes/", safe.Clip(given, 80)))
		return ""
	}
	if found := r.transcriptAt(name); found != "" {
		return found
	}
	f.report(fmt.Sprintf("the transcript %q is not there", safe.Clip(given, 80)))
	return ""
}

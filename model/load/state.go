package load

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model"
)

// document reads an optional JSON file. If it is broken, that is reported and the rest loads.
func (l *listing) document(r *root, name string) jsonl.Value {
	text, err := textio.ReadFile(r.fsys, name, textio.MaxSmallFile)
	if errors.Is(err, fs.ErrNotExist) {
		return jsonl.Value{}
	} else if err != nil {
		l.report(r, name, 0, "%s", explain(err))
		return jsonl.Value{}
	}
	l.state = append(l.state, file{r, name})
	doc, err := jsonl.Parse(text)
	if syntax, ok := errors.AsType[*jsonl.SyntaxError](err); ok {
		l.unfinished = append(l.unfinished, problem{File: r.display(name), Line: syntax.Line, Message: err.Error() + "; the file is left out"})
	}
	return doc
}

func paths(list jsonl.Value) (items []string) {
	for item := range list.Items() {
		if name := strings.TrimSpace(item.Str()); name != "" {
			items = append(items, path.Clean(strings.ReplaceAll(name, `\`, "/")))
		}
	}
	return items
}

// member reads the part of a state file that matters, and says so if the file has none.
func (l *listing) member(r *root, name, key string, fits func(jsonl.Value) bool) jsonl.Value {
	doc := l.document(r, name)
	if value := lowerKeys(doc)[key]; fits(value) {
		return value
	}
	if doc.Exists() {
		l.report(r, name, 0, "%s is missing or has another shape; the file is left out", key)
	}
	return jsonl.Value{}
}

func (l *listing) readSelection(r *root, name string) {
	nameless := 0
	for task := range l.member(r, name, "tasks", jsonl.Value.IsArray).Items() {
		fields := rowFields{values: lowerKeys(task)}
		id := cmp.Or(fields.text("task_id"), strings.TrimSpace(task.Str()))
		if id == "" {
			nameless++
			continue
		}
		l.tasks[id] = model.Task{ID: id, Language: fields.text("language"), SolutionFiles: paths(fields.values["solution_files"]), TestFiles: paths(fields.values["test_files"])}
	}
	if nameless > 0 {
		l.report(r, name, 0, "left out %s with no task_id", words.Count(nameless, "task"))
	}
}

func (l *listing) readExpectedCost(r *root, name string) {
	for arm := range l.member(r, name, "per_arm", jsonl.Value.IsObject).Items() {
		fields := rowFields{lowerKeys(arm), func(message string) { l.report(r, name, 0, "%s: %s", arm.Key(), message) }}
		l.plan[strings.TrimSpace(arm.Key())] = model.Plan{Runs: int(*cmp.Or(fields.amount("planned_runs"), new(0.0))), CostPerRun: nonZero(fields.amount("avg_cost_usd"))}
	}
}

// findPublished reads the newest report under reports/, or one in the folder itself.
func (l *listing) findPublished(r *root) bool {
	candidates := []string{path.Join(r.entry, "report.json")}
	for _, dir := range []string{".", "reports"} {
		if dir == "reports" || r.name == "reports" {
			for _, date := range l.folders(r, dir) {
				candidates = append(candidates, path.Join(dir, date, "report.json"))
			}
		}
	}
	for _, name := range slices.Backward(candidates) {
		if _, err := fs.Stat(r.fsys, name); err == nil && l.readPublished(r, name) == nil {
			return true
		}
	}
	return false
}

func (l *listing) readPublished(r *root, name string) error {
	doc := l.document(r, name)
	p := &model.Published{File: r.display(name), Label: doc.Get("label").Str(), Date: doc.Get("generated_at").Time(), K: int(doc.Get("k").Count())}
	for arm := range doc.Get("per_arm").Items() {
		a := model.PublishedArm{Name: arm.Key(), Runs: int(arm.Get("n_runs").Count()), Tasks: map[string]model.Tally{},
			SuccessRate: arm.Get("success_rate").Amount(), PassK: arm.Get("pass_hat_k_rate").Amount(),
			MedianTurns: nonZero(arm.Get("median_num_turns").Amount()), MedianSeconds: nonZero(arm.Get("median_wall_seconds").Amount()),
			MedianResolvedCost: nonZero(arm.Get("median_cost_usd_resolved").Amount()), TotalCost: nonZero(arm.Get("total_cost_usd").Amount())}
		for task := range doc.Get("by_task").Items() {
			if cell := task.Get(a.Name); cell.Get("runs").Count() > 0 {
				a.Tasks[task.Key()] = model.Tally{Passed: int(cell.Get("successes").Count()), Of: int(cell.Get("runs").Count())}
			}
		}
		if a.Runs > 0 { // An arm that never ran is written with zeros.
			p.Arms = append(p.Arms, a)
		}
	}
	if p.Arms == nil {
		return errors.New(strings.TrimSpace(p.File + ": the report has no arm that ran"))
	}
	l.published = p
	return nil
}

// Package criteria judges an arm of a campaign against conditions on its report.
package criteria

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/query"
	"github.com/benchtui/benchtui/internal/record"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/internal/tomlfile"
	"github.com/benchtui/benchtui/model"
)

// Criterion is one condition. Arm and Tasks may be empty.
type Criterion struct {
	Name    string   `toml:"name"`
	Require string   `toml:"require"`
	Arm     string   `toml:"arm"`
	Tasks   []string `toml:"tasks"`
	// origin is "FILE:LINE: " for a criterion from a file.
	origin string
}

// ReadFile reads a criteria file.
func ReadFile(path string) ([]Criterion, error) {
	text, err := textio.ReadPath(path)
	if err != nil {
		return nil, err
	}
	var content struct {
		Version  int         `toml:"version"`
		Arm      string      `toml:"arm"`
		Criteria []Criterion `toml:"criterion"`
	}
	file, err := tomlfile.Decode(path, text, &content)
	if err != nil {
		return nil, err
	}
	if len(content.Criteria) == 0 {
		return nil, file.Errorf(1, "no [[criterion]] in this file")
	}
	for i := range content.Criteria {
		c, line := &content.Criteria[i], file.TableLine("criterion", i)
		if c.Require == "" {
			return nil, file.Errorf(line, "this [[criterion]] needs a require")
		}
		c.Arm, c.origin = cmp.Or(c.Arm, content.Arm), fmt.Sprintf("%s:%d: ", path, line)
	}
	return content.Criteria, file.CheckVersion(content.Version, 1)
}

// Verdict is "met", "missed" or "undecided".
type Verdict string

// The verdicts.
const (
	Met       Verdict = "met"
	Missed    Verdict = "missed"
	Undecided Verdict = "undecided"
)

// Result is a judged criterion.
type Result struct {
	Name      string   `json:"name,omitempty"`
	Criterion string   `json:"criterion"`
	Arm       string   `json:"arm"`
	Tasks     []string `json:"tasks,omitempty"`
	Verdict   Verdict  `json:"verdict"`
	// Value and Interval repeat those of the first name in the criterion.
	Value    model.Figure `json:"value"`
	Interval *[2]float64  `json:"interval"`
	Values   []Value      `json:"values"`
}

// Value is what one name in a criterion stood for.
type Value struct {
	Name     string       `json:"name"`
	Value    model.Figure `json:"value"`
	Text     string       `json:"text,omitempty"`
	Basis    model.Basis  `json:"basis"`
	Interval *[2]float64  `json:"interval"`
}

// Outcome is the judgement of all criteria.
type Outcome struct {
	Schema   int      `json:"schema"`
	Baseline string   `json:"baseline"`
	Verdict  Verdict  `json:"verdict"`
	Results  []Result `json:"criteria"`
}

// figures are the names that describe one arm of one campaign.
type figures struct {
	Arm        *model.Arm              `json:",inline"`
	Comparison *model.Comparison       `json:",inline"`
	ExtraTurns map[string]model.Figure `json:"extra_turns"`
	ExtraCost  map[string]model.Figure `json:"extra_cost_usd"`
	Saturated  bool                    `json:"saturated"`
	Findings   int                     `json:"findings"`
	Baseline   *model.Arm              `json:"baseline"`
}

type subject struct {
	Figures  *figures `json:",inline"`
	Previous *figures `json:"previous"`
}

// Judge evaluates criteria on a campaign. Previous may be nil.
func Judge(criteria []Criterion, campaign, previous *model.Campaign, baseline string) (*Outcome, error) {
	whole := model.Summarize(campaign, baseline)
	outcome := &Outcome{Schema: model.Schema, Baseline: whole.Baseline, Verdict: Met}
	for _, c := range criteria {
		result, err := c.judge(whole, previous)
		if err != nil {
			return nil, fmt.Errorf("%s%w", c.origin, err)
		}
		if outcome.Results = append(outcome.Results, result); result.Verdict != Met && outcome.Verdict != Missed {
			outcome.Verdict = result.Verdict
		}
	}
	return outcome, nil
}

func (c Criterion) judge(whole *model.Report, previous *model.Campaign) (Result, error) {
	arms := whole.Campaign.Arms()
	if c.Arm == "" && len(arms) <= 2 && len(arms) > 0 {
		c.Arm = whole.Arms[len(arms)-1].Name
	}
	result := Result{Name: c.Name, Criterion: c.Require, Arm: c.Arm, Tasks: c.Tasks}
	if whole.Arm(c.Arm) == nil {
		return result, fmt.Errorf("say which arm to judge with --arm; the arms are %s", strings.Join(arms, ", "))
	}
	for _, task := range c.Tasks {
		if !slices.Contains(whole.Tasks, task) {
			return result, fmt.Errorf("no task %q; the tasks are %s", task, strings.Join(whole.Tasks, ", "))
		}
	}
	q, err := query.Compile[subject](c.Require, record.CategoryIDs(whole.Campaign))
	if err != nil {
		return result, err
	}
	s := subject{Figures: c.measure(whole.Campaign, whole.Baseline), Previous: c.measure(previous, whole.Baseline)}
	result.Verdict = [...]Verdict{query.No: Missed, query.Undecided: Undecided, query.Yes: Met}[q.Ask(&s)]
	for _, v := range q.Values(&s) {
		if previous == nil && strings.HasPrefix(v.Name, "previous.") {
			return result, errors.New(v.Name + " needs an earlier campaign: add --previous PATH")
		}
		value := Value{Name: v.Name, Value: v.Figure, Text: v.Text, Basis: v.Figure.Basis}
		if i := v.Figure.Interval; i != nil {
			value.Interval = &[2]float64{i.Low, i.High}
		}
		result.Values = append(result.Values, value)
	}
	if len(result.Values) > 0 {
		result.Value, result.Interval = result.Values[0].Value, result.Values[0].Interval
	}
	return result, nil
}

func (c Criterion) measure(campaign *model.Campaign, baseline string) *figures {
	if campaign == nil {
		return nil
	}
	if c.Tasks != nil {
		campaign = campaign.Only(func(r *model.Run) bool { return slices.Contains(c.Tasks, r.Task) })
	}
	report := model.Summarize(campaign, baseline)
	f := &figures{Arm: report.Arm(c.Arm), Saturated: report.Saturated, Findings: len(report.Findings)}
	if report.Baseline != baseline {
		return f // A ratio to another arm would answer another question.
	}
	if f.Baseline, f.Comparison = report.Arm(baseline), report.Comparison(c.Arm); f.Comparison != nil {
		f.ExtraTurns, f.ExtraCost = map[string]model.Figure{}, map[string]model.Figure{}
		for _, cause := range f.Comparison.Causes {
			f.ExtraTurns[cause.ID], f.ExtraCost[cause.ID] = cause.Turns, cause.Cost
		}
	}
	return f
}

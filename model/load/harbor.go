package load

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/model"
)

// isTrial tells a Harbor trial from its job, whose result.json has another shape.
func isTrial(fsys fs.FS, dir string) bool {
	for _, name := range []string{"result.json", "config.json"} {
		text, _ := textio.ReadFile(fsys, path.Join(dir, name), textio.MaxSmallFile) // Absent means no.
		if strings.Contains(text, `"trial_name"`) {
			return true
		}
	}
	return false
}

// addTrials takes the job as the arm, and orders replays by their start.
func (l *listing) addTrials(r *root, trials []string) {
	jobs := map[string][]string{}
	for _, dir := range trials {
		if job := path.Dir(dir); !slices.Contains(jobs[path.Base(job)], job) {
			jobs[path.Base(job)] = append(jobs[path.Base(job)], job)
		}
	}
	var entries []*entry
	for _, dir := range trials {
		arm := path.Dir(dir)
		if arm == "." {
			arm = r.name
		} else if len(jobs[path.Base(arm)]) == 1 {
			arm = path.Base(arm)
		}
		entries = append(entries, l.readTrial(r, dir, arm))
	}
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(strings.Compare(a.row.Arm, b.row.Arm), a.row.Recorded.Compare(b.row.Recorded))
	})
	replays := map[[2]string]int{}
	for _, e := range entries {
		cell := [2]string{e.row.Task, e.row.Arm}
		e.row.Index = replays[cell]
		replays[cell]++
	}
	l.entries = append(l.entries, entries...)
}

func (l *listing) readTrial(r *root, dir, arm string) *entry {
	result := l.document(r, path.Join(dir, "result.json"))
	task, _, _ := strings.Cut(path.Base(path.Join(r.name, dir)), "__")
	used := result.Get("agent_result")
	row := model.Row{Task: strings.Clone(cmp.Or(result.Get("task_name").Str(), task)), Arm: arm, File: r.display(path.Join(dir, "result.json")), Line: 1,
		Recorded: result.Get("started_at").Time(), CostUSD: nonZero(used.Get("cost_usd").Amount()), Seconds: span(result.Get("agent_execution"))}
	if environment, agent := span(result.Get("environment_setup")), span(result.Get("agent_setup")); environment != nil && agent != nil {
		row.SetupSeconds = new(*environment + *agent)
	}
	// Harbor's input includes the cache. A transcript's own counts overrule these.
	if input := used.Get("n_input_tokens").Amount(); input != nil {
		row.CacheRead, row.Output = used.Get("n_cache_tokens").Amount(), used.Get("n_output_tokens").Amount()
		row.Input = new(max(0, *input-*cmp.Or(row.CacheRead, new(0.0))))
	}
	if reward, ok := rewardOf(result.Get("verifier_result").Get("rewards")); ok {
		row.Success, row.Reward = new(reward >= 1), &reward
	}
	if exception := result.Get("exception_info"); exception.Exists() {
		row.Ending = safe.Clip(exception.Get("exception_type").Str(), 60)
		// An agent that runs out of time or crashes has failed; anything else is the bench's fault.
		if !slices.ContainsFunc([]string{"AgentTimeout", "NonZeroAgentExit", "ContextLength", "OutputLength"}, func(own string) bool { return strings.HasPrefix(row.Ending, own) }) {
			row.Outage = safe.Clip(row.Ending+": "+exception.Get("exception_message").Str(), 160)
		}
	}
	first := func(names ...string) string {
		for _, name := range names {
			if info, err := fs.Stat(r.fsys, path.Join(dir, name)); err == nil && info.Size() > 0 {
				return path.Join(dir, name)
			}
		}
		return ""
	}
	e := &entry{row: row, root: r, transcript: first("agent/claude-code.txt", "agent/trajectory.json", "agent/codex.txt"), verifier: first("verifier/test-stdout.txt", "verifier/ctrf.json")}
	if spare := first("agent/trajectory.json"); spare != e.transcript && spare != "" && sniff(r.fsys, e.transcript) != isJSON {
		e.transcript = spare // The stream holds nothing but the CLI's complaints.
	}
	return e
}

func rewardOf(rewards jsonl.Value) (reward float64, ok bool) {
	if named := rewards.Get("reward"); named.Exists() {
		return named.Float()
	}
	// With several rewards under other names, a trial is as good as its worst.
	for other := range rewards.Items() {
		if value, isNumber := other.Float(); isNumber && (!ok || value < reward) {
			reward, ok = value, true
		}
	}
	return reward, ok
}

func span(phase jsonl.Value) *float64 {
	start, end := phase.Get("started_at").Time(), phase.Get("finished_at").Time()
	if start.IsZero() || end.Before(start) {
		return nil
	}
	return new(end.Sub(start).Seconds())
}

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
func (l *listing) addTrials(r *root, trials []string, growing bool) {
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
		entries = append(entries, l.readTrial(r, dir, arm, growing))
	}
	slices.SortStableFunc(entries, func(a, b *entry) int {
		order := a.row.Recorded.Compare(b.row.Recorded)
		if a.row.Recorded.IsZero() || b.row.Recorded.IsZero() {
			order = -order // An unfinished trial comes last, so that it moves no other's number.
		}
		return cmp.Or(strings.Compare(a.row.Arm, b.row.Arm), order)
	})
	replays := map[[2]string]int{}
	for _, e := range entries {
		cell := [2]string{e.row.Task, e.row.Arm}
		e.row.Index = replays[cell]
		replays[cell]++
	}
	l.entries = append(l.entries, entries...)
}

func (l *listing) readTrial(r *root, dir, arm string, growing bool) *entry {
	result := l.document(r, path.Join(dir, "result.json"))
	task, _, _ := strings.Cut(path.Base(path.Join(r.name, dir)), "__")
	used := result.Get("agent_result")
	row := model.Row{Task: strings.Clone(cmp.Or(result.Get("task_name").Str(), task)), Arm: arm, File: r.display(path.Join(dir, "result.json")), Line: 1,
		Recorded: result.Get("started_at").Time(), CostUSD: nonZero(used.Get("cost_usd").Amount()), Seconds: span(result.Get("agent_execution"))}
	if !result.Exists() {
		l.document(r, path.Join(dir, "config.json")) // All that says, in a pack, that this is a trial.
		if row.Running = growing; !exists(r.fsys, path.Join(dir, "result.json")) {
			l.unfinished = append(l.unfinished, problem{File: row.File, Message: "not found, so the trial has no outcome"})
		}
	}
	if environment, agent := span(result.Get("environment_setup")), span(result.Get("agent_setup")); environment != nil && agent != nil {
		row.SetupSeconds = new(*environment + *agent)
	}
	// Harbor's input includes the cache. For Claude Code it counts a reply once
	// per line, which about doubles it, so only the transcript is believed.
	if input := used.Get("n_input_tokens").Amount(); input != nil && !isClaudeCode(r, dir, result) {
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
	return &entry{row: row, root: r, transcript: l.trialTranscript(r, dir), verifier: firstFile(r, dir, "verifier/test-stdout.txt", "verifier/ctrf.json")}
}

func isClaudeCode(r *root, dir string, result jsonl.Value) bool {
	return strings.HasPrefix(result.Get("agent_info").Get("name").Str(), "claude-code") || firstFile(r, dir, "agent/claude-code.txt") != ""
}

// firstFile is the first of some files in a folder that is not empty, or "".
func firstFile(r *root, dir string, names ...string) string {
	for _, name := range names {
		name = path.Join(dir, name)
		if info, err := fs.Stat(r.fsys, name); err == nil && info.Size() > 0 || r.omitted[name] {
			return name
		}
	}
	return ""
}

// trialTranscript prefers the agent's own stream, unless that holds nothing but the CLI's complaints.
func (l *listing) trialTranscript(r *root, dir string) string {
	stream := firstFile(r, dir, "agent/claude-code.txt")
	if stream != "" && sniff(r.fsys, stream) == isJSON {
		return stream
	}
	if other := firstFile(r, dir, "agent/trajectory.json", "agent/codex.txt"); other != "" {
		return other
	}
	// The rest of sessions/ is the agent's configuration, and may hold credentials.
	projects := path.Join(dir, "agent/sessions/projects")
	var logs []string
	for _, project := range l.folders(r, projects) {
		for _, log := range l.readDir(r, path.Join(projects, project)) {
			if hasTranscriptEnding(log.Name()) && !strings.HasPrefix(log.Name(), "agent-") {
				logs = append(logs, path.Join(projects, project, log.Name()))
			}
		}
	}
	if len(logs) > 1 {
		l.report(r, projects, 0, "holds %d sessions, and nothing says which is the trial's; none is read", len(logs))
	} else if len(logs) == 1 {
		return logs[0]
	}
	return stream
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

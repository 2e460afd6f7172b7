package claude

import (
	"strings"
	"time"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// maxLanes bounds how deep sub-agents nest; deeper ones join their parent's lane.
const maxLanes = 16

func message(rec jsonl.Record) jsonl.Value {
	if m := rec.Get("message"); m.IsObject() {
		return m
	}
	return rec.Value
}

// lane finds the call under which a line nests. Its call is nil on the main lane.
func (r *reader) lane(rec jsonl.Record) pending {
	id := rec.Get("parent_tool_use_id").Str()
	if id == "" {
		return r.parent
	}
	if parent, ok := r.calls[id]; ok {
		return parent
	}
	// The line that started this sub-agent was lost. Its work still counts.
	call := &transcript.Call{ID: id, Tool: "Agent", Kind: transcript.Delegate, Line: rec.Line}
	if len(r.session.Turns) == 0 {
		r.session.Turns = append(r.session.Turns, &transcript.Turn{Line: rec.Line})
	}
	turn := r.session.Turns[len(r.session.Turns)-1]
	turn.Calls = append(turn.Calls, call)
	r.calls[id] = pending{call: call, turn: turn}
	return r.calls[id]
}

func (r *reader) assistant(rec jsonl.Record, at time.Time) {
	m, lane := message(rec), r.lane(rec)
	if m.Get("model").Str() == "<synthetic>" {
		if lane.call == nil && (rec.Get("error").Exists() || rec.Get("isApiErrorMessage").True()) {
			r.note(transcript.Event{Kind: transcript.Outage, Line: rec.Line, Text: format.Text(m.Get("content"))})
		}
		return
	}
	turn := r.turnOf(m, lane, rec.Line)
	turn.Stamp(at)
	r.skill = nil
	if usage := m.Get("usage"); usage.Exists() {
		// Every line of a reply repeats its usage, and the output can grow.
		tokens := readUsage(usage)
		output := max(tokens.Output, turn.Tokens.Output)
		if tokens.Context() >= turn.Tokens.Context() {
			turn.Tokens = tokens
		}
		turn.Tokens.Output, turn.OutputMeasured = output, r.isLog
	}
	content := m.Get("content")
	if content.IsString() {
		turn.Prose = append(turn.Prose, transcript.Prose{Line: rec.Line, Text: format.Text(content)})
	}
	for block := range content.Items() {
		if text := block.Get("text"); text.Exists() {
			turn.Prose = append(turn.Prose, transcript.Prose{Line: rec.Line, Text: format.Text(text)})
		} else if thinking := block.Get("thinking"); thinking.Exists() {
			turn.Thinking = append(turn.Thinking, transcript.Prose{Line: rec.Line, Text: format.Text(thinking)})
		} else if name := block.Get("name"); name.Exists() {
			id := block.Get("id").Str()
			if known, ok := r.calls[id]; ok && id != "" && known.turn == turn {
				continue
			}
			call := format.NewCall(id, name.Str(), block.Get("input"), rec.Line)
			turn.Calls = append(turn.Calls, call)
			if lane.depth < maxLanes {
				r.calls[id] = pending{call, turn, lane.depth + 1}
			}
		}
	}
}

// turnOf groups lines by message id, since results can fall between them.
func (r *reader) turnOf(m jsonl.Value, lane pending, line int) *transcript.Turn {
	id := m.Get("id").Str()
	turn := r.turns[id]
	if id == "" {
		turn = r.open[lane.call]
	}
	if turn != nil {
		return turn
	}
	turn = &transcript.Turn{ID: id, Model: m.Get("model").Str(), File: r.file, Line: line}
	if id == "" {
		r.open[lane.call] = turn
	} else {
		r.turns[id] = turn
	}
	if lane.call == nil {
		r.session.Turns = append(r.session.Turns, turn)
	} else {
		lane.call.Turns = append(lane.call.Turns, turn)
	}
	return turn
}

func readUsage(usage jsonl.Value) transcript.Tokens {
	t := transcript.Tokens{
		Input:      usage.Get("input_tokens").Count(),
		CacheWrite: usage.Get("cache_creation_input_tokens").Count(),
		CacheRead:  usage.Get("cache_read_input_tokens").Count(),
		Output:     usage.Get("output_tokens").Count(),
	}
	t.CacheWriteHour = min(t.CacheWrite, usage.Get("cache_creation").Get("ephemeral_1h_input_tokens").Count())
	return t
}

func (r *reader) user(rec jsonl.Record, at time.Time) {
	content, lane := message(rec).Get("content"), r.lane(rec)
	delete(r.open, lane.call)
	answered, details := false, rec.Any("tool_use_result", "toolUseResult")
	for block := range content.Items() {
		if id := block.Get("tool_use_id"); id.Exists() {
			r.answer(r.calls[id.Str()], block, details, rec.Line, at)
			answered = true
		}
	}
	switch {
	case answered:
	case r.skill != nil:
		r.skill.Output, r.skill = format.Text(content), nil
	case lane.call == nil:
		r.note(transcript.Event{Kind: transcript.Prompt, Line: rec.Line, Text: format.Text(content)})
	}
}

func (r *reader) answer(asked pending, block, details jsonl.Value, line int, at time.Time) {
	call := asked.call
	if call == nil {
		return
	}
	asked.turn.Stamp(at)
	call.ResultLine, call.Output, call.Status = line, format.Text(block.Get("content")), transcript.Succeeded
	if block.Get("is_error").True() {
		call.Status = transcript.Failed
		if refused(call.Output.Stored()) {
			call.Status = transcript.Refused
		}
	} else if call.Kind == transcript.Skill {
		r.skill = call
	}
	if call.Kind == transcript.Edit {
		call.Before = format.Text(details.Get("originalFile"))
	}
	if agent := details.Get("agentId").Str(); agent != "" && r.isLog && call.Kind == transcript.Delegate {
		r.agents = append(r.agents, agentLink{agent, asked})
	}
}

func refused(output string) bool {
	head := output[:min(len(output), 400)]
	if strings.Contains(head[:min(len(head), 40)], "Exit code") {
		return false
	}
	for _, sign := range []string{"<tool_use_error>", "approval", "ermission to use", "requested permissions", "Permission service", "doesn't want to proceed", "was blocked", "hook error", "been denied"} {
		if strings.Contains(head, sign) {
			return true
		}
	}
	return false
}

// agentLink ties a sub-agent's log to the call that started it.
type agentLink struct {
	id     string
	parent pending
}

func (r *reader) readAgents() {
	read := map[string]bool{}
	// The list grows as sub-agents start their own.
	for i := 0; i < len(r.agents); i++ {
		link := r.agents[i]
		if read[link.id] {
			continue
		}
		read[link.id] = true
		r.parts.Read("subagents/agent-"+link.id+".jsonl", func(file string) format.Reader {
			r.file, r.parent = file, link.parent
			return r
		})
	}
	r.file, r.parent = "", pending{}
}

// Package atif reads the Agent Trajectory Interchange Format, which Harbor writes.
package atif

import (
	"cmp"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// Trajectory is one JSON document with a list of steps.
var Trajectory = format.Format{
	Name:       "atif",
	Recognises: func(v jsonl.Value) bool { return strings.HasPrefix(v.Get("schema_version").Str(), "ATIF") },
	NewReader:  func(s *transcript.Session, _ format.Parts) format.Reader { return &reader{session: s} },
}

type reader struct {
	session *transcript.Session
	// merged says that the document's own totals count some replies twice.
	merged bool
}

func (r *reader) Add(rec jsonl.Record) bool {
	if !rec.Get("steps").IsArray() {
		return false
	}
	s, agent, at := r.session, rec.Get("agent"), jsonl.NewLocator(rec)
	s.Model, s.Version = agent.Get("model_name").Str(), agent.Get("version").Str()
	for step := range rec.Get("steps").Items() {
		if step.Get("is_copied_context").True() {
			continue
		}
		format.Stamp(s, step.Get("timestamp").Time())
		s.Dir = cmp.Or(s.Dir, step.Get("extra").Get("cwd").Str())
		switch step.Get("source").Str() {
		case "user":
			format.Note(s, transcript.Event{Kind: transcript.Prompt, Line: at.Line(step), Text: format.Text(step.Get("message"))})
		case "agent":
			if !r.embeddedChat(step, at.Line(step)) {
				r.reply(step, at)
			}
		}
	}
	if final := rec.Get("final_metrics"); final.Exists() && !r.merged {
		s.Totals.Line, s.Totals.CostUSD = at.Line(final), final.Get("total_cost_usd").Amount()
		if prompt := final.Get("total_prompt_tokens"); prompt.Exists() {
			s.Totals.Models = []transcript.ModelUsage{{Model: s.Model, Tokens: format.InclusiveTokens(prompt.Count(), final.Get("total_cached_tokens").Count(),
				final.Get("extra").Get("total_cache_creation_input_tokens").Count(), final.Get("total_completion_tokens").Count())}}
		}
	}
	return true
}

func (r *reader) reply(step jsonl.Value, at *jsonl.Locator) {
	turn := r.turnOf(step, at.Line(step))
	turn.Stamp(step.Get("timestamp").Time())
	// "Executed TOOL ID" is Harbor's filler for a step without text.
	if m := step.Get("message"); len(m.Raw()) > 2 && m.Exists() && !strings.HasPrefix(m.Raw(), `"Executed `) {
		turn.Prose = append(turn.Prose, transcript.Prose{Line: at.Line(m), Text: format.Text(m)})
	}
	if thought := step.Get("reasoning_content"); thought.Exists() && thought.Str() != "null" {
		turn.Thinking = append(turn.Thinking, transcript.Prose{Line: at.Line(thought), Text: format.Text(thought)})
	}
	calls := map[string]*transcript.Call{}
	for c := range step.Get("tool_calls").Items() {
		call := format.NewCall(c.Get("tool_call_id").Str(), c.Get("function_name").Str(), c.Get("arguments"), at.Line(c))
		turn.Calls = append(turn.Calls, call)
		// A result that names no call belongs to the last one.
		calls[call.ID], calls[""] = call, call
	}
	failed := step.Get("extra").Get("tool_result_is_error").True()
	for result := range step.Get("observation").Get("results").Items() {
		if call := calls[result.Get("source_call_id").Str()]; call != nil {
			call.ResultLine, call.Output, call.Status = at.Line(result), format.Text(result.Get("content")), transcript.Succeeded
			if failed {
				call.Status = transcript.Failed
			}
		}
	}
}

// turnOf joins the steps of one reply: converters write a step per block and repeat its metrics.
func (r *reader) turnOf(step jsonl.Value, line int) *transcript.Turn {
	s, m := r.session, step.Get("metrics")
	tokens := format.InclusiveTokens(m.Get("prompt_tokens").Count(), m.Get("cached_tokens").Count(),
		m.Get("extra").Get("cache_creation_input_tokens").Count(), m.Get("completion_tokens").Count())
	if n := len(s.Turns); n > 0 && tokens.Context() > 0 && s.Turns[n-1].Tokens == tokens {
		r.merged = true
		return s.Turns[n-1]
	}
	turn := &transcript.Turn{Line: line, Model: cmp.Or(step.Get("model_name").Str(), s.Model), Tokens: tokens, OutputMeasured: m.Get("completion_tokens").Exists()}
	s.Turns = append(s.Turns, turn)
	return turn
}

// embeddedChat reads a step whose message is a whole chat log, a JSON message
// a line. Agents that Harbor runs as a black box are recorded so.
func (r *reader) embeddedChat(step jsonl.Value, line int) bool {
	text := step.Get("message").Str()
	if !strings.HasPrefix(text, `{"role"`) || step.Get("tool_calls").Exists() {
		return false
	}
	s, calls := r.session, map[string]*transcript.Call{}
	scanner := jsonl.NewScanner(strings.NewReader(text), int64(len(text)))
	for m := range scanner.Records() {
		content := format.Text(m.Get("content"))
		switch call := calls[m.Get("tool_call_id").Str()]; {
		case m.Get("role").Str() == "assistant":
			turn := &transcript.Turn{Line: line, Model: s.Model}
			if content.Size() > 2 {
				turn.Prose = []transcript.Prose{{Line: line, Text: content}}
			}
			for c := range m.Get("tool_calls").Items() {
				id, function := c.Get("id").Str(), c.Get("function")
				calls[id] = format.NewCall(id, function.Get("name").Str(), function.Get("arguments"), line)
				turn.Calls = append(turn.Calls, calls[id])
			}
			s.Turns = append(s.Turns, turn)
		case call != nil:
			call.ResultLine, call.Output, call.Status = line, content, transcript.Succeeded
		}
	}
	if lost := len(scanner.Damage()); lost > 0 {
		s.Problems = append(s.Problems, transcript.Problem{Line: line, Message: "the chat log inside this step is damaged; part of it was skipped"})
	}
	return true
}

func (r *reader) Finish() {}

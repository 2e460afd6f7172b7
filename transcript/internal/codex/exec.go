// Package codex reads Codex's two records of a session: the event log of
// `codex exec --json`, and rollouts.
package codex

import (
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// Exec is the output of `codex exec --json`. It does not mark where a reply
// ends, so a turn is taken to end with the first tool result.
var Exec = format.Format{
	Name: "codex-exec",
	Recognises: func(v jsonl.Value) bool {
		kind := v.Get("type").Str()
		return kind == "thread.started" || kind == "turn.started" || strings.HasPrefix(kind, "item.")
	},
	NewReader: func(s *transcript.Session, _ format.Parts) format.Reader {
		s.Truncated = true
		return &execReader{replies: replies{session: s}, running: map[string]*transcript.Call{}}
	},
}

// replies groups what the model did into turns.
type replies struct {
	session *transcript.Session
	open    *transcript.Turn
}

func (r *replies) current(line int) *transcript.Turn {
	if r.open == nil {
		r.open = &transcript.Turn{Line: line, Model: r.session.Model}
		r.session.Turns = append(r.session.Turns, r.open)
	}
	return r.open
}

func readUsage(usage jsonl.Value) transcript.Tokens {
	return format.InclusiveTokens(usage.Get("input_tokens").Count(), usage.Get("cached_input_tokens").Count(), 0, usage.Get("output_tokens").Count())
}

type execReader struct {
	replies
	running map[string]*transcript.Call
}

func (r *execReader) Add(rec jsonl.Record) bool {
	s := r.session
	switch kind := rec.Get("type").Str(); kind {
	case "thread.started", "error":
	case "turn.started":
		s.Truncated, r.open = true, nil
	case "turn.completed":
		s.Truncated, s.Totals.Line = false, rec.Line
		if usage := rec.Get("usage"); usage.Exists() { // Cumulative: the last one counts.
			s.Totals.Models = []transcript.ModelUsage{{Tokens: readUsage(usage)}}
		}
	case "turn.failed":
		s.Truncated = false
		format.Note(s, transcript.Event{Kind: transcript.Outage, Line: rec.Line, Text: format.Text(rec.Get("error").Get("message"))})
	case "item.started", "item.updated", "item.completed":
		r.item(rec.Get("item"), rec.Line, kind == "item.completed")
	default:
		return false
	}
	return true
}

func (r *execReader) item(item jsonl.Value, line int, done bool) {
	kind := item.Any("type", "item_type").Str()
	prose := transcript.Prose{Line: line, Text: format.Text(item.Get("text"))}
	switch {
	case kind == "error":
	case kind != "agent_message" && kind != "reasoning":
		r.call(kind, item, line, done)
	case done && kind == "reasoning":
		r.current(line).Thinking = append(r.current(line).Thinking, prose)
	case done:
		r.current(line).Prose = append(r.current(line).Prose, prose)
	}
}

func (r *execReader) call(kind string, item jsonl.Value, line int, done bool) {
	id := item.Get("id").Str()
	latest := describe(id, kind, item, line)
	call := r.running[id]
	if call == nil {
		call = latest
		r.running[id] = call
		r.current(line).Calls = append(r.current(line).Calls, call)
	}
	call.Completed = latest.Completed
	if !done {
		return
	}
	delete(r.running, id)
	call.ResultLine, call.Status = line, transcript.Succeeded
	call.Output = format.Text(item.Get("aggregated_output"))
	if result := item.Get("result"); result.Exists() {
		call.Output = format.Text(result.Get("content"))
	}
	switch item.Get("status").Str() {
	case "failed":
		call.Status = transcript.Failed
	case "declined":
		call.Status = transcript.Refused
	}
	if kind != "todo_list" {
		r.open = nil
	}
}

func describe(id, kind string, item jsonl.Value, line int) *transcript.Call {
	switch kind {
	case "command_execution":
		call := format.NewCall(id, "shell", item, line)
		call.Input = item.Get("command").Raw()
		return call
	case "mcp_tool_call":
		return format.NewCall(id, "mcp__"+item.Get("server").Str()+"__"+item.Get("tool").Str(), item.Get("arguments"), line)
	}
	call := format.NewCall(id, kind, item, line)
	for change := range item.Get("changes").Items() {
		call.Kind, call.Path = transcript.Edit, change.Get("path").Str()
		if strings.Contains(change.Get("kind").Raw(), `"delete"`) {
			call.Changes = append(call.Changes, transcript.Change{Kind: transcript.Delete, Path: call.Path})
		} else if diff := change.Get("diff").Str(); strings.Contains(diff, "@@") {
			call.Changes = append(call.Changes, format.Hunks(call.Path, diff)...)
		} else {
			call.Changes = append(call.Changes, transcript.Change{Kind: transcript.Opaque, Path: call.Path})
		}
	}
	return call
}

func (r *execReader) Finish() {}

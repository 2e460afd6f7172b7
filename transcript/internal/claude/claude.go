// Package claude reads Claude Code's messages in their three envelopes: the
// stream-json output, the SDK's dump of it, and session logs.
package claude

import (
	"cmp"
	"time"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// Log is a session log, as kept under projects/.
var Log = format.Format{
	Name: "claude-session",
	Recognises: func(v jsonl.Value) bool {
		return v.Get("type").Exists() && v.Any("sessionId", "parentUuid", "leafUuid", "snapshot").Exists()
	},
	NewReader: func(s *transcript.Session, parts format.Parts) format.Reader { return newReader(s, parts, true) },
}

// Stream is the output of `claude -p --output-format stream-json`.
var Stream = format.Format{
	Name: "claude-stream",
	Recognises: func(v jsonl.Value) bool {
		switch lineType(v) {
		case "assistant", "user":
			return v.Get("message").IsObject() || v.Get("content").IsArray()
		case "system", "result":
			return v.Any("subtype", "total_cost_usd").Exists()
		case "":
			return false
		}
		// A stream can open with bookkeeping, such as a rate limit's state.
		return v.Get("session_id").Exists() && v.Get("uuid").Exists()
	},
	NewReader: func(s *transcript.Session, parts format.Parts) format.Reader { return newReader(s, parts, false) },
}

type reader struct {
	session *transcript.Session
	parts   format.Parts
	isLog   bool

	turns map[string]*transcript.Turn
	calls map[string]pending
	// open is each lane's reply that has had no result yet, for lines without an id.
	open map[*transcript.Call]*transcript.Turn
	seen map[string]bool
	// skill is the call whose instructions the next user message holds.
	skill       *transcript.Call
	hookStarted map[string]time.Time
	agents      []agentLink
	bill        bill

	// file and parent are set while a sub-agent's own log is read.
	file   string
	parent pending
}

type pending struct {
	call  *transcript.Call
	turn  *transcript.Turn
	depth int
}

// usualTurns spares most sessions the growing of their maps.
const usualTurns = 48

func newReader(s *transcript.Session, parts format.Parts, isLog bool) *reader {
	return &reader{session: s, parts: parts, isLog: isLog,
		turns: make(map[string]*transcript.Turn, usualTurns), calls: make(map[string]pending, usualTurns), open: map[*transcript.Call]*transcript.Turn{},
		seen: map[string]bool{}, hookStarted: map[string]time.Time{}}
}

// lineType infers the type that the SDK's dump leaves out.
func lineType(v jsonl.Value) string {
	if kind := v.Get("type"); kind.Exists() {
		return kind.Str()
	}
	switch subtype := v.Get("subtype").Exists(); {
	case subtype && v.Get("num_turns").Exists():
		return "result"
	case subtype && v.Get("data").Exists():
		return "system"
	case v.Get("parent_tool_use_id").Raw() == "":
		return ""
	case v.Get("model").Exists():
		return "assistant"
	}
	return "user"
}

func (r *reader) Add(rec jsonl.Record) bool {
	kind := lineType(rec.Value)
	switch kind {
	case "assistant", "user", "system", "result", "attachment":
	case "rate_limit_event":
		if rec.Get("rate_limit_info").Get("status").Str() == "rejected" {
			r.note(transcript.Event{Kind: transcript.Outage, Line: rec.Line, Text: transcript.PlainText("rate limit: request rejected")})
		}
		return true
	case "stream_event", "queue-operation", "last-prompt", "ai-title", "custom-title", "summary", "file-history-snapshot", "progress",
		"active_goal", "tool_progress", "tool_use_summary", "auth_status", "control_request", "control_response", "permission-mode", "agent-name":
		return true
	default:
		return false
	}
	if r.isLog && r.repeats(rec) {
		return true
	}
	at := rec.Get("timestamp").Time()
	format.Stamp(r.session, at)
	switch kind {
	case "assistant":
		r.assistant(rec, at)
	case "user":
		r.user(rec, at)
	case "system":
		r.system(rec, at)
	case "attachment":
		r.attachment(rec)
	case "result":
		r.result(rec)
	}
	return true
}

// repeats spots the lines that a resumed session writes again.
func (r *reader) repeats(rec jsonl.Record) bool {
	r.session.Dir = cmp.Or(r.session.Dir, rec.Get("cwd").Str())
	r.session.Version = cmp.Or(r.session.Version, rec.Get("version").Str())
	id := rec.Get("uuid").Str()
	repeated := id != "" && r.seen[id]
	r.seen[id] = true
	return repeated
}

// note records an event of the main lane.
func (r *reader) note(e transcript.Event) {
	if r.file == "" {
		format.Note(r.session, e)
	}
}

func (r *reader) system(rec jsonl.Record, at time.Time) {
	v := rec.Value
	if data := v.Get("data"); data.IsObject() {
		v = data
	}
	s := r.session
	switch rec.Get("subtype").Str() {
	case "init":
		s.Dir, s.Model = cmp.Or(s.Dir, v.Get("cwd").Str()), cmp.Or(s.Model, v.Get("model").Str())
		s.Version = cmp.Or(s.Version, v.Get("claude_code_version").Str())
	case "compact_boundary":
		r.note(transcript.Event{Kind: transcript.Compaction, Line: rec.Line})
	case "hook_started":
		if !at.IsZero() {
			r.hookStarted[v.Get("hook_id").Str()] = at
		}
	case "hook_response":
		hook := transcript.Event{Kind: transcript.Hook, Line: rec.Line, Name: v.Get("hook_event").Str(), Text: injected(v.Any("output", "stdout"))}
		if started, ok := r.hookStarted[v.Get("hook_id").Str()]; ok && !at.Before(started) {
			hook.Seconds = new(at.Sub(started).Seconds())
		}
		r.note(hook)
	}
}

// injected is the part of a hook's output that reaches the model.
func injected(output jsonl.Value) transcript.Text {
	answer, err := jsonl.Parse(output.Str())
	if err != nil || !answer.IsObject() {
		return format.Text(output)
	}
	if context := answer.Get("hookSpecificOutput").Get("additionalContext"); context.Exists() {
		return format.Text(context)
	}
	return format.Text(answer.Any("additionalContext", "additional_context"))
}

func (r *reader) attachment(rec jsonl.Record) {
	if a := rec.Get("attachment"); a.Get("hookEvent").Exists() {
		r.note(transcript.Event{Kind: transcript.Hook, Line: rec.Line, Name: a.Get("hookEvent").Str(), Text: format.Text(a.Get("content"))})
	}
}

func (r *reader) Finish() {
	s := r.session
	r.readAgents()
	if len(s.Turns) > 0 {
		s.Model = cmp.Or(s.Turns[0].Model, s.Model)
	}
	if !r.isLog {
		r.bill.close(s)
	}
}

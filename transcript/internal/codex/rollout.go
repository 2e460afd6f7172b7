package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// Rollout is a file of Codex's sessions folder.
var Rollout = format.Format{
	Name: "codex-rollout",
	Recognises: func(v jsonl.Value) bool {
		return v.Get("payload").IsObject() && v.Get("timestamp").Exists() && v.Get("type").Exists()
	},
	NewReader: func(s *transcript.Session, _ format.Parts) format.Reader {
		return &rolloutReader{replies: replies{session: s}, calls: map[string]asked{}, processes: map[string]*process{}}
	},
}

type rolloutReader struct {
	replies
	calls map[string]asked
	// processes are commands that outlived their call, by session id.
	processes map[string]*process
	total     transcript.Tokens
}

type asked struct {
	call *transcript.Call
	turn *transcript.Turn
}

type process struct {
	call   *transcript.Call
	output strings.Builder
}

func (r *rolloutReader) Add(rec jsonl.Record) bool {
	s, payload, at := r.session, rec.Get("payload"), rec.Get("timestamp").Time()
	switch rec.Get("type").Str() {
	case "session_meta":
		s.Dir, s.Version = cmp.Or(s.Dir, payload.Get("cwd").Str()), cmp.Or(s.Version, payload.Get("cli_version").Str())
	case "turn_context":
		s.Model = cmp.Or(payload.Get("model").Str(), s.Model)
	case "compacted":
		format.Note(s, transcript.Event{Kind: transcript.Compaction, Line: rec.Line})
	case "event_msg":
		r.event(payload, rec.Line)
	case "response_item":
		r.item(payload, rec.Line, at)
	default:
		return false
	}
	format.Stamp(s, at)
	return true
}

func (r *rolloutReader) event(payload jsonl.Value, line int) {
	s := r.session
	switch payload.Get("type").Str() {
	case "user_message":
		r.open = nil
		format.Note(s, transcript.Event{Kind: transcript.Prompt, Line: line, Text: format.Text(payload.Get("message"))})
	case "error":
		format.Note(s, transcript.Event{Kind: transcript.Outage, Line: line, Text: format.Text(payload.Get("message"))})
	case "token_count":
		info := payload.Get("info")
		s.Window = cmp.Or(info.Get("model_context_window").Count(), s.Window)
		// A count is often repeated; only one that moves the total is a new reply's.
		total := readUsage(info.Get("total_token_usage"))
		if !info.Exists() || total == r.total || len(s.Turns) == 0 {
			return
		}
		r.total = total
		last := s.Turns[len(s.Turns)-1]
		last.Tokens, last.OutputMeasured = last.Tokens.Plus(readUsage(info.Get("last_token_usage"))), true
	}
}

func (r *rolloutReader) item(item jsonl.Value, line int, at time.Time) {
	kind := item.Get("type").Str()
	switch kind {
	case "message":
		if item.Get("role").Str() != "assistant" {
			return
		}
		r.current(line).Prose = append(r.current(line).Prose, transcript.Prose{Line: line, Text: format.Text(item.Get("content"))})
	case "reasoning":
		r.current(line).Thinking = append(r.current(line).Thinking, transcript.Prose{Line: line, Text: format.Text(item.Get("summary"))})
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		tool := cmp.Or(item.Get("name").Str(), strings.TrimSuffix(kind, "_call"))
		call := format.NewCall(item.Get("call_id").Str(), tool, item.Any("arguments", "input", "action"), line)
		call.Dir = cmp.Or(call.Dir, r.session.Dir) // Each command starts a fresh shell.
		if kind == "web_search_call" {
			call.Status = transcript.Succeeded
		}
		r.current(line).Calls = append(r.current(line).Calls, call)
		r.calls[call.ID] = asked{call, r.open}
	case "function_call_output", "custom_tool_call_output":
		if a, ok := r.calls[item.Get("call_id").Str()]; ok {
			a.turn.Stamp(at)
			r.answer(a.call, format.Text(item.Get("output")).String(), line)
		}
		r.open = nil
		return
	default:
		return
	}
	r.open.Stamp(at)
}

// answer unwraps an output, whose exit code is in a JSON wrapper or a text header.
func (r *rolloutReader) answer(call *transcript.Call, output string, line int) {
	code, running := "0", ""
	if wrapped, err := jsonl.Parse(output); err == nil && wrapped.Get("metadata").Exists() {
		output, code = wrapped.Get("output").Str(), wrapped.Get("metadata").Get("exit_code").Str()
	} else if header, body, ok := strings.Cut(output, "\nOutput:\n"); ok {
		output, running = body, field(header, "Process running with session ID ")
		code = cmp.Or(field(header, "Process exited with code "), field(header, "Exit code: "), "0")
	} else if strings.HasPrefix(output, "apply_patch verification failed") {
		code = "1"
	}
	call.ResultLine, call.Output, call.Status = line, transcript.PlainText(output), transcript.Succeeded
	if code != "0" {
		call.Status = transcript.Failed
	}
	if running != "" && call.Kind == transcript.Shell {
		r.processes[running] = &process{call: call}
		r.processes[running].output.WriteString(output)
	}
	if call.Tool != "write_stdin" {
		return
	}
	// A slow command's output arrives through later polls; give it to the command.
	if p := r.processes[gjson.Get(call.Input, "session_id").String()]; p != nil {
		p.output.WriteString(output)
		p.call.Output, p.call.Status = transcript.PlainText(p.output.String()), call.Status
	}
}

func field(header, label string) string {
	_, rest, _ := strings.Cut(header, label)
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func (r *rolloutReader) Finish() {}
